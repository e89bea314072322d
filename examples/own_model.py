"""`Refiner` in front of a model of your own, for a third task: is an animal in this sentence?

Each example coins its noun afresh, so only the fact can tell what the noun is.
"""

import torch
from torch import Tensor, nn

from factwise.nn import Refiner, Texts

WORDS = ["we", "saw", "a", "is", "NOUN", "cat", "dog", "owl", "cup", "hat", "van"]
FIRST_KIND, FIRST_THING, WIDTH = WORDS.index("cat"), WORDS.index("cup"), 16
SENTENCE = torch.tensor([WORDS.index(word) for word in ("we", "saw", "a", "NOUN")])
FACT_START = torch.tensor([WORDS.index(word) for word in ("NOUN", "is", "a")])


class AnimalFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(len(WORDS), WIDTH)
        self.refiner = Refiner(WIDTH, steps=2)
        self.classifier = nn.Linear(WIDTH, 2)  # Your model: anything that takes embeddings.

    def forward(self, sentences: Tensor, facts: Tensor) -> Tensor:
        """Two [examples, length] of word numbers -> [examples, 2]."""
        count = len(sentences)
        # Every example gets its own copy of the table, so nothing passes between them.
        table = self.embeddings.weight.repeat(count, 1)  # [examples * words, width]
        shift = len(WORDS) * torch.arange(count)[:, None]
        lemmas = torch.arange(len(table))  # Give inflections of one word the same number.
        steps = [Texts(t + shift, torch.full((count,), t.size(1))) for t in (sentences, facts)]
        refined = self.refiner(table, lemmas, steps)
        return self.classifier(refined[sentences + shift].mean(dim=1))


def examples(count: int) -> tuple[Tensor, Tensor, Tensor]:
    kinds = torch.randint(FIRST_KIND, len(WORDS), (count, 1))
    facts = torch.cat([FACT_START.expand(count, -1), kinds], dim=1)
    return SENTENCE.expand(count, -1), facts, (kinds[:, 0] < FIRST_THING).long()


torch.manual_seed(0)
model = AnimalFinder()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for _ in range(100):
    sentences, facts, labels = examples(32)
    optimizer.zero_grad()
    nn.functional.cross_entropy(model(sentences, facts), labels).backward()
    optimizer.step()

sentences, facts, labels = examples(200)
for name, told in (("own facts", facts), ("another example's", facts.roll(1, dims=0))):
    print(f"{name}: {(model(sentences, told).argmax(dim=1) == labels).float().mean():.0%} right")
