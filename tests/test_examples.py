"""The integrations in examples/, against the real packages and the default model."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from factwise import Checker
from factwise.pipelines.runs import parts_of

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def output_of(shipped, monkeypatch, capsys):
    monkeypatch.setenv("HAYSTACK_TELEMETRY_ENABLED", "False")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setattr(Checker, "load", lambda *_, **__: Checker(*parts_of(shipped("nli"))))

    def run(name):
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def test_the_langchain_guard_holds_back_the_wrong_answer(output_of):
    assert output_of("langchain_guard.py") == [
        "A city bike is $18 a day.",
        "I could not confirm that in our documents.",
    ]


def test_the_haystack_component_routes_each_reply(output_of):
    assert output_of("haystack_component.py") == [
        "supported: The waiver is $6 a day.",
        "unsupported: The waiver is $9 a day.",
    ]


@pytest.mark.parametrize(
    ("names", "status"), [(["good"], 0), (["bad", "good"], 3), (["missing", "good"], 1)]
)
def test_the_ci_gate_passes_on_the_exit_code(tmp_path, names, status):
    (tmp_path / "good").write_text("A helmet and a lock come with every hire.")
    (tmp_path / "bad").write_text("Our damage waiver costs $8 a day.")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    gate = ["sh", EXAMPLES / "ci_gate.sh", EXAMPLES / "policy.md", *names]
    done = subprocess.run(gate, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True)
    assert done.returncode == status, done.stderr
