"""A report says how large each flaw is. The flaws here are planted."""
import json
import re
import shutil

import numpy as np

from support import ROOT, Case


class HowBad(Case):
    def judge(self, op, inputs, results, *flags, status=1):
        """Checks a dump of f32 results. Returns the console's text."""
        words = []
        for name, array in [*zip("xy", inputs), ("got", results)]:
            np.save(self.dir / f"{name}.npy", np.float32(array))
            words += ["--output" if name == "got" else "--input",
                      f"{name}.npy"]
        return self.lastbit("check", op, "--type=f32", *words, "--no-charts",
                            *flags, status=status).stdout

    def test_within_1ulp_counts_right_results_and_near_ones(self):
        step = 2.0**-22  # an ULP of each root here
        self.judge("sqrt", [[9, 9, 9, 9, 9, -1, np.inf, 9, -0.0]],
                   [3, 3 + step, 3 - step, 3 + 2 * step, 3 - 2 * step,
                    np.nan, np.inf, np.nan, 0.0])
        self.check(self.table()[0], inputs=9, misrounded=6, within_1ulp=5)

    def test_stored_reports_get_within_1ulp_from_their_histograms(self):
        def on_page(out):
            page = (self.dir / out / "index.html").read_text()
            rows = json.loads(re.search('(?s)id="data".*?>(.*?)</', page)[1])
            return {(it["case"], it["kernel"], it["allowed"]):
                    it["within_1ulp"] for it in rows}

        release = ROOT / "tests/data/release-6c6607b"
        shutil.copytree(release / "report", self.dir / "old")
        self.lastbit("report", "old")
        self.lastbit("run", release / "stored.lua", status=1)
        old, new = on_page("old"), on_page("lastbit-out")
        both = sorted(old.keys() & new.keys())
        self.assertGreater(len({new[key] for key in both}), 3)
        self.assertEqual([old[key] for key in both],
                         [new[key] for key in both])
