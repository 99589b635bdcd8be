"""Stands in for a spikebench-suite that takes turns."""

import json
import sys
from pathlib import Path


def run(costs):
    """`costs` has the nanoseconds of each turn, by a part of the benchmark's name."""
    flags = dict(argument.split("=", 1) for argument in sys.argv[1:] if "=" in argument)
    name = flags["--benchmark_filter"].strip("^$")
    turns = next(turns for part, turns in costs.items() if part in name)
    if "--turns" in flags:
        side, _, folder = flags["--turns"].split(",", 2)
        Path(folder, f"turns-{side}").write_text("".join(f"1 {ns} {ns}\n" for ns in turns))
    # Only the turns differ, so a ratio from anything else would be 1.
    row = {"name": name, "real_time": 1, "cpu_time": 1, "updates": 1, "threads_used": 2}
    results = {"context": {"takes_turns": "1"}, "benchmarks": [row]}
    if "--benchmark_out" in flags:
        Path(flags["--benchmark_out"]).write_text(json.dumps(results))
