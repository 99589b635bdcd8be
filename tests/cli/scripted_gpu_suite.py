#!/usr/bin/env python3
"""Stands in for spikebench-suite on a GPU. script.json says which rows hang, crash or are wrong."""

import json
import os
import re
import sys
import time
from pathlib import Path

TIMES = [900, 1000, 1300, 1100, 5000, 950, 1200]
flags = dict(argument.split("=", 1) for argument in sys.argv[1:] if "=" in argument)
script = json.loads(Path("script.json").read_text())
names = [part.strip("^$") for part in flags["--benchmark_filter"].split("|")]
repetitions = int(flags["--benchmark_repetitions"])
seconds = repetitions * float(flags["--benchmark_min_time"])
with Path("processes.jsonl").open("a") as log:
    print(json.dumps({"names": names, "seconds": seconds}), file=log)


def meets(fate, name):
    return fate in script and re.search(script[fate], name)


with Path(flags["--benchmark_out"]).open("w") as out:
    out.write('{"context": {}, "benchmarks": [')
    separator = ""
    is_broken = False  # A fault on a GPU fails all later calls of its process.
    for name in names:
        out.flush()
        if meets("hangs", name):
            Path("hanging").touch()
            time.sleep(600)
        while meets("writes_for_ever", name):
            print(file=out, flush=True)
            time.sleep(0.01)
        if meets("crashes", name):
            os.abort()
        is_broken = is_broken or meets("is_wrong", name)
        is_broken = is_broken or (meets("is_wrong_among_others", name) and len(names) > 1)
        for ns in TIMES[:repetitions]:
            row = {"name": name, "run_type": "iteration", "real_time": ns, "cpu_time": ns}
            row |= {"time_unit": "ns", "updates": 1e6, "flops": 2e6, "bytes": 3e6}
            if is_broken:
                row |= {"error_occurred": True, "error_message": "wrong result"}
            out.write(separator + json.dumps(row))
            separator = ","
    out.write("]\n}\n")
sys.exit(1 if is_broken else 0)
