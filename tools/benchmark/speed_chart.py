"""The chart of speed against error, for the ops that approximate."""
import math
import subprocess
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Tuple

from measure import Result

Points = Dict[str, Tuple[float, float]]

PANELS = {"asin/": "Asin, f32", "ndtri/": "Ndtri, f32",
          "div/c64": "Div, c64", "div/c128": "Div, c128"}
SIDES = {"lastbit": "pt 7 lc rgb '#1f6fb2'", "peers": "pt 5 lc rgb '#d9822b'"}


def points_of(results: Sequence[Result], prefix: str) -> List[Points]:
    """Ours, then the peers'. A kernel timed twice shows its better time."""
    sides: List[Points] = [{}, {}]

    def add(side: Points, name: str, ns: Optional[float],
            ulp: Optional[float]) -> None:
        if ns and ulp and math.isfinite(ulp):
            side[name] = min(side.get(name, (ns, ulp)), (ns, ulp))

    for r in results:
        if r.case.startswith(prefix):
            name = "tuned" if prefix[:3] == "div" else r.case.split("/")[1]
            add(sides[0], name, r.ns, r.max_ulp)
            add(sides[1], r.peer, r.peer_ns, r.peer_max_ulp)
    return sides


def panel(title: str, sides: Sequence[Points]) -> List[str]:
    """A name stands right of its point, unless another point is there."""
    points = {**sides[0], **sides[1]}
    times, errors = zip(*points.values())
    lines = [f"set title '{title}'", "unset label",
             f"set xrange [{min(times) / 3}:{max(times) * 3}]",
             f"set yrange [0.3:{max(errors) * 3}]"]
    for name, (x, y) in points.items():
        crowded = any(u > x and 2 / 3 < v / y < 1.5
                      for u, v in points.values())
        place = "right offset -1,0" if crowded else "left offset 1,0"
        lines.append(f"set label '{name}' at {x},{y} {place}")
    plots = []
    for side, (name, mark) in zip(sides, SIDES.items()):
        if side:
            lines += [f"${name} << END",
                      *(f"{x} {y}" for x, y in side.values()), "END"]
            plots.append(f"${name} with points {mark} title '{name}'")
    return lines + ["plot " + ", ".join(plots)]


def draw(results: Sequence[Result], path: Path) -> str:
    """Returns why there is no chart, or nothing."""
    path.unlink(missing_ok=True)
    panels = [panel(title, sides) for prefix, title in PANELS.items()
              if any(sides := points_of(results, prefix))]
    if not panels:
        return "no kernel that approximates was timed"
    rows, columns = (len(panels) + 1) // 2, min(len(panels), 2)
    script = [f"set terminal svg size {460 * columns},{400 * rows} noenhanced"
              " font 'sans-serif,12' background 'white'",
              "set logscale xy", "set grid lc rgb '#cccccc'",
              "set key below height 2",
              "set xtics (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)",
              "set ytics (0.5, 1, 2, 5, 10, 100, 1000)",
              "set xlabel 'nanoseconds an element'",
              "set ylabel 'worst error on the timed inputs (ULP)'",
              f"set multiplot layout {rows},{columns}",
              *(line for lines in panels for line in lines),
              "unset multiplot"]
    try:
        done = subprocess.run(["gnuplot"], input="\n".join(script).encode(),
                              stdout=subprocess.PIPE, check=True)
    except FileNotFoundError:
        return "gnuplot is not installed"
    path.write_bytes(done.stdout)
    return ""
