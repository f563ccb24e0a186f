"""No flag is dropped in silence, and each command takes any kernel."""
import shlex

from support import BUILD, Case

SQRT = "check sqrt --type f32 --lib libm.so.6 --symbol sqrtf --range 1:1.001"
FILES = "check sqrt --type f32 --input a.txt"
LIBM = "--lib libm.so.6 --symbol"
REPLAY = "explain --case asin/f32/edges --label tuned --position 0"


class Flags(Case):
    def go(self, line, status=0):
        return self.lastbit(*shlex.split(line), status=status)

    def test_a_flag_that_is_given_twice_is_refused(self):
        for line in [
                f"{SQRT} --max-ulp 1 --max-ulp=1e12", f"{SQRT} --symbol cbrtf",
                f"{SQRT} --spec max_ulp=1 --spec any=true",
                f"{SQRT} --type f64", f"{SQRT} --flags --flags",
                f"{FILES} --shape 2 --shape 1x2 --output b",
                f"{FILES} --format raw --format text --output b",
                "run -Dn=1 -D n=2", "run --standard cuda --standard cann",
                "list --level quick --level nightly", "export --out a --out b",
                "merge a --baseline b --baseline c",
                "report a --out b --out c",
                "diff a b --strict --strict",
                "explain asin --type f32 --mode ceil --mode floor 1"]:
            with self.subTest(line):
                self.assertIn("is given twice", self.go(line, 2).stderr)

    def test_a_flag_with_no_use_is_refused(self):
        self.write("a.txt", "4\n")
        self.suite('''lb.case { name = "x", op = "rint", type = "f32",
            inputs = gen.values { 1 } }''')
        self.go("export mine.lua --out e")
        for line, flag in [
                (f"{SQRT} --shape 2x2", "--shape"),
                (f"{FILES} --output a.txt --batch 3", "--batch"),
                ("check e --kernel tuned", "the other flags"),
                ("run mine.lua --max-ulp 1", "--max-ulp"),
                ("list --ops --filter x", "--filter"),
                ("list --standards --ops", "--ops"),
                ("explain asin --type f32 --dumps . 1", "--case"),
                ("explain asin --type f32 --label x 1", "--label"),
                ("explain asin --type f32 --known x 1", "--known"),
                ("explain layout --type f16 --pattern nz 2x2 --kernel tuned",
                 "--kernel"),
                (f"{REPLAY} --mode ceil", "--mode"),
                (f"{REPLAY} --export e --suite mine.lua", "--suite"),
                (f"{REPLAY} asin --type f32 --kernel tuned -Dn=1", "-D")]:
            with self.subTest(line):
                self.assertIn(flag, self.go(line, 2).stderr)

    def test_check_takes_a_built_in_kernel(self):
        line = "check asin --type f16 --no-charts --kernel"
        self.go(f"{line} tuned")
        self.check(self.table()[0], kernel="tuned", inputs=65536)
        self.go(f"{line} 3510", 1)
        self.assertIn("3510", self.go(
            self.table("worst.csv")[0]["replay"].partition(" ")[2]).stdout)
        self.go(f"{line} 3510 --max-ulp 0.61")
        self.go(f"{line} tuned {LIBM} asinf", 2)
        self.assertIn("no built-in kernel", self.go(
            "check exp --type f16 --kernel tuned", 2).stderr)

    def test_a_batch_limits_each_call_and_its_replay(self):
        line = (f"check neg --type f32 --lib {BUILD}/tests/libbatch.so --abi "
                "array --symbol neg_of_few --range 1:1.001 --no-charts")
        self.go(f"{line} --batch 67")
        self.go(f"{line} --batch 68", 1)
        worst = self.table("worst.csv")[0]
        self.assertIn(worst["got"],
                      self.go(worst["replay"].partition(" ")[2]).stdout)
        self.go(f"{line} --batch 0", 2)

    def test_a_c_function_goes_through_a_shipped_suite(self):
        line = f"--filter 'asin/f32/*' {LIBM} asinf"
        self.assertIn(" asinf\n", self.go(f"list {line}").stdout)
        self.go(f"run {line} --max-ulp 1 --no-charts")
        verdicts = {row["case"].removeprefix("asin/f32/"): row["verdict"]
                    for row in self.table() if row["kernel"] == "asinf"}
        self.check(verdicts, edges="pass", domain="pass", **{
            "call/in-place": "pass", "call/null": "skip",
            "call/wrong-type": "skip"})

    def test_its_replays_call_it_again(self):
        self.go(f"run --filter 'ndtri/f32/call/*' {LIBM} cosf --no-charts", 1)
        self.assertEqual({row["verdict"] for row in self.table()},
                         {"fail", "pass", "skip"})
        worst = self.table("worst.csv")[0]
        self.assertRegex(self.go(worst["replay"].partition(" ")[2]).stdout,
                         f"cosf +{worst['got']}")

    def test_it_is_not_called_on_cases_of_several_ops_or_types(self):
        for cases in ["asin/*", "*/f32/edges", "cast/f32-f16/*"]:
            self.assertIn("abort has one op and one type", self.go(
                f"run --filter '{cases}' {LIBM} abort", 2).stderr)
