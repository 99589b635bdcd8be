"""Each CUDA variant is what its name says, as read from the PTX inside the program."""

import os
import re
import subprocess
import unittest
from pathlib import Path

WITH_RATES = ["MorrisLecar", "HodgkinHuxley"]
# A function has the number of its line in the ladder.
RUNGS = re.findall(r'\.name = "(\w+)"', (Path(__file__).parents[2] / "cuda/designs.h").read_text())
MODELS = ["Izhikevich", "Wilson", "Adex", *WITH_RATES]


def read_functions():
    program = (Path(os.environ["SPIKEBENCH_BIN"]) / "spikebench-suite").read_bytes()
    entries = re.findall(
        r"\.entry (\w+)\((.*?)(?=\.entry |\0)", program.decode("latin-1"), re.DOTALL
    )
    names = subprocess.check_output(["c++filt", *(name for name, _ in entries)], text=True)
    kernels = {}
    for name, (_, code) in zip(names.splitlines(), entries, strict=True):
        kernels[re.sub(r"(\w+|\(anonymous namespace\))::", "", name)] = code
    return kernels


FUNCTIONS = read_functions()
KERNELS = {
    (match[1], match[2], RUNGS[int(match[3])]): code
    for name, code in FUNCTIONS.items()
    if (match := re.search(r"StepNeurons\w*<(\w+), (float|double), \d+u, (\d+)", name))
}


def count(pattern, design, model, real="float"):
    return len(re.findall(pattern, KERNELS[model, real, design]))


class Ptx(unittest.TestCase):
    def only(self, pattern, design, parent="ballot", models=MODELS, real="float"):
        for model in models:
            self.assertGreater(count(pattern, design, model, real), 0, model)
            self.assertEqual(count(pattern, parent, model, real), 0, model)

    def test_each_delivery_reduces_as_its_name_says(self):
        features = ("atom.global.add.f64", "ld.shared", "shfl.sync", "tex.1d")
        found = {
            re.search(r"<\(Reduction\)(.*?)>", name)[1]: [f for f in features if f in code]
            for name, code in FUNCTIONS.items()
            if "DeliverSpikes" in name
        }
        atomics, shared, shuffle, texture = features
        expected = {"0, false": [atomics], "1, false": [atomics, shared]}
        expected |= {"2, false": [atomics, shuffle], "2, true": [atomics, shuffle, texture]}
        self.assertEqual(found, expected)

    def test_shared_loads_from_shared_memory_after_a_barrier(self):
        for real in ("float", "double"):
            self.only(r"ld\.shared", "shared", real=real)
            self.only(r"bar(rier)?\.sync", "shared", real=real)

    def test_texture_fetches_from_a_texture(self):
        self.only(r"tex\.[12]d", "texture")
        self.assertEqual(count(r"tex\.2d", "texture", "HodgkinHuxley"), 6)

    def test_readonly_uses_the_read_only_cache(self):
        self.only(r"ld\.global\.nc", "readonly")
        self.only(r"ld\.global\.nc", "readonly", "table", WITH_RATES)

    def test_vector4_and_best_access_128_bits_at_a_time(self):
        wide = [("vector4", "double"), ("vector4", "float"), ("best", "float")]
        for design, real in wide:
            for access in ("ld", "st"):
                vector = rf"{access}\.global(\.wb)?\.(v4\.f32|v2\.f64)"
                self.only(vector, design, "unroll4", real=real)
            self.only(r"(ld|st)\.global\.f(32|64)", "unroll4", design, real=real)

    def test_ballot_replaces_the_atomics(self):
        self.only(r"vote\.sync\.ballot", "ballot", "coalesced")
        self.only(r"(atom|red)\.global", "coalesced")

    def test_unrolled_kernels_hold_several_neurons(self):
        for model in MODELS:
            once = count(r"st\.global\.f32", "ballot", model)
            self.assertGreater(once, 0)
            self.assertEqual(count(r"st\.global\.f32", "unroll2", model), 2 * once)
            self.assertEqual(count(r"st\.global\.f32", "unroll4", model), 4 * once)

    def test_four_ballots_leave_in_one_store(self):
        self.only(r"st\.global\.v4\.[ub]32", "best_fused", "fused")

    def test_persistent_meets_the_whole_grid(self):
        self.only(r"atom\.add\.release\.gpu|membar\.gl|fence", "persistent", "unroll4")

    def test_the_rungs_on_top_of_fused_keep_their_routes(self):
        self.only(r"ld\.shared", "fused_shared", "fused")
        self.only(r"tex\.[12]d", "fused_texture", "fused")
        self.only(r"ld\.global\.nc", "fused_readonly", "fused")

    def test_adexs_fast_math_is_one_instruction_without_the_librarys_reduction(self):
        self.assertEqual(count(r"ex2\.approx\.ftz", "fast_math", "Adex"), 1)
        self.only(r"cvt(\.ftz)?\.sat", "ballot", "fast_math", ["Adex"])

    def test_exponentials_are_shared_and_then_approximate(self):
        self.assertEqual(count(r"ex2\.approx", "ballot", "HodgkinHuxley"), 6)
        self.assertEqual(count(r"ex2\.approx", "shared_exp", "HodgkinHuxley"), 1)
        self.only(r"(div|rcp)\.approx", "fast_math", "shared_exp", WITH_RATES)
        self.only(r"(div|rcp)\.rn", "shared_exp", "fast_math", WITH_RATES)

    def test_no_float32_kernel_has_float64_arithmetic(self):
        float64 = {key: ".f64" in code for key, code in KERNELS.items()}
        self.assertGreater(len(float64), 100)
        self.assertEqual([key for key in float64 if float64[key] != (key[1] == "double")], [])

    def test_nothing_lives_in_local_memory(self):
        # ptxas finds the spills that come later, which are errors under SPIKEBENCH_WERROR.
        self.assertEqual([key for key, code in KERNELS.items() if ".local" in code], [])
