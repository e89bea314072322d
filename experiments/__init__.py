"""The paper's experiments. Run them with `python -m experiments.run`."""
