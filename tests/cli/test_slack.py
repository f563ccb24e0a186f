"""--slack, on reports whose figures are written here."""
import csv
import subprocess

from support import BUILD, ROOT, Case
from test_stretches import FLAWED, flaws

OLD = dict(suite="s", case="x", kernel="k", verdict="pass", max_ulp="0.9",
           mean_ulp="0.25", misrounded=1000, special=0, allowed=200,
           band_used="0.5", repeat_ulp="0.9", budget="1",
           inputs_id=f"0x{1:016x}")
CHECK = ("check", "exp", "--type=f16", "--range=1:4", "--max-ulp=3",
         f"--kernel=plugin:{FLAWED}", "--no-charts")


def night(inputs, steps=1):
    """So many inputs from 2 up are wrong, and so is the worst, 1.5."""
    return flaws((1.5, 1.5, steps + 1), (2, 2 + (inputs - 1) / 512, 1))


class Slack(Case):
    def diff(self, slack, word, **changed):
        for name, row in ("old", OLD), ("new", {**OLD, **changed}):
            (self.dir / name).mkdir(exist_ok=True)
            with open(self.dir / name / "summary.csv", "w") as file:
                csv.writer(file).writerows([row, row.values()])
        done = self.lastbit("diff", "old", "new", "--slack", slack,
                            status=int(word == "WORSE"))
        self.assertEqual(done.stdout.split()[0], word, changed)
        return done.stdout

    def test_counts_and_means_get_it(self):
        for changed in [dict(misrounded=1050), dict(misrounded=950),
                        dict(allowed=210), dict(mean_ulp="0.26")]:
            self.assertEqual(self.diff("5", "against", **changed),
                             "against old, with a slack of 5%: no change\n")
        self.diff("0.3%", "against", misrounded=1003)
        self.diff("5", "WORSE", misrounded=1051)
        self.diff("5", "better", misrounded=949)
        self.diff("5", "drifted", mean_ulp="0.27")
        self.diff("0", "WORSE", misrounded=1001)

    def test_nothing_else_does(self):
        for changed in [dict(max_ulp="0.900001"), dict(special=1),
                        dict(verdict="fail"), dict(band_used="0.5001"),
                        dict(repeat_ulp="0.900001")]:
            self.diff("1000", "WORSE", **changed)

    def test_steps_do_not_creep_past_it_in_one_folder(self):
        self.lastbit(*CHECK, env=night(99))
        again = (*CHECK, "--baseline=lastbit-out", "--slack=10")
        for inputs in 105, 109:
            done = self.lastbit(*again, env=night(inputs))
            self.check(self.table()[0], misrounded=inputs + 1)
        self.assertIn("slack of 10%", done.stdout)
        self.assertIn("slack of 10%", (
            self.dir / "lastbit-out/index.html").read_text())
        self.assertEqual(self.facts()["baseline_slack"], "10")
        self.assertIn("misrounded 100 to 112", self.lastbit(
            *again, env=night(111), status=1).stdout)

    def test_steps_do_not_creep_past_it_from_night_to_night(self):
        suite = self.suite(f'''lb.case {{ name = "x", op = "exp", max_ulp = 3,
            type = "f16", inputs = gen.range(1, 4),
            kernel = lb.plugin [[{FLAWED}]] }}''')
        for inputs, status in (99, 0), (105, 0), (109, 0), (111, 1):
            done = subprocess.run(
                [ROOT / "examples/nightly/nightly.sh", "r", suite,
                 "--no-charts", "--slack=10"], cwd=self.dir, text=True,
                env={**night(inputs), "LASTBIT": BUILD / "lastbit"},
                capture_output=True)
            self.assertEqual(done.returncode, status, done.stdout)
        self.assertIn("misrounded 100 to 112", done.stdout)
        self.check(self.table(out="r/last-good")[0], misrounded=110)
        for words in (("r/last-good", "r/last-good"),  # with no slack
                      ("r/latest", "r/latest", "--slack=10")):  # accepted
            self.assertIn("no change", self.lastbit("diff", *words).stdout)

    def test_a_better_maximum_is_kept_beside_a_count_that_used_it(self):
        again = (*CHECK, "--baseline=lastbit-out", "--slack=10")
        self.lastbit(*CHECK, env=night(99, steps=1))
        self.assertIn("1 better", self.lastbit(
            *again, env=night(105, steps=0)).stdout)
        self.lastbit(*again, env=night(105, steps=1), status=1)

    def test_merge_and_join_take_it(self):
        self.lastbit(*CHECK, "--out=old", env=night(99))
        self.lastbit(*CHECK, "--shard=0/1", "--out=parts", env=night(105))
        for words in ("merge", "parts", "--out=a"), ("join", "a", "--out=b"):
            self.lastbit(*words, "--baseline=old", status=1)
            self.lastbit(*words, "--baseline=old", "--slack=10")

    def test_it_must_be_a_percentage(self):
        for text in "-1", "nan", "inf", "%", "5%%", "five":
            self.assertIn("--slack takes a percentage", self.lastbit(
                *CHECK, "--slack", text, status=2).stderr)
        self.assertIn("--slack goes with lastbit merge", self.lastbit(
            *CHECK, "--slack=5", "--shard=0/2", status=2).stderr)
