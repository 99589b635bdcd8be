"""Replays a repository's commits through `gate --against`, with harmless and planted edits.

It works in a clone below FOLDER, and keeps each run's reports there. A run that is there already
is not repeated. Only a reader of a commit can say whether it was innocent, so the script lists each
run that exits with another code than 0.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path
from typing import Any

from programs import BIN

SOURCES = ["*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hpp"]
UNUSED_BYTES = (16, 32, 48)
PLANTED_SHARE = 0.05

# g++ puts top-level assembly before a file's functions, so all of those move.
UNUSED_CODE = 'asm(".pushsection .text\\n.skip {}\\n.popsection");\n'

# Makes every timed loop last a share longer. It needs Google Benchmark as a shared library.
PLANTED_CODE = """
#include <dlfcn.h>
#include <time.h>
static thread_local double planted_start;
static double PlantedNow() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}
static void PlantedCall(const char* name, benchmark::State* state) {
  reinterpret_cast<void (*)(benchmark::State*)>(dlsym(RTLD_NEXT, name))(state);
}
void benchmark::State::StartKeepRunning() {
  PlantedCall("_ZN9benchmark5State16StartKeepRunningEv", this);
  planted_start = PlantedNow();
}
void benchmark::State::FinishKeepRunning() {
  const double now = PlantedNow();
  while (PlantedNow() < now + SHARE * (now - planted_start)) {}
  PlantedCall("_ZN9benchmark5State17FinishKeepRunningEv", this);
}
"""


def git(clone: Path, *arguments: str | Path) -> str:
    command = ["git", "-C", clone, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def gate(clone: Path, policy: Path, base: str, out: Path) -> None:
    if (out / "record.json").exists():
        return
    start = time.monotonic()
    command: list[Any] = [
        BIN / "spikebench",
        "gate",
        "--against",
        base,
        "--policy",
        policy,
        "--out",
        out,
    ]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True, check=False)
    record: dict[str, Any] = {"exit_code": done.returncode, "seconds": time.monotonic() - start}
    out.mkdir(parents=True, exist_ok=True)
    (out / "output.txt").write_text(done.stderr + done.stdout)
    if (out / "verdict.json").exists():
        record |= json.loads((out / "verdict.json").read_text())
    (out / "record.json").write_text(json.dumps(record))


def replay_commits(clone: Path, options: argparse.Namespace, tip: str) -> None:
    log = ["rev-list", "--first-parent", "--reverse", f"--max-count={options.commits}", tip]
    for commit in git(clone, *log, "--", *options.paths).split():
        git(clone, "checkout", "--quiet", "--force", commit)
        gate(clone, options.policy, commit + "^", options.folder / "commits" / commit[:7])


def replay_edits(clone: Path, options: argparse.Namespace, tip: str) -> None:
    edits = {
        f"harmless/{Path(file).name}-{size}": {file: UNUSED_CODE.format(size)}
        for file in options.edit
        for size in UNUSED_BYTES
    }
    if options.plant:
        moved = dict.fromkeys(options.edit, UNUSED_CODE.format(UNUSED_BYTES[0]))
        planted = PLANTED_CODE.replace("SHARE", str(PLANTED_SHARE))
        edits["planted/all"] = moved | {options.plant: moved.get(options.plant, "") + planted}
    for name, additions in edits.items():
        git(clone, "checkout", "--quiet", "--force", tip)
        for file, text in additions.items():
            with (clone / file).open("a") as source:
                source.write(text)
        gate(clone, options.policy, tip, options.folder / name)


def report(folder: Path) -> None:
    for part in ("commits", "harmless", "planted"):
        files = sorted(folder.glob(f"{part}/*/record.json"))
        runs = {file.parent.name: json.loads(file.read_text()) for file in files}
        rows = [row for run in runs.values() for row in run.get("benchmarks", [])]
        kinds = ["moved" if row.get("moved") else row["verdict"] for row in rows]
        counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds)))
        seconds = sum(run["seconds"] for run in runs.values())
        print(f"{part}: {len(runs)} runs in {seconds:.0f} s. Their rows: {counts or 'none'}.")
        for name, run in runs.items():
            if run["exit_code"] != 0:
                print(f"  {name} exited {run['exit_code']}: {run.get('summary', 'no verdict')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", metavar="REPOSITORY")
    parser.add_argument("policy", type=lambda text: Path(text).resolve(), metavar="POLICY")
    parser.add_argument("folder", type=lambda text: Path(text).resolve(), metavar="FOLDER")
    parser.add_argument("--tip", default="origin/HEAD", help="the last commit to replay")
    parser.add_argument("--commits", type=int, default=20, help="how many that change the paths")
    parser.add_argument("--paths", nargs="+", default=SOURCES, help="git's patterns for the source")
    parser.add_argument("--edit", nargs="+", default=[], help="sources to add unused code to")
    parser.add_argument("--plant", help="a source of the benchmarks, to slow them all by 5%%")
    options = parser.parse_args()
    clone = options.folder / "clone"
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", "--", options.repository, clone], check=True)
    tip = git(clone, "rev-parse", "--verify", options.tip)
    replay_commits(clone, options, tip)
    replay_edits(clone, options, tip)
    report(options.folder)


if __name__ == "__main__":
    main()
