"""Ceilings, predict, profile and doctor. No expectation rests on a measured time."""

import json
import os
import re
import shutil
from pathlib import Path

from harness import BIN, SOURCE, CommandTest, RepositoryTest
from made_up import CEILINGS, document, step

QUICKLY = ("--sizes=576", "--seconds=0", "--ceilings=amd-epyc-9654")
IZHIKEVICH = ("--model=izhikevich", "--sizes=1000000")
ANOTHER_CHECKSUM = """#!/bin/sh
"$SUITE" "$@" || exit
for word; do
  case $word in --benchmark_out=*) sed -i 's/"model_checksum": /&1/' "${word#*=}" ;; esac
done
"""


class Ceilings(CommandTest):
    def test_each_kind_runs_and_passes_its_own_check(self):
        pick = "^ceiling/((flops|division|exp|lookup|barrier)/cpu/|[a-z]+/cpu/.*/kb:1[56]/)"
        suite = [BIN / "spikebench-suite", "--benchmark_min_time=0", "--benchmark_format=json"]
        rows = json.loads(self.run_program([*suite, "--benchmark_filter=" + pick]).stdout)
        kinds = {row["name"].split("/")[1] for row in rows["benchmarks"]}
        expected = {"flops", "division", "exp", "lookup", "bandwidth", "latency", "hiding"}
        if int(rows["context"]["usable_cores"]) > 1:
            expected.add("barrier")
        self.assertEqual(kinds, expected)

    def test_the_quick_preset_carries_what_a_roofline_needs(self):
        names = self.spikebench("list", "--preset=quick").stdout
        self.assertIn("ceiling/flops/cpu/f32/t:1/", names)
        rows = re.findall(r"bandwidth/cpu/read5_write4/(\w+)/kb:(\d+)/t:(\d+)", names)
        for team in {threads for _, _, threads in rows}:
            sizes = {level: int(kb) for level, kb, threads in rows if threads == team}
            self.assertLessEqual({"L1", "L2", "memory"}, set(sizes))
        largest = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
        last_cache_kb = max((int(file.read_text().strip("K\n")) for file in largest), default=0)
        self.assertGreater(sizes["memory"], 3.5 * last_cache_kb)


