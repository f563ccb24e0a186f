"""The block-scaled ops through suites, C functions, programs and files. Their
rules and faults are in python/test_blocks.py."""
import json
import shlex
import shutil
import struct

import numpy
from support import BUILD, Case, python

LIBRARY = f"{BUILD}/tests/libblocks.so"
BY_ROWS = 'op = "quantize", type = "f32", to = "i8", block = "row", '
# The eight sizes of e2m1, and their negatives.
E2M1 = numpy.array([0, 0.5, 1, 1.5, 2, 3, 4, 6]) * [[1], [-1]]


class Routes(Case):
    def verdicts(self, out="lastbit-out"):
        return [row["verdict"] for row in self.table(out=out)]

    def safetensors(self, name, **tensors):
        header, data = {}, b""
        for key, (dtype, shape, array) in tensors.items():
            start, data = len(data), data + array.tobytes()
            header[key] = dict(dtype=dtype, shape=shape,
                               data_offsets=[start, len(data)])
        text = json.dumps(header).encode()
        self.write(name, struct.pack("<Q", len(text)) + text + data)

    def checkpoint(self, *flags, status=0, spoil=None, shape=(300, 8),
                   held=(300, 128)):
        """Each block holds a 6, so its scale is the one that made it."""
        random = numpy.random.default_rng(1)
        codes = random.integers(0, 16, (300, 8, 32), "u1")
        codes[..., 5] = 7
        scales = random.integers(100, 140, (300, 8), "u1")
        x = E2M1.ravel()[codes] * 2.0**(scales[..., None] - 127.0)
        if spoil:
            spoil(codes, scales)
        halves = x.astype("f4").view("u2")[..., 1::2]
        self.safetensors("w.safetensors", w=("BF16", [300, 256], halves))
        self.safetensors(
            "q.safetensors", s=("F8_E8M0", shape, scales),
            w=("U8", held, codes[..., ::2] | codes[..., 1::2] << 4))
        return self.lastbit(
            *"check mx_quantize --type bf16 --to e2m1 --packed --no-charts "
            "--input w.safetensors:w --output q.safetensors:w "
            "--output q.safetensors:s".split(), *flags, status=status)

    def test_a_checkpoint(self):
        self.checkpoint()
        self.assertEqual([row["inputs"] for row in self.table()],
                         ["76800", "2400"])
        self.assertIn("the shape 300x8 was due",
                      self.checkpoint(shape=(8, 300), status=2).stderr)

    def test_blocks_may_have_an_axis_of_their_own(self):
        self.checkpoint(held=(300, 8, 16), shape=(300, 8, 1))
        for held in (8, 300, 16), (300, 16, 8):
            self.assertIn("the shape 300x256 was due",
                          self.checkpoint(held=held, status=2).stderr)

    def test_a_wrong_scale_is_one_failure_and_can_be_replayed(self):
        def spoil(codes, scales):
            codes[299, 7] = 0
            scales[299, 7] = 200

        text = self.checkpoint(spoil=spoil, status=1).stdout
        self.assertEqual([row["failed"] for row in self.table()], ["0", "1"])
        self.assertRegex(text, r"block \[299, 7\] has the maximum \S+ and the "
                         r"scale \S+ \(0xc8\), where \S+ \(0x..\) was due")
        [replay] = [shlex.split(it)[1:] for it in text.splitlines()
                    if "lastbit explain" in it]
        self.assertIn("block [299, 7]", self.lastbit(*replay).stdout)

    def test_data_are_judged_without_the_row_of_their_scales(self):
        def spoil(codes, _):
            codes[200, 3, 5] = 6

        self.checkpoint("--filter", "*:data", spoil=spoil, status=1)
        [row] = self.table()
        self.check(row, failed=1, max_ulp="1.000000")
        self.assertIn("the first at [200, 101]", row["note"])
        self.lastbit(*"check mx_quantize --type f32 --to e5m2 --kernel tuned "
                     "--no-charts --filter *:data".split())

    def test_a_function_a_plugin_and_a_program(self):
        program = python("""import numpy
x = numpy.fromfile(sys.argv[1], "f4").reshape(-1, int(sys.argv[4]))
scale = abs(x).max(1, keepdims=True) / numpy.float32(127)
numpy.rint(x / scale).astype("i1").tofile(sys.argv[2])
scale.tofile(sys.argv[3])
assert sys.argv[5] == "row" """, "{in0}", "{out}", "{out1}", "{size_n}",
                         "{block}")
        rows = self.rows(f"""
            lb.case {{ name = "c", {BY_ROWS} sizes = {{ n = {{ 1, 33 }} }},
              kernel = {{ lb.plugin [[{LIBRARY}]],
                          lb.symbol([[{LIBRARY}]], "by_rows", "array") }} }}
            lb.case {{ name = "p", {BY_ROWS} families = "normal",
              {program} }}""")
        self.assertEqual([row["verdict"] for row in rows], ["pass"] * 6)

    def test_the_round_trip(self):
        self.lastbit("export", "--out", "trip", self.suite("""
            local few = { "normal", "specials", "short" }
            lb.case { name = "mx", op = "mx_quantize", type = "f16", axis = 0,
                      to = "e2m1", packed = true, families = few }
            lb.case { name = "nv", op = "nvfp4_quantize",
                      type = { "bf16", "f32" }, inputs = {
                      lb.tensor({ 3, 40 }, gen.uniform(-9, 9, 120)),
                      lb.tensor({}, gen.values { 0.01 }) } }
            lb.case { name = "tiles", op = "dequantize", block = { 4, 8 },
                      type = { "e4m3fn", "e4m3fn" }, families = "short" }
            lb.case { name = "x", op = "scaled_matmul", type = "e5m2",
                      families = "short", to = "bf16" }"""))
        calls = self.table("manifest.csv", "trip")
        for call in calls:
            shutil.copy(self.dir / "trip" / call["golden"],
                        self.dir / "trip" / call["out"])
        self.lastbit("check", "trip", "--no-charts")
        self.assertEqual(self.verdicts(), ["pass"] * 6)
        [scales] = [it for it in calls if it["case"] == "nv:scale"]
        (self.dir / "trip" / scales["out"]).unlink()
        self.lastbit("check", "trip", "--no-charts", status=2)
        self.assertEqual(self.verdicts().count("error"), 2)

    def test_jobs_change_nothing(self):
        for jobs in "1", "3":
            self.lastbit(*"check mx_quantize --type f32 --to e2m1 --kernel "
                         "3510 --rule rceil --no-charts".split(), "--jobs",
                         jobs, "--out", jobs, status=1)
        self.same_results("1", "3")

    def test_the_nightly_level_has_every_pair(self):
        suite = self.suite('lb.case { name = "x", op = "mx_quantize", '
                           'type = "bf16", to = "e2m1" }')
        self.lastbit("run", suite, "--kernel", "tuned", "--no-charts")
        self.assertEqual(int(self.table()[0]["inputs"]) // 10**6, 2)
        self.assertRegex(
            self.lastbit("list", suite, "--level", "nightly").stdout,
            r" 2,2\d\d,\d\d\d,\d\d\d\s")

    def test_fields_that_do_not_fit(self):
        for flags, words in {
            "--max-ulp 1": "judged bit for bit, so it takes no max_ulp",
            "--block 0": "block must be a length",
            "--block 2x2 --axis 0": "axis has no use",
            "--mode odd": "has the modes rint",
            "--sat": "always saturate",
            "--sizes j=3": "j follows from n and block",
            "--packed --sizes n=33": "a shape such as",
        }.items():
            self.assertIn(words, self.lastbit(
                *"check mx_quantize --type f32 --to e2m1 --kernel tuned"
                .split(), *flags.split(), status=2).stderr)
