"""What a report says would pass is tried, and must be so."""
import re
import shlex

from support import BUILD, Case

FLAWED = f"{BUILD}/tests/libnaive.so"
WIDE = "gen.concat(gen.edges(), gen.random_bits(600))"
PAIRS = "{ gen.random_bits(5000), gen.random_bits(5000) }"
EDGE_PAIRS = "gen.edges()"
NDTRI = "gen.concat(gen.edges(), gen.uniform(0, 1, 1000))"


def flawed(op, name, inputs=WIDE, more=""):
    return (f'op = "{op}", type = "f32", inputs = {inputs}, {more} '
            f'kernel = lb.symbol([[{FLAWED}]], "{name}")')


def libm(op, name, inputs=WIDE, more='type = "f32",'):
    return (f'op = "{op}", inputs = {inputs}, {more} '
            f'kernel = lb.symbol("libm.so.6", "{name}")')


def fault(number, op, more, inputs="gen.edges()"):
    return (f'op = "{op}", {more}, inputs = {inputs}, repeats = false, '
            f'kernel = lb.plugin([[{BUILD}/tests/libfaults.so]], "{number}")')


def around(x, count=20000):
    """So many that they are judged in pieces."""
    return f"gen.around({x}, {count})"


F32 = 'type = "f32"'
APPROXIMATE = [
    *(flawed(name.split("_")[-1], name) for name in (
        "flushing_exp", "saturating_exp", "flushing_log", "flushing_sin",
        "unsigned_sin", "naive_tanh", "naive_expm1", "naive_gelu")),
    flawed("exp", "flushing_exp", around(-87.3365)),
    flawed("exp", "flushing_exp", around(-103.97)),
    flawed("exp", "saturating_exp", around(88.72)),
    flawed("sin", "flushing_sin", around("2^-126")),
    flawed("log", "flushing_log", around("2^-126")),
    flawed("tanh", "naive_tanh", around(44.36)),
    flawed("gelu", "naive_gelu", "gen.uniform(-8, 8, 1000)"),
    flawed("sqrt", "holed_sqrt", "gen.concat(gen.uniform(0, 4, 9000), "
           "gen.values { 99, 100, 101 })"),
    flawed("ndtri", "twice_flawed_ndtri", NDTRI),
    flawed("ndtri", "twice_flawed_nan_ndtri", NDTRI),
    flawed("(t) -> exp(t) - 1", "naive_expm1"),
    *(flawed(op, name, inputs) for inputs in (PAIRS, EDGE_PAIRS)
      for op, name in (("mul", "flushing_mul"), ("pow", "naive_pow"),
                       ("hypot", "naive_hypot"))),
    *(libm(op, op + "f") for op in ("erfc", "tanh", "asinh", "log10")),
    libm("sinh", "sinh", "gen.uniform(-30, 30, 500)", 'type = "f64",'),
    *(libm("exp", "expf", more=f'type = "f32", mode = "{mode}",')
      for mode in ("ceil", "trunc")),
    flawed("exp", "flushing_exp", more='mode = "ceil",'),
    *(fault(n, "ndtri", F32, NDTRI) for n in (1, 2, 3, 4)),
    *(fault(n, "asin", F32, WIDE) for n in (5, 6, 7)),
    'op = "asin", type = "f32", kernel = "3510", '
    "inputs = gen.uniform(-1, 1, 2000)",
]
BUDGETS = ["", "max_ulp = 2", "max_ulp = 4, max_abs = 1e-6",
           "tolerance = { rtol = 1e-5, atol = 1e-8, share = 0.001 }"]
CONTRACTS = ['max_ulp = 3, contract = { flush = "inputs" }',
             'compare = "close"']
EXACT = [
    flawed("cast", "truncating", more='to = "i32", mode = "trunc",'),
    flawed("cast", "truncating", more='to = "i32",'),
    libm("rint", "roundf", "gen.concat(gen.edges(), gen.around(4e6, 9000))"),
    *(fault(n, "cast", f'{F32}, to = "{to}"', WIDE) for n, to in (
        (9, "bf16"), (10, "f16"), (11, "bf16"), (12, "i32"), (29, "e2m1"),
        (30, "e5m2"), (31, "e4m3fn"))),
    fault(8, "cast", 'type = "i32", to = "bf16"', "gen.ties(2000)"),
    fault(13, "round", F32),
    flawed("div", "float_div", "{ gen.uniform(-1e9, 1e9, 999), "
           "gen.uniform(1, 9, 999) }").replace("f32", "i32"),
]
ROWS = [*((case, terms) for case in APPROXIMATE
          for terms in BUDGETS + CONTRACTS),
        *((case, "") for case in EXACT),
        (flawed("exp", "flushing_exp"), 'standard = "opencl"'),
        (flawed("sin", "flushing_sin"), 'standard = "vulkan"'),
        (flawed("log", "flushing_log"), 'standard = "vulkan"')]
EXCUSE = re.compile(
    r"(\S+)(?: and (\S+))? would excuse (at least )?([\d,]+) of ([\d,]+) "
    r"failures?, and leave (at most )?(\S+) ULP(?: and ([\d,]+) special)?")