class Predict(CommandTest):
    def first(self, *arguments):
        return self.json("predict", *arguments)["machines"][0]["predictions"][0]["backends"][0]

    def test_a_described_machine_is_predicted_from_counts_alone(self):
        machine = {"name": "M", "processor": "cuda", "cores": 10, "gflops": {"f32": 1000}}
        more = {"memory_gb_per_s": 100, "sync_ns": 5000, "latency_ns": 512}
        self.write("m.json", json.dumps(machine | more))
        step = self.first(*IZHIKEVICH, "--machine=m.json")
        # 20.125 bytes for each of a million neurons, at 100 bytes in a nanosecond.
        self.assertAlmostEqual(step["roofline_ns"], 201250)
        self.assertAlmostEqual(step["tmm_ns"], 201250)
        # The arithmetic overlaps the traffic, and the launch overlaps nothing.
        self.assertAlmostEqual(step["fitness_ns"], 201250 + 5000)
        # Little's law: 10 bytes in a nanosecond for 512 ns are 40 lines of 128 bytes.
        self.assertAlmostEqual(step["threads_served"], 40)
        self.assertEqual(
            self.first(IZHIKEVICH[0], "--sizes=64", "--machine=m.json")["tmm_ns"], 5000
        )

    def test_nothing_is_ranked_on_an_unknown_cost(self):
        machine = {"name": "M", "processor": "cuda", "cores": 10, "gflops": {"f32": 1e9}}
        self.write("m.json", json.dumps(machine | {"memory_gb_per_s": 1e9}))
        call = ("predict", *IZHIKEVICH, "--machine=m.json", "--machine=nvidia-a100-sxm")
        (prediction,) = self.json(*call)["machines"][0]["predictions"]
        self.assertIsNone(prediction["best_backend"])
        self.assertIn("a launch", prediction["backends"][0]["unknown_costs"])
        self.assertRegex(self.spikebench(*call).stdout, "A100.* us; not ranked: M\n")

    def test_a_timing_stands_beside_the_prediction_and_has_no_part_in_it(self):
        steps = []
        for ns in (3e7, 6e7):
            self.write("run.json", document([step("simd/best", 10**7, ns), *CEILINGS]))
            steps.append(self.first("--model=wilson", "--sizes=10000000", "--from=run.json"))
        self.assertEqual([(s["tmm_ns"], s["measured_ns"]) for s in steps], [(2e7, 3e7), (2e7, 6e7)])

    def test_timings_without_ceilings_do_not_stop_another_machines_prediction(self):
        self.write("run.json", document([step("simd/best", 10**7, 3e7)]))
        self.refused("predict", "--from=run.json", naming="measures the ceilings")
        done = self.spikebench("predict", "--from=run.json", "--machine=amd-epyc-9654")
        self.assertIn("run.json is left out", done.stderr)
        self.assertIn("EPYC 9654", done.stdout)

    def test_offloading_pays_later_when_each_step_is_traded(self):
        cpu = {"name": "C", "processor": "cpu", "cores": 1, "gflops": {"f32": 1000}}
        self.write("c.json", json.dumps(cpu | {"memory_gb_per_s": 20.125}))
        costs = {"sync_ns": 1e4, "blocking_launch_ns": 3e4, "transfer_latency_ns": 1e4}
        device = (
            cpu | costs | {"processor": "cuda", "memory_gb_per_s": 1e3, "transfer_gb_per_s": 1e3}
        )
        self.write("d.json", json.dumps(device))
        (found,) = self.json("predict", *IZHIKEVICH, "--machine=c.json", "--machine=d.json")[
            "offload"
        ]
        # The CPU takes 1 ns a neuron and the device 10 us or 50 us, and must lead by a fifth.
        self.assertAlmostEqual(found["resident_neurons"], 12750, delta=750)
        self.assertAlmostEqual(found["trading_neurons"], 64000, delta=4000)

    def test_a_projection_adds_a_latency_for_each_doubling(self):
        call = (
            "predict",
            *IZHIKEVICH,
            "--machine=amd-epyc-9654",
            "--latency-us=2",
            "--gb-per-s=384",
        )
        rows = self.json(*call)["projection"]["rows"]
        added = {row["nodes"]: round(row["weak_ns"] - row["one_node_ns"]) for row in rows}
        self.assertEqual(added, {16: 4 * 2001, 256: 8 * 2001, 4096: 12 * 2001})
        self.assertIn("A projection, not a measurement", self.spikebench(*call).stdout)

    def test_shipped_machines_are_ranked_and_marked(self):
        text = self.spikebench("predict", *IZHIKEVICH, "--machine=all").stdout
        self.assertEqual(text.count("not measured: "), 3)

        self.assertRegex(text, "H100.*; .*A100.*; not ranked: AMD EPYC")
        small = self.first(IZHIKEVICH[0], "--sizes=9216", "--machine=nvidia-h100-sxm")
        self.assertGreater(small["fitness_ns"], 2000)
        self.refused("predict", "--machine=h200", naming="nvidia-h100-sxm")


