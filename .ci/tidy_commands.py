#!/usr/bin/env python3
"""Filters compile_commands.json, so that clang-tidy reads nothing twice."""
import json
import re
import sys

kept = {}
for entry in json.load(sys.stdin):
    # These are compiled once for each instruction set; one version is enough.
    if not re.search(r"-DLB_ISA=(?!generic)", entry["command"]):
        kept[re.sub(r" -o \S+| -D\w+_EXPORTS", "", entry["command"])] = entry
json.dump(list(kept.values()), sys.stdout)
