"""A folder of Markdown pages as HTML, Word and PDF, by pandoc, Chromium and LibreOffice.

Run alone, it reports how much of the handbook's structure survives in each format.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from factwise import read_documents
from factwise.documents import Block

_LIQUID_TAG = re.compile(r"\{%-?\s*(\w+)\s*(?:\"([^\"]*)\")?.*?%\}", re.DOTALL)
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
    """Of the pages' blocks, the percentage that come out the same, and with the same context."""
    found = {Path(name).stem: own.blocks for name, own in read_documents(rendered).items()}
    counts = dict.fromkeys(["text", "text_and_lead", "text_lead_and_headings"], 0)
    total = 0
    for name, document in read_documents(pages).items():
        keys = [block_key(block) for block in found[Path(name).stem]]
        wanted = [block_key(block) for block in document.blocks if block.kind != "heading"]
        total += len(wanted)
        for size, measure in enumerate(counts, start=1):
            known = {key[:size] for key in keys}
            counts[measure] += sum(key[:size] in known for key in wanted)
    return {"blocks": total} | {measure: 100 * count / total for measure, count in counts.items()}


def block_key(block: Block) -> tuple[str, ...]:
    """Letters and digits alone, as typesetting changes quotes, dashes and spaces."""
    parts = (block.text, block.lead, " ".join(block.headings))
    return tuple(re.sub(r"[\W_]+", "", part) for part in parts)


def main() -> None:
    from benchmarks.common import data, save

    pages = data("documents/handbook/docs")
    with tempfile.TemporaryDirectory() as work:
        result = {form: agreement(pages, render(pages, form, Path(work, form))) for form in FORMS}
    save("renderings", result)


if __name__ == "__main__":
    main()
