"""The package as users get it: its layers, its surface, and an install outside the checkout."""

import json
import shlex
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

import factwise
import factwise.nn

ROOT = Path(__file__).parents[1]
OFFLINE_ENTAIL = """
import sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("the network was used")
sys.addaudithook(refuse)
import factwise.cli
assert factwise.__file__.startswith(sys.prefix)
factwise.cli.main()
"""


def test_the_public_surface():
    names = {"Answer", "Answerer", "Entailer", "Fact", "FactwiseError", "KnowledgeBase", "Verdict"}
    names |= {"Checker", "Report", "read_documents"}
    assert {getattr(factwise, name).__name__ for name in factwise.__all__} == names
    assert factwise.nn.__all__ == ["Refiner", "Texts"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout_runs(tmp_path, monkeypatch, source):
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def call(*command):
        return subprocess.check_output(list(map(str, command)), cwd=tmp_path)

    if source == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT)
        (target,) = tmp_path.glob("*.whl")
    elif shutil.which("git") and (ROOT / ".git").exists():
        target = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    call(sys.executable, "-m", "venv", "--without-pip", "env")
    # The dependencies are borrowed. A plain path does not run the editable install's own hook.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = tmp_path / "env/bin/python"
    call(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        "--no-index",
        target,
    )
    assert (tmp_path / "env/bin/factwise").exists()
    pair = ["The soup is hot.", "The soup is cold."]
    verdict = json.loads(
        call(python, "-c", OFFLINE_ENTAIL, "entail", *pair, "--model", "nli-lite", "--json")
    )
    assert (verdict["label"], verdict["facts"][0]["source"]) == ("contradiction", "wordnet")

    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    first_screen = (ROOT / "README.md").read_text().partition("```sh")[0]
    commands = [line[2:] for line in first_screen.splitlines() if line.startswith("$ factwise ")]
    assert commands
    for name, *arguments in map(shlex.split, commands):
        command = [tmp_path / "env/bin" / name, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode in (0, 3), done.stderr  # `check` exits 3 for an unsupported answer.
        assert done.stdout
