"""The chart of speed against error, for the ops that approximate."""
import math
import subprocess
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Tuple

from measure import Result

Points = Dict[str, Tuple[float, float]]

PANELS = {"asin/": "Asin, f32", "ndtri/": "Ndtri, f32", "div/c": "Complex Div"}
SIDES = [("lastbit", "pt 7 lc rgb '#1f6fb2'", "right offset -0.8,0"),
         ("peers", "pt 5 lc rgb '#d9822b'", "left offset 0.8,0")]


def points_of(results: Sequence[Result], prefix: str) -> List[Points]:
    """Ours, then the peers'. A kernel timed twice shows its better time."""
    sides: List[Points] = [{}, {}]

    def add(side: Points, name: str, ns: Optional[float],
            ulp: Optional[float]) -> None:
        if ns and ulp and math.isfinite(ulp):
            side[name] = min(side.get(name, (ns, ulp)), (ns, ulp))

    for r in results:
        if r.case.startswith(prefix):
            name = r.case.split("/")[1]
            peer = f"{r.peer} {name}" if prefix == "div/c" else r.peer
            add(sides[0], name, r.ns, r.max_ulp)
            add(sides[1], peer, r.peer_ns, r.peer_max_ulp)
    return sides


def panel(title: str, sides: Sequence[Points]) -> List[str]:
    times, errors = zip(*(p for side in sides for p in side.values()))
    lines = [f"set title '{title}'",
             f"set xrange [{min(times) / 3}:{max(times) * 3}]",
             f"set yrange [0.3:{max(errors) * 3}]"]
    plots = []
    for side, (name, mark, place) in zip(sides, SIDES):
        if side:
            lines += [f"${name} << END",
                      *(f'{x} {y} "{text}"' for text, (x, y) in side.items()),
                      "END"]
            plots += [f"${name} with points {mark} title '{name}'",
                      f"${name} using 1:2:3 with labels {place} notitle"]
    return lines + ["plot " + ", ".join(plots)]


def draw(results: Sequence[Result], path: Path) -> str:
    """Returns why there is no chart, or nothing."""
    path.unlink(missing_ok=True)
    panels = [panel(title, sides) for prefix, title in PANELS.items()
              if any(sides := points_of(results, prefix))]
    if not panels:
        return "no kernel that approximates was timed"
    script = [f"set terminal svg size {400 * len(panels)},440 noenhanced"
              " font 'sans-serif,12' background 'white'",
              "set logscale xy", "set grid lc rgb '#cccccc'",
              "set xtics (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)",
              "set ytics (0.5, 1, 2, 5, 10, 100, 1000)",
              "set xlabel 'nanoseconds an element'",
              "set ylabel 'worst error on the timed inputs (ULP)'",
              f"set multiplot layout 1,{len(panels)}",
              *(line for lines in panels for line in lines),
              "unset multiplot"]
    try:
        done = subprocess.run(["gnuplot"], input="\n".join(script).encode(),
                              stdout=subprocess.PIPE, check=True)
    except FileNotFoundError:
        return "gnuplot is not installed"
    path.write_bytes(done.stdout)
    return ""
