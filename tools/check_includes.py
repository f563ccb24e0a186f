#!/usr/bin/env python3
"""Fails if an include goes against the order of the rooms, or in a ring, or if
a room has too many files.

A header and the .c file of its name count as one module.
"""
import graphlib
import re
import sys
from pathlib import Path

# Each may include those before it, and only them.
ORDER = """include core io io/arrays ref/exact ref/screens ref/ops
    ref/formulas ref/estimates ref/blocks ref/tensors impl impl/casts
    impl/layouts impl/blocks
    engine/ops engine/inputs engine/kernels engine/plan engine/tally
    engine/judge engine/bulk engine/results engine/run
    engine/jobs engine/exchange lua reports/files reports/findings
    reports/charts reports/pages reports tools/lastbit""".split()
# Except that a mistake which the references shared with the kernels would
# pass, and that neither reads files. The engine calls the kernels as users do.
APART = {"impl": ("io", "ref"), "ref": ("io",), "engine": ("impl",),
         "lua": ("impl",), "reports": ("impl", "lua"), "tools": ("impl",)}
# These share one header among several files.
MAY_RING = ("impl", "lua", "tools", "core/simd")
MOST_FILES = 36  # in a folder; one with more has more than one job


def room_of(path: str) -> int:
    """Its place in ORDER; -1 if it has none."""
    folder = str(Path(path).parent)
    rooms = [i for i, room in enumerate(ORDER) if folder == room
             or room in ("include", "core") and folder.startswith(room)]
    return rooms[0] if rooms else -1


def faults(root: Path) -> list[str]:
    found = []
    uses: dict[str, set[str]] = {}
    for top in dict.fromkeys(room.split("/")[0] for room in ORDER):
        for file in sorted((root / top).rglob("*.[ch]")):
            path = str(file.relative_to(root))
            if room_of(path) < 0 and top != "tools":
                found.append(f"{path}: its folder has no place in the order")
            if room_of(path) < 0:
                continue
            for other in re.findall(r'(?m)^\s*#\s*include "(.*)"',
                                    file.read_text()):
                if (not 0 <= room_of(other) <= room_of(path)
                        or other.startswith(APART.get(top, ()))):
                    found.append(f"{path}: it may not include {other}")
                if other[:-2] != path[:-2] and not path.startswith(MAY_RING):
                    uses.setdefault(path[:-2], set()).add(other[:-2])
    for room in ORDER:
        count = sum(it.is_file() for it in (root / room).glob("*"))
        if count > MOST_FILES:
            found.append(f"{room}: it has {count} files, and the limit is "
                         f"{MOST_FILES}")
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as ring:
        found.append("a ring: " + " <- ".join(ring.args[1]))
    return found


if __name__ == "__main__":
    problems = faults(Path(sys.argv[1]) if sys.argv[1:]
                      else Path(__file__).resolve().parents[1])
    sys.exit("\n".join(problems) or None)
