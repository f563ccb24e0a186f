"""Each command in a report reproduces what it stands beside."""
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree

import numpy
from support import BUILD, ROOT, Case, python, untidy

ZEROS = python("open(sys.argv[1], 'wb').write(bytes(4 * int(sys.argv[2])))",
               "{out}", "{n}")
ASIN = 'op = "asin", type = "f32", inputs = gen.uniform(0.1, 0.9, 2), '
FAULTS = f"plugin:{BUILD}/tests/libfaults.so"


class Replay(Case):
    def shell(self, command):
        return subprocess.run(
            command, shell=True, cwd=self.dir, capture_output=True, text=True,
            env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})

    def replay_all(self, *words):
        printed = self.lastbit(*words, "--no-charts", status=1).stdout
        listed = self.table("worst.csv")
        for row in listed:
            done = self.shell(row["replay"])
            self.assertEqual(done.returncode, 0, row["replay"] + done.stderr)
            self.assertRegex(done.stdout, f"(?m)^want +{row['want']}")
            self.assertRegex(done.stdout, f"(?m)^{re.escape(row['kernel'])} "
                             f"+{row['got']} .*{row['ulp']}")
        junit = xml.etree.ElementTree.parse(self.dir / "lastbit-out/junit.xml")
        shown = [it.text.split("replay: ")[1].strip()
                 for it in junit.iter("failure")]
        shown += re.findall(r"(?m)^ +(lastbit .*)", printed)
        failing = {row["replay"] for row in listed if row["fails"] == "true"}
        self.assertTrue(shown)
        for command in set(shown) - failing:  # for a broken call
            self.assertRegex(self.shell(command).stdout, "FAIL .*broken call")
        return listed

    def test_each_kind_of_kernel_in_a_suite(self):
        self.write("it's.csv", "0\n1\n")
        listed = self.replay_all("run", "-Dat=0x3f000001", "--seed", "7",
                                 self.suite(f'''
            lb.case {{ name = "a command", {ASIN} {ZEROS} }}
            lb.case {{ name = "--dump", {ASIN} kernel = lb.dump "it's.csv" }}
            lb.case {{ name = "built in", op = "asin", type = "f32",
                inputs = gen.values {{ 0.7071 }} }}
            lb.case {{ name = "options [*]", op = "asin", type = "f32",
                inputs = gen.around(0.5, 1),
                kernel = bad("planted", {{ at = lb.param("at", 0) }}) }}
            lb.case {{ name = "symbol", op = "sqrt", type = "f32",
                inputs = gen.values {{ 4 }}, kernel = {untidy("sqrt_nan")} }}
            lb.case {{ name = "lane", op = "sqrt", type = "f32",
                inputs = gen.uniform(1, 2, 1100000),
                kernel = {untidy("sqrt_lane", "array")} }}'''))
        self.assertEqual(len({row["case"] for row in listed}), 6)
        changed = self.shell(listed[0]["replay"].replace("seed 7", "seed 8"))
        self.assertIn("the case has changed", changed.stderr)

    def test_the_shipped_suites_with_another_kernel(self):
        self.replay_all("run", "--kernel", FAULTS + ":27", "--filter",
                        "layout/nz/f16/16x31/pack")
        self.replay_all("run", ROOT / "suites", "--kernel", FAULTS + ":16",
                        "--filter", "div/i32/hard")

    def test_a_check_of_files_and_of_an_export(self):
        self.write("x.dat", "a b y\n1 2 0.5\n1 4 0.3\n")
        self.replay_all("check", "div", "--type", "f32", "--input", "x.dat",
                        "--input", "x.dat", "--output", "x.dat", "--format",
                        "text")
        self.lastbit("export", self.suite(f'lb.case {{ name = "x", {ASIN} }}'),
                     "--out", "trip")
        numpy.zeros(2, "f4").tofile(self.dir / "trip/000001/out.bin")
        self.replay_all("check", "trip")

    def test_the_page_runs_a_case_again_in_its_commands_own_way(self):
        self.suite(f'lb.case {{ name = "CASE", {ASIN} }}')
        self.write("x.csv", "x,y\n4,3\n")
        for words in (["run", "--max-ulp", "0", "--", "mine.lua"],
                      ["check", "sqrt", "--type", "f32", "--input", "x.csv",
                       "--output", "x.csv"]):
            self.lastbit(*words, status=1)
            [command] = re.findall('data-rerun="(.*?)"', (
                self.dir / "lastbit-out/index.html").read_text())
            self.assertEqual(self.shell(command).returncode, 1, command)
            self.same_results("lastbit-out", "lastbit-replay")
            shutil.rmtree(self.dir / "lastbit-replay")
