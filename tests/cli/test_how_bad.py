"""A report says how large each flaw is. The flaws here are planted."""
import json
import re
import shlex
import shutil
import subprocess

import numpy as np

from support import BUILD, ROOT, SPECS, Case

FLAWS = [(1.25, 1.2501, 4), (1.3, 1.3001, 1172698), (1.4, 1.4001, 4)]


def between(low, high):
    ends = np.float32([low, high]).view("u4")
    return np.arange(ends[0], ends[1] + 1, dtype="u4").view("f4")


def shifted(values, steps):
    return (np.float32(values).view("i4") + np.int32(steps)).view("f4")


def root_errors(x, steps):
    """In ULP, for x in [1, 4). Doubles give them to 1e-9."""
    return abs(shifted(np.sqrt(x), steps) - np.sqrt(np.float64(x))) * 2**23


def value(bits):
    return np.uint32([int(it, 16) for it in bits.split()]).view("f4").tolist()


class HowBad(Case):
    def judge(self, op, inputs, results, *flags, status=1):
        """Checks a dump of f32 results. Returns the console's text."""
        words = []
        for name, array in [*zip("xyz", inputs), ("got", results)]:
            np.save(self.dir / f"{name}.npy", np.float32(array))
            words += ["--output" if name == "got" else "--input",
                      f"{name}.npy"]
        return self.lastbit("check", op, "--type=f32", *words, "--no-charts",
                            *flags, status=status).stdout

    def test_a_signed_zero_hides_no_error_on_the_heat_map(self):
        def zeros_and(steps, *flags):
            """0 * -1 is -0, and x = 0 shares its cell with the least f64s."""
            x = np.tile([0, 2.0**-600], 3000)
            got = (-x).view("i8") + np.tile([0, steps], 3000)
            got[::2] = 0
            for name, it in ("x", x), ("y", x * 0 - 1), ("z", got.view("f8")):
                np.save(self.dir / f"{name}.npy", it)
            return self.lastbit(
                "check", "mul", "--type=f64", "--input=x.npy", "--input=y.npy",
                "--output=z.npy", "--max-ulp=4", *flags, status=1).stdout

        def legend(out):
            return re.findall("</i> (.*?)</span>", (
                self.dir / out / "index.html").read_text().split(
                    "<template data-heat")[1].split("</template>")[0])

        zeros_and(0, "--out=old")
        self.assertEqual(legend("old"), ["a zero of the wrong sign", "fails"])
        for steps, shade in (2, "up to 2"), (16, "up to 16"):
            for oracle in (), ("--oracle=mpfr",):
                text = zeros_and(steps, "--baseline=old", *oracle)
                [cell] = self.table("heat.csv")
                self.check(cell, kind="zero_sign", ulp_up_to=steps,
                           fails="true")
                self.assertEqual(legend("lastbit-out"), [shade, "fails"])
                self.assertRegex(text, rf"for x .* before, {steps}\.0+ now")
                self.assertNotIn("sign now", text)

    def test_a_few_far_nans_do_not_blur_the_box_of_the_others(self):
        x = np.float32([*-between(1, 1.00001), -1e-30, -1e30, 1e30])
        self.judge("mul", [x, np.ones(len(x))], np.full(len(x), np.nan))
        self.assertEqual(
            [(it["failed"], float(it["hi_value"]) < 0)
             for it in self.table("ranges.csv")],
            [(str(len(x) - 1), True), ("1", False)])

    def test_within_1ulp_counts_right_results_and_near_ones(self):
        step = 2.0**-22  # an ULP of each root here
        self.judge("sqrt", [[9, 9, 9, 9, 9, -1, np.inf, 9, -0.0]],
                   [3, 3 + step, 3 - step, 3 + 2 * step, 3 - 2 * step,
                    np.nan, np.inf, np.nan, 0.0])
        self.check(self.table()[0], inputs=9, misrounded=6, within_1ulp=5)

    def test_stored_reports_get_within_1ulp_from_their_histograms(self):
        def on_page(out):
            page = (self.dir / out / "index.html").read_text()
            rows = json.loads(re.search('(?s)id="data".*?>(.*?)</', page)[1])
            return {(it["case"], it["kernel"], it["allowed"]):
                    it["within_1ulp"] for it in rows}

        release = ROOT / "tests/data/release-6c6607b"
        shutil.copytree(release / "report", self.dir / "old")
        self.lastbit("report", "old")
        self.lastbit("run", release / "stored.lua", status=1)
        old, new = on_page("old"), on_page("lastbit-out")
        both = sorted(old.keys() & new.keys())
        self.assertGreater(len({new[key] for key in both}), 3)
        self.assertEqual([old[key] for key in both],
                         [new[key] for key in both])

    def check_range(self, line, x, errors):
        """`errors` are those of its failures, at the inputs `x`."""
        self.assertEqual((value(line["lo"]), value(line["hi"]),
                          int(line["failed"])), ([x[0]], [x[-1]], len(x)))
        self.assertAlmostEqual(float(line["max_ulp"]), errors.max(),
                               delta=max(5.1e-7, errors.max() * 5e-9))
        [at] = errors[x == value(line["worst_input"])[0]]
        self.assertAlmostEqual(at, errors.max(), delta=max(1e-6, at * 1e-8))
        self.assertIn(f"the worst is {line['max_ulp']} ULP at", line["words"])

    def sweep(self, symbol, *flags, status=1):
        return self.lastbit(
            "check", "sqrt", "--type=f32", "--lib", SPECS, "--symbol", symbol,
            "--range=1:1.5", "--max-ulp=1", "--no-charts", *flags,
            status=status).stdout

    def test_each_flaw_of_a_sweep_reads_as_one_with_or_without_noise(self):
        for symbol in "root_with_flaws", "root_with_flaws_and_noise":
            shown = [self.sweep(symbol)] + [
                (self.dir / "lastbit-out" / name).read_text()
                for name in ("junit.xml", "index.html")]
            shown[2] = shown[2].split('id="rows"')[0]
            ranges = self.table("ranges.csv")
            flaws = [it for it in ranges if float(it["max_ulp"]) > 2]
            self.assertEqual(len(flaws), len(FLAWS))
            for line, (low, high, steps) in zip(flaws, FLAWS):
                x = between(low, high)
                self.check_range(line, x, root_errors(x, steps))
                for text in shown:
                    self.assertIn(line["words"], text)
            self.assertEqual(len(ranges) > 3, "noise" in symbol)
            self.assertEqual(sum(int(it["failed"]) for it in ranges),
                             int(self.table()[0]["failed"]))

    def test_the_worst_of_noise_is_exact_however_the_work_is_split(self):
        self.sweep("root_with_flaws_and_noise", "--jobs=1", "--out=one")
        for shard in "1/2", "0/2":
            self.sweep("root_with_flaws_and_noise", "--jobs=3", "--out=parts",
                       "--isa=generic", "--shard", shard, status=0)
        self.lastbit("merge", "parts", "--no-charts", status=1)
        self.same_results("one", "lastbit-out")
        x = between(1, 1.5)
        errors = root_errors(x, x.view("u4") * np.uint32(2654435761) < 2**29)
        for low, high, _ in FLAWS:
            errors[(x >= np.float32(low)) & (x <= np.float32(high))] = 0
        noise = [it for it in self.table("ranges.csv")
                 if float(it["max_ulp"]) < 2]
        self.assertTrue(noise)
        for line in noise:
            its = ((x >= value(line["lo"])[0]) & (x <= value(line["hi"])[0])
                   & (errors > 1))
            self.check_range(line, x[its], errors[its])

    def test_the_worst_of_each_range_leads_and_replays(self):
        console = self.sweep("root_with_flaws")
        ranges = sorted(self.table("ranges.csv"), key=lambda it: it["rank"])
        worst = self.table("worst.csv")
        self.assertEqual([(it["input"], it["ulp"]) for it in worst[:3]],
                         [(it["worst_input"], it["max_ulp"]) for it in ranges])
        self.assertEqual(len(worst), 12)
        for line in worst[:3]:
            self.assertIn(line["replay"], console)
            again = subprocess.run(
                [BUILD / "lastbit", *shlex.split(line["replay"])[1:]],
                capture_output=True, text=True)
            self.assertIn(f"{line['ulp']} ULP", again.stdout)

    def test_shapes_of_error_make_as_many_flaws_as_a_reader_would_see(self):
        x = between(1, 1.01)
        t = np.linspace(0, 1, len(x))
        noise = np.random.default_rng(1).integers(0, 8, len(x)) == 0

        def peak(at, size, width):
            return size * np.exp(-((t - at) / width)**2)

        for name, steps, sizes in [
                ("a slope", 2**(1 + 19 * t), [2**20]),
                ("a peak", peak(0.5, 900, 0.1), [900]),
                ("a step", np.where(t < 0.5, 4, 50000), [4, 50000]),
                ("a flaw in a flaw", np.where(abs(t - 0.3) < 1e-3, 7000, 5),
                 [5, 7000]),
                ("peaks in noise",
                 peak(0.2, 900, 0.01) + peak(0.7, 40, 0.01) + noise,
                 [900, 41]),
                ("wide peaks", peak(0.3, 900, 0.07) + peak(0.7, 500, 0.07) + 1,
                 [901, 501]),
                ("wide patches in noise",
                 np.where(abs(abs(t - 0.5) - 0.2) < 0.1, 4, noise), [4, 4]),
                ("uneven patches in noise",
                 np.where(abs(abs(t - 0.5) - 0.2) < 0.05, 3 + noise, noise),
                 [4, 4]),
                ("three inputs in noise",
                 np.where(abs(t - 0.3) < 1.5 / len(x), 4, noise), [4]),
                ("swelling noise", np.random.default_rng(2).random(len(x))
                 * (4 + 2 * np.sin(40 * t)), [6]),
                ("a patch in coarse noise",
                 np.where(abs(t - 0.3) < 1e-3, 4, 2 * noise), [4])]:
            with self.subTest(name):
                self.judge("sqrt", [x], shifted(np.sqrt(x), np.rint(steps)),
                           "--max-ulp=1")
                found = [float(it["max_ulp"])
                         for it in self.table("ranges.csv")]
                self.assertEqual(len(found) > len(sizes),
                                 "in noise" in name or "coarse" in name
                                 or name == "wide peaks", found)
                found = [it for it in found if it > 3]
                self.assertEqual(len(found), len(sizes), found)
                np.testing.assert_allclose(found, sizes, atol=1.5)

    def test_a_signed_zero_is_named_and_hides_nothing(self):
        x = [-0.0] * 3000 + [9, 9] * 3000
        for last, fault in (np.nan, "nan"), (3.5, "error"):
            console = self.judge("sqrt", [x], [0] * 3000 + [3] * 5999 + [last])
            [row] = self.table()
            self.check(row, zero_sign=3000)
            self.assertIn("3,000 zeros of the wrong sign", row["note"])
            self.assertIn("input 0x41100000" if fault == "nan" else "1 of",
                          row["note"].split(";")[0])
            self.check(row, worst_input="0x41100000")
            self.assertEqual(
                [(it["kind"], it["rank"]) for it in self.table("ranges.csv")],
                [("zero_sign", "2"), (fault, "1")])
            self.assertIn("a zero of the wrong sign for the input -0", console)
            self.assertIn("input  0x41100000", console)
            worst = self.table("worst.csv")
            self.assertEqual([it["fault"] for it in worst],
                             [fault, "zero_sign"])
            self.assertIn(f"replay: {worst[0]['replay']}\n", (
                self.dir / "lastbit-out/junit.xml").read_text())

    def test_ten_signed_zeros_do_not_crowd_out_a_nan(self):
        x = np.arange(1, 20001)
        results = np.full(len(x), 0.0)  # each should be -0
        results[-1] = np.nan
        self.judge("x * y * z", [x, 0 * x, -x], results)
        self.assertEqual([it["fault"] for it in self.table("worst.csv")],
                         ["nan"] + ["zero_sign"] * 10)

    def test_a_failure_of_two_inputs_says_where_in_both(self):
        x, y = (it.ravel() for it in np.meshgrid(np.arange(1., 201),
                                                 np.arange(-100., 100)))
        small = (x >= 30) & (x <= 40) & (y >= 7) & (y <= 9)
        large = (x >= 150) & (y >= -5) & (y <= -2)
        steps = 4 * small + (1000 + (x == 170) * (y == -3)) * large
        console = self.judge("add", [x, y], shifted(x + y, steps))
        self.assertEqual(
            [(value(it["lo"]), value(it["hi"]), it["failed"],
              float(it["max_ulp"]), value(it["worst_input"]))
             for it in self.table("ranges.csv")],
            [([30, 7], [40, 9], "33", 4, [30, 7]),
             ([150, -5], [200, -2], "204", 1001, [170, -3])])
        words = ("with x from 150 to 200 and y from -5 to -2; the worst is "
                 "1001.00000 ULP at x = 170 and y = -3")
        self.assertIn(words, console)
        for name in "junit.xml", "index.html":
            self.assertIn(words, (self.dir / "lastbit-out" / name).read_text())

    def test_a_sweep_of_a_range_is_neither_a_sample_nor_all_inputs(self):
        for op, ranges in ("sqrt", ["1:1.01"]), ("pow", ["1:1.00001"] * 2):
            console = self.lastbit(
                "check", op, "--type=f32", "--lib=libm.so.6",
                f"--symbol={op}f", "--max-ulp=1",
                *(f"--range={it}" for it in ranges)).stdout
            self.check(self.table()[0], coverage="range")
            out = self.dir / "lastbit-out"
            page = (out / "index.html").read_text().split('id="rows"')[0]
            for text in [console, page.split("<h1>")[1],
                         *(it.read_text() for it in out.glob("charts/*.svg"))]:
                self.assertNotRegex(text, "sample|all inputs")
            self.assertIn("whole range", console)
            self.assertIn("<b>every input in a range</b>", page)
        self.check(self.row("""op = "div", type = "f32", max_ulp = 1,
            inputs = { gen.range(1, 1.01), gen.range(1, 1.01) }"""),
                   coverage="sample")

    def test_a_range_that_format_1_called_a_sample_has_not_changed(self):
        self.sweep("root", "--out=old", status=0)
        for name, now, then in [("summary.csv", ",range,", ",sample,"),
                                ("run.csv", "version,2", "version,1")]:
            path = self.dir / "old" / name
            self.assertIn(now, path.read_text())
            path.write_text(path.read_text().replace(now, then))
        self.sweep("root", "--baseline=old", "--strict", status=0)
        self.assertEqual(self.table("changes.csv"), [])
