"""Every command but `train` works where torch is not installed."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import pytest

from factwise import slim
from support import PAIRS, write_rows

ROOT = Path(__file__).parents[1]
WITHOUT_TORCH = """
import sys
from factwise.errors import NOT_IN_SLIM
sys.modules.update(dict.fromkeys(NOT_IN_SLIM))
"""
COMMANDS = """
import contextlib, io, json
from factwise.cli import run
results = []
for command in json.loads(sys.argv[1]):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        results.append([run(command), out.getvalue(), err.getvalue()])
print(json.dumps(results))
"""
PAIR = ["Hermes crashed last night.", "The billing service crashed."]
FACT = "Hermes is our name for the billing service."


def without_torch(folder, *commands):
    arguments = [sys.executable, "-c", WITHOUT_TORCH + COMMANDS, json.dumps(commands)]
    return json.loads(subprocess.check_output(arguments, cwd=folder))


def test_the_shipped_models_predict(tmp_path):
    (tmp_path / "notes.md").write_text(PAIR[0])
    write_rows(tmp_path / "rows.jsonl", PAIRS[:2])
    question = ["answer", "When did the billing service crash?", "--file", "notes.md"]
    expected = {
        ("kb", "add", "team.db", FACT): "1",
        ("entail", *PAIR, "--kb", "team.db", "--explain"): "entailment  (",
        ("entail", "It is hot.", "It is cold.", "--model", "nli-lite"): "contradiction  (",
        ("check", PAIR[1], "--source", "notes.md", "--kb", "team.db"): "notes.md",
        (*question, "--kb", "team.db"): "night",
        (*question, "--model", "qa-lite", "--json"): '"found"',
        ("predict", "rows.jsonl", "--model", "nli-lite"): '"label"',
        ("evaluate", "rows.jsonl", "--model", "nli-lite"): "accuracy",
    }
    results = without_torch(tmp_path, *expected)
    for (status, out, err), wanted in zip(results, expected.values(), strict=True):
        assert status == 0, err
        assert wanted in out


def test_what_needs_torch_says_so_in_one_line(tmp_path):
    write_rows(tmp_path / "rows.jsonl", PAIRS)
    commands = [
        ["entail", *PAIR, "--exact"],
        ["entail", *PAIR, "--device", "cuda"],
        ["train", "--train", "rows.jsonl", "-o", "model"],
    ]
    for status, _, err in without_torch(tmp_path, *commands):
        assert status == 1
        assert re.fullmatch(r"factwise: .* needs torch, .* pip install .*\n", err)


def test_the_server_answers(tmp_path, tiny_folders):
    code = f"{WITHOUT_TORCH}from factwise.cli import main; main()"
    command = [sys.executable, "-c", code, "serve", "--port", "0", "--model", tiny_folders["nli"]]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
            row = dict(zip(("premise", "hypothesis"), PAIR, strict=True))
            reply = httpx.post(f"{url}/v1/entail", json=row, timeout=60, trust_env=False)
        finally:
            server.terminate()
    assert sum(reply.json()["probabilities"].values()) == pytest.approx(1)


def test_the_list_holds_all_that_is_declared_but_the_large_packages(monkeypatch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = [f"{own}; extra == '{extra}'" for extra in extras for own in extras[extra]]
    monkeypatch.setattr(slim, "requires", lambda _: project["dependencies"] + declared)
    listed = slim.slim_requirements()
    assert set(listed) < {*project["dependencies"], *extras["all"]}
    left_out = {*project["dependencies"], *extras["all"]} - set(listed)
    names = {re.split("[<>=]", own)[0] for own in left_out}
    assert names == {"accelerate", "matplotlib", "pyarrow", "torch", "transformers"}
