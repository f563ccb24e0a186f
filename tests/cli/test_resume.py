"""A run that is cut short loses nothing, and passes for nothing."""
import os
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree

from support import BUILD, STALLS, Case, files_up_to

SWEEP = 1 << 22
LATE = "0x3f380001"  # seven eighths of the way through the sweep
SUITE = f'''
lb.case {{ name = "a", op = "ndtri", type = "f32", max_ulp = 135,
  inputs = gen.uniform(0, 1, 500) }}
lb.case {{ name = "b", op = "asin", type = "f32", max_ulp = lb.param("ulp", 2),
  kernel = {{ bad("dies", {{ at = 0x3f100000, give = 11 }}),
             {{ {STALLS}, repeats = false }},
             {{ "3510", max_ulp = 937 }} }},
  inputs = gen.bit_range(0x3f000000, {0x3f000000 + SWEEP - 1}) }}
lb.case {{ name = "c", op = "rint", type = "f16", inputs = gen.all() }}
'''
RUN = ("run", "mine.lua", "--no-charts")


class Resume(Case):
    def setUp(self):
        super().setUp()
        self.suite(SUITE)

    def calls(self):
        path = self.dir / "calls"
        total = sum(map(int, path.read_text().split())) if path.exists() else 0
        path.unlink(missing_ok=True)
        return total

    def resume_and_compare(self):
        """Returns how many inputs the resumed run gave the kernel."""
        self.calls()
        self.lastbit(*RUN, "--resume", status=1)
        resumed = self.calls()
        self.lastbit(*RUN, "--out", "plain", status=1)
        self.assertEqual(self.calls(), SWEEP)
        self.same_results("lastbit-out", "plain")
        self.assertEqual(sorted(os.listdir(self.dir / "lastbit-out")),
                         sorted(os.listdir(self.dir / "plain")))
        return resumed

    def interrupt(self, *words, at=LATE):
        run = self.stall(*RUN, *words, at=at)
        run.send_signal(signal.SIGINT)
        self.assertIn("--resume", run.communicate()[1])
        self.assertEqual(run.returncode, 2)

    def test_kill_9_in_the_middle_of_a_sweep(self):
        run = self.stall(*RUN, at=LATE)
        time.sleep(1.5)  # open cases are saved twice a second
        run.kill()
        run.wait()
        self.assertIn(self.resume_and_compare(), range(SWEEP // 8, SWEEP))

    def test_ctrl_c_twice_over_loses_no_chunk(self):
        self.interrupt(at="0x3f200001")
        self.interrupt("--resume")
        self.assertEqual(self.resume_and_compare(), SWEEP // 8)

    def test_a_worker_killed_with_the_run_is_no_crash_of_its_kernel(self):
        self.suite(SUITE + f'''lb.case {{ name = "d", op = "rint",
            type = "f32", kernel = {STALLS},
            inputs = gen.bits {{ {LATE} }} }}''')
        run = self.stall(*RUN, at=LATE)
        for _ in range(2):  # the call, and then the probe for its input
            os.kill(int((self.dir / "worker").read_text().split()[-1]), 9)
            while not (self.dir / "stalled").exists():
                time.sleep(0.01)
            (self.dir / "stalled").unlink()
        run.kill()  # it has finished case b, with a crash, and is in d
        run.wait()
        self.lastbit(*RUN, "--resume", status=1)
        self.check(self.table()[2], kernel="libstalls.so", verdict="pass",
                   inputs=SWEEP)

    def test_a_full_disk_at_any_point(self):
        self.interrupt()
        size = (self.dir / "lastbit-out/checkpoint.lastbit").stat().st_size
        for limit in (100, size // 2):
            shutil.rmtree(self.dir / "lastbit-out")
            done = self.lastbit(*RUN, status=2, preexec_fn=files_up_to(limit))
            self.assertIn("cannot write", done.stderr)
            self.resume_and_compare()

    def test_a_report_that_cannot_be_written_costs_no_judging(self):
        self.suite(f'''for i = 1, 3 do lb.case {{ name = "x" .. i, op = "rint",
            type = "f32", kernel = {STALLS}, inputs = gen.bits {{ 1 }} }}
            end''')
        done = self.lastbit(*RUN, status=2, preexec_fn=files_up_to(15000))
        self.assertIn("index.html", done.stderr)
        self.assertTrue(self.calls())
        self.lastbit(*RUN, "--resume")
        self.assertEqual(self.calls(), 0)

    def test_a_checkpoint_cut_short_or_spoilt_still_serves(self):
        self.interrupt()
        path = self.dir / "lastbit-out/checkpoint.lastbit"
        whole = path.read_bytes()
        for spoilt in (whole[:-1], whole[:-300] + b"x" * 9 + whole[-291:]):
            path.write_bytes(spoilt)
            self.resume_and_compare()
        path.write_bytes(whole[:20])
        self.assertIn("damaged",
                      self.lastbit(*RUN, "--resume", status=2).stderr)

    def test_it_refuses_what_has_changed(self):
        self.interrupt()
        for flags, message in [
                (["--seed", "2"], "the seed is 2, not 1"),
                (["-Dulp=3"], 'case "b" has other fields'),
                (["--filter", "[ab]"], 'case "c" is gone'),
                (["--oracle", "mpfr"], "--oracle has changed"),
                (["--isa", "generic"], "--isa has changed")]:
            done = self.lastbit(*RUN, "--resume", *flags, status=2)
            self.assertIn(message, done.stderr)
        for old, new, message in [("500", "501", "other inputs"),
                                  ("give = 11", "give = 8", '"dies"'),
                                  ('"rint"', '"ceil"', "other fields")]:
            self.suite(SUITE.replace(old, new))
            self.assertIn(message,
                          self.lastbit(*RUN, "--resume", status=2).stderr)
        other = self.dir / "other"
        shutil.copy(BUILD / "lastbit", other)
        with open(other, "ab") as file:
            file.write(b"rebuilt")
        done = subprocess.run([other, *RUN, "--resume"], cwd=self.dir,
                              capture_output=True, text=True)
        self.assertIn("another build", done.stderr)
        self.suite(SUITE + "-- a comment changes nothing")
        self.assertEqual(self.resume_and_compare(), SWEEP // 8)

    def build(self, name, source, *flags):
        subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", name,
                        *flags], input=source, text=True, cwd=self.dir,
                       check=True)

    def test_it_sees_into_libraries_programs_and_dumps(self):
        inner = "float inner(float x) { return x * %d; }"
        self.build("libinner.so", inner % 1)
        self.build("libouter.so", "float inner(float); "
                   "float f(float x) { return inner(x); }",
                   "-L.", "-linner", "-Wl,-rpath,$ORIGIN")
        (self.dir / "k.sh").write_text('cp "$1" "$2"')
        (self.dir / "y.bin").write_bytes(bytes(4))
        self.suite(SUITE + '''lb.case { name = "d", op = "rint", type = "f32",
            inputs = gen.values { 0 },
            kernel = { lb.symbol("libouter.so", "f"), lb.dump "y.bin",
                       lb.command { "sh", "k.sh", "{in0}", "{out}" } } }''')
        self.interrupt(at="0x3f000001")
        for label, change in [
                ("k.sh", lambda: (self.dir / "k.sh").write_text("false")),
                ("y.bin", lambda: (self.dir / "y.bin").write_bytes(b"1234")),
                ("f", lambda: self.build("libinner.so", inner % 2))]:
            change()
            self.assertIn(f'the kernel "{label}" of case "d" has changed',
                          self.lastbit(*RUN, "--resume", status=2).stderr)

    def test_it_sees_the_libraries_of_a_program_in_a_shell_line(self):
        self.build("libinner.so", "int inner(void) { return 1; }")
        self.build("inner.o", "int inner(void); "
                   "int main() { return inner(); }", "-c")
        subprocess.run(["cc", "inner.o", "-o", "driver", "-L.", "-linner",
                        "-Wl,-rpath,$ORIGIN"], cwd=self.dir, check=True)
        self.suite(SUITE + '''lb.case { name = "d", op = "rint", type = "f32",
            inputs = gen.values { 0 },
            kernel = lb.command { "sh", "-c", "./driver {in0} {out}" } }''')
        self.interrupt(at="0x3f000001")
        self.interrupt("--resume", at="0x3f000001")
        self.build("libinner.so", "int inner(void) { return 0; }")
        self.assertIn('the kernel "sh" of case "d" has changed',
                      self.lastbit(*RUN, "--resume", status=2).stderr)

    def test_an_unfinished_report_says_so(self):
        self.lastbit(*RUN, "--out", "good", "--filter", "a")
        run = self.stall(*RUN, at="0x3f000001")
        run.kill()
        run.wait()
        out = self.dir / "lastbit-out"
        self.assertEqual(self.facts()["complete"], "false")
        self.assertFalse((out / "summary.csv").exists())
        self.assertIn("<h1>UNFINISHED", (out / "index.html").read_text())
        junit = xml.etree.ElementTree.parse(out / "junit.xml").getroot()
        self.assertEqual(junit.get("errors"), "1")
        for words in [("diff", "good", out), ("diff", out, "good"),
                      ("report", out),
                      (*RUN, "--out", "x", "--baseline", out)]:
            self.assertIn("unfinished", self.lastbit(*words, status=2).stderr)

    def test_the_previous_report_outlives_a_killed_run(self):
        self.lastbit(*RUN, "--filter", "a")
        before = self.lasting()
        run = self.stall(*RUN, at="0x3f000001")
        self.assertIn("another run is writing",
                      self.lastbit(*RUN, "--resume", status=2).stderr)
        run.kill()
        run.wait()
        self.assertEqual(self.lasting(), before)
        note = self.dir / "lastbit-out/LASTBIT-UNFINISHED.txt"
        self.assertIn("--resume", note.read_text())
        self.lastbit(*RUN, "--filter", "a", "--baseline", "lastbit-out",
                     "--out", "new")
        for words in [("diff", "new", "lastbit-out"), ("merge", "parts")]:
            self.assertIn("the last run into lastbit-out is unfinished",
                          self.lastbit(*words, status=2).stderr)

    def test_a_crash_stands_even_if_it_would_not_happen_again(self):
        (self.dir / "flaky").touch()
        self.suite(SUITE + '''lb.case { name = "0", op = "rint", type = "f32",
            inputs = gen.values { 1 }, kernel = lb.command { "sh", "-c",
            "test ! -e flaky && cp {in0} {out}" } }''')
        self.interrupt(at="0x3f000001")
        (self.dir / "flaky").unlink()
        self.lastbit(*RUN, "--resume", status=1)
        self.check(self.table()[0], case="0", verdict="crash")

    def test_with_no_checkpoint_it_starts_afresh(self):
        self.assertEqual(self.resume_and_compare(), SWEEP)

    def test_repeats_are_made_once_whether_or_not_they_were_done(self):
        (self.dir / "k.sh").write_text(
            '''echo $3 >> calls
            test "$3" = "$STALL_AT" && touch stalled && sleep 60
            cp $1 $2
            test $3 != 12 || head -c 48 /dev/zero > $2''')
        self.suite('''for name, count in pairs { a = 5000, b = 3 } do
            lb.case { name = name, op = "rint", type = "f32",
              inputs = gen.fn(count, math.abs), repeats = name == "a",
              kernel = lb.command { "sh", "k.sh", "{in0}", "{out}", "{n}" } }
            end''')
        self.lastbit(*RUN, "--out", "plain", status=1)
        self.assertIn("12 elements", self.table(out="plain")[0]["note"])
        every_call = self.calls()
        for length, left in ("67", every_call - 5000), ("3", 3):
            self.interrupt(at=length)
            self.calls()
            self.lastbit(*RUN, "--resume", status=1)
            self.assertEqual(self.calls(), left)
            self.same_results("lastbit-out", "plain")
