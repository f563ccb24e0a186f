"""The shipped standards, and a user's own table."""
import csv
import re
import struct

from support import ROOT, SPECS, Case, function

NAMES = ["cann", "cuda", "opencl", "vulkan", "wgsl"]


class Standards(Case):
    def judge(self, op, kernel, standard, status=0, inputs="", more=""):
        inputs = inputs or """gen.concat(gen.edges(), gen.uniform(-9, 9, 9999),
            gen.values { 1.5, 3, 8 })"""
        return self.row(f'''op = "{op}", type = "f32", {kernel}, {more}
            standard = "{standard}", inputs = {inputs}''', status=status)

    def failing_regions(self):
        return [(it["region"], it["failed"])
                for it in self.table("regions.csv") if it["verdict"] == "fail"]

    def test_a_fault_in_each_region_is_named_by_it(self):
        for op, name, region, where in [
                ("sin", "sin_inside", "1", "abs(x) <= pi"),
                ("log", "log_near_one", "1", "x >= 0.5 and x <= 2"),
                ("log", "log_far_out", "2", "x < 0.5 or x > 2")]:
            self.judge(op, function(op + "f", "libm.so.6"), "vulkan")
            row = self.judge(op, function(name), "vulkan", 1)
            self.assertEqual([it[0] for it in self.failing_regions()],
                             [region])
            self.assertIn(f"region {region}", row["note"])
            self.assertIn(where, row["note"])

    def test_where_a_standard_has_no_bound_any_result_is_allowed(self):
        kernel = function("sin_outside")
        row = self.judge("sin", kernel, "vulkan", 0, "gen.values { 1, 5, 6 }")
        self.check(row, allowed=2)
        self.judge("sin", kernel, "opencl", 1, "gen.values { 1, 5, 6 }")

    def test_each_has_its_own_unit(self):
        """sqrt may be 3 off in OpenCL, whose unit at 2 is the gap below it.
        exp may be 2 steps from the rounded result in CUDA: e is 0.35 ULP
        above 0x402df854."""
        for standard, op, x, got, status in [
                ("opencl", "sqrt", 4, 0x40000001, 0),
                ("opencl", "sqrt", 4, 0x40000002, 1),
                ("opencl", "sqrt", 4, 0x3ffffffd, 0),
                ("opencl", "sqrt", 4, 0x3ffffffc, 1),
                ("cuda", "exp", 1, 0x402df852, 0),
                ("cuda", "exp", 1, 0x402df851, 1),
                ("cuda", "exp", 1, 0x402df857, 1)]:
            with self.subTest(standard=standard, got=hex(got)):
                self.write("got.bin", struct.pack("<I", got))
                self.judge(op, 'kernel = lb.dump "got.bin"', standard, status,
                           f"gen.values {{ {x} }}")

    def test_a_gap_in_cudas_bounds_does_not_excuse_nan(self):
        self.judge("lgamma", function("lgamma_of_nan"), "cuda", 1,
                   "gen.bits { 0x7fc00000 }")

    def test_an_op_that_it_lacks_is_a_skip(self):
        row = self.judge("gelu", function("root"), "vulkan", 2)
        self.check(row, verdict="skip",
                   note="vulkan has no terms for gelu in f32")

    def test_the_tables_have_the_published_bounds(self):
        with open(ROOT / "tests/data/standards.csv") as file:
            lines = list(csv.DictReader(file))
        cases = {(it["standard"], it["op"], it["type"]) for it in lines}
        self.lastbit("export", self.suite("".join(
            f'''lb.case {{ name = "{standard}/{op}/{type_}", op = "{op}",
                type = "{type_}", standard = "{standard}",
                {function("root")}, inputs = gen.random_bits(1) }}\n'''
            for standard, op, type_ in cases)), "--out", "calls")
        specs = {it["case"]: it["spec"].replace(" ", "")
                 for it in self.table("manifest.csv", "calls")}
        for line in lines:
            spec = specs["{standard}/{op}/{type}".format(**line)]
            with self.subTest(line=line, spec=spec):
                if line["max_ulp"] in ("0", "0.5"):
                    # Rounded to nearest, or where allowed, to either side.
                    either = line["standard"] in ("vulkan", "wgsl")
                    # OpenCL leaves sign, min and max open for a few inputs.
                    some = line["op"] in ("sign", "min", "max")
                    half = line["type"] == "f16" and not either
                    self.assertRegex(
                        spec, r"^;?$|^rounds=either$" if either else
                        r"^where=[^|;]*;any=true$" if some else
                        r"^(;|rounds=trunc)$" if half else
                        r"^(where=x==0orabs\(x\)==inf;)?;$")
                    continue
                for key in ("where", "max_ulp", "max_abs"):
                    self.assertIn(line[key].replace(" ", ""), spec)
                if line["max_ulp"]:
                    self.assertIn("max_ulp=" + line["max_ulp"],
                                  re.split("[|;]", spec))

    def test_cann_passes_the_3510_kernels_far_off(self):
        self.lastbit("run", "--filter", "*cann*", "--no-charts")
        worst = {it["op"]: it["max_ulp"] for it in self.table()
                 if it["kernel"] == "3510" and it["verdict"] == "pass"
                 and "cann" in it["budget"]}
        self.assertEqual(worst, {"asin": "936.837859", "ndtri": "134.343463"})
        self.judge("sin", function("sin_outside"), "cann", 1)

    def test_a_user_can_add_a_table(self):
        self.write("ours.csv", "op,type,where,max_ulp\nabs,f32,x < 1.5,3\n"
                               "abs,f32,,2\n")
        self.lastbit("check", "abs", "--type", "f32", "--range", "1:1.75",
                     "--lib", SPECS, "--symbol", "off_by_three",
                     "--standard", "ours.csv", "--no-charts", status=1)
        self.assertEqual(self.failing_regions(), [("2", str(2**21 + 1))])
        for text, message in [
                ("op,type,max_ulps\nabs,f32,3\n", 'did you mean "max_ulp"'),
                ("op,type,max_ulp\nabs,f32,3\nasb,f32,3\n", "ours.csv:3"),
                ("op,type,max_ulp\nabs,f32,3\n,f32,1\n", "needs an op"),
                ("op,type,max_ulp,compare\nabs,f32,3,close\n", "a line each"),
                ("op,type,if,max_ulp\nabs,f32,x<1,3\n", 'unknown column "if"'),
                ("op,type,max_ulp\nabs,f32,three\n", "ours.csv:2")]:
            self.write("ours.csv", text)
            done = self.lastbit("check", "abs", "--type", "f32", "--lib",
                                SPECS, "--symbol", "root", "--standard",
                                "ours.csv", status=2)
            self.assertIn(message, done.stderr)

    def test_they_are_listed_with_their_sources(self):
        text = self.lastbit("list", "--standards").stdout
        for word in NAMES + ["Khronos", "W3C", "NVIDIA", "Huawei"]:
            self.assertIn(word, text)
