"""Bad input is exit 2, with the place and the cause, before anything runs."""
from support import Case

ASIN = 'name = "x", op = "asin", type = "f32", inputs = gen.edges()'
DIV = 'name = "x", op = "div", type = "i8"'
CAST = 'name = "x", op = "cast", type = "f32", inputs = gen.edges()'
CASES = {
    f"{ASIN}, max_ulps = 1": 'field "max_ulps" (did you mean "max_ulp"?)',
    f'{ASIN}, op = "asn"': 'op "asn" (did you mean "asin"?)',
    f'{ASIN}, type = "flaot32"': 'did you mean "float32"',
    f'{ASIN}, kernel = "tunned"': 'did you mean "tuned"',
    f'{ASIN}, kernel = {{ "tuned", "tuned" }}': "listed twice",
    f'{ASIN}, kernel = {{ {{ "tuned", colour = 1 }} }}':
        "choose from outputs, max_ulp, tolerance, compare,",
    f'{ASIN}, type = "f64"': "takes f16 bf16 f32, not f64",
    f"{ASIN}, max_ulp = 0/0": "must be finite",
    f"{ASIN}, c0 = 2": 'asin has no field "c0"',
    f'{ASIN}, type = "f16", sat = true, kernel = "tuned"': "does not saturate",
    f"{ASIN}, known_count = 1": "needs a reason",
    f"{ASIN}, inputs = gen.values {{ 1e39 }}": "1e+39 does not fit f32",
    f'{ASIN}, inputs = gen.values {{ "1,5" }}': "not a number",
    f"{ASIN}, inputs = gen.values {{ 1, nil, 2 }}": "no item 2",
    f"{ASIN}, inputs = gen.values {{}}": "empty",
    f"{ASIN}, inputs = gen.range(1, 0)": "empty",
    f"{ASIN}, inputs = gen.uniform(0, 1, 0)": "empty",
    f"{ASIN}, inputs = gen.bits {{ 1 << 32 }}": "not a bit pattern",
    f"{ASIN}, inputs = gen.unifrom(0, 1, 1)": 'did you mean "uniform"',
    f'{ASIN}, type = "f64", inputs = gen.all()': "limit of 2^40",
    f"{ASIN}, inputs = lb.tensor({{ 1 << 40, 1 << 40 }}, gen.all())":
        "limit of 2^30",
    f"{ASIN}, inputs = gen.fn(1 << 30, math.sin)": "limit of 16777216",
    f'{CAST}, to = "bf16", mode = "odd"': "only by rint, floor, ceil",
    f"{DIV}, inputs = gen.all()": "takes pairs",
    f"{DIV}, inputs = {{ gen.all(), gen.values {{ 1 }} }}": "256 and 1",
    f"{DIV}, inputs = {{ gen.values {{ 128 }}, gen.all() }}": "does not fit",
    f"{DIV}, inputs = {{ gen.values {{ 1.5 }}, gen.all() }}": "not a whole",
    f"{DIV}, inputs = {{ lb.tensor({{ 1 << 20, 1 }}, gen.all()), "
    "lb.tensor({ 1 << 20 }, gen.all()) }": "limit of 2^30",
    f'{DIV}, status = "inner", inputs = {{ gen.all(), gen.fn(256, '
    "function() return 1 end) }": 'the reference says "ok"',
}
PROGRAMS = {
    "local x = = 1": "unexpected symbol",
    "error { 1 }": "table",
    "os.exit(0)": "os.exit",
    f"lb.case {{ {ASIN} }} lb.case {{ {ASIN} }}": "duplicate name",
}


class BadInput(Case):
    def refused(self, *words):
        message = self.lastbit(*words, status=2).stderr
        self.assertFalse((self.dir / "lastbit-out").exists())
        return message

    def test_faulty_suites(self):
        suites = {f"lb.case {{ {text} }}": why for text, why in CASES.items()}
        for text, cause in {**suites, **PROGRAMS}.items():
            with self.subTest(text):
                message = self.refused("run", self.suite(text))
                self.assertTrue(message.startswith("mine.lua:2: "), message)
                self.assertIn(cause, message)

    def test_a_long_path_is_not_cut(self):
        folder = self.dir / ("é long name " * 10)
        folder.mkdir()
        for text in ("x = = 1", "x = y + 1"):
            (folder / "a.lua").write_text(text)
            self.assertIn(f"{folder}/a.lua:1:", self.refused("run", folder))

    def test_faulty_commands(self):
        self.suite(f"lb.case {{ {ASIN} }}")
        for words, cause in {
            "rnu": 'did you mean "run"',
            "run mine.lua --job 2": 'did you mean "--jobs"',
            "run mine.lua --jobs 0": "from 1 to",
            "run mine.lua --out": "needs a value",
            "run mine.lua -D n=1": "no suite reads it",
            "run mine.lua --filter y": "nothing selected",
            "run mine.lua --isa avx3": 'did you mean "avx2"',
            "run absent.lua": "absent.lua: No such file",
            "explain asin --type f16 1e9": "does not fit f16",
            "explain layout --type u8 --pattern nn 3x4": "even number of rows",
        }.items():
            self.assertIn(cause, self.refused(*words.split()))

    def test_a_missing_library_or_symbol_is_an_error(self):
        for library, cause in [("absent.so", "cannot load"),
                               ("libm.so.6", "no symbol")]:
            [row] = self.rows(f"lb.case {{ {ASIN}, kernel = "
                              f'lb.symbol("{library}", "absent") }}', status=2)
            self.check(row, verdict="error")
            self.assertIn(cause, row["note"])
