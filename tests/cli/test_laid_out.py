"""The field `layouts`, in each route but Python's."""
import shlex
import unittest

import numpy as np
from support import BUILD, ROOT, Case, python

LIBRARY = f"{BUILD}/tests/liblaid_out.so"
DEVICE = 'layouts = { a = "nz", b = "zn", out = "nz" }'
MATMUL = 'op = "matmul", type = "f32"'
FEW = 'families = { "normal", "specials" }'
ANY = 'contract = { padding = "any" }'
POISON = 'padding = "poison"'
RANDOM = np.random.default_rng(5)


def plugin(name):
    return f'kernel = lb.plugin([[{LIBRARY}]], "{name}")'


def array(name):
    return f'kernel = lb.symbol([[{LIBRARY}]], "{name}", "array")'


def tensors(*shapes, values="gen.uniform(1, 2, %d)"):
    each = ", ".join("lb.tensor({ %s }, %s)" % (
        ", ".join(map(str, it)), values % np.prod(it)) for it in shapes)
    return "inputs = " + (f"{{ {each} }}" if len(shapes) > 1 else each)


GIVEN = tensors((17, 11), (11, 19))


def tiled(x, rows, cols, order, padding=0):
    """The axes of `order` are: 0 and 2 for the tiles, 1 and 3 within one."""
    *lead, r, c = x.shape
    x = np.pad(x, [(0, 0)] * len(lead) + [(0, -r % rows), (0, -c % cols)],
               constant_values=padding)
    x = x.reshape(*lead, -(-r // rows), rows, -(-c // cols), cols)
    return x.transpose(*range(len(lead)), *(len(lead) + it for it in order))


def nz(x, c0=8, padding=0):
    return tiled(x, 16, c0, (2, 0, 1, 3), padding)


def zn(x, c0=8, padding=0):
    return tiled(x, c0, 16, (0, 2, 3, 1), padding)


class Kernels(Case):
    def verdict(self, *fields, status=0):
        return self.row(", ".join(fields), status=status)

    def test_a_sound_product_passes_on_the_families(self):
        row = self.verdict(MATMUL, DEVICE, POISON, FEW, plugin("sound"))
        self.check(row, verdict="pass",
                   params="layouts=a=nz,b=zn,out=nz padding=poison")

    def test_layouts_change_no_figure_but_the_inputs_id(self):
        rows = [self.verdict(MATMUL, tensors((2, 3, 17, 11), (3, 11, 19)),
                             plugin("sound"), "invariant = true", it)
                for it in ("layouts = {}", DEVICE, f"{DEVICE}, {POISON}",
                           'layouts = { in1 = "nz:4", out = "zn:16" }')]
        self.assertEqual({(it["inputs"], it["max_ulp"], it["band_used"])
                          for it in rows},
                         {("1938", rows[0]["max_ulp"], rows[0]["band_used"])})
        self.assertEqual(len({it["inputs_id"] for it in rows}), 4)
        self.check(rows[3], params="layouts=b=nz:4,out=zn:16")

    def test_only_poison_finds_a_kernel_that_reads_its_padding(self):
        case = MATMUL, DEVICE, FEW, plugin("reads_padding")
        self.check(self.verdict(*case), verdict="pass")
        self.check(self.verdict(*case, POISON, status=1), verdict="fail")

    def test_stale_padding_that_reaches_real_rows_fails(self):
        self.verdict(MATMUL, DEVICE, tensors((17, 16), (16, 19)),
                     plugin("stale"))
        self.verdict(MATMUL, DEVICE, FEW, plugin("stale"), status=1)

    def test_an_outputs_padding_is_zeros_unless_a_clause_frees_it(self):
        case = MATMUL, DEVICE, GIVEN, plugin("leaves_padding")
        row = self.verdict(*case, status=1)
        self.assertIn("in the padding of the output, at element 136",
                      row["note"])
        self.check(self.verdict(*case, ANY), verdict="pass")

    def test_that_clause_excuses_no_result(self):
        self.verdict(
            'op = "cast", type = "f32", to = "e4m3fn"', ANY,
            'layouts = { out = "dn" }',
            "inputs = lb.tensor({ 1, 2 }, gen.values { 1e6, -1e6 })",
            python("open(sys.argv[1], 'wb').write(bytes([0x7c, 0xfc]))",
                   "{out}"), status=1)

    def test_the_array_abi(self):
        for fields in (
                (MATMUL, DEVICE, FEW, array("product")),
                (MATMUL, DEVICE, tensors((2, 1, 17, 11), (3, 11, 19)),
                 array("product")),
                ('op = "dot", type = "f32", layouts = { a = "nz" }',
                 tensors((3, 17, 11), (11,)), array("row_dots"))):
            self.check(self.verdict(*fields, POISON), verdict="pass")

    def test_a_function_of_elements_runs_over_the_whole_buffer(self):
        self.check(self.verdict(
            'op = "sqrt", type = "f32", layouts = { x = "nz", out = "nz:8" }',
            tensors((2, 17, 11)), 'kernel = lb.symbol("libm.so.6", "sqrtf")'),
            verdict="pass", inputs=374)

    def test_the_built_in_kernels_take_every_pattern(self):
        patterns = ("nd dn nd_ext dn_ext nz zn zz nn scale_a_nd scale_a_dn "
                    "scale_b_nd scale_b_dn nc1hwc0 swizzle_128x4").split()
        shape = tensors((2, 3, 131, 5), values="gen.random_bits(%d)")
        small = [("e5m2", it) for it in patterns] + [("e2m1", "nz:3")]
        rows = self.rows("".join(
            f'lb.case {{ name = "{source}-{to}/{it}", op = "cast", {shape}, '
            f'type = "{source}", to = "{to}", kernel = "tuned", {POISON}, '
            f'packed = {str(name == "e2m1").lower()}, '
            f'layouts = {{ x = "{x}", out = "{out}" }} }}\n'
            for name, it in small for source, x, to, out in (
                (name, it, "f32", "zn"), ("f32", "zn", name, it))))
        self.assertEqual([it["verdict"] for it in rows], ["pass"] * 30)

    def test_a_program_gets_tiles_and_the_matrices_shapes(self):
        code = ("import numpy\nx = numpy.load(sys.argv[1])\n"
                "assert sys.argv[3:] == ['17x11', 'x=nz,out=nz']\n"
                "assert x.shape == (2, 2, 16, 8)\n"
                "numpy.save(sys.argv[2], abs(x)%s)")
        case = ('op = "abs", type = "f32", layouts = { x = "nz", out = "nz" }',
                tensors((17, 11)))
        words = "{in0}", "{out}", "{shape0}", "{layouts}"
        self.verdict(*case, python(code % "", *words, more='format = "npy"'))
        row = self.verdict(*case, python(code % "[0]", *words,
                                         more='format = "npy"'), status=2)
        self.assertIn("out, of shape 17x11, is 2x2x16x8 in nz", row["note"])


class Files(Case):
    def export(self, *fields):
        suite = self.suite('lb.case { name = "x", %s }' % ", ".join(fields))
        self.lastbit("export", suite, "--out", "trip")
        return self.table("manifest.csv", "trip")

    def read(self, name, dtype="f4"):
        return np.fromfile(self.dir / "trip" / name, dtype)

    def test_an_export_has_the_devices_order_and_comes_back(self):
        a, b = (RANDOM.integers(-9, 9, it).astype("f4")
                for it in ((2, 17, 11), (11, 19)))
        np.save(self.dir / "a.npy", a)
        np.save(self.dir / "b.npy", b)
        [call] = self.export(
            MATMUL, 'layouts = { a = "nz", b = "zn", out = "nz:16" }', POISON,
            'inputs = { lb.tensor({ 2, 17, 11 }, gen.file "a.npy"), '
            'lb.tensor({ 11, 19 }, gen.file "b.npy") }')
        self.check(call, in0_shape="2x17x11", out_shape="2x17x19")
        for name, due in (("in0", nz(a, padding=np.nan)),
                          ("in1", zn(b, padding=np.nan)),
                          ("golden", nz(a @ b, 16))):
            np.testing.assert_array_equal(self.read(call[name]), due.ravel())
        for result, status in (nz(a @ b, 16), 0), (zn(a @ b, 16), 1), (
                nz(a @ b, 16, padding=1), 1), (a @ b, 2):
            result.tofile(self.dir / "trip" / call["out"])
            self.lastbit("check", "trip", "--no-charts", status=status)
        self.assertIn("is 2x2x2x16x16 in nz", self.table()[0]["note"])

    def test_poison_is_nan_or_else_the_largest_value(self):
        for name, dtype, poison in (
                ("e8m0", "u1", 255), ("e4m3fnuz", "u1", 0x80),
                ("e2m1", "u1", 7), ("i8", "i1", 127), ("u16", "u2", 65535),
                ("c32", "u4", 0x7e007e00)):
            with self.subTest(name):
                self.setUp()
                [call] = self.export(
                    f'op = "cast", type = "{name}", to = "{name}"', POISON,
                    'layouts = { x = "nz:2" }',
                    "inputs = lb.tensor({ 1, 1 }, gen.bits { 1 })"
                    .replace("{ 1 }", "{ { 1, 0 } }" if name == "c32" else
                             "{ 1 }"))
                self.assertEqual(list(self.read(call["in0"], dtype)),
                                 [1] + [poison] * 31)

    def test_packed_values_are_laid_out_and_then_paired(self):
        [call] = self.export(
            'op = "cast", type = "e2m1", to = "f32", packed = true', POISON,
            'layouts = { x = "zn:4" }',
            "inputs = lb.tensor({ 3, 2 }, gen.bits { 1, 2, 3, 4, 5, 6 })")
        self.assertEqual(self.read(call["in0"], "u1").tobytes().hex(),
                         "31754276" + "77" * 28)
        self.read(call["golden"]).tofile(self.dir / "trip" / call["out"])
        self.lastbit("check", "trip", "--no-charts")

    def test_the_calls_of_families_come_back_and_make_one_dump(self):
        case = MATMUL, DEVICE, 'families = "normal", sizes = { k = { 3, 9 } }'
        calls = self.export(*case)
        self.assertGreater(len(calls), 1)
        for call in calls:
            self.read(call["golden"]).tofile(self.dir / "trip" / call["out"])
        self.lastbit("check", "trip", "--no-charts")
        np.concatenate([self.read(it["golden"]) for it in calls]).tofile(
            self.dir / "all.bin")
        self.check(self.row(", ".join(case) + ', kernel = lb.dump "all.bin"'),
                   verdict="pass", misrounded=0)

    def test_check_takes_flags_and_its_replay_repeats_the_call(self):
        x = RANDOM.uniform(1, 2, (17, 11)).astype("f4")
        wrong = np.sqrt(x)
        wrong[16, 9] = 3
        np.save(self.dir / "x.npy", x)
        np.save(self.dir / "y.npy", nz(wrong))
        for command, shown in (
                ("sqrt --input x.npy --output y.npy --layouts out=nz",
                 "0x40400000"),
                (f"matmul --kernel plugin:{LIBRARY}:reads_padding --layouts "
                 "a=nz,b=zn --padding poison --families normal", "nan")):
            self.lastbit("check", *command.split(), "--type", "f32",
                         "--no-charts", status=1)
            words = shlex.split(self.table("worst.csv")[0]["replay"])
            self.assertIn(shown, self.lastbit(*words[1:]).stdout.lower())


class Blocks(Case):
    def test_the_shipped_product_takes_what_its_quantizers_must_give(self):
        self.lastbit("export", ROOT / "suites" / "mx_product.lua", "--filter",
                     "*/quantize-*", "--filter", "*/zeros", "--out", "trip")
        calls = {it["case"]: it for it in self.table("manifest.csv", "trip")}
        for to in "e4m3fn", "e2m1":
            self.assertEqual(
                [calls[f"{to}/quantize-{side}:{output}"]["golden_crc32"]
                 for side in "ab" for output in ("data", "scale")],
                [calls[f"{to}/product/zeros"][f"in{i}_crc32"]
                 for i in range(4)])

    def test_scales_in_pairs_are_padded_with_byte_0(self):
        """A block of 2^j has the byte 127 + j - 8, and elements of 256."""
        x = np.repeat(2. ** np.arange(3), 32)[:, None] * [1, 16]
        np.save(self.dir / "x.npy", x.astype("f4"))
        data = np.full(x.shape, 0x78, "u1")
        np.save(self.dir / "data.npy", data)
        for last, status in (0, 0), (1, 1):
            np.save(self.dir / "scale.npy",
                    np.uint8([119, 120, 123, 124, 121, 0, 125, last]))
            self.lastbit(
                *"check mx_quantize --type f32 --to e4m3fn --axis 0 --layouts "
                "scale=scale_b_nd --input x.npy --output data.npy --output "
                "scale.npy --no-charts".split(), status=status)
            self.assertEqual([it["verdict"] for it in self.table()],
                             ["pass", "fail" if last else "pass"])


class Mistakes(Case):
    def test_each_gets_its_cause(self):
        sqrt = 'op = "sqrt", type = "f32", max_ulp = 1, '
        product = f"{MATMUL}, {GIVEN}, {plugin('sound')}, "
        for fields, words in (
                (product + 'layouts = { c = "nz" }',
                 'unknown operand "c": matmul has a, b, out'),
                (product + 'layouts = { in2 = "nz" }', "unknown operand"),
                (product + 'layouts = { a = "nzz" }', 'did you mean "nz"'),
                (product + 'layouts = { a = "nz", in0 = "zn" }', "twice"),
                (product + 'layouts = { a = "nz:0" }', "from 1 to 65536"),
                (product + 'layouts = { a = "dn:4" }', "dn has no C0"),
                (product + 'layouts = { a = "nn" }', "elements of 8 bits"),
                (product + 'layouts = { a = "nc1hwc0" }',
                 "a has the shape 17x11: nc1hwc0 takes a tensor of rank 4"),
                (product + 'layouts = { "nz" }', "an operand's name"),
                (product + 'layouts = "nz"', "a table such as"),
                (product + f'layouts = {{ out = "nz" }}, {POISON}',
                 "padding is that of the inputs"),
                (product + f'layouts = {{ a = "nz" }}, {ANY}',
                 "can excuse nothing"),
                (product + f"{DEVICE}, call = {{ in_place = true }}",
                 "call does not go with layouts"),
                (f'{MATMUL}, layouts = {{ a = "nz:65536" }}, '
                 + tensors((32768, 1), (1, 1)), "past the limit of 2^30"),
                ('op = "sum", type = "f32", layouts = { out = "nz" }, '
                 + tensors((17, 11)), "out has the shape 17: nz takes"),
                (sqrt + 'layouts = { x = "nz" }, inputs = gen.edges()',
                 "layouts are for matrices"),
                (sqrt + f'layouts = {{ x = "nz" }}, {tensors((17, 11))}, '
                 'kernel = lb.symbol("libm.so.6", "sqrtf")',
                 "one layout and one C0"),
                ('op = "layout", type = "f32", pattern = "nz", '
                 'layouts = { x = "nz" }, ' + tensors((17, 11)),
                 "takes a pattern, and no layouts")):
            with self.subTest(fields):
                suite = self.suite(f'lb.case {{ name = "x", {fields} }}')
                self.assertIn(words,
                              self.lastbit("run", suite, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
