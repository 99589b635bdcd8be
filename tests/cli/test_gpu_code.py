"""The CUDA kernels' machine code, counted and compared on a machine without a GPU."""

import shutil
import unittest

from harness import SOURCE, CommandTest

KERNEL = "wilson/cuda/best_fused/f32"
PICK = ("--filter", "wilson/cuda/.*/f32", "--baselines", "stored")
MODEL = (SOURCE / "kernels/models/wilson.inc").read_text()


@unittest.skipUnless(shutil.which("cuobjdump") and shutil.which("nvcc"), "there is no cuobjdump")
class GpuCode(CommandTest):
    def setUp(self):
        super().setUp()
        self.env["CUDA_VISIBLE_DEVICES"] = ""

    def compiled(self, name, model, *flags):
        """Wilson's CUDA kernels alone, which is all that the comparison reads of a suite."""
        self.write("model.inc", model)
        command = ["nvcc", "-std=c++20", "-O3", "-arch=sm_90", "--expt-relaxed-constexpr"]
        command += ["-ftz=true", f"-I{SOURCE}", "-I.", "-DSPIKEBENCH_MODEL=Wilson", *flags]
        command += ['-DSPIKEBENCH_MODEL_FILE="model.inc"', "-c", SOURCE / "cuda/ladder.cu"]
        self.run_program([*command, "-o", name])
        return ("--suite", name)

    def stored_file(self):
        (file,) = self.folder.glob("stored/counts/cuda/*.tsv")
        return file

    def test_a_planted_spill_and_a_tenth_more_instructions_fail(self):
        self.spikebench("baseline", "save", *PICK)
        self.assertEqual(set(self.verdicts("check", *PICK).values()), {"same"})

        spilling = self.compiled("spilling.o", MODEL, "-maxrregcount=24")
        text = self.spikebench("check", *PICK, *spilling, code=1).stdout
        self.assertRegex(text, r"wilson/cuda/unroll4/f32 .*worse counter: spills 0 -> [1-9]")

        old = "const Real t_offset = x - k.t_shift;"
        self.assertIn(old, MODEL)
        longer = self.compiled("longer.o", MODEL.replace(old, old[:-1] + " + r * h + t * x;"))
        rows = self.rows("check", *PICK, *longer, code=1)
        self.assertEqual(rows[KERNEL]["verdict"], "slower")
        self.assertAlmostEqual(rows[KERNEL]["ratio"], 1.1, delta=0.03)
        self.assertEqual(rows["wilson/cuda/fused/f32"]["verdict"], "same")

    def test_worse_code_fails_even_where_the_cpus_benchmarks_have_no_baseline(self):
        self.spikebench("baseline", "save", *PICK)
        file = self.stored_file()
        file.write_text(file.read_text().replace(KERNEL + "\t2", KERNEL + "\t1"))
        both = ("--filter", "step/wilson/(cuda/best_fused|simd/best)/f32/n:576(/|$)", *PICK[2:])
        self.assertEqual(self.verdicts("check", *both, "--processes=1", code=1), {KERNEL: "slower"})
        self.assertEqual(list(self.folder.glob("stored/*/*.json")), [])

    def test_unchanged_code_does_not_count_among_the_benchmarks_that_were_timed(self):
        both = ("--filter", "step/wilson/(cuda/best_fused|simd/best)/f32/n:576(/|$)", *PICK[2:])
        self.spikebench("baseline", "save", *both, "--processes=1")
        verdict = self.json("check", *both, "--processes=1", "--threshold=1000%")
        self.assertEqual([row["name"].split("/")[2] for row in verdict["benchmarks"]], ["simd"])
        self.assertIn("The machine code of 1 CUDA kernel was compared", str(verdict))

    def test_a_save_keeps_the_kernels_that_it_did_not_pick_and_a_damaged_file_is_named(self):
        self.spikebench("baseline", "save", *PICK)
        self.spikebench("baseline", "save", "--filter", "adex/cuda/best/f32", *PICK[2:])
        text = self.stored_file().read_text()
        self.assertIn(KERNEL, text)
        self.assertIn("adex/cuda/best/f32", text)
        self.stored_file().write_text(text + "<<<<<<< HEAD\n")
        self.refused("check", *PICK, naming="damaged counts")

    def test_with_nothing_stored_or_no_tool_it_does_not_pass(self):
        self.refused("check", *PICK, naming="NVIDIA driver")
        self.spikebench("baseline", "save", *PICK)
        self.env["PATH"] = str(self.folder)
        self.refused("check", *PICK, naming="cuobjdump is not on PATH")

    def test_profile_shows_a_rung_beside_its_parent_with_a_cards_bound(self):
        rung = "hodgkin_huxley/cuda/fused_shared/f32"
        code = self.json("profile", rung, "--ceilings=nvidia-a100-sxm")["machine_code"]
        parent, shared = code["kernels"]
        self.assertEqual(parent["kernel"], "hodgkin_huxley/cuda/fused_table/f32")
        self.assertEqual(shared["shared_bytes"] - parent["shared_bytes"], 6 * 513 * 4)
        # 108 multiprocessors issue for 128 threads in each cycle of 1.41 GHz.
        issued = shared["instruction_bound_per_s"] * shared["instructions_per_update"]
        self.assertAlmostEqual(issued / (108 * 128 * 1.41e9), 1, places=3)
        self.assertIn("not measured", self.spikebench("profile", rung).stdout)
        loop = self.json("profile", rung, "--asm")["hot_loop"]
        self.assertEqual(len(loop) / 4, shared["instructions_per_update"])  # Four steps a trip.
        self.assertIn("BRA", loop[-1])
        self.refused("profile", rung, "--ceilings=amd-epyc-9654", naming="no ceilings of a CUDA")
