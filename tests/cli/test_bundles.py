"""Arrays in .npz and .safetensors files, and the index of an element."""
import io
import json
import os
import resource
import shlex
import struct
import zipfile
from unittest import mock

import numpy as np

from support import Case, files_up_to

X = np.arange(1, 4 * 20 * 6 + 1, dtype="f4").reshape(4, 20, 6)
Y = np.sqrt(X)
WRONG = Y.copy()
WRONG[3, 17, 5] += 1


def safetensors(header=None, **arrays):
    """Each array is its dtype's name and its elements."""
    entries, data = {"__metadata__": {"format": "pt"}}, b""
    for key, (dtype, array) in arrays.items():
        entries[key] = {"dtype": dtype, "shape": array.shape, "data_offsets":
                        [len(data), len(data) + array.nbytes],
                        **(header or {})}
        data += array.tobytes()
    return framed(json.dumps(entries).encode() + b"  ", data)


def framed(header, data=b""):
    return struct.pack("<Q", len(header)) + header + data


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def zip64(save):
    def with_long_fields(file, **arrays):
        with mock.patch("zipfile.ZIP64_LIMIT", 9):
            save(file, **arrays)
    return with_long_fields


def zipped(*entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in entries:
            archive.writestr(name, data)
    return file.getvalue()


def each_kind(**arrays):
    for save in np.savez, np.savez_compressed:
        yield "a.npz", saved(save, **arrays)
        yield "a.npz", saved(zip64(save), **arrays)
    yield "a.safetensors", safetensors(
        **{key: ("F32", array) for key, array in arrays.items()})


class Bundles(Case):
    def sqrt(self, given, got, *flags, **options):
        return self.lastbit("check", "sqrt", "--type", "f32", "--input", given,
                            *flags, "--output", got, "--no-charts", **options)

    def failures(self):
        return [(row["index"], row["input_value"])
                for row in self.table("worst.csv") if row["fails"] == "true"]


class Reading(Bundles):
    def test_each_kind_gives_the_array_that_its_key_names(self):
        arrays = {"y": Y, "x": X, "é/1:0": WRONG}
        for name, data in each_kind(**arrays):
            self.write(name, data)
            self.sqrt(f"{name}:x", f"{name}:y")
            self.check(self.table()[0], inputs=X.size, misrounded=0)
            self.sqrt(f"{name}:x", f"{name}:é/1:0", status=1)
            self.check(self.table()[0], misrounded=1, kernel=f"{name}:é/1:0")
            replay = shlex.split(self.table("worst.csv")[0]["replay"])
            self.assertIn("misrounded", self.lastbit(*replay[1:]).stdout)

    def test_one_array_needs_no_key_and_the_file_no_ending(self):
        np.save(self.dir / "x.npy", X)
        for name, data in each_kind(y=Y):
            for name in name, "y.bin", "12:30":
                self.sqrt("x.npy", self.write(name, data))
            self.sqrt("x.npy", "12:30:y")

    def test_any_order_of_bytes_and_of_axes(self):
        for save in np.savez, np.savez_compressed:
            save(self.dir / "a.npz", x=X.astype(">f4"),
                 y=np.asfortranarray(WRONG))
            self.sqrt("a.npz:x", "a.npz:y", status=1)
            self.assertEqual(self.failures(), [("[3, 17, 5]", "468")])

    @mock.patch("zlib.Z_DEFAULT_COMPRESSION", 1)  # the usual level is slow
    def test_many_chunks_on_several_workers(self):
        x = np.arange(3 << 20, dtype="f4")
        for name, data in each_kind(x=x, y=np.sqrt(x)):
            self.write(name, data)
            self.sqrt(f"{name}:x", f"{name}:y", "--jobs", "3")
            self.check(self.table()[0], inputs=x.size, misrounded=0)

    def test_more_arrays_and_files_than_descriptors(self):
        for file in range(50):
            np.savez_compressed(self.dir / f"{file}.npz", x=X + file,
                                y=np.sqrt(X + file))
        self.lastbit("run", self.suite('''for i = 0, 99 do
            lb.case { name = "x" .. i, op = "sqrt", type = "f32",
                      inputs = gen.file(i % 50 .. ".npz:x"),
                      kernel = lb.dump(i % 50 .. ".npz:y") } end'''),
                     "--no-charts", "--jobs", "1", preexec_fn=lambda:
                     resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
        self.assertEqual([row["verdict"] for row in self.table()],
                         ["pass"] * 100)

    def test_only_a_deflated_array_takes_room_on_disk(self):
        x = np.ones(1 << 19, "f4")
        np.savez(self.dir / "a.npz", x)
        self.sqrt("a.npz", "a.npz", preexec_fn=files_up_to(1 << 20))
        np.savez_compressed(self.dir / "a.npz", x)
        self.assertIn("TMPDIR", self.sqrt(
            "a.npz", "a.npz", preexec_fn=files_up_to(1 << 20),
            status=2).stderr)
        self.assertIn("unpack it in nowhere", self.sqrt(
            "a.npz", "a.npz", env={**os.environ, "TMPDIR": "nowhere"},
            status=2).stderr)

    def test_types_that_numpy_lacks(self):
        np.save(self.dir / "x.npy", np.float32([[0.5, -1, 6, 2]]))
        for to, dtype, codes in [
            ("bf16", "BF16", np.uint16([[0x3f00, 0xbf80, 0x40c0, 0x4000]])),
            ("e4m3fn", "F8_E4M3", np.uint8([[0x30, 0xb8, 0x4c, 0x40]])),
            ("e5m2", "F8_E5M2", np.uint8([[0x38, 0xbc, 0x46, 0x40]])),
        ]:
            size = codes.itemsize
            np.savez(self.dir / "a.npz", **{
                kind: codes.view(f"{kind}{size}") for kind in "uiV"})
            self.write("a.safetensors", safetensors(
                own=(dtype, codes), u=(f"U{8 * size}", codes),
                i=(f"I{8 * size}", codes)))
            for name in ("npz:u npz:i npz:V safetensors:own safetensors:u "
                         "safetensors:i").split():
                self.cast(to, f"a.{name}")
        self.assertIn("which are e5m2 and not e4m3fn", self.cast(
            "e4m3fn", "a.safetensors:own", status=2).stderr)
        self.cast("u8", "a.safetensors:own", status=2)
        pairs = np.uint8([[0xa1, 0x47]])
        self.write("a.safetensors", safetensors({"shape": [1, 4]},
                                                y=("F4", pairs)))
        self.cast("e2m1", "a.safetensors")
        self.cast("e2m1", "a.safetensors", "--packed")
        self.write("a.safetensors", safetensors(y=("U8", pairs)))
        self.cast("e2m1", "a.safetensors", "--packed")
        self.cast("e2m1", "a.safetensors", status=2)

    def cast(self, to, got, *flags, status=0):
        return self.lastbit("check", "cast", "--type", "f32", "--to", to,
                            "--input", "x.npy", "--output", got, "--no-charts",
                            *flags, status=status)

    def test_shards_of_different_arrays_do_not_merge(self):
        for shard, y in ("0", Y), ("1", WRONG):
            np.savez(self.dir / "a.npz", x=X, y=y)
            self.lastbit("run", self.suite(
                'lb.case { name = "x", op = "sqrt", type = "f32", '
                'inputs = gen.file "a.npz:x", kernel = lb.dump "a.npz:y" }'),
                "--shard", f"{shard}/2", "--out", shard, "--no-charts")
        self.assertIn("kernel", self.lastbit("merge", "0", "1",
                                             status=2).stderr)


class Refusals(Bundles):
    def refuses(self, name, data, cause, key=""):
        self.write(name, data)
        self.assertRegex(self.sqrt(name + key, name + key, status=2).stderr,
                         f"{name}{key}: .*{cause}")

    def test_a_key_that_is_missing_or_wrong(self):
        for name, data in each_kind(x=X, y=Y):
            self.refuses(name, data, f'"x", "y"; pick one, as in {name}:x')
            self.refuses(name, data, 'no array .* "x", "y"', ":z")
        many = saved(np.savez, *[X] * 20, weights=X)
        self.refuses("a.npz", many, "and 13 more")
        self.refuses("a.npz", many, 'did you mean "weights"', ":wieghts")
        self.refuses("a.npy", saved(np.save, X), "only a .npz", ":x")

    def test_a_damaged_archive(self):
        npy, stored = saved(np.save, X), saved(np.savez, X)
        deflated = saved(np.savez_compressed, X)
        for data, cause in [
            (stored[:-30], "zip archive"),
            (stored[:999] + b"?" + stored[1000:], "CRC"),
            (deflated[:300] + b"??" + deflated[302:], "zip archive"),
            (saved(np.savez), "no arrays"),
            (zipped(("a.txt", "1")), "no arrays"),
            (zipped(("x.npy", b"")), "does not start"),
            (zipped(("x.npy", npy[:20])), "its header"),
            (zipped(("x.npy", npy[:-4])), "1920 bytes.*1916"),
            (zipped(("x.npy", npy), ("z.npy", npy)).replace(b"z.n", b"x.n"),
             'two arrays with the key "x"'),
            (saved(np.savez, X.astype("f8")), "'<f8'"),
            (saved(np.savez, np.array([{}])), "'.O' elements"),
        ]:
            self.refuses("a.npz", data, cause)

    def test_a_damaged_safetensors_file(self):
        def altered(**header):
            return safetensors(header, x=("F32", X))
        for data, cause in [
            (b"", "cut short"),
            (altered()[:50], "cut short"),
            (altered()[:-4], "1920 bytes.*1916"),
            (altered() + b"\0", "1920 bytes.*1921"),
            (framed(b" " * (2**24 + 1)), "past the limit"),
            (framed(b'{"x": 1,}'), "at byte 9"),
            (framed(b"[" * 99999), "depth"),
            (framed(b"[]"), "not a JSON object"),
            (framed(b'{"x": {}, "x": {}}'), "duplicate"),
            (safetensors(), "no arrays"),
            (altered(data_offsets=[-4, 1920]), "data_offsets"),
            (altered(data_offsets=[1924, 1920]), "data_offsets"),
            (altered(shape=[479]), "1916 bytes.*1920"),
            (altered(shape=[2**40, 2**40]), "2.58 elements"),
            (altered(shape=[1] * 32 + [480]), "32 axes"),
            (altered(shape=[-1, -480]), "a shape"),
            (altered(dtype="I32"), "i32 and not f32"),
            (altered(dtype="F6_E2M3"), "F6_E2M3"),
        ]:
            self.refuses("a.safetensors", data, cause)

    def test_a_pytorch_file_gets_the_python_that_converts_it(self):
        modern = zipped(("archive/data.pkl", b"\x80\x02}."))
        for name, data in [('a "b\\.pt', modern), ("model.bin", modern),
                           ("old.bin", b"\x80\x02\x8a\x0al\xfc\x9c")]:
            said = self.sqrt(self.write(name, data), name, status=2).stderr
            torch, saver = mock.Mock(), mock.Mock()
            with mock.patch.dict("sys.modules", {
                    "torch": torch, "safetensors": saver,
                    "safetensors.torch": saver.torch}):
                exec(said.split("this Python: ")[1], {})
            torch.load.assert_called_with(name, "cpu", weights_only=True)
            saver.torch.save_file.assert_called_with(
                {"x": mock.ANY}, name + ".safetensors")


class Indices(Bundles):
    def test_the_shape_may_come_from_either_file_or_a_flag(self):
        for name, array in ("x", X), ("y", WRONG):
            np.save(self.dir / f"{name}.npy", array)
            array.tofile(self.dir / f"{name}.bin")
        for words in ("x.npy y.npy", "x.bin y.npy", "x.npy y.bin",
                      "x.bin y.bin --shape 4x20x6"):
            self.assertIn("index  [3, 17, 5]\n",
                          self.sqrt(*words.split(), status=1).stdout)
            self.assertEqual(self.failures(), [("[3, 17, 5]", "468")])
        self.assertNotIn("index  ",
                         self.sqrt("x.bin", "y.bin", status=1).stdout)
        self.assertEqual(self.failures(), [("", "468")])

    def test_a_broadcast_names_the_element_of_the_result(self):
        a, b = X[:, :1, :1], X[0]
        y = a / b
        y[2, 19, 0] = 0
        np.savez(self.dir / "a.npz", a=a, b=b, y=y)
        self.lastbit("check", "div", "--type", "f32", "--input", "a.npz:a",
                     "--input", "a.npz:b", "--output", "a.npz:y",
                     "--no-charts", status=1)
        self.assertEqual(self.failures(), [("[2, 19, 0]", "241 115")])
