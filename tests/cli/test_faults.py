"""The shipped quick suites catch each faulty kernel of plugins/faults.c."""
import re

from support import BUILD, ROOT, Case

# The suite, a filter that keeps the run short, and what the report must say.
ASIN, NDTRI = ("asin", "asin/f32/edges"), ("ndtri", "ndtri/f32/edges")
FAULTS = {
    1: (*NDTRI, "special"), 2: (*NDTRI, "0x00000001"),
    3: (*NDTRI, "0x3f7fffff"), 4: (*NDTRI, "0x3f000001"),
    5: (*ASIN, "misrounded"), 6: (*ASIN, "0x80000000"), 7: (*ASIN, "special"),
    8: ("cast", "cast/i32-bf16/rint/*", "misrounded"),
    9: ("cast", "cast/f32-bf16/rint/*", "0x7f800001"),
    10: ("cast", "cast/f32-f16/rint/*", "misrounded"),
    11: ("cast", "cast/f32-bf16/rint/*", "misrounded"),
    12: ("cast", "cast/f32-i32/rint/*", "0x80000000,0x7fffffff"),
    13: ("round", "round/f32/*", "0x3effffff"),
    14: ("div", "div/i32/edges", "misrounded"),
    15: ("div", "div/i32/edges", "instead of inner.*0x80000000 0xffffffff"),
    16: ("div", "div/i32/hard", "misrounded"),
    17: ("div", "div/i32/edges", " 0x80000000,0x00000000,0xffffffff"),
    18: ("div", "div/f32/hard", "with a scalar divisor"),
    19: ("div", "div/c64/edges", "special"),
    20: ("div", "div/i32/broadcast/*", "instead of ok.*shape 0x1"),
    21: ("div", "div/i32/status/zero-last", "on an error path"),
    22: ("round", "rint/f32/edges", "gave 0x.* but 0x"),
    23: (*ASIN, "special"),
    24: (*ASIN, "wrote outside the output"),
    25: (*ASIN, "changed its input"),
    26: (*ASIN, "floating-point mode"),
    27: ("layout", "layout/nz/f16/1[67]x3[12]/pack", "misrounded"),
    28: ("layout", "layout/zz/i64/18x50/pack", "unwritten"),
}


class Faults(Case):
    def run_fault(self, number, suite, pattern, status):
        self.lastbit("run", ROOT / "suites" / f"{suite}.lua", "--filter",
                     pattern, "--no-charts", "--kernel",
                     f"plugin:{BUILD}/tests/libfaults.so:{number}",
                     status=status)

    def test_each_fault_fails_and_names_an_input(self):
        self.assertEqual(list(FAULTS), list(range(1, 29)))
        for number, (suite, pattern, evidence) in FAULTS.items():
            with self.subTest(fault=number):
                self.run_fault(number, suite, pattern, status=1)
                failed = [r for r in self.table() if r["verdict"] != "pass"]
                self.assertEqual({r["verdict"] for r in failed}, {"fail"})
                wrong = [",".join(r.values()) for r in self.table("worst.csv")
                         if r["kind"] != "right"]
                text = "\n".join([r["note"] for r in failed] + wrong)
                self.assertRegex(text, evidence)
                # An empty result has no input; its shape is the witness.
                self.assertTrue(wrong or number == 20
                                or re.search("input 0x", text), text)

    def test_the_same_cases_pass_without_the_fault(self):
        for suite, pattern in {fault[:2] for fault in FAULTS.values()}:
            with self.subTest(pattern):
                self.run_fault(0, suite, pattern, status=0)
