"""The lines of the vendor's tables that reduce or scan."""
import shutil

import numpy as np

import test_tables

SHAPE = (3, 4, 5)


def scan(x, exclusive, reverse):
    x = np.flip(x, 1) if reverse else x
    sums = np.insert(x.cumsum(1), 0, 0, 1)
    sums = sums[:, :-1] if exclusive else sums[:, 1:]
    return np.flip(sums, 1) if reverse else sums


class Rows(test_tables.Tables):
    def test_goldens_are_numpys(self):
        axes = {"axes": [0, -1], "keep_dims": True}
        on = (0, 2)
        cases = [
            ("reduce_sum", "f32", "", axes, lambda x: x.sum(on)),
            ("reduce_sum", "i32", "", axes, lambda x: x.sum(on)),
            ("reduce_mean", "f32", "", axes, lambda x: x.mean(on)),
            ("reduce_prod", "f32", "", axes, lambda x: x.prod(on)),
            ("reduce_max", "f16", "", axes, lambda x: x.max(on)),
            ("reduce_min", "i32", "", axes, lambda x: x.min(on)),
            ("reduce_log_sum_exp", "f32", "", axes,
             lambda x: np.log(np.exp(x).sum(on))),
            ("reduce_all", "i8", "bool", {"axes": 1}, lambda x: x.all(1)),
            ("reduce_var", "f32", "", {"dim": (1,), "correction": 0},
             lambda x: {":var": x.var(1), ":mean": x.mean(1)}),
            ("reduce_std_v2", "f32", "", {"is_mean_out": False},
             lambda x: x.std(ddof=1)),
            ("arg_min", "f32", "i64", {"dimension": 0, "dtype": 9},
             lambda x: x.argmin(0)),
            ("arg_max_with_value", "f32", "('i32', 'f32')", {"dimension": -2},
             lambda x: {":indice": x.argmax(1), ":values": x.max(1)})]
        calls = self.export(*([i, op, type_, to, repr((SHAPE,)), "", given]
                              for i, (op, type_, to, given, _)
                              in enumerate(cases)))
        for i, (op, *_, f) in enumerate(cases):
            x = next(calls[name][0] for name in calls
                     if name.split(":")[0] == str(i))
            right = f(x.astype("f8"))
            for name, want in (right if isinstance(right, dict)
                               else {"": right}).items():
                np.testing.assert_allclose(calls[f"{i}{name}"][1], want,
                                           rtol=1e-6, err_msg=op)

    def test_each_cumsum_keeps_specials_to_the_sums_that_have_them(self):
        cases = [(type_, span, exclusive, reverse)
                 for type_, span in [("i32", "(-9, 9)"), ("f32", "(-1, 1)"),
                                     ("f32", "(-1, 1, inf, -inf, nan)")]
                 for exclusive in (False, True) for reverse in (False, True)]
        calls = self.export(*(
            [i, "cumsum", f"('{type_}', 'i32')", "", f"({SHAPE}, (1,))", span,
             {"axis": 1, "exclusive": exclusive, "reverse": reverse}]
            for i, (type_, span, exclusive, reverse) in enumerate(cases)))
        for i, (_, _, *how) in enumerate(cases):
            x, golden = calls[str(i)]
            with np.errstate(invalid="ignore"):
                np.testing.assert_array_equal(
                    golden, scan(x.astype("f8"), *how).astype(x.dtype))
        for call in self.table("manifest.csv", "calls"):
            shutil.copy(self.dir / "calls" / call["golden"],
                        self.dir / "calls" / call["out"])
        self.lastbit("check", "calls", "--no-charts")
        self.assertEqual([row["verdict"] for row in self.table()],
                         ["pass"] * len(cases))

    def test_the_axes_may_be_a_second_input(self):
        def line(name, axes, span, given=""):
            return [name, "reduce_sum", "('f32', 'i32')", "",
                    repr((SHAPE, axes)), f"((-1, 1), {span})", given]
        [(x, golden)] = self.export(line("a", (1,), (1, 1))).values()
        np.testing.assert_allclose(golden, x.astype("f8").sum(1), rtol=1e-6)
        self.lastbit("run", self.save(
            ["ok", "floor", "f32", "", "(4,)"],
            line("at random", (2,), (0, 2)),
            line("must name an axis", (0,), (0, 0), {"axes": []}),
            line("out of range", (1,), (0, 0), {"axes": [3]})), "--no-charts")
        for row in self.table():
            self.assertIn(row["case"], row["note"] or "ok")

    def test_each_output_has_its_dump_and_its_tolerance(self):
        (self.dir / "d").mkdir()
        x = np.random.default_rng(0).normal(size=SHAPE).astype("f4")
        x.tofile(self.dir / "d/a_dyn_input_0.bin")
        np.save(self.dir / "d/a_dyn_output_0.npy",
                x.var(1, ddof=1, keepdims=True) * np.float32(1.01))
        self.save(["a", "reduce_var", "f32", "", repr((SHAPE,)), "",
                   {"dim": [1], "keepdim": True}, "((0.1, 0), (0.001, 0))"])
        self.lastbit("check", "t.csv", "d", "--no-charts", status=2)
        self.assertIn("only 1 of its 2 outputs", self.table()[0]["note"])
        (x.mean(1) * np.float32(1.01)).tofile(
            self.dir / "d/a_dyn_output_1.bin")
        self.lastbit("check", "t.csv", "d", "--no-charts", status=1)
        self.assertEqual([(row["case"], row["verdict"])
                          for row in self.table()],
                         [("a:var", "pass"), ("a:mean", "fail")])