class Profile(CommandTest):
    def test_sets_a_variant_beside_its_parent(self):
        (profile,) = self.json("profile", "izhikevich/simd/fused/f32", *QUICKLY)["profiles"]
        (size,) = profile["sizes"]
        self.assertEqual(profile["against"], "izhikevich/simd/vector/f32")
        self.assertEqual((size["before"]["bytes"], size["after"]["bytes"]), (20.125, 1.375))
        self.assertTrue(size["gain_low"] <= size["gain"] <= size["gain_high"])
        after = profile["after"]
        self.assertNotEqual(bool(after["hardware_counters"]), bool(after["no_counters"]))

    def test_the_gain_is_that_of_the_median_turn(self):
        costs = {"/fused/": [40, 40, 900, 40, 10], "/vector/": [100] * 5}
        folder = self.suite_in_turns("bin/spikebench-suite", costs).parent
        call = (shutil.copy(BIN / "spikebench", folder), "profile", "izhikevich/simd/fused/f32")
        answer = json.loads(self.run_program([*call, *QUICKLY, "--format=json"]).stdout)
        (size,) = answer["profiles"][0]["sizes"]
        for key in ("gain", "gain_low", "gain_high"):
            self.assertAlmostEqual(size[key], 2.5)

    def test_gives_the_share_of_a_roof_that_was_measured_beside_it(self):
        (profile,) = self.json("profile", "wilson/simd/best/f32", *QUICKLY[:2])["profiles"]
        after = profile["sizes"][0]["after"]
        self.assertIn(after["bound"], ("compute", "L1", "L2"))
        self.assertGreater(after["share_of_roof"], 0)

    def test_a_benchmarks_name_stands_for_its_kernel_and_size(self):
        name = "step/wilson/simd/best/f64/n:640"
        (profile,) = self.json("profile", name, *QUICKLY[1:])["profiles"]
        self.assertEqual(profile["kernel"], "wilson/simd/best/f64")
        self.assertEqual([size["neurons"] for size in profile["sizes"]], [640])

    def test_warns_of_a_source_that_is_newer_than_the_build(self):
        cache = (BIN.parent / "CMakeCache.txt").read_text().replace(str(SOURCE), str(self.folder))
        source = self.write("simd/sweep.inc", "")
        (self.folder / "build/bin").mkdir(parents=True)
        for program in ("spikebench-suite", "spikebench"):
            copy = shutil.copy(BIN / program, self.folder / "build/bin")
        cases = (("spikebench", 0, False), ("spikebench", 2**31, True), ("outside", 2**31, False))
        for project, seconds, is_stale in cases:
            self.write("build/CMakeCache.txt", cache.replace("=spikebench\n", f"={project}\n"))
            os.utime(source, (seconds, seconds))
            done = self.run_program([copy, "profile", "wilson/simd/best", *QUICKLY])
            self.assertEqual("sweep.inc is newer" in done.stderr, is_stale)

    def test_a_ladder_has_every_rung(self):
        profiles = self.json("profile", "izhikevich/scalar", *QUICKLY)["profiles"]
        variants = [profile["kernel"].split("/")[2] for profile in profiles]
        self.assertEqual(variants, ["soa", "unroll2", "unroll4", "unroll8", "autovec"])

    def test_wrong_calls_name_their_cause(self):
        self.refused("profile", "wilson/scalar/naive/f32", naming="no parent")
        self.refused("profile", "wilson/simd", "--asm", naming="take one kernel")
        self.refused("profile", "wilson/simd/best", "--under=ncu", naming="CUDA kernels")


class ProfileAgainst(RepositoryTest):
    def test_builds_the_commit_once_and_the_working_tree_each_time(self):
        self.commit()
        self.env["SUITE"] = str(BIN / "spikebench-suite")
        build = 'echo >>"$BUILDS" && mkdir -p build/bin && cp "$SUITE" build/bin'
        call = ("profile", "wilson/simd/best/f32", "--against=HEAD", "--build", build, *QUICKLY)
        for edit in ("one", "two"):
            self.write("repo/bench.script", edit)
            (profile,) = self.json(*call, cwd=self.repo)["profiles"]
        self.assertEqual(profile["before"]["hot_loop"], profile["after"]["hot_loop"])
        self.assertEqual((self.folder / "builds").read_text(), "\n" * 3)

    def test_warns_of_an_edit_that_changes_the_models_results(self):
        self.env["SUITE"] = str(BIN / "spikebench-suite")
        self.write("repo/suite", '#!/bin/sh\nexec "$SUITE" "$@"\n').chmod(0o755)
        self.commit()
        build = "--build=mkdir -p build/bin && cp suite build/bin/spikebench-suite"
        call = ("profile", "wilson/simd/best/f32", "--against=HEAD", build, *QUICKLY)
        self.assertNotIn("model_checksum", self.spikebench(*call, cwd=self.repo).stderr)
        self.write("repo/suite", ANOTHER_CHECKSUM)
        self.assertIn("what the model computes", self.spikebench(*call, cwd=self.repo).stderr)


class Doctor(CommandTest):
    def test_names_each_back_end_and_why_it_cannot_run(self):
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        found = {one["name"]: one for one in self.json("doctor", "--seconds=0")["backends"]}
        self.assertTrue(found["simd"]["available"])
        self.assertFalse(found["cuda"]["available"])
        self.assertRegex(found["cuda"]["detail"], "NVIDIA|this build")
