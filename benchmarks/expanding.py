"""How soon `kb import` refuses small files that expand, with its memory capped at 2 GB."""

import gzip
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook

_CAP_BYTES = 2_000_000_000
_RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns:s="http://www.w3.org/2004/02/skos/core#"><s:Concept rdf:about="urn:a">
<s:prefLabel>{}</s:prefLabel></s:Concept></rdf:RDF>"""


def gigabyte(start: bytes, unit: bytes) -> bytes:
    return gzip.compress(start) + gzip.compress(unit * (10**6 // len(unit))) * 1_000


def entities(base: str, levels: int, body: str) -> bytes:
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return f'<!DOCTYPE r [<!ENTITY e0 "{base}">{nested}]>{body.format(f"&e{levels};")}'.encode()


def aliases(levels: int, width: int) -> bytes:
    lines = (f"a{n + 1}: &a{n + 1} [{f'*a{n},' * width}]" for n in range(levels))
    return "\n".join(["a0: &a0 a lid", *lines]).encode()


def sheet(rows: Iterable[bytes]) -> bytes:
    book = Workbook()
    book.worksheets[0].append(["term", "definition"])
    book.save(plain := io.BytesIO())
    with ZipFile(plain) as old, ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            before, end, after = old.read(name).partition(b"</sheetData>")
            with new.open(name, "w") as part:
                part.writelines([before, *(rows if end else ()), end, after])
    return out.getvalue()


def long_cell(megabytes: int) -> bytes:
    text = [b"a" * 10**6] * megabytes
    return sheet([b'<row><c t="inlineStr"><is><t>', *text, b"</t></is></c></row>"])


def parquet() -> bytes:
    pq.write_table(pa.table({"text": ["a" * 20_000_000]}), out := io.BytesIO(), compression="zstd")
    return out.getvalue()


FILES: dict[str, Callable[[], bytes]] = {
    "line.txt.gz": lambda: gigabyte(b"", b"a"),
    "lines.txt.gz": lambda: gigabyte(b"", b"\n"),
    "facts.txt.gz": lambda: gigabyte(b"", b"A lid is a top.\n"),
    "cell.csv.gz": lambda: gigabyte(b'term,definition\na,"', b"b\n"),
    "array.json.gz": lambda: gigabyte(b"[", b"{},"),
    "terms.obo.gz": lambda: gigabyte(b"[Term]\n", b"is_a: 1\n"),
    "entities.rdf": lambda: entities("ha", 9, _RDF),
    "few-entities.rdf": lambda: entities("h", 6, _RDF),
    "empty-entities.rdf": lambda: entities("", 12, _RDF),
    "elements.tbx": lambda: entities("<term/>", 9, "<martif>{}</martif>"),
    "attribute.tbx": lambda: entities("ha", 9, '<martif type="{}"/>'),
    "deep.tbx": lambda: b"<martif>" * 100_000,
    "prefix.ttl": lambda: b"@prefix p: <urn:" + b"a" * 100_000 + b"> ." + b"p:a p:b p:c ." * 10_000,
    "aliases.yml": lambda: aliases(12, 9),
    "chain.yml": lambda: aliases(2_000, 1),
    "deep.yml": lambda: b"[" * 100_000,
    "deep.json": lambda: b'{"a":' * 200 + b"1" + b"}" * 200,
    "cell.xlsx": lambda: long_cell(20),
    "far-row.xlsx": lambda: sheet([b'<row r="2000000000"/>']),
    "far-cells.xlsx": lambda: sheet([b'<row><c r="XFD3"/></row>'] * 100_000),
    "cell.parquet": parquet,
}
_LARGE: dict[str, Callable[[], bytes]] = {
    "gigabyte-cell.xlsx": lambda: long_cell(1_000),
    "gigabyte-cell.csv": lambda: b"term,definition\na,".ljust(10**9, b"b"),
}


def refusal(path: Path, *, piped: bool = False) -> dict[str, float]:
    """The whole command's seconds, and those of them on the processor."""
    kb, file = path.with_name("kb.db"), "-" if piped else path
    start, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(
        [sys.executable, "-m", "factwise", "kb", "import", kb, file],
        input=path.read_bytes() if piped else b"",
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP_BYTES, _CAP_BYTES)),
    )
    if done.returncode != 1 or b"limit" not in done.stderr or done.stderr.count(b"\n") != 1:
        sys.exit(f"{path.name} was not refused by a limit: {done.stderr[-500:]!r}")
    return {"seconds": time.perf_counter() - start, "cpu_seconds": sum(os.times()[2:4]) - used}


def main() -> None:
    from benchmarks.common import save

    results = {}
    for name, content in (FILES | _LARGE).items():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(content())
            results[name] = refusal(path)
            if name in ("lines.txt.gz", "facts.txt.gz"):
                results[f"{name}, piped"] = refusal(path, piped=True)
    save("expanding", {"files": results})


if __name__ == "__main__":
    main()
