"""A build with CUDA, on a machine where it cannot run."""

from harness import BIN, CommandTest

KERNEL = "wilson/cuda/texture/f32"
PICK = ("--filter", "step/wilson/(cuda/best|simd/best)/f32/n:576(/manual_time)?$", "--processes=1")


class WithoutGpu(CommandTest):
    def setUp(self):
        super().setUp()
        self.env["CUDA_VISIBLE_DEVICES"] = ""

    def test_only_list_all_shows_the_kernels_and_gives_the_reason(self):
        self.assertNotIn("/cuda/", self.spikebench("list").stdout)
        listed = self.spikebench("list", "--all", "--kernels").stdout
        self.assertRegex(listed, KERNEL + r"\t.*NVIDIA driver")

    def test_the_quick_preset_and_the_block_sweep_are_there(self):
        rows = self.json("list", "--all", "--preset=quick", "--filter=step/wilson/cuda")[
            "benchmarks"
        ]
        variants = [row["name"].split("/")[3] for row in rows]
        on_fused = [f"fused_{rung}" for rung in ("shared", "texture", "readonly", "reduced")]
        streaming = ["naive", "shared", "texture", "unroll4"]
        self.assertEqual(variants, [*streaming, "fused", *on_fused, "best", "best_fused"])
        sweep = self.spikebench("list", "--all", "--filter=wilson/cuda/best/f32/n:23040000/block")
        self.assertEqual(len(sweep.stdout.splitlines()), 6)
        self.assertIn("/block:1024/manual_time\t", sweep.stdout)

    def test_check_says_that_they_were_not_run_unless_they_are_required(self):
        self.assertRegex(self.spikebench("check", *PICK).stdout, "Not run: 1 benchmark of cuda: .")
        self.spikebench("check", "--filter", "/cuda/", "--require", "cuda", code=1)

    def test_the_run_of_no_benchmark_starts_no_driver_as_a_cpu_row_does_not(self):
        self.env["LD_DEBUG"] = "libs"
        for pattern, starts_it in (("^$", False), ("^step/none", True)):
            suite = [BIN / "spikebench-suite", "--benchmark_filter=" + pattern]
            self.assertEqual("libcuda.so" in self.run_program(suite, code=2).stderr, starts_it)

    def test_asking_for_one_names_the_cause(self):
        self.refused("simulate", KERNEL, "--current=1", "--steps=1", naming="NVIDIA driver")
        self.refused("run", "--filter", KERNEL, naming="NVIDIA driver")
        suite = [BIN / "spikebench-suite", "--benchmark_filter=" + KERNEL]
        self.assertIn("NVIDIA driver", self.run_program(suite, code=2).stderr)
