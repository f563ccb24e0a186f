"""examples/nightly, as installed under a prefix, with cron's environment."""
import os
import shutil
import subprocess

from support import BUILD, PRELUDE, ROOT, Case

SUITE = PRELUDE + '''lb.case { name = "a", op = "asin", type = "f32",
    kernel = "tuned", inputs = gen.uniform(-1, 1, 100) }'''
# Like Slurm's, it runs a copy of the script, once for each task.
SBATCH = r'''#!/bin/sh
tasks=0
while case $1 in --array=*) tasks=$(seq 0 "${1##*-}") ;; --*) ;; *) false; esac
do shift; done
cp "$1" "$HOME/spooled" && shift
for task in $tasks; do
  SLURM_ARRAY_TASK_ID=$task PATH=/usr/bin:/bin "$HOME/spooled" "$@" >&2
done
echo 7
'''


class Schedulers(Case):
    def setUp(self):
        super().setUp()
        self.prefix = self.dir / ".local"
        self.scripts = self.prefix / "share/lastbit/examples/nightly"
        self.reports = self.dir / "lastbit-reports"
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.prefix,
                        "--component", "program"], check=True,
                       capture_output=True)
        (self.dir / "suites").mkdir()
        self.write("suites/a.lua", SUITE)

    def cron(self, line, status=0):
        done = subprocess.run(
            ["/bin/sh", "-c", line], cwd=self.dir, capture_output=True,
            text=True, env={"HOME": self.dir, "PATH": "/usr/bin:/bin"})
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def night(self, before="", more="", status=0):
        return self.cron(f"{before} {self.scripts}/nightly.sh {self.reports} "
                         f"suites --no-charts {more}", status)

    def test_the_crontab_works_as_it_is_and_mails_only_a_failure(self):
        line = (self.scripts / "crontab").read_text().splitlines()[-1]
        self.assertNotIn("%", line)  # which cron takes for a line's end
        command = line.split(maxsplit=5)[5]
        self.assertEqual(self.cron(command), "")
        [row] = self.table(out=self.reports / "last-good")
        self.assertEqual(row["verdict"], "pass")
        self.assertTrue(list(self.reports.glob("latest/charts/*.svg")))
        self.assertNotIn("warning", (self.dir / "lastbit.log").read_text())
        self.write("suites/a.lua", SUITE.replace("tuned", "absent"))
        self.assertIn("absent", self.cron(command))

    def test_a_link_to_the_script_and_a_checkout_find_the_program(self):
        (self.dir / "link").symlink_to(self.scripts / "nightly.sh")
        self.cron("./link linked suites --no-charts")
        shutil.copytree(ROOT / "examples/nightly",
                        self.dir / "a checkout/examples/nightly")
        (self.dir / "a checkout/build").symlink_to(BUILD)
        self.cron("'a checkout/examples/nightly/nightly.sh' built suites "
                  "--no-charts")

    def test_a_night_without_a_report_moves_no_link(self):
        def bad_nights():
            for absent in ("absent", "/absent", "suites/a.lua"):
                self.assertIn(f"Cannot find {absent}",
                              self.night(f"LASTBIT={absent}", status=2))
            self.assertIn("No report was written",
                          self.night(more="--no-such-flag", status=2))
            return {it.name: os.readlink(it) for it in self.reports.glob("l*")}

        self.assertEqual(bad_nights(), {})
        (self.reports / "2001-01-01T000000Z").mkdir()  # as a kill leaves it
        self.assertNotIn("No trend", self.night())
        good = max(self.reports.glob("2*")).name
        self.assertEqual(bad_nights(), {"latest": good, "last-good": good})

    def test_slurms_jobs_find_the_program(self):
        line = f"{self.scripts}/slurm.sh 2 out suites"
        self.assertIn("Cannot find sbatch", self.cron(line, 2))
        (self.dir / "slurm").mkdir()
        (self.dir / self.write("slurm/sbatch", SBATCH)).chmod(0o755)
        line = "PATH=$PATH:$HOME/slurm " + line
        self.assertIn("Cannot find absent",
                      self.cron("LASTBIT=absent " + line, 2))
        self.cron(line)
        self.assertEqual([it["verdict"] for it in self.table(out="out")],
                         ["pass"])
