#!/usr/bin/env python3
"""Names the skipped tests in a log of CTest's, which counts them as passed.

It fails unless each skip's reason is "this CPU lacks FLAG", and that is true.
"""
import re
import sys
from pathlib import Path

# As unittest -v, pytest -rs and cmocka print them.
SKIP = re.compile(r"""^(?:(?:.*\.\.\. )?skipped ['"]|SKIPPED \[|"""
                  r"\[ +SKIPPED +\] (?!\d)).*", re.M)


def is_excused(line: str) -> bool:
    lack = re.search(r"this CPU lacks (\w+)", line)
    flags = Path("/proc/cpuinfo").read_text().split()
    return lack is not None and lack[1].lower() not in flags


def main(path: str) -> None:
    log = Path(path).read_text(errors="replace")
    tests = re.findall(r"^\d+/\d+ Test: (\S+)$(.*?)^<end of output>$", log,
                       re.M | re.S)
    if not tests:
        sys.exit(f"{path} has no test's output")
    skips = [f"{name}: {line}" for name, output in tests
             for line in SKIP.findall(output)]
    for skip in skips:
        print("Not run:" if is_excused(skip) else "Must not be skipped:", skip)
    sys.exit(not all(map(is_excused, skips)))


if __name__ == "__main__":
    main(sys.argv[1])
