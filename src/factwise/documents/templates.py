"""What site generators add to Markdown. It is blanked, not cut, so that offsets hold."""

import re

from factwise.text.traced import Traced

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\r?\n(?=(?:#.*\n)*[a-z_][\w-]*[ \t]*[:=])"
    r"(?s:.{0,20000}?)\n\1[ \t]*(?=\r?\n|\Z)"
)
_TITLE = re.compile(r"""(?m)^title[ \t]*[:=][ \t]*["']?([^\r\n>|]*[^\s"'>|])""")
_TAG = re.compile(
    r"(?<!`)(?:\{%[^{}]{0,2000}?%\}|\{\{[<%][^{}]{0,2000}?[>%]\}\}|\{:[^{}\n]{0,200}\})"
)
_WORDS_IN_TAG = re.compile(r'(?<= ")[^"/=\n]+(?=")')
_FILE_NAME = re.compile(r"\.\w{2,4}$")
_ADMONITION = re.compile(r"(?m)^(?::::+|!!!|\?\?\?\+?) ?[a-z]*(?=\s|$)")
_STRUCK_OUT = re.compile(r"(?<![~`])~~(?=\S)[^~\r\n]{1,500}(?<=\S)~~(?!~)")
# To the parser a form feed is a letter, and a null is replaced.
_PARSER_MARKS = str.maketrans({"\f": "\n", "\0": " ", "\ufeff": " "})


def front_matter(text: str) -> tuple[Traced | None, int]:
    """The title that the page's settings give, and where they end."""
    settings = _FRONT_MATTER.match(text)
    if not settings:
        return None, 0
    title = _TITLE.search(text, 0, settings.end())
    return Traced.copied(title[1], title.start(1)) if title else None, settings.end()


def without_tags(text: str) -> str:
    """A text of the same length, without struck-out words and the tags of Liquid or Hugo."""
    text = _TAG.sub(_blanked, text)
    for pattern in (_ADMONITION, _STRUCK_OUT):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return text.translate(_PARSER_MARKS)


def _blanked(tag: re.Match[str]) -> str:
    if tag.string.endswith("](", 0, tag.start()):
        return "/" * len(tag[0])
    # Of {% channel "payroll" %}, the page shows the name.
    words = _WORDS_IN_TAG.search(tag[0])
    if not words or _FILE_NAME.search(words[0]):
        return " " * len(tag[0])
    return (" " * words.start() + words[0]).ljust(len(tag[0]))
