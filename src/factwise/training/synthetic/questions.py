"""Teaching examples for question answering: terms are renamed, and facts say so."""

from collections.abc import Sequence
from random import Random

from factwise.text.terms import term_key
from factwise.text.tokens import tokenize
from factwise.text.windows import windows
from factwise.training.synthetic.editing import dictionary_form, occurrences, replaced, surface
from factwise.training.synthetic.examples import Change, Mention, Role, Statement, SyntheticExample
from factwise.training.synthetic.generator import Generator, changes_for, relate, with_idle_facts
from factwise.training.synthetic.statements import Writer
from factwise.training.synthetic.vocabulary import is_content, pick_term
from factwise.types import Question

PASSAGE_TOKENS = 200
_PASSAGE, _QUESTION = 0, 1
_UNSETTLED_SHARE = 0.17
_LOWER_CASE_SHARE = 0.2


class QuestionGenerator(Generator):
    def __init__(self, questions: Sequence[Question], *, set_aside: bool = False) -> None:
        """The questions must have a gold offset."""
        super().__init__((question.question for question in questions), set_aside=set_aside)
        self._questions = questions

    def example(self, random: Random) -> SyntheticExample:
        terms = random.choices([0, 1, 2, 3], [10, 45, 28, 17])[0]
        return self.renamed(random.choice(self._questions), terms, random)

    def renamed(
        self, question: Question, terms: int, random: Random, *, plain: bool = False
    ) -> SyntheticExample:
        """With `plain`, terms are renamed in the question alone, and there are no other facts."""
        passage, answer = _passage(question)
        original = (passage, " ".join(question.question.split()))
        writer = self.writer(original, random)
        texts = list(original)
        statements: list[Statement] = []
        planned: list[tuple[int, str, Mention, Role, Mention]] = []
        for old in _terms(original[_QUESTION], terms, random):
            places = [occurrences(tokenize(text), old) for text in texts]
            in_answer = any(
                p.start < answer.stop and answer.start < p.stop for p in places[_PASSAGE]
            )
            in_passage = not plain and places[_PASSAGE] and not in_answer and random.random() < 0.25
            side = _PASSAGE if in_passage else _QUESTION
            real = not plain and not in_passage and random.random() < 0.2
            new = writer.absent() if real else writer.coined(like=old)
            writer.reserve(old)
            role: Role = "narrower" if not plain and not real and random.random() < 0.2 else "same"
            # Where both terms are real, only the texts or the wording can tell which is defined.
            defines_new = (real and not places[_PASSAGE]) or random.random() < 0.75
            if not plain and random.random() < _UNSETTLED_SHARE:
                # The fact names both terms, as one that renames would, but must change neither.
                one, other = (new, old) if defines_new else (old, new)
                statements.append(writer.state(one, "nothing", other))
            else:
                told, own, meaning = relate(
                    writer, new, role, old, defines_one=defines_new, chains=not plain
                )
                statements += told
                planned.append((side, new, own, role, meaning))
            if side == _PASSAGE:
                earlier = [place for place in places[side] if place.start < answer.start]
                moved = len(replaced(texts[side], earlier, old, new)[0]) - len(texts[side])
                answer = range(answer.start + moved, answer.stop + moved)
            texts[side], _ = replaced(texts[side], places[side], old, new)
        if not plain and texts[_QUESTION].isascii() and random.random() < _LOWER_CASE_SHARE:
            texts[_QUESTION] = texts[_QUESTION].lower()
        pair = (texts[0], texts[1])
        changes: list[Change] = [change for plan in planned for change in changes_for(pair, *plan)]
        example = SyntheticExample(pair, statements, changes, answer=answer, original=original)
        return example if plain else _with_idle_facts(example, writer)


def _with_idle_facts(example: SyntheticExample, writer: Writer) -> SyntheticExample:
    return with_idle_facts(
        example, writer, [], None if example.statements else writer.random.choice([1, 3, 5, 10])
    )


def _passage(question: Question) -> tuple[str, range]:
    """The stretch of the context that holds the answer, and the answer's place in it."""
    text, (start, end) = question.documents[0].text(), question.span or (0, 0)
    tokens = tokenize(text)
    parts = list(windows(tokens, PASSAGE_TOKENS))
    part = next((part for part in parts if tokens.ends[part.stop - 1] > start), parts[-1])
    offset = min(start, tokens.starts[part.start])
    return text[offset : max(end, tokens.ends[part.stop - 1])], range(start - offset, end - offset)


def _terms(question: str, count: int, random: Random) -> list[str]:
    """Up to `count` terms of the question that share no word."""
    tokens = tokenize(question)
    terms: list[str] = []
    for _ in range(count):
        used = set(term_key(" ".join(terms)).split())
        if allowed := [
            i
            for i, word in enumerate(tokens.words)
            if is_content(word) and term_key(word) not in used
        ]:
            term = dictionary_form(surface(tokens, pick_term(tokens, allowed, random)[:3]), random)
            if is_content(term.split()[-1].lower()) and used.isdisjoint(term_key(term).split()):
                terms.append(term)
    return terms
