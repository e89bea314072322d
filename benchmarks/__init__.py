"""Commands that measure factwise. Run one as `python -m benchmarks.NAME`."""
