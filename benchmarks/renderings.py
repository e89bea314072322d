"""A folder of Markdown pages as HTML, Word and PDF, by pandoc, Chromium and LibreOffice.

Run alone, it reports how much of the handbook's structure survives in each format.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

from factwise import read_documents

_LIQUID_TAG = re.compile(r"\{%-?\s*(\w+)\s*(?:\"([^\"]*)\")?.*?%\}", re.DOTALL)
_LINE_ABOVE_TABLE = re.compile(r"(?m)^[^|\n]+\n(?=\|)")
_PANDOC = ["pandoc", "--quiet", "--from", "gfm+yaml_metadata_block", "--standalone"]


def render(pages: Path, form: str, folder: Path) -> Path:
    """Write each page into `folder` in one of `FORMS`, under the page's own stem."""
    folder.mkdir(parents=True, exist_ok=True)
    FORMS[form](sorted(pages.glob("*.md")), folder)
    return folder


def _by_pandoc(suffix: str, pages: list[Path], folder: Path) -> None:
    for page in pages:
        # The site's generator would put links and names in place of its tags.
        text = _LIQUID_TAG.sub(
            lambda tag: "" if tag[1] == "image" else tag[2] or "", page.read_text()
        )
        text = _LINE_ABOVE_TABLE.sub(r"\g<0>\n", text)  # Pandoc wants a blank line there.
        _run([*_PANDOC, "--output", folder / f"{page.stem}.{suffix}"], text)


def _by_chromium(pages: list[Path], folder: Path) -> None:
    """With the date, title, address and page number that it prints in the margins."""
    with tempfile.TemporaryDirectory() as work:
        _by_pandoc("html", pages, Path(work))
        for page in pages:
            flags = ["--headless", "--no-sandbox", "--disable-background-networking"]
            target = f"--print-to-pdf={folder / page.stem}.pdf"
            source = Path(work, f"{page.stem}.html").as_uri()
            _run(["chromium", *flags, f"--user-data-dir={work}/profile", target, source])


def _by_libreoffice(pages: list[Path], folder: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        _by_pandoc("odt", pages, Path(work))
        profile = f"-env:UserInstallation={Path(work, 'profile').as_uri()}"
        sources = sorted(Path(work).glob("*.odt"))
        _run(
            ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, *sources]
        )


FORMS: dict[str, Callable[[list[Path], Path], None]] = {
    "html": partial(_by_pandoc, "html"),
    "docx": partial(_by_pandoc, "docx"),
    "pdf": _by_chromium,
    "pdf-libreoffice": _by_libreoffice,
}


def _run(command: list[str | Path], text: str = "") -> None:
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is missing; install pandoc, chromium and libreoffice-writer")
    subprocess.run(command, input=text, text=True, check=True, capture_output=True, timeout=300)


def agreement(pages: Path, rendered: Path) -> dict[str, float]:
    """Of the pages' blocks, the percentages that keep their text, then lead-in, then headings."""
    found = {Path(name).stem: own.blocks for name, own in read_documents(rendered).items()}
    rows = []
    for name, document in read_documents(pages).items():
        contexts = defaultdict(list)
        for block in found[Path(name).stem]:
            contexts[letters(block.text)].append(letters(" ".join([*block.headings, block.lead])))
        for block in document.blocks:
            if block.kind != "heading":
                same = contexts[letters(block.text)]
                led = [own for own in same if letters(block.lead) in own]
                headed = [own for own in led if all(letters(h) in own for h in block.headings)]
                rows.append([100.0 * bool(own) for own in (same, led, headed)])
    shares = map(fmean, zip(*rows, strict=True))
    return {"blocks": len(rows), **dict(zip(("text", "lead", "headings"), shares, strict=True))}


def letters(text: str) -> str:
    """And digits. Typesetting changes quotes, dashes and spaces."""
    return re.sub(r"[\W_]+", "", text)


def main() -> None:
    from benchmarks.common import data, save

    pages = data("documents/handbook/docs")
    with tempfile.TemporaryDirectory() as work:
        result = {form: agreement(pages, render(pages, form, Path(work, form))) for form in FORMS}
    save("renderings", result)


if __name__ == "__main__":
    main()
