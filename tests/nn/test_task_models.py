import math

import pytest
import torch

from factwise.nn.entailment import ESIM
from factwise.nn.spans import span_loss
from factwise.runtime.logits import span_logits


def test_very_large_attention_scores_give_finite_gradients():
    torch.manual_seed(0)
    model = ESIM(4, 4, 0)
    model.encoder.register_forward_hook(lambda _, __, states: states * 1e4)
    model(
        torch.randn(5, 4), torch.tensor([4, 1]), torch.randn(4, 4), torch.tensor([1, 3])
    ).sum().backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_esim_agrees_with_its_equations_pair_by_pair():
    torch.manual_seed(0)
    model, lengths = ESIM(3, 4, 0), ([5, 1, 3], [2, 4, 3])
    premises, hypotheses = ([torch.randn(length, 3) for length in own] for own in lengths)

    def read(bilstm, text):
        backwards = bilstm.backwards(text.flip(0))[0].flip(0)
        return torch.cat([bilstm.forwards(text)[0], backwards], dim=1)

    def pooled(own, other):
        aligned = (own @ other.T).softmax(dim=1) @ other
        compared = model.compare(torch.cat([own, aligned, own - aligned, own * aligned], dim=1))
        states = read(model.composer, compared)
        return [states.mean(dim=0), states.amax(dim=0)]

    first, second = (
        (torch.cat(texts), torch.tensor(own))
        for texts, own in zip((premises, hypotheses), lengths, strict=True)
    )
    for logits, *texts in zip(model(*first, *second), premises, hypotheses, strict=True):
        a, b = (read(model.encoder, text) for text in texts)
        torch.testing.assert_close(logits, model.output(torch.cat(pooled(a, b) + pooled(b, a))))


def test_span_logits_list_every_short_span():
    logits = torch.randn(7, 2)
    expected = [
        [float(logits[i, 0] + logits[j, 1]) if j < 7 else -math.inf for j in range(i, i + 3)]
        for i in range(7)
    ]
    assert span_logits(logits.numpy(), 3).tolist() == expected


@pytest.mark.parametrize("abstains", [False, True])
def test_one_softmax_spans_a_questions_passages_and_sums_its_aliases(abstains):
    torch.manual_seed(0)
    logits, gold = torch.randn(2, 3, 2), [(0, 0, 1), (1, 2, 2)]
    weight = {
        (p, i, j): math.exp(logits[p, i, 0] + logits[p, j, 1])
        for p in range(2)
        for i in range(3)
        for j in range(3)
    }
    expected = -math.log(sum(map(weight.get, gold)) / (sum(weight.values()) + abstains))
    loss = span_loss(logits, torch.tensor([0, 0]), torch.tensor(gold), abstains=abstains)
    assert float(loss) == pytest.approx(expected, rel=1e-5)
