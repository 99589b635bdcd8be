"""Runs clang-tidy once over each source file of a build: scripts/tidy.py BUILD_DIR [FILE...]"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GCC_ONLY = ("-fschedule-insns", "-fsched-pressure", "--param", "-Werror")


def commands(build: Path) -> dict[Path, list[str]]:
    """A file that is compiled for each model is checked with the last, which has the most code."""
    chosen: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        words = shlex.split(entry["command"])
        if file.is_relative_to(build) or "nvcc" in words[0]:
            continue
        flags = [word for word in words[1 : words.index("-o")] if not word.startswith(GCC_ONLY)]
        chosen[file] = flags
    return chosen


def openmp_header() -> list[str]:
    """Clang cannot read g++'s omp.h, but any LLVM release's will do."""
    headers = Path("/usr/lib").glob("llvm-*/lib/clang/*/include/omp.h")
    return [f"-idirafter{header.parent}" for header in headers]


def check(file: Path, flags: list[str]) -> bool:
    done = subprocess.run(
        ["clang-tidy-19", "--quiet", str(file), "--", *flags],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    only = {Path(name).resolve() for name in sys.argv[2:]}
    # One instruction set has the same text as three.
    extra = ["-DHWY_COMPILE_ONLY_STATIC", "-w", *openmp_header()]
    jobs = [(f, flags + extra) for f, flags in commands(build).items() if not only or f in only]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda job: check(*job), jobs))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
