"""The lines of profile.csv, and the slices in them."""
import os
import re

from support import BUILD, Case

FLAWED = f"{BUILD}/tests/libflawed.so"


def flaws(*each):
    """For `env`. Each is the ends of x, any of y, and the steps or "nan"."""
    return {**os.environ, "FLAWS": " ".join(
        str(number) for it in each
        for number in (it if len(it) == 5 else (*it[:2], 0, 0, it[2])))}


def slices(line):
    return "".join(letter * int(count or 1) for letter, count in
                   re.findall(r"([a-z])(\d*)", line["slices"]))


class Stretches(Case):
    def profile(self, case, *flags, env=None, out="lastbit-out"):
        self.lastbit("run", self.suite(
            f'lb.case {{ name = "x", op = "exp", max_ulp = 1e6, {case}, '
            f'kernel = lb.plugin [[{FLAWED}]] }}'),
            "--no-charts", "--out", out, *flags, env=env)
        return self.table("profile.csv", out)

    def test_a_binade_is_cut_only_where_its_error_varies(self):
        lines = [it for it in self.profile(
            'type = "f16", inputs = gen.all()', env=flaws((3, 3.499, 2)))
            if 1 <= float(it["low"]) < 8]
        self.assertEqual(
            [(it["low"], it["high"], it["inputs"], it["misrounded"])
             for it in lines],
            [("1", "2", "1024", "0"), ("2", "3", "512", "0"),
             ("3", "3.25", "128", "128"), ("3.25", "3.5", "128", "128"),
             ("3.5", "4", "256", "0"), ("4", "8", "1024", "0")])

    def test_in_f16_a_slice_is_one_input(self):
        for sign in (1, -1):  # 3 + 5/512 and the next two
            ends = sorted(sign * (3 + k / 512) for k in (5, 7))
            [line] = [it for it in self.profile(
                'type = "f16", inputs = gen.all()', env=flaws((*ends, 5)))
                if it["slices"]]
            self.assertEqual(slices(line), "aaaaajjj")  # from 4 to 6 ULP

    def test_every_way_of_judging_gives_the_same_slices(self):
        env = flaws((3.001, 3.0042, 1), (3.0061, 3.0062, 40), (-3.1, -2, 3))
        for inputs in ("gen.bit_range(0x403fd123, 0x40407456)",
                       "gen.uniform(-4, 4, 20000)"):
            case = f'type = "f32", inputs = {inputs}'
            fast, plain = ([(it["low"], it["worst_position"], it["slices"])
                            for it in self.profile(case, *flags, env=env)]
                           for flags in ([], ["--oracle=mpfr", "--jobs=1"]))
            self.assertEqual(fast, plain)
            self.assertTrue(any(it[2] for it in fast))
