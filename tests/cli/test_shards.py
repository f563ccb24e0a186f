"""Shards add up to a single run, and nothing else adds up."""
import os
import shutil
import signal

from support import STALLS, Case

SUITE = f'''
local sweep = gen.bit_range(0x3f000000, 0x3f0fffff)
local function asin(name, kernel) lb.case {{ name = name, op = "asin",
  type = "f32", max_ulp = lb.param("ulp", 2), kernel = kernel,
  inputs = sweep }} end
asin("sweep", {{ {{ {STALLS}, repeats = false }}, "3510", "tuned",
                lb.symbol("libm.so.6", "asinf") }})
asin("stops", {{ bad("dies", {{ at = 0x3f080001, give = 11 }}),
                bad "garbage" }})
asin("gives-up", bad("dies", {{ at = 0x3f090001, give = 2 }}))
asin("skips", bad("dies", {{ at = 0x3f000000, give = 2 }}))
lb.case {{ name = "random", op = "div", type = "c64", max_ulp = 1,
  inputs = {{ gen.uniform(-9, 9, 9000), gen.uniform(-9, 9, 9000) }} }}
lb.case {{ name = "known", op = "cast", type = "f32", to = "f16",
  mode = "even", known = "a lost carry",
  inputs = gen.bit_range(0x387f0000, 0x387fffff) }}
lb.case {{ name = "refused", op = "div", type = "i32",
  inputs = {{ lb.tensor({{ 2 }}, gen.all()),
             lb.tensor({{ 2 }}, gen.all()) }} }}
lb.case {{ name = "layout", op = "layout", type = "f32", pattern = "nz",
  kernel = {{ "3510", bad "one-step" }},
  inputs = lb.tensor({{ 17, 31 }}, gen.random_bits(999)) }}
'''
SMALL = '''lb.case { name = "x", op = "asin", type = "f32",
  max_ulp = lb.param("ulp", 937), inputs = gen.uniform(-1, 1, 20000) }'''
RUN = ("run", "mine.lua")


def without_launchers():
    return {name: value for name, value in os.environ.items()
            if not name.startswith(("SLURM", "OMPI", "PMI", "MV2"))}


