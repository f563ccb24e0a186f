"""The report folder, its charts, and what a run prints."""
import os
import pty
import shlex
import signal
import subprocess
import xml.etree.ElementTree

from support import BUILD, Case, files_up_to

SMALL = ('lb.case { name = lb.param("name", "x"), op = "asin", type = "f32", '
         'max_ulp = 937, inputs = gen.edges() }')
LONG = ('lb.case { name = "x", op = "asin", type = "f32", max_ulp = 937, '
        'inputs = gen.all() }')


class Reports(Case):
    def test_names_stay_text(self):
        for name in ['=HYPERLINK("x")', "`touch made`'; $(touch made) @x_y^2",
                     "../../up", "a]]>b <c> &\n\"é\"\\n", "-1"]:
            with self.subTest(name):
                done = self.lastbit("run", self.suite(SMALL), "-D",
                                    "name=" + name)
                self.assertNotIn("warning", done.stderr)
                self.assertEqual(self.table()[0]["case"],
                                 "'" * (name[0] in "=-") + name)
                charts = list(self.dir.glob("lastbit-out/charts/*.svg"))
                self.assertEqual(len(charts), 4)
                text = "".join(piece for chart in charts for piece in
                               xml.etree.ElementTree.parse(chart)
                               .getroot().itertext())
                if name.isprintable():
                    self.assertIn(name, text)
                self.assertEqual(list(self.dir.rglob("made")), [])
                junit = xml.etree.ElementTree.parse(
                    self.dir / "lastbit-out/junit.xml")
                self.assertEqual(junit.find(".//testcase").get("name"),
                                 name + " [3510]")

    def test_a_worst_input_that_is_not_finite_is_drawn(self):
        done = self.lastbit("run", self.suite('''lb.case { name = "x",
            op = "cast", type = "f32", to = "i32", kernel = bad "one-step",
            inputs = gen.values { "nan", "-inf", 1e30 } }'''), status=1)
        self.assertNotIn("warning", done.stderr)
        self.assertIn("nan", [row["worst_value"]
                              for row in self.table("profile.csv")])

    def test_a_survey_ends_in_one_table_that_shows_faults(self):
        done = self.lastbit("run", self.suite('''
            lb.case { name = "a", op = "asin", type = "f16", max_ulp = 1,
              inputs = gen.all() }
            lb.case { name = "b", op = "sqrt", type = "f32",
              kernel = lb.symbol("libm.so.6", "sqrtf"),
              inputs = gen.bits { 0 } }
            lb.case { name = "d", op = "exp", type = "f32",
              kernel = bad("dies", { give = 11 }), inputs = gen.bits { 0 } }
            lb.case { name = "c", op = "sqrt", type = "f64",
              kernel = lb.symbol("libm.so.6", "fabs"),
              inputs = gen.values { -1, 1 } }'''), "--no-charts", status=1)
        self.assertIn("op f16 f32 f64 kernel asin 0.589335 (all) - - 3510 "
                      "exp - crash - dies sqrt - 0.000000* (sample) "
                      "0.000000! fail (sample) fabs, sqrtf",
                      " ".join(done.stdout.split()))

    def test_the_table_marks_a_known_fault(self):
        done = self.lastbit(
            "check", "sqrt", "--type=f32", "--range=4:4", "--known=wrong",
            "--lib=libm.so.6", "--symbol=fabsf", "--no-charts")
        self.assertIn("8388608.00 known (whole range)", done.stdout)

    def test_users_files_survive(self):
        out = self.dir / "lastbit-out"
        self.lastbit("run", self.suite(SMALL))
        mine = [out / "notes.txt", out / "charts" / "mine.svg"]
        for path in mine:
            path.write_text("mine")
        self.lastbit("run", "mine.lua", "--no-charts")
        self.assertEqual([path.read_text() for path in mine], ["mine"] * 2)
        self.assertEqual(list((out / "charts").iterdir()), mine[1:])

    def test_a_users_file_with_a_reports_name_is_refused(self):
        (self.dir / "summary.csv").write_text("mine")
        done = self.lastbit("run", self.suite(SMALL), "--out", ".", status=2)
        self.assertIn("not part of a lastbit report", done.stderr)
        self.assertEqual((self.dir / "summary.csv").read_text(), "mine")

    def test_a_failed_write_keeps_the_last_report(self):
        self.lastbit("run", self.suite(SMALL))
        before = self.lasting()
        done = self.lastbit("run", "mine.lua", "-Dname=y", status=2,
                            preexec_fn=files_up_to(2000))
        self.assertIn("cannot write", done.stderr)
        self.assertEqual(self.lasting(), before)

    def test_an_interrupted_run_keeps_the_last_report(self):
        self.lastbit("run", self.suite(SMALL))
        before = self.lasting()
        main, terminal = pty.openpty()
        with subprocess.Popen([BUILD / "lastbit", "run", self.suite(LONG),
                               "--oracle", "auto", "--jobs", "1"],
                              cwd=self.dir, stderr=terminal) as run:
            os.close(terminal)
            shown = b""
            while b" left" not in shown:
                shown += os.read(main, 1000)
            second = self.lastbit("run", "mine.lua", status=2)
            run.send_signal(signal.SIGTERM)
        os.close(main)
        self.assertRegex(shown, rb"\r.*M inputs/s, \d+:\d\d left")
        self.assertIn("another run", second.stderr)
        self.assertEqual(run.returncode, 2)
        self.assertEqual(self.lasting(), before)

    def test_a_move_that_was_cut_short_is_finished(self):
        self.lastbit("run", self.suite(SMALL), "--out", "new", "-Dname=new")
        self.lastbit("run", "mine.lua")
        out = self.dir / "lastbit-out"
        (self.dir / "new").rename(out / ".lastbit-ready")
        (out / "run.csv").unlink()
        self.lastbit("run", "mine.lua", "--no-charts")
        self.assertEqual(list(out.glob(".*")) + list(out.glob("charts")), [])

    def test_without_gnuplot_the_run_passes_and_says_so(self):
        done = self.lastbit("run", self.suite(SMALL), env={"PATH": "/absent"})
        self.assertIn("cannot run gnuplot", done.stderr)
        self.assertNotIn("\r", done.stderr)
        self.assertTrue(list(self.dir.glob("lastbit-out/charts/*.gp")))

    def test_a_failure_says_what_to_do_next(self):
        done = self.lastbit("run", self.suite('''lb.case { name = "lost",
            op = "cast", type = "f32", to = "f16", mode = "even",
            inputs = gen.bit_range(0x387f0000, 0x387fffff) }'''), status=1)
        self.assertIn("""FAIL  lost  [3510]  8,192 of 65,536 misrounded
      zero for all 8,192 inputs from 6.1005354e-05 to 6.1035153e-05; the \
worst is 1024.00000 ULP at 6.1005354e-05
      it keeps 1030 ULP
      input  0x387fe000  6.10053539e-05  (a tie)
      got    0x0000      0
      want   0x0400      6.10351562e-05
      lastbit explain cast --type f32 --to f16 --mode even 0x387fe000
""", done.stdout)

    def test_replay_commands_give_the_same_result(self):
        self.rows('''for _, type in ipairs { "c64", "f64" } do lb.case {
            name = type, op = "div", type = type, max_ulp = 1, inputs = {
            gen.uniform(-9, 9, 3), gen.uniform(-9, 9, 3) } } end
            lb.case { name = "s", op = "asin", type = "f32", max_ulp = 1,
            kernel = lb.symbol("libm.so.6", "asinf"),
            inputs = gen.values { 0.3 } }''')
        rows = self.table("worst.csv")
        self.assertEqual(len(rows), 7)
        for row in rows:
            text = self.lastbit(*shlex.split(row["replay"])[1:]).stdout
            self.assertRegex(
                text, f"{row['kernel']} +{row['got']} .* {row['ulp']} ULP")