def number(text):
    return int((text or "0").replace(",", ""))


def pasted(output):
    """What follows each row's heading, by the row's name."""
    return {name: text for name, text in re.findall(
        r"^terms (\S+)  \[.*\]\n((?:      .*\n)*)", output, re.M)}


class Terms(Case):
    def run_rows(self, rows, *flags, status=1):
        done = self.lastbit("run", self.suite("\n".join(
            f'lb.case {{ name = "{name}", {case},\n{terms}\n}}'
            for name, (case, terms) in rows.items())), "--no-charts", *flags,
            status=status)
        return {it["case"]: it for it in self.table()}, done.stdout

    def test_what_is_said_is_so(self):
        rows = {str(i): it for i, it in enumerate(ROWS)}
        found, output = self.run_rows(rows, "--suggest")
        terms = {name: text for name, text in pasted(output).items()
                 if found[name]["suggestion"]}
        for name, row in found.items():
            self.assertTrue(name in terms or "still judge" in row["caveats"],
                            (rows[name], row["caveats"]))
            self.assertEqual("any=true" in row["suggestion"], bool(re.search(
                "hides that fault|leave unjudged", row["caveats"])), row)
            self.assertLessEqual(row["suggestion"].count(";"), 3)
            caveats = row["caveats"].split("; ")
            self.assertEqual(len(caveats), len(set(caveats)), caveats)
        self.assertGreater(len(terms), 0.95 * len(rows))
        self.pastes_pass(rows, terms)
        self.bounds_are_tight(rows, terms)
        self.clauses_excuse(rows, found)

    def pastes_pass(self, rows, terms):
        again, _ = self.run_rows({name: (rows[name][0], text)
                                  for name, text in terms.items()}, status=0)
        for name, row in again.items():
            self.assertEqual(row["verdict"], "pass", (rows[name], terms[name]))

    def bounds_are_tight(self, rows, terms):
        """A directed mode has no bound below 1. With two inputs, a box of
        `any` may hold the worst result, and a region with two bounds needs
        only one."""
        tighter = {}
        for name, text in terms.items():
            if (re.search("mode =", rows[name][0])
                    or re.search("pow|hypot", rows[name][0]) and "any" in text
                    or re.search("max_ulp.*max_abs|tighter bounds", text)):
                continue
            for k, it in enumerate(re.finditer(
                    r'max_(ulp|abs) = "?([\d.e+-]+)"?', text)):
                less = float(it[2]) * (0.98 if it[1] == "ulp" else 0.9)
                tighter[f"{name}.{k}"] = (rows[name][0], (
                    f"{text[:it.start()]}max_{it[1]} = {less:.9g}"
                    + text[it.end():]))
        self.assertGreater(len(tighter), 200)
        again, _ = self.run_rows(tighter)
        self.assertEqual([tighter[name] for name, row in again.items()
                          if row["verdict"] != "fail"], [])

    def clauses_excuse(self, rows, found):
        claims = {name: claim for name, row in found.items()
                  if (claim := EXCUSE.match(row["advice"]))}
        self.assertGreater(len(claims), 60)
        more = {}
        for name, claim in claims.items():
            case, terms = rows[name]
            clauses = dict(it.split("=") for it in claim.group(1, 2) if it)
            if "flush" in terms:
                clauses["flush"] = "both" if "flush" in clauses else "inputs"
            more[name] = (case, re.sub(", contract.*", "", terms)
                          + (", " if terms else "") + "contract = { "
                          + ", ".join(f'{key} = "{word}"'
                                      for key, word in clauses.items()) + " }")
        again, _ = self.run_rows(more)
        exact = 0
        for name, claim in claims.items():
            row, why = again[name], (rows[name], claim[0])
            left = int(row["failed"]) + int(row["forgiven"])
            self.assertEqual(number(claim[5]), int(found[name]["failed"]))
            (self.assertLessEqual if claim[3] else self.assertEqual)(
                left, number(claim[5]) - number(claim[4]), why)
            (self.assertLessEqual if claim[6] else self.assertEqual)(
                float(row["max_ulp"]), float(claim[7]), why)
            if not claim[3]:
                self.assertEqual(int(row["special"]), number(claim[8]), why)
            exact += not claim[3] and not claim[6]
        self.assertGreater(exact, 0.7 * len(claims))

    def test_a_flushing_exp_is_told_so_everywhere(self):
        words = ["check", "exp", "--type=f32", f"--lib={FLAWED}",
                 "--symbol=flushing_exp", "--range=-110:-80", "--max-ulp=2"]
        output = self.lastbit(*words, "--jobs=1", status=1).stdout
        [row] = self.table()
        self.lastbit(*words, "--contract=flush=outputs", "--out=again")
        [again] = self.table(out="again")
        failed = f"{int(row['failed']):,}"
        claim = (f"flush=outputs would excuse {failed} of {failed} failures, "
                 f"and leave {again['max_ulp']} ULP")
        self.assertGreater(float(row["max_ulp"]), 8e6)
        for text in (output, *((self.dir / "lastbit-out" / it).read_text()
                               for it in ("index.html", "junit.xml"))):
            self.assertIn(claim, text)
        for shard in ("0/2", "1/2"):
            self.lastbit(*words, f"--shard={shard}", "--out=parts")
        self.lastbit("merge", "parts", "--out=merged", status=1)
        self.same_results("lastbit-out", "merged")

    def test_two_flaws_get_regions_with_round_ends(self):
        words = ["check", "ndtri", "--type=f32", f"--lib={FLAWED}",
                 "--symbol=twice_flawed_ndtri", "--range=0.25:0.99",
                 "--samples=50000", "--no-charts"]
        self.lastbit(*words, "--max-ulp=1", status=1)
        self.assertRegex(
            self.table()[0]["advice"],
            r"^on this sample, it keeps 16\d0 ULP where 0.29 <= x < 0.32, "
            r"\d\d\.?\d? ULP "
            r"where 0.89\d? <= x < 0.92\d?, and the right result elsewhere$")
        [text] = pasted(self.lastbit("report", "lastbit-out",
                                     "--suggest").stdout).values()
        self.assertIn("only a sample", text)
        self.assertIn("a sweep would get tighter ones by regions", text)
        self.lastbit(*words, *shlex.split(text, comments=True))

    def test_each_output_gets_its_own(self):
        case = flawed("sincos", "naive_sincos")
        _, output = self.run_rows({"x": (case, "")}, "--suggest")
        each = [re.search(r"outputs = \{(.*)\},", it, re.S)[1]
                for it in pasted(output).values()]
        self.assertEqual(len(each), 2)
        self.run_rows({"x": (case, f"outputs = {{ {','.join(each)} }}")},
                      status=0)
        words = ["check", "sincos", "--type=f32", f"--lib={FLAWED}",
                 "--symbol=naive_sincos", "--range=1:1.01", "--no-charts"]
        output = self.lastbit(*words, "--suggest", status=1).stdout
        self.lastbit(*words, *shlex.split("".join(pasted(output).values()),
                                          comments=True))

    def test_no_bound_is_offered_for_a_broken_call(self):
        found, output = self.run_rows(
            {"x": (fault(25, "asin", F32), "")}, "--suggest")
        self.check(found["x"], suggestion="", advice="")
        self.assertIn("a call is broken", pasted(output)["x"])


