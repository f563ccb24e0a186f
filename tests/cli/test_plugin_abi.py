"""Plugins of each ABI version: today's, the released ones, and unknown."""
from support import BUILD, Case

SQRT = 'op = "sqrt", type = "f32", inputs = gen.uniform(0, 9, 5000)'
DIV = ('op = "div", type = "f32", inputs = '
       'gen.cross(gen.values { 1, 3, -5 }, gen.values { 7, 0, 0.1, 9 })')
CAST = ('op = "cast", type = "f32", to = "f16", mode = "ceil", sat = true, '
        'inputs = gen.values { 1, 2, 3 }')
LAYOUT = ('op = "layout", type = "i16", pattern = "zn", c0 = 8, direction = '
          '"unpack", inputs = lb.tensor({ 16, 16 }, gen.random_bits(256))')


def plugin(library, name, options=""):
    return (f'kernel = lb.plugin([[{BUILD}/tests/lib{library}.so]], "{name}", '
            f'{{ options = {{ {options} }} }})')


class TodaysHeader(Case):
    library = "user"

    def compute(self, fields, options="", status=0):
        return self.row(
            f"{fields}, {plugin(self.library, 'compute', options)}",
            status=status)

    def test_one_input(self):
        self.check(self.compute(SQRT), verdict="pass", inputs=5000)

    def test_two_inputs(self):
        self.check(self.compute(DIV), verdict="pass", inputs=12)

    def test_a_cast_in_each_of_two_modes(self):
        for mode in ("floor", "ceil"):
            row = self.compute(f'op = "cast", type = "f32", to = "i32", mode ='
                               f' "{mode}", inputs = gen.uniform(-9, 9, 99)')
            self.check(row, verdict="pass", inputs=99)

    def test_options_reach_setup_and_its_state_reaches_the_rest(self):
        kernel = plugin(self.library, "compute", "wrong_at = 3")
        suite = self.suite(f'lb.case {{ name = "x", {DIV}, {kernel} }}')
        done = self.lastbit("run", suite, "--no-charts", status=1)
        self.check(self.table()[0], verdict="fail", misrounded=4)
        self.assertIn("teardown, with wrong_at=3", done.stderr)

    def test_setup_can_refuse(self):
        row = self.compute(SQRT, "colour = 1", status=2)
        self.check(row, verdict="error", note="no option colour=1")

    def test_the_fields_of_casts_and_layouts(self):
        for fields, note in (
                (CAST, "^cast of 1 f32 to f16: mode ceil, sat true,"),
                (LAYOUT, "^layout of 1 i16 to i16: .* zn, c0 8, "
                         "direction unpack$")):
            row = self.row(f"{fields}, {plugin(self.library, 'echo')}",
                           status=2)
            self.check(row, verdict="skip")
            self.assertRegex(row["note"], note)


class Versions(Case):
    def test_a_call_has_every_input_and_the_fields_as_text(self):
        broadcast = ('op = "div", type = "i32", inputs = { '
                     'lb.tensor({ 2, 1 }, gen.values { 1, 2 }), '
                     'lb.tensor({ 3 }, gen.values { 3, 4, 5 }) }')
        for fields, note in (
                (DIV, "div() f32[12] f32[12]"),
                (broadcast, "div() i32[2][1] i32[3]"),
                (CAST, "cast(to=f16 mode=ceil sat=true) f32[3]"),
                (LAYOUT, "layout(pattern=zn direction=unpack c0=8) i16[256]")):
            row = self.row(f"{fields}, {plugin('echo_3', 'echo')}", status=2)
            self.check(row, verdict="skip", note=note)

    def test_an_unknown_abi_is_refused(self):
        for abi in (0, 4):
            row = self.row(f"{SQRT}, {plugin(f'echo_{abi}', 'echo')}",
                           status=2)
            self.check(row, verdict="error")
            self.assertIn(f"libecho_{abi}.so: it has plugin ABI {abi}, and "
                          "this lastbit has 3", row["note"])

    def test_an_older_plugin_is_refused_with_the_upgrade_step(self):
        for abi, library in ((1, "abi_1"), (2, "echo_2")):
            row = self.row(f"{SQRT}, {plugin(library, 'echo')}", status=2)
            self.check(row, verdict="error")
            self.assertRegex(row["note"], f"ABI {abi}, .* build it again .* "
                             "call->inputs .* lb_plugin_param")
