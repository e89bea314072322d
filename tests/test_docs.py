"""Every example in the README and the docs, run as a reader would run it."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from serving import served

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"[-+]?\d+\.\d+(?:e-\d+)?")
PROGRAMS = {"python": [sys.executable], "torchrun": [sys.executable, "-m", "torch.distributed.run"]}


class Shell(ExitStack):
    """`factwise` runs in this process, which saves seconds on each command."""

    def __init__(self, cli):
        super().__init__()
        self.cli = cli

    def output(self, command):
        program, *arguments = shlex.split(command)
        if (program, arguments[0]) == ("factwise", "serve"):
            self.url, _ = self.enter_context(served(*arguments[1:]))
            return ""
        if program == "factwise":
            ran = self.cli(*arguments)
            assert ran.status == (3 if "Not supported:" in ran.out else 0), ran.err
            return ran.out
        if program == "curl":
            address, _, header, _, body = arguments
            url = address.replace("localhost:8000", self.url)
            headers = [header.split(": ")]
            return httpx.post(url, content=body, headers=headers, trust_env=False, timeout=60).text
        return subprocess.check_output([*PROGRAMS.get(program, [program]), *arguments], text=True)


@pytest.fixture
def shell(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    with Shell(cli) as own:
        yield own


def assert_alike(output, shown, command):
    """The same words, and numbers as near as one processor's rounding is to another's."""
    assert NUMBER.sub("#", output).split() == NUMBER.sub("#", shown).split(), command
    for got, expected in zip(NUMBER.finditer(output), NUMBER.finditer(shown), strict=True):
        in_percent = shown[expected.end() :].startswith("%") or abs(float(expected[0])) > 1
        assert float(got[0]) == pytest.approx(float(expected[0]), abs=5 if in_percent else 0.05), (
            command
        )


def test_a_number_that_is_out_of_date_is_noticed():
    assert_alike("sure 0.91, 91.5%", "sure 0.93, 93.0%", "")
    for outdated in ("sure 0.71, 91.5%", "sure 0.91, 71.5%"):
        with pytest.raises(AssertionError):
            assert_alike("sure 0.91, 91.5%", outdated, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, shell):
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(block, {})
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                output = shell.output(command)
                if shown.strip() != "...":
                    assert_alike(output, shown, command)
        else:
            assert language in ("", "sh")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [own.lower().replace("'", "").replace(" ", "-") for own in headings]
    phony = re.search(r"\.PHONY:(.*)", (ROOT / "Makefile").read_text())[1].split()
    assert set(re.findall(r"(?:^|`)make ([\w-]+)", text, re.MULTILINE)) <= set(phony)


def test_the_demo_checks_an_answer_and_shows_a_verdict_that_one_fact_changes(shell):
    script = (ROOT / "examples/demo.sh").read_text().replace("\\\n", "")
    commands = re.findall(r"^show (.*)", script, re.MULTILINE)
    checked, before, after, *rest = map(shell.output, commands)
    assert re.search("CONTRADICTED +The damage waiver covers lost keys", checked)
    assert before.split()[0] != after.split()[0] == "entailment"
    assert rest[0].startswith("Friday")
    assert all("facts read" in output for output in rest)


def test_the_refiner_learns_a_third_task_from_facts(shell):
    assert len(Path("examples/own_model.py").read_text().splitlines()) < 60
    own, swapped = map(int, re.findall(r"(\d+)%", shell.output("python examples/own_model.py")))
    assert own >= 95
    assert swapped <= 70
