#!/usr/bin/python3
"""Times every kernel beside its peer, and writes kernels.csv and kernels.svg.

Build first. `tools/packages benchmark` installs the peers; one that is absent
is skipped. A missed target is reported, and does not change the exit status.
"""
import argparse
import csv
import dataclasses
import fnmatch
import subprocess
import sys
from pathlib import Path
from typing import Dict, Iterable, List, Optional, Sequence, Tuple

import speed_chart
from bindings import Library
from contests import Contests
from measure import Effort, Result, run
from peers import FILES, Peers

ROOT = Path(__file__).resolve().parents[2]


def peer_file(text: str) -> Tuple[str, str]:
    name, _, file = text.partition("=")
    if name not in FILES or not file:
        raise argparse.ArgumentTypeError(
            f"expected NAME=FILE, with one of {', '.join(FILES)}")
    return name, file


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", metavar="DIR")
    add("--out", type=Path, metavar="DIR", help="default: BUILD/benchmark")
    add("--filter", action="append", metavar="GLOB",
        help="cases to run, such as 'div/*'; each is then printed")
    add("--isa", help="the instruction set of our kernels")
    add("--peer", action="append", type=peer_file, default=[],
        metavar="NAME=FILE", help="another file for " + ", ".join(FILES))
    add("--short", action="store_true",
        help="one round on small data: tries the benchmark, measures nothing")
    return parser.parse_args()


def write_csv(results: Sequence[Result], path: Path) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in dataclasses.fields(Result))
        writer.writerows(
            [f"{cell:.6g}" if isinstance(cell, float) else cell
             for cell in dataclasses.astuple(result)] for result in results)


def span(values: Iterable[Optional[float]], unit: str = "") -> str:
    known = sorted(value for value in values if value is not None)
    ends = [f"{value:.{1 if value >= 10 else 2}f}{unit}"
            for value in known[:1] + known[-1:]]
    return " to ".join(dict.fromkeys(ends))


def print_table(results: Sequence[Result], each_case: bool) -> None:
    groups: Dict[Tuple[str, str], List[Result]] = {}
    for r in results:
        groups.setdefault((r.case if each_case else r.group, r.peer),
                          []).append(r)
    print("| Kernel | ns | Peer | ns | Ratio | Target |\n" + "|---" * 6 + "|")
    for (name, peer), rows in groups.items():
        cells = [name, span(r.ns for r in rows), peer,
                 span(r.peer_ns for r in rows),
                 span((r.ratio for r in rows), "×") or "skipped",
                 f"{rows[0].target:g}×" if rows[0].target else ""]
        print(f"| {' | '.join(cells)} |")
    print()
    for r in results:
        if r.verdict == "missed":
            print(f"Missed: {r.case} at {r.ratio:.3f}× of {r.peer}")
    for note in dict.fromkeys(f"{r.peer}, which {r.note}" for r in results
                              if r.verdict == "skip"):
        print("Skipped:", note)


def benchmark(options: argparse.Namespace) -> None:
    build = options.build.resolve()
    library = Library(build)
    if options.isa and library.c.lb_isa_select(options.isa.encode()) != 0:
        raise ValueError(f"this CPU has no instruction set {options.isa}")
    effort = Effort(1, 0) if options.short else Effort(5, 0.025)
    contests = Contests(library, Peers(library, dict(options.peer)),
                        (1 if options.short else 192) << 20)
    chosen = [contest for contest in contests
              if any(fnmatch.fnmatchcase(contest.case, glob)
                     for glob in options.filter or ["*"])]
    if not chosen:
        raise ValueError("no case matches the filter")
    out = options.out or build / "benchmark"
    out.mkdir(parents=True, exist_ok=True)
    print(f"Timing {len(chosen)} cases on {library.isa()}.\n", flush=True)
    results = [run(contest, effort, build / "lastbit") for contest in chosen]
    print_table(results, bool(options.filter))
    write_csv(results, out / "kernels.csv")
    if reason := speed_chart.draw(results, out / "kernels.svg"):
        print("No chart:", reason)
    print("Results are in", out)


if __name__ == "__main__":
    try:
        benchmark(parse())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"{sys.argv[0]}: {error}", file=sys.stderr)
        sys.exit(2)
