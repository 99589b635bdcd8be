"""Times and counts can be saved apart. The later save is the baseline."""

from harness import CommandTest

PROGRAM = ("--program=bench", "--baselines=store")


class LaterSave(CommandTest):
    def setUp(self):
        super().setUp()
        self.use_valgrind()

    def save(self, steps, *options):
        self.program("bench", a=f"work 0 {steps}")
        return self.spikebench("baseline", "save", *PROGRAM, "--processes=1", *options)

    def by_counts(self, code):
        return self.rows("check", *PROGRAM, "--method=counts", code=code)["a"]

    def test_older_counts_are_not_used_until_they_are_saved_again(self):
        self.save(2000)
        self.save(2000, "--method=pairs")
        self.assertIn("older than this machine's times", self.by_counts(3)["note"])
        self.save(2000, "--method=counts")
        self.assertEqual(self.by_counts(0)["verdict"], "same")
        self.run_program(["./bench", "--benchmark_out=own.json", "--benchmark_min_time=0.01"])
        self.spikebench("baseline", "save", "--from=own.json", "--baselines=store")
        self.assertIsNone(self.by_counts(3)["ratio"])

    def test_newer_counts_come_before_an_older_program(self):
        self.save(2000)
        self.assertIn("1 faster", self.save(1000, "--method=counts").stdout)
        self.program("bench", a="work 0 1900")
        row = self.rows("check", *PROGRAM, code=1)["a"]
        self.assertEqual((row["verdict"], row["method"]), ("slower", "counts"))

    def test_counts_alone_remember_their_first_save_in_a_file_with_trailing_spaces(self):
        for steps in (10000, 10200, 10404):
            self.save(steps, "--method=counts")
        (file,) = (self.folder / "store").rglob("*.tsv")
        file.write_text(file.read_text().replace("\n", " \t \n"))
        self.assertAlmostEqual(self.by_counts(0)["drift"], 1.0404, places=3)
