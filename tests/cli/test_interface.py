"""The flags, names and keys of tests/data/interface.txt and the files of tests/data/formats/ work.

`python3 test_interface.py` adds what is new to the list, and never removes a word."""

import re
from collections import defaultdict

from harness import SOURCE, CommandTest, built_with

LIST = SOURCE / "tests/data/interface.txt"
FORMATS = SOURCE / "tests/data/formats/1"
RESULTS = FORMATS / "results.json"
KERNEL = "izhikevich/simd/best/f32"
ONE = ("--filter", "step/" + KERNEL, "--sizes=576", "--processes=1")
CALLS = {
    "baseline list": ("baseline", "list", "--baselines", FORMATS / "baselines"),
    "check": ("check", *ONE),
    "cluster": ("cluster", FORMATS / "cluster.json"),
    "compare": ("compare", RESULTS, RESULTS, "--policy", FORMATS / "policy.json"),
    "doctor": ("doctor", "--seconds=0"),
    "history": ("history", "--history", FORMATS / "history"),
    "list": ("list", "--kernels", "--filter", KERNEL),
    "portability": ("portability", RESULTS),
    "predict": ("predict", "--machine", FORMATS / "machine.json"),
    "recognize": ("recognize", FORMATS / "top.pgm", "--weights", FORMATS / "weights.json"),
    "roofline": ("roofline", RESULTS),
    "run": ("run", *ONE, "--tuning", FORMATS / "tuning.json"),
    "simulate": ("simulate", KERNEL, "--current=10", "--steps=20"),
}
# Whether these keys appear depends on the machine, its settings and Google Benchmark's version.
VARYING = re.compile(r"context\.|advice\.|.*costs_ns\.")


def keys_of(value, path=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, path)}
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in keys_of(item, f"{path}{name}.")}
    return {path.rstrip(".")}


def listed():
    lines = (line.split(": ") for line in LIST.read_text().splitlines())
    return {topic: set(words.split()) for topic, words in lines}


class Interface(CommandTest):
    def commands(self, *path):
        text = self.spikebench(*path, "--help").stdout
        yield " ".join(path), text
        section = text.partition("Subcommands:")[2] or text.partition("SUBCOMMANDS:")[2]
        for name in re.findall(r"^  (\w+)", section.partition("Examples:")[0], re.MULTILINE):
            yield from self.commands(*path, name)

    def observed(self):
        found = defaultdict(set)
        for command, text in self.commands():
            found["flags of spikebench " + command] = set(
                re.findall(r"--[a-z][\w-]*", text.partition("Examples:")[0])
            )
        for line in self.spikebench("list", "--all").stdout.splitlines():
            parts = line.split("\t")[0].split("/")
            if parts[0] in ("ceiling", "offload"):
                found[f"names {parts[0]}/{parts[2]}"].add(parts[1])
            else:
                found["names " + "/".join(parts[:3])].add("/".join(parts[3:5]))
        for command, call in CALLS.items():
            found["keys of " + command] = {
                key for key in keys_of(self.json(*call)) if not VARYING.match(key)
            }
        return {topic.strip(): words for topic, words in found.items()}

    def test_every_listed_flag_name_and_key_is_still_there(self):
        found = self.observed()
        has_cuda = built_with("cuda")
        self.assertEqual("names step/wilson/cuda" in found, has_cuda)
        for topic, words in listed().items():
            if has_cuda or "cuda" not in topic:
                self.assertEqual(words - found.get(topic, set()), set(), topic)

    def test_every_command_has_examples(self):
        helps = {command: text for command, text in self.commands() if command}
        self.assertIn("baseline save", helps)
        for command, text in helps.items():
            self.assertRegex(text, f"(?s)Examples:.*spikebench +{command}")

    def test_stored_files_keep_their_meaning(self):
        self.assertEqual(self.json(*CALLS["recognize"])["results"][0]["label"], "top")
        self.assertEqual(self.json(*CALLS["baseline list"])["baselines"][0]["benchmarks"], 5)
        self.assertIn("unroll=4", self.json(*CALLS["run"])["context"]["tuning"])
        self.assertEqual(len(self.json(*CALLS["cluster"])["ranks"]), 2)
        self.assertEqual(self.json(*CALLS["compare"])["benchmarks"][0]["threshold"], 0.07)
        (change,) = self.json(*CALLS["history"])["changes"]
        self.assertEqual((change["kind"], change["commit"]), ("step", "4abcdef"))

    def test_files_of_the_second_formats_keep_their_meaning(self):
        second = FORMATS.with_name("2")
        answer = self.json("recognize", second / "B.png", "--weights", second / "weights.json")
        self.assertEqual(answer["results"][0]["label"], "B")
        (series,) = self.json("history", "--history", second / "program_history")["series"]
        self.assertEqual(len(series["times_ns"]), 1)


if __name__ == "__main__":
    test = Interface()
    test.setUp()
    old, new = listed(), test.observed()
    merged = {topic: old.get(topic, set()) | new.get(topic, set()) for topic in sorted(old | new)}
    LIST.write_text(
        "".join(f"{topic}: {' '.join(sorted(words))}\n" for topic, words in merged.items())
    )
    test.doCleanups()