class Weak(Case):
    def weak(self, fields, *flags):
        return self.row(fields, *flags)["weak"]

    def test_it_is_what_those_kernels_score(self):
        """Each case is also run with kernels that do return those."""
        terms = ["", "max_ulp = 3,", "max_abs = 1e-3,", 'compare = "close",',
                 'contract = { flush = "outputs" },',
                 *(f"tolerance = {{ rtol = 1e-5, share = {share} }},"
                   for share in (0, 0.00001, 0.001))]
        inputs = ["gen.uniform(-1e-4, 1e-4, 9000)", "gen.values { 0, 1e-40 }",
                  "gen.uniform(-1, 1, 9000)", around(1e-30), around(4.43e-4),
                  "gen.concat(gen.uniform(0, 1e-4, 9000), gen.values { 0.5 })"]
        rows = self.rows("\n".join(
            f'lb.case {{ name = "{i}.{k}", op = "asin", type = "f32", {term} '
            f'inputs = {each}, repeats = false, kernel = {{ "tuned", '
            + ", ".join(f'lb.symbol([[{FLAWED}]], "{name}")'
                        for name in ("input", "zeros")) + " } }"
            for i, term in enumerate(terms) for k, each in enumerate(inputs)),
            status=1)
        for tuned, *idle in zip(rows[::3], rows[1::3], rows[2::3]):
            self.assertEqual(tuned["weak"].split(), [
                it["kernel"] for it in idle if it["verdict"] == "pass"], tuned)
        self.assertEqual({it["weak"] for it in rows[::3]},
                         {"", "input", "input zeros"})

    def test_it_is_shown_and_is_the_same_in_shards(self):
        words = ["check", "asin", "--type=f32", "--kernel=tuned",
                 "--range=1e-20:1.1e-20"]
        said = "a weak case: returning the input would pass too"
        self.assertIn(said, self.lastbit(*words).stdout)
        self.assertIn(said, (self.dir / "lastbit-out/index.html").read_text())
        self.assertIn("weak: input",
                      (self.dir / "lastbit-out/junit.xml").read_text())
        for shard in ("0/2", "1/2"):
            self.lastbit(*words, f"--shard={shard}", "--out=parts")
        self.lastbit("merge", "parts", "--out=merged")
        self.same_results("lastbit-out", "merged")

    def test_which_input(self):
        self.assertEqual(self.weak(libm(
            "hypot", "hypotf", "{ gen.uniform(0, 1e-9, 99), "
            "gen.uniform(1, 2, 99) }")), "y")

    def test_a_cast_to_its_own_type_is_not_weak(self):
        self.assertEqual(
            self.weak(flawed("cast", "input", more='to = "f32",')), "")
