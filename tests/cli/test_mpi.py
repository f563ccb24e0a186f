"""--shard auto under Open MPI."""
import subprocess

from support import BUILD, Case
from test_shards import SUITE, without_launchers


class Mpi(Case):
    def test_three_ranks_equal_a_plain_run(self):
        subprocess.run(
            ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3",
             "--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated",
             BUILD / "lastbit", "run", self.suite(SUITE), "--shard", "auto",
             "--out", "ranks"], cwd=self.dir, env=without_launchers(),
            check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        self.lastbit("merge", "ranks", "--out", "ranks", "--no-charts",
                     status=1)
        self.lastbit("run", "mine.lua", "--no-charts", status=1)
        self.assertEqual(self.facts("ranks")["shards"], "3")
        self.same_results("ranks", "lastbit-out")
