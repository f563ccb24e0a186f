"""Functions in each ABI, programs, and kernels that die."""
import os
import platform
import subprocess
import unittest

from support import BUILD, ROOT, Case, needs_cpu, python

COPY = "open(sys.argv[2], 'wb').write(open(sys.argv[1], 'rb').read())"
WHOLE = 'op = "rint", type = "f32", inputs = gen.range(2^24, 2^24 + 1998), '


class Outside(Case):
    @needs_cpu("avx2")
    @unittest.skipUnless(platform.libc_ver()[1] >= "2.35",
                         "libmvec's asinf needs glibc 2.35 on x86-64")
    def test_the_sample_of_check_reaches_everyday_values(self):
        (self.dir / "k.c").write_text(
            "double f(double x) { return x > 1.001 && x < 1.002 ? 0 :"
            " __builtin_sqrt(x); }")
        subprocess.run(["cc", "-shared", "-fPIC", "k.c", "-lm", "-o", "k.so"],
                       cwd=self.dir, check=True)
        self.lastbit("check", "sqrt", "--type", "f64", "--lib", "./k.so",
                     "--symbol", "f", "--no-charts", "--seed", "2", status=1)
        self.assertGreater(int(self.table()[0]["misrounded"]), 3)

    def test_a_symbol_that_the_library_only_links_is_an_error(self):
        row = self.row('''op = "exp", type = "f32", inputs = gen.values { 1 },
            kernel = lb.symbol("libm.so.6", "abs")''', status=2)
        self.assertIn("does not itself define", row["note"])

    def test_each_register_width_gives_the_same_results(self):
        rows = self.rows('''lb.case { name = "x", op = "asin", type = "f32",
            max_ulp = 4, inputs = gen.uniform(-1, 1, 1001), kernel = {
            lb.symbol("libmvec.so.1", "_ZGVbN4v_asinf", "v128"),
            lb.symbol("libmvec.so.1", "_ZGVdN8v_asinf", "v256"),
            lb.symbol("libmvec.so.1", "_ZGVeN16v_asinf", "v512") } }''')
        self.assertEqual([r["inputs"] for r in rows[:2]], ["1001"] * 2)
        self.assertIn(rows[2]["verdict"], ("pass", "skip"))

    def test_the_array_abi_and_batches(self):
        self.check(self.row(
            'op = "div", type = "f32", inputs = gen.ties(500), kernel = '
            f'lb.symbol("{BUILD}/tests/libkernels.so", "divide_up_to_40", '
            '"array", { batch = 40, jobs = 1, label = "mine" })'),
            inputs=500, misrounded=0, kernel="mine")

    def test_a_program_runs_once_a_batch(self):
        code = COPY + "\nopen('calls', 'a').write(sys.argv[3] + ' ')"
        self.row(WHOLE + "repeats = false, "
                 + python(code, "{in0}", "{out}", "{n}{type}{x}",
                          more="batch = 600"))
        self.assertEqual((self.dir / "calls").read_text(),
                         "600f32{x} 400f32{x} ")

    def test_a_failing_program_keeps_its_words_and_its_input(self):
        code = ("if bytes([77, 0, 128, 75]) in open(sys.argv[1], 'rb').read():"
                " sys.exit('no luck')\n" + COPY)
        row = self.row(WHOLE + python(code, "{in0}", "{out}"), status=1)
        self.check(row, verdict="crash", note="exited with status 1: no luck; "
                   "guilty input 0x4b80004d")

    def test_a_program_without_a_whole_result_is_an_error(self):
        for code, cause in [("pass", "wrote no {out}"),
                            ("open(sys.argv[1], 'w')", "0 f32.*but 1000")]:
            self.assertRegex(self.row(WHOLE + python(code, "{out}"),
                                      status=2)["note"], cause)

    def test_a_program_can_refuse(self):
        self.row('op = "div", type = "i8", status = "inner", inputs = '
                 "{ gen.all(), gen.all() }, " + python(
                     "open(sys.argv[2], 'w').write('inner')", "{out}",
                     "{status}"))

    def test_a_hanging_program_leaves_nothing_behind(self):
        code = ("import os, time\nopen('pid', 'w').write(f'{os.getpid()} "
                "{sys.argv[1]}')\ntime.sleep(99)")
        self.check(self.row(WHOLE + python(code, "{out}"), "--timeout", "2",
                            status=1), verdict="timeout")
        pid, out = (self.dir / "pid").read_text().split()
        self.assertFalse(os.path.exists(os.path.dirname(out)))
        if os.path.exists(f"/proc/{pid}"):  # until init collects it
            with open(f"/proc/{pid}/stat") as stat:
                self.assertEqual(stat.read().split()[2], "Z")

    def test_the_guilty_input_is_named(self):
        for give in (0, 1, 4, 11):
            for inputs in ("g", "lb.tensor({ 100, 1000 }, g)"):
                [row] = self.rows(f'''local g = gen.bit_range(0, 99999)
                    lb.case {{ name = "x", op = "rint", type = "f32", inputs =
                    {inputs}, kernel = bad("dies",
                    {{ at = 70001, give = {give} }}) }}''',
                                  "--timeout", "1", status=1)
                self.assertIn("guilty input 0x00011171", row["note"])

    @unittest.skipUnless((BUILD / "examples/libcuda_plugin.so").exists()
                         and not os.path.exists("/dev/nvidiactl"),
                         "needs nvcc and no GPU")
    def test_the_cuda_plugin_skips_without_a_gpu(self):
        self.lastbit("run", ROOT / "examples/cuda.lua", "--no-charts",
                     f"-Dlib={BUILD}/examples/libcuda_plugin.so", status=2)
        self.assertEqual({(r["verdict"], r["note"][:6]) for r in self.table()},
                         {("skip", "no GPU")})
