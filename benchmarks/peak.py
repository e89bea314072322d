"""Run a factwise command, and print its time and peak memory."""

import sys

from benchmarks.common import FACTWISE, measured

if __name__ == "__main__":
    seconds, megabytes, output = measured([*FACTWISE, *sys.argv[1:]])
    print(f"{output}\n{seconds:.0f} seconds, {megabytes:.0f} MB at the peak")
