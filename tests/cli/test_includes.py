"""tools/check_includes.py, on small trees with one fault each."""
import subprocess
import sys

from support import ROOT, Case

SOUND = {"core/type.h": [],
         "engine/ops/ops.h": ["core/type.h"],
         "engine/ops/ops.c": ["engine/ops/ops.h"],
         "engine/run/a.h": ["engine/ops/ops.h"],
         "engine/run/b.h": ["engine/run/a.h"],
         "engine/run/c.h": ["engine/run/b.h"],
         "impl/div.h": ["core/type.h"],
         "ref/ops/div.h": ["core/type.h"]}


class Includes(Case):
    def faults(self, more):
        for path, includes in {**SOUND, **more}.items():
            (self.dir / path).parent.mkdir(parents=True, exist_ok=True)
            self.write(path, "".join(f'#include "{i}"\n' for i in includes))
        done = subprocess.run(
            [sys.executable, ROOT / "tools/check_includes.py", self.dir],
            capture_output=True, text=True)
        self.assertEqual(done.returncode, bool(done.stderr), done.stderr)
        return done.stderr.splitlines()

    def test_a_sound_tree_passes(self):
        self.assertEqual(self.faults({}), [])

    def test_a_ring_that_a_source_file_closes(self):
        [fault] = self.faults({"engine/run/a.c": ["engine/run/c.h"]})
        label, ring = fault.split(": ")
        self.assertEqual(label, "a ring")
        self.assertEqual(set(ring.split(" <- ")),
                         {f"engine/run/{name}" for name in "abc"})

    def test_an_include_against_the_order(self):
        self.assertEqual(
            self.faults({"engine/ops/axis.c": ["engine/run/a.h"]}),
            ["engine/ops/axis.c: it may not include engine/run/a.h"])

    def test_the_references_and_the_kernels_stay_apart(self):
        self.assertEqual(
            self.faults({"impl/cast.c": ["ref/ops/div.h"],
                         "ref/ops/cast.c": ["impl/div.h"]}),
            ["ref/ops/cast.c: it may not include impl/div.h",
             "impl/cast.c: it may not include ref/ops/div.h"])

    def test_a_folder_with_no_place(self):
        self.assertEqual(
            self.faults({"engine/attic/old.c": []}),
            ["engine/attic/old.c: its folder has no place in the order"])

    def test_a_room_with_too_many_files(self):
        full = {f"engine/plan/{i}.c": [] for i in range(36)}
        self.assertEqual(self.faults(full), [])
        self.assertEqual(
            self.faults({"engine/plan/more.c": []}),
            ["engine/plan: it has 37 files, and the limit is 36"])
