#!/usr/bin/env python3
"""Stands in for spikebench-suite. Each process takes the next time from times.json."""

import json
import sys
import time
from pathlib import Path

flags = dict(argument.split("=", 1) for argument in sys.argv[1:] if "=" in argument)
script = Path("times.json")
times = json.loads(script.read_text())
script.write_text(json.dumps(times[1:] or times))
row = {"name": flags["--benchmark_filter"].strip("^$"), "real_time": times[0], "updates": 1}
if times[0] == "wrong":
    row = {"name": row["name"], "error_occurred": True, "error_message": "wrong result"}
if times[0] == "hang":
    Path("hanging").touch()
    time.sleep(600)
Path(flags["--benchmark_out"]).write_text(json.dumps({"context": {}, "benchmarks": [row]}))
