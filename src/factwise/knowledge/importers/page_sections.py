"""A page's sections, and which of their headings are terms."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from factwise.documents.elements import MINOR_HEADING, Element
from factwise.knowledge.importers.page_lines import MAX_TERM_WORDS, Line, lines_of, list_tags
from factwise.knowledge.importers.statements import NAMES_A_GLOSSARY

_ASIDE = re.compile(
    r"notes?|examples?|see(?: also)?|related(?: terms)?|warning|tip|important|todo|overview|usage"
    r"|(?:last )?updated|introduction|about(?: this.*)?|(?:table of )?contents|references"
    r"|further reading|contributing|installation|how to .*|.*\?",
    re.IGNORECASE,
)
_PART_OF_SPEECH = re.compile(
    r"\(?(?:noun|verb|adjective|acronym|abbreviation)\)?\.?", re.IGNORECASE
)
_HEADING_ID = re.compile(r" ?\{#[\w-]+\}$")
_DEFINITION_LABEL = re.compile("definition|meaning|description", re.IGNORECASE)


@dataclass
class Section:
    """A heading and what stands below it, up to the next heading.

    `is_listed` if the heading is a <dt>, whose `other_names` are the <dt>s that share its <dd>.
    """

    title: str = ""
    rank: int = -1
    is_in_glossary: bool = False
    is_listed: bool = False
    is_term: bool = False
    has_subsections: bool = False
    other_names: list[str] = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def holds_glossary(self) -> bool:
        return self.is_in_glossary or (
            not self.is_term and bool(NAMES_A_GLOSSARY.search(self.title))
        )


def sections_of(elements: Iterable[Element], source: str, *, is_glossary: bool) -> list[Section]:
    sections = [Section(is_in_glossary=is_glossary)]
    above = sections[:1]
    for element in elements:
        text = _HEADING_ID.sub("", " ".join(element.traced.text.split()))
        if element.kind != "heading":
            sections[-1].elements += [element] if text else []
            continue
        tags = list_tags(element, source)
        if tags == ["dt", "dt"] and sections[-1].is_listed and not sections[-1].elements:
            sections[-1].other_names.append(text)
            continue
        while above[-1].rank >= element.level:
            above.pop()
        is_in_glossary = above[-1].holds_glossary
        above[-1].has_subsections = True
        above.append(Section(text.rstrip(":"), element.level, is_in_glossary, tags[-1:] == ["dt"]))
        sections.append(above[-1])
    for section in sections:
        section.lines = [] if section.is_listed else lines_of(section.elements, source)
    _mark_asides(sections)
    _mark_terms([section for section in sections if section.title and not section.is_listed])
    return sections


def _mark_asides(sections: list[Section]) -> None:
    """A label that comes under many headings, such as "Owner", is a field of their entries."""
    uses = Counter(term for section in sections for term in {line.term for line in section.lines})
    for section in sections:
        terms = {line.term for line in section.lines if line.term}
        own = [term for term in terms if uses[term] == 1 and not _ASIDE.fullmatch(term)]
        for line in section.lines:
            is_field = uses[line.term] > max(1, len(sections) // 3) or _ASIDE.fullmatch(line.term)
            # In a list of entries, even "Note" is a term.
            is_listed = len(own) > 2 and line.element.kind == "item" and line.element.level == 1
            if _PART_OF_SPEECH.fullmatch(line.whole):
                line.mark = "aside"
            elif not line.term or line.mark == "list" or is_listed:
                continue
            elif (
                _DEFINITION_LABEL.fullmatch(line.term)
                and line is section.lines[0]
                and section.title
            ):
                line.term, line.mark = "", ""
            elif is_field:
                line.term, line.mark = "", "aside"


def _mark_terms(sections: list[Section]) -> None:
    """The headings of a rank are terms, unless most are groups, as "A" and "Finance" are."""
    votes: Counter[int] = Counter()
    for section in sections:
        if section.lines or section.has_subsections:
            votes[section.rank] += 1 if _defines(section) and not section.has_subsections else -1
    for section in sections:
        is_title = section is sections[0] and section.rank < MINOR_HEADING
        is_title &= len(sections) == 1 or bool(NAMES_A_GLOSSARY.search(section.title))
        is_bare = not section.lines and not section.has_subsections
        section.is_term = (
            votes[section.rank] >= 0 and not is_title and (_defines(section) or is_bare)
        )


def _defines(section: Section) -> bool:
    """Whether the section reads as a term above its definition, and not as a group of entries."""
    lines = [line for line in section.lines if line.mark != "aside"]
    if not lines or _ASIDE.fullmatch(section.title) or section.title.count(" ") >= MAX_TERM_WORDS:
        return False
    entries = [line for line in lines if line.term not in ("", section.title)]
    if len(entries) > 1 or lines[0].element.kind == "code":
        return False
    if any(line.element.kind == "row" for line in lines[:2]):
        return False
    for line in entries:
        if line.mark == "list" or (line.element.kind == "item" and len(lines) < 3):
            return False
    # A definition may itself hold a colon or a dash.
    return lines[0] not in entries or (lines[0].mark != "bold" and len(section.title) > 1)
