"""The accuracy table of several kernels, on the console and on the page."""
import csv
import re

import numpy as np

from support import Case

STEP = 2.0**-22  # an ULP of 3


class SideBySide(Case):
    count = 4

    def dump(self, label, *results, more=""):
        """A kernel with these results, and then with 3 for each 9."""
        for k, result in enumerate(results):
            np.save(self.dir / f"{label}{k}.npy", np.float32(
                result + [3] * (self.count - len(result))))
        files = ", ".join(f'"{label}{k}.npy"' for k in range(len(results)))
        files = f"{{ {files} }}" if len(results) > 1 else files
        return f'{{ lb.dump({files}, {{ label = "{label}" }}), {more} }}'

    def case(self, *kernels, name="x", op="sqrt", first=9, more=""):
        np.save(self.dir / f"{name}.npy",
                np.float32([first] + [9] * (self.count - 1)))
        return f'''lb.case {{ name = "{name}", op = "{op}", type = "f32",
            max_ulp = 9, inputs = gen.file "{name}.npy", {more}
            kernel = {{ {", ".join(kernels)} }} }}\n'''

    def console(self, *cases, status=0):
        done = self.lastbit("run", self.suite("".join(cases)), "--no-charts",
                            status=status)
        return " ".join(done.stdout.split())

    def page(self):
        text = (self.dir / "lastbit-out/index.html").read_text()
        return re.search('(?s)<section id="accuracy">.*?</section>', text)[0]

    def best(self):
        return re.findall(r'best" data-column="(.*?)"', self.page())

    def test_each_kernel_has_its_error_and_two_shares(self):
        text = self.console(self.case(
            self.dump("b", [3 + STEP, 3 + 2 * STEP, 3 - STEP]),
            self.dump("a", [3 + STEP]), self.dump("c", [3 - 5 * STEP])))
        self.assertIn("a b c op type inputs worst ULP rounded <=1 ULP", text)
        self.assertIn("sqrt f32 sample [1.000000] 75.00% 100% "
                      "2.000000 25.00% 75.00% 5.000000 75.00% 75.00%", text)
        self.assertRegex(re.sub("<.*?>", "", self.page()),
                         r"1\.000000 +75\.00% 100% best.*2\.000000 +25\.00%")
        self.assertEqual(self.best(), ["a"])

    def test_a_share_is_not_rounded_up(self):
        self.count = 300000
        text = self.console(self.case(self.dump("a", [3 + 2 * STEP]),
                                      self.dump("b", [])))
        self.assertIn("2.000000 99.99% 99.99% [0.000000*] 100% 100%", text)

    def test_a_special_result_is_worse_than_any_error(self):
        text = self.console(self.case(self.dump("a", [np.nan]), self.dump(
            "b", [3 + 7 * STEP])), status=1)
        self.assertIn("0.000000! 75.00% 75.00% [7.000000] 75.00% 75.00% fail",
                      text)

    def test_no_best_on_a_tie_other_inputs_or_excused_results(self):
        right, wrong = self.dump("a", []), self.dump("b", [3, 3 + STEP])
        root = float(np.sqrt(np.float32(2.0**-140)))
        for cases in (
                [self.case(right, self.dump("c", []))],
                [self.case(right, name="y"), self.case(
                    self.dump("d", [2, 3 + STEP]), first=4, name="z")],
                [self.case(self.dump("e", [0]),
                           self.dump("f", [root, 3 + STEP]), first=2.0**-140,
                           more='contract = { flush = "both" },', name="w")],
                ['''lb.case { name = "s", op = "asin", type = "f32",
                    max_ulp = 937, kernel = { "3510", "tuned" },
                    inputs = gen.search(20000) }''']):
            self.assertIn("rounded", self.console(*cases))
            self.assertEqual(self.best(), [], cases)
        self.console(self.case(right), self.case(wrong, name="y"))
        self.assertEqual(self.best(), ["a"])

    def test_the_console_leaves_lone_kernels_of_a_suite_to_the_page(self):
        a, b = self.dump("a", []), self.dump("b", [3 + STEP])
        text = self.console(self.case(a, b), self.case(a, name="y"),
                            self.case(a, name="z", op="x / 3"))
        self.assertIn("sqrt f32 sample", text)
        self.assertNotIn("x / 3", text)
        self.assertIn("The page also has the lines with one kernel: 1.", text)
        self.assertIn("x / 3", self.page())

    def test_the_worst_output_is_named(self):
        self.assertIn("(worst in whole, sample)", self.console(self.case(
            self.dump("m", [0] * 4, [9, 9, 9, 8]), op="modf"), status=1))
        self.assertIn("2.000000 87.50% 87.50% [0.000000*] 100% 100% "
                      "worst in output 1", self.console(self.case(
                          self.dump("a", [], [3 + 2 * STEP]),
                          self.dump("b", [], []), op="sqrt(x), x / 3")))

    def test_many_kernels_and_many_lines_all_show(self):
        self.console(self.case(*(self.dump(f"k{i}", [3 + i * STEP])
                                 for i in range(7))))
        self.assertEqual([re.findall('data-column="k(.)', it) for it in
                          self.page().split("<table")[1:]],
                         [list("012"), list("3456")])
        kernels = self.dump("a", []), self.dump("b", [3 + STEP])
        text = self.console(*(self.case(*kernels, name=f"x{i}",
                                        op=f"x / 3 + {i} * 0")
                              for i in range(250)))
        self.assertEqual(text.count("[0.000000*]"), 250)
        self.assertEqual(self.best(), ["a"] * 250)
        self.assertIn("250 lines: 250&nbsp;best", self.page())

    def test_a_report_without_the_count_shows_no_share_for_it(self):
        self.console(self.case(self.dump("a", [3 + 2 * STEP]),
                               self.dump("b", [])))
        rows, out = self.table(), self.dir / "lastbit-out"
        with open(out / "summary.csv", "w", newline="") as file:
            writer = csv.DictWriter(
                file, [it for it in rows[0] if it != "within_1ulp"],
                extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        self.write("lastbit-out/histogram.csv",
                   "suite,case,kernel,low,high,count\n")
        self.lastbit("report", out)
        self.assertIn("<span>75.00%</span> <span></span>", self.page())