class Shards(Case):
    def shards(self, count, *flags, out="parts", only=None):
        for index in only or range(count):
            self.lastbit(*RUN, "--shard", f"{index}/{count}", "--out", out,
                         *flags)

    def refusal(self, *folders):
        done = self.lastbit("merge", *folders, "--out", "merged", status=2)
        self.assertFalse((self.dir / "merged").exists())
        return done.stderr

    def test_three_shards_equal_a_plain_run(self):
        self.suite(SUITE)
        plain = self.lastbit(*RUN, "--out", "plain", "--no-charts", status=1)
        self.assertEqual({row["verdict"] for row in self.table(out="plain")},
                         {"pass", "known", "skip", "fail", "crash"})
        for index in range(3):
            (self.dir / "calls").unlink()
            self.shards(3, "--jobs", str(index + 1), only=[index],
                        out=f"node{index}/deep")
            calls = sum(map(int, (self.dir / "calls").read_text().split()))
            self.assertAlmostEqual(calls, 2**20 / 3, delta=4096)
        (self.dir / "mine.lua").unlink()
        merged = self.lastbit("merge", "node2", "node0", "node1", "node1/deep",
                              "--out", "merged", "--no-charts", status=1)
        self.same_results("plain", "merged")
        self.assertEqual(plain.stdout.splitlines()[:-3],
                         merged.stdout.splitlines()[1:-3])
        self.assertEqual(self.facts("merged")["shards"], "3")

    def test_more_shards_than_chunks(self):
        self.suite(SMALL)
        self.shards(9)
        self.lastbit("merge", "parts", "--out", "parts")
        self.lastbit(*RUN, "--baseline", "parts")
        self.same_results("parts", "lastbit-out")

    def test_large_tensors_among_small_ones_are_spread(self):
        self.suite(f'''for i = 1, 8 do lb.case {{ name = "x" .. i, op = "rint",
            type = "f32", kernel = {STALLS}, inputs = lb.tensor(
            {{ i % 2 == 0 and 50000 or 1 }}, gen.bits {{ 1 }}) }} end''')
        self.shards(2, only=[0])
        self.assertEqual((self.dir / "calls").read_text().count("50000"), 2)

    def test_missing_doubled_and_foreign_shards_are_named(self):
        self.suite(SMALL)
        self.shards(4, only=[1, 2])
        self.assertIn("shard-0-of-4 is missing, shard-3-of-4 is missing",
                      self.refusal("parts"))
        self.shards(4, only=[0, 3])
        shutil.copytree(self.dir / "parts/shard-1-of-4", self.dir / "copy")
        self.assertIn("shard-1-of-4 is doubled: copy and parts/shard-1-of-4",
                      self.refusal("parts", "copy"))
        for flags, cause in [(["--seed", "7"], "the seed is 7, not 1"),
                             (["-Dulp=2"], 'case "x" has other fields'),
                             (["--kernel", "tuned"], "fields or kernels")]:
            self.shards(4, *flags, only=[0])
            self.assertRegex(self.refusal("parts"),
                             f"parts/shard-0-of-4 is a foreign shard.*{cause}")
        self.shards(4, only=[0])
        self.shards(5, only=[4])
        self.assertIn("parts/shard-4-of-5 is a foreign", self.refusal("parts"))
        self.assertIn("no shard in mine.lua", self.refusal("mine.lua"))
        self.assertIn("cannot read absent", self.refusal("absent"))

    def test_a_shard_cut_short_in_transit_is_refused(self):
        self.suite(SMALL)
        self.shards(2)
        path = self.dir / "parts/shard-1-of-2/tallies.lastbit"
        whole = path.read_bytes()
        for size in (0, 100, len(whole) // 2, len(whole) - 40):
            path.write_bytes(whole[:size])
            self.assertIn("shard-1-of-2/tallies.lastbit is damaged",
                          self.refusal("parts"))

    def test_an_unfinished_shard_is_refused_until_it_is_resumed(self):
        self.suite(SUITE)
        run = ("--filter", "sweep")
        self.shards(1, *run)
        cut = self.stall(*RUN, *run, "--out", "parts", "--shard", "0/1",
                         at="0x3f080000")
        cut.send_signal(signal.SIGTERM)
        cut.wait()
        self.assertIn("shard-0-of-1 is unfinished", self.refusal("parts"))
        self.shards(1, *run, "--resume")
        (self.dir / "calls").unlink()
        self.shards(1, *run, "--resume")
        self.assertFalse((self.dir / "calls").exists())
        self.lastbit("merge", "parts", "--no-charts", status=1)
        self.lastbit(*RUN, *run, "--out", "parts", "--no-charts", status=1)
        self.same_results("parts", "lastbit-out")

    def place(self, shard, status=0, **variables):
        done = self.lastbit(*RUN, "--shard", shard, "--out", "parts",
                            status=status, env={
                                **without_launchers(),
                                **{name: str(value) for name, value
                                   in variables.items()}})
        return done.stderr if status else done.stdout.split()[0]

    def task(self, shard, number, tasks, **others):
        return self.place(
            shard, SLURM_ARRAY_TASK_ID=number, SLURM_ARRAY_TASK_MIN=tasks[0],
            SLURM_ARRAY_TASK_MAX=tasks[-1], SLURM_ARRAY_TASK_COUNT=len(tasks),
            SLURM_ARRAY_TASK_STEP=getattr(tasks, "step", 1), SLURM_PROCID=0,
            SLURM_NTASKS=4, **others)

    def test_slurm_arrays_from_any_index_and_resubmitted_tasks(self):
        self.suite(SMALL)
        every = {f"parts/shard-{index}-of-3" for index in range(3)}
        for tasks in (range(3), range(1, 4), range(50, 53)):
            first = [self.task("auto", number, tasks) for number in tasks]
            self.assertEqual(set(first), every)
            self.assertEqual(first, [self.task("auto/3", number, [number])
                                     for number in tasks])
        tasks = range(2, 11, 3)
        self.assertEqual({self.task("auto", n, tasks) for n in tasks}, every)
        self.assertIn("more than", self.task("auto/2", 1, tasks, status=2))
        self.assertIn("auto/N", self.task("auto", 1, [1, 2, 7], status=2))
        self.assertEqual(len({
            self.task("auto", number, range(1, 3), PMI_RANK=rank, PMI_SIZE=3)
            for number in (1, 2) for rank in range(3)}), 6)

    def test_a_task_below_the_number_of_shards_is_its_own_shard(self):
        self.suite(SMALL)
        self.assertEqual(
            [self.task("auto/16", n, range(3, 8, 4)) for n in (3, 7)],
            ["parts/shard-3-of-16", "parts/shard-7-of-16"])
        tasks = range(0, 8, 2)
        self.assertEqual([self.task("auto/4", n, tasks) for n in tasks],
                         [f"parts/shard-{i}-of-4" for i in (0, 2, 1, 3)])

    def test_launchers_and_bad_shards(self):
        self.suite(SMALL)
        self.assertEqual(self.place("auto", SLURM_PROCID=2,
                                    SLURM_STEP_NUM_TASKS=4),
                         "parts/shard-2-of-4")
        self.assertIn("no task of a Slurm array", self.place("auto", 2))
        self.assertIn("PMI_RANK",
                      self.place("auto", 2, PMI_RANK=2, PMI_SIZE=2))
        for text in ("3/3", "1", "-1/2", "0/0", "a/b", "auto/", "1/2/3"):
            self.assertIn("--shard", self.place(text, 2))
        self.assertIn("goes with lastbit merge", self.lastbit(
            *RUN, "--shard", "0/2", "--baseline", "x", status=2).stderr)
