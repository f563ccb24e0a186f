"""The screens and the vector judge give what MPFR alone gives."""
from decimal import Decimal
from pathlib import Path

from support import BUILD, RESULT_FILES, Case

MEANS = {"mean_ulp": Decimal("1e-5"), "mean_rel": 0, "rmse": 0}


class Screens(Case):
    def compare(self, suite):
        """Returns each row's name, and its MPFR calls under each oracle."""
        for oracle in ("auto", "mpfr"):
            self.lastbit("run", Path(__file__).with_name(suite), "-D",
                         f"kernels={BUILD}/tests/libkernels.so", "--oracle",
                         oracle, "--out", oracle, "--no-charts", status=1)
        for name in RESULT_FILES:
            screened, exact = (self.table(name, o) for o in ("auto", "mpfr"))
            self.assertEqual(len(screened), len(exact), name)
            for ours, theirs in zip(screened, exact):
                for column in MEANS.keys() & ours.keys():
                    a, b = Decimal(ours.pop(column)), Decimal(theirs[column])
                    # One unit of the sixth digit, for figures that have six.
                    self.assertLessEqual(abs(a - b), MEANS[column] + b / 10**5,
                                         theirs)
                    del theirs[column]
                self.assertEqual(ours, theirs)
        return [(ours["case"], int(ours["mpfr_calls"]),
                 int(theirs["mpfr_calls"]))
                for ours, theirs in zip(self.table("timing.csv", "auto"),
                                        self.table("timing.csv", "mpfr"))]

    # A comparison means something only if the screens did the work.

    def test_both_oracles_agree(self):
        for case, ours, theirs in self.compare("screens.lua"):
            self.assertLess(2 * ours, theirs, case)

    def test_both_oracles_agree_on_the_catalogue(self):
        for case, ours, theirs in self.compare("catalogue.lua"):
            if not case.startswith("unscreened/"):
                self.assertLess(10 * ours, theirs, case)
