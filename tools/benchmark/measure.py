"""Runs one contest: both sides' times, and their errors."""
import csv
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, List, Optional, Sequence

from bindings import Call
from contests import Contest, Work
from peers import Absent

ROUND_NS = 200_000  # short enough that most rounds are not interrupted


@dataclass
class Result:
    """A row of the CSV file. Times are nanoseconds an element."""
    group: str
    case: str
    peer: str
    elements: int
    target: Optional[float]
    ns: float = 0
    peer_ns: Optional[float] = None
    ratio: Optional[float] = None
    max_ulp: Optional[float] = None
    peer_max_ulp: Optional[float] = None
    verdict: str = ""
    note: str = ""


@dataclass
class Effort:
    """The least that a contest takes."""
    rounds: int
    seconds: float


def best_times(calls: Sequence[Call], least: int, seconds: float,
               clock: Callable[[], int]) -> List[float]:
    """The calls take turns; each gets the nanoseconds of its best round."""
    def one_round(call: Call, repeats: int) -> float:
        start = clock()
        for _ in range(repeats):
            call()
        return max(clock() - start, 1) / repeats

    repeats = [1 + int(ROUND_NS / one_round(call, 1)) for call in calls]
    rounds: List[List[float]] = []
    end = time.monotonic() + seconds
    while len(rounds) < least or time.monotonic() < end:
        rounds.append(list(map(one_round, calls, repeats)))
    return [min(times) for times in zip(*rounds)]


def max_ulp(program: Path, op: str, work: Work, call: Call) -> float:
    """Has lastbit judge what the call writes."""
    work.output.fill(b"\x55" * work.output.size)
    call()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        words = ["check", op, "--type", work.output.type, "--no-charts",
                 "--out", "report", "--output", "y.bin"]
        (folder / "y.bin").write_bytes(work.output.data.raw)
        for index, x in enumerate(work.inputs):
            (folder / f"{index}.bin").write_bytes(
                x.data.raw * (work.output.count // x.count))
            words += ["--input", f"{index}.bin"]
        done = subprocess.run([str(program), *words], cwd=folder,
                              capture_output=True, text=True)
        if done.returncode not in (0, 1):  # 1: not correctly rounded
            raise ValueError(f"lastbit check failed: {done.stderr}")
        with open(folder / "report/summary.csv", newline="") as file:
            [row] = csv.DictReader(file)
    return float("inf") if int(row["special"]) else float(row["max_ulp"])


def run(contest: Contest, effort: Effort, program: Path) -> Result:
    work = contest.ours()
    count = work.output.count
    result = Result(contest.group, contest.case, contest.peer, count,
                    contest.target)
    calls = [work.call]
    try:
        calls.append(contest.theirs(work))
    except Absent as reason:
        result.verdict, result.note = "skip", str(reason)
    # A thread's own clock stops while other programs have its core.
    clock = time.perf_counter_ns if contest.threaded else time.thread_time_ns
    times = best_times(calls, effort.rounds, effort.seconds * contest.patience,
                       clock)
    result.ns = times[0] / count
    if contest.judged_as:
        errors = [max_ulp(program, contest.judged_as, work, call)
                  for call in calls]
        result.max_ulp = errors[0]
        result.peer_max_ulp = errors[1] if errors[1:] else None
    if times[1:]:
        result.peer_ns, result.ratio = times[1] / count, times[1] / times[0]
        if contest.target:
            met = result.ratio >= contest.target
            result.verdict = "met" if met else "missed"
    return result
