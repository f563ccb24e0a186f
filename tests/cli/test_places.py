"""Where a row got worse, and the command that shows it."""
import csv
import re
import shlex
import shutil

from support import Case
from test_stretches import FLAWED, flaws

NUMBER = r"([-+]?(?:∞|[\d.e+-]+))"
ENDS = f"(?:from {NUMBER} to {NUMBER}|(?:at|=) {NUMBER})"
RANDOM = "--tolerance=1,1,0.5"  # a share gets a sample, and not a search
EXP = ("exp", "--range=2:8", "--samples=100000", RANDOM)
SWEEP = ("exp", "--range=2.875:3.625")
POW = ("pow", "--range=0.5:16", "--range=-4:4", "--samples=200000")


def ends(place):
    """Those of x, and any of y."""
    return [float(it.replace("∞", "inf"))
            for low, high, only in re.findall(ENDS, place.split("(")[0])
            for it in (low or only, high or only)]


class Places(Case):
    def run_with(self, each, op, *flags, type="f32", out, status=0):
        kernel = (("--lib", FLAWED, "--symbol", f"flawed_{op}")
                  if type == "f32" else ("--kernel", f"plugin:{FLAWED}"))
        terms = () if any(it.startswith(("--spec", "--standard", "--max"))
                          for it in flags) else ("--max-ulp=100",)
        self.env = flaws(*each)
        return self.lastbit("check", op, "--type", type, *kernel, *terms,
                            *flags, "--no-charts", "--out", out, env=self.env,
                            status=status)

    def worsen(self, new, op, *flags, type="f32", old=(), status=0):
        self.run_with(old, op, *flags, type=type, out="old", status=status)
        self.done = self.run_with([*new, *old], op, *flags, "--baseline=old",
                                  type=type, out="new", status=1)
        return self.places()

    def places(self, out="new"):
        [self.change] = [it for it in self.table("changes.csv", out)
                         if it["change"] == "worse"]
        return self.change["where"].split("; ")

    def again(self):
        self.lastbit("join", "new", "--baseline=old", "--out=again",
                     "--no-charts", status=1)
        return self.places("again")

    def covers(self, place, *planted, within, inside=0):
        """A sample may have no input in the last bit `inside` an end."""
        found = ends(place)
        self.assertEqual(len(found), len(planted), place)
        for i, (end, true) in enumerate(zip(found, planted)):
            outside = end - true if i % 2 else true - end
            self.assertTrue(-inside <= outside <= within, place)

    def replay(self):
        return self.lastbit(*shlex.split(self.change["replay"])[1:],
                            env=self.env).stdout

    def test_an_exp_that_still_passes(self):
        [place] = self.worsen([(3, 3.4999999, 2)], *SWEEP)
        [row] = self.table(out="new")
        self.check(row, verdict="pass")
        self.assertRegex(place, r"^from 3 to 3\.5 \(at most 0\.50\d+ ULP "
                         rf"before, {row['max_ulp']} now\)$")
        self.assertIn(f"{row['max_ulp']} ULP, misrounded by 2 steps, within "
                      "budget", self.replay().replace("3 steps", "2 steps"))

    def test_ends_that_are_not_round(self):
        for type, case, within, inside in [
                ("f32", SWEEP, 0.002, 0), ("f32", EXP, 0.002, 0.001),
                ("f32", EXP[:-1], 0.002, 0.004),
                ("f16", SWEEP, 0, 0.002), ("bf16", SWEEP, 0, 0.016)]:
            with self.subTest(type=type, case=case):
                [place] = self.worsen([(3.1, 3.3, 2)], *case, type=type)
                self.covers(place, 3.1, 3.3, within=within, inside=inside)
                self.assertIn("within budget", self.replay())

    def test_two_places_of_a_tanh_are_named_apart(self):
        worse, other = self.worsen([(-9, -8.5, -4), (0.7, 0.8, 9)], "tanh",
                                   "--range=-20:20", "--samples=300000",
                                   RANDOM)
        self.covers(worse, 0.7, 0.8, within=0.001, inside=0.001)
        self.covers(other, -9, -8.5, within=0.02, inside=0.001)
        self.assertRegex(worse, r"at most [01]\.\d+ ULP before, (9|10)\.")
        self.assertRegex(other, r"at most [01]\.\d+ ULP before, [45]\.")
        self.assertIn(f"{worse}\n      {other}\n", self.done.stdout)

    def test_two_places_in_one_stretch(self):
        places = self.worsen([(3.01, 3.02, 5), (3.2, 3.21, 2)], *SWEEP)
        for place, planted in zip(places, [(3.01, 3.02), (3.2, 3.21)],
                                  strict=True):
            self.covers(place, *planted, within=0.002)

    def test_a_place_beside_larger_errors_that_are_no_news(self):
        for type in "f32", "f16":  # a replay by input, and one by position
            [place] = self.worsen([(3.1, 3.3, 2)], *SWEEP, type=type,
                                  old=[(2.9, 2.95, 50)])
            self.covers(place, 3.1, 3.3, within=0.002, inside=0.002)
            self.assertRegex(self.replay(), r"(?s)input .* 3\.[12].* 2\.\d+ U")

    def test_a_search_does_not_blame_old_noise(self):
        """glibc's tanhf has errors of 1 ULP that a search may miss."""
        for seed in 1, 2, 4:
            [place] = self.worsen([(3, 3.5, 2)], "tanh", "--samples=4e4",
                                  f"--seed={seed}")
            self.covers(place, 3, 3.5, within=0.002, inside=0.05)

    def test_a_pow_names_x_and_y(self):
        for case, inside in ((*POW, RANDOM), 0.01), (POW, 0.15):
            worse, other = self.worsen(
                [(3.1, 3.6, 1.3, 1.7, 7), (9, 11, -3, -2.5, 2)], *case)
            self.assertRegex(worse, "^for x from .* and y from ")
            self.covers(worse, 3.1, 3.6, 1.3, 1.7, within=0.02, inside=inside)
            self.covers(other, 9, 11, -3, -2.5, within=0.07, inside=inside)
            self.assertRegex(self.replay(), r" 7\.\d+ ULP")

    def test_a_new_nan_comes_before_a_larger_error(self):
        nan, error = self.worsen([(3, 3.1, 2), (3.5, 3.5625, "nan")], *SWEEP)
        self.assertRegex(nan, r"^from 3\.5 to 3\.5625 \(.* NaN now\)$")
        self.covers(error, 3, 3.1, within=0.002)
        self.assertIn("nan  wrong (special)", self.replay())

    def test_a_new_nan_of_two_inputs(self):
        first, _ = self.worsen(
            [(3.1, 3.6, 1.3, 1.7, 7), (9, 11, -3, -2.5, "nan")], *POW, RANDOM)
        self.covers(first, 9, 11, -3, -2.5, within=0.01, inside=0.01)
        self.assertIn("nan  wrong (special)", self.replay())

    def test_nans_that_were_there_are_left_out(self):
        [place] = self.worsen([(3.25, 3.375, "nan")], *SWEEP, status=1,
                              old=[(3, 3.25, "nan")])
        self.assertRegex(place, r"^from 3\.25 to 3\.375 ")
        self.assertRegex(self.replay(), r"(?s)input .* 3\.(25000|375).* nan ")

    def test_errors_that_all_fail_have_exact_ends(self):
        [place] = self.worsen([(3.1, 3.3, 9)], *SWEEP, "--max-ulp=1")
        self.assertRegex(place, r"^from 3\.1 to 3\.3 ")
        self.assertIn("over budget", self.replay())

    def test_a_baseline_with_binades_or_only_a_summary(self):
        self.worsen([(3.1, 3.3, 2)], *EXP)
        binades = {}
        for it in self.table("profile.csv", "old"):
            low = max(k for k in (2, 4, 8) if k <= float(it["low"]))
            old = binades.setdefault(low, dict(
                suite=it["suite"], case=it["case"], kernel=it["kernel"],
                low=low, high=2 * low, inputs=0, misrounded=0, max_ulp=0))
            old["max_ulp"] = max(old["max_ulp"], float(it["max_ulp"]))
            for name in "inputs", "misrounded":
                old[name] += int(it[name])
        with open(self.dir / "old/profile.csv", "w") as file:
            csv.writer(file).writerows(
                [binades[2], *(it.values() for it in binades.values())])
        [place] = self.again()
        self.covers(place, 3.1, 3.3, within=0.002, inside=0.001)
        summary = (self.dir / "old/summary.csv").read_bytes()
        shutil.rmtree(self.dir / "old")
        (self.dir / "old").mkdir()
        self.write("old/summary.csv", summary)
        self.assertEqual(ends(*self.again()), ends(place))

    def test_the_replay_has_the_rows_terms(self):
        for terms, verdict in [
                (["--spec=where=x > 3.2 | max_ulp=1; max_ulp=9"], "over"),
                (["--standard=opencl"], "over"),
                (["--max-rel=2^-10", "--flags", "--isa=generic",
                  "--contract=flush=outputs"], "within")]:
            with self.subTest(terms=terms):
                self.worsen([(3.25, 3.3, 5)], "exp", "--range=2:4",
                            "--samples=2000", *terms)
                self.assertIn(f"{verdict} budget", self.replay())
                words = shlex.split(self.change["replay"])
                self.assertLessEqual({it.split("=")[0] for it in terms},
                                     set(words))

    def test_the_same_results_by_any_oracle(self):
        for out, flags in ("a", []), ("b", ["--oracle=mpfr", "--jobs=1"]):
            self.run_with([(3, 9, 1, 2, 3)], *POW[:3], "--samples=20000",
                          *flags, out=out)
        self.assertTrue(self.table("y_slices.csv", "a"))
        self.assertEqual(self.table("y_slices.csv", "a"),
                         self.table("y_slices.csv", "b"))
