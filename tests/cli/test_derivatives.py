"""Derivatives and backward ops, on results that NumPy makes."""
import numpy

import test_screens
from support import BUILD, Case

EVERY_F16 = numpy.arange(1 << 16, dtype="u2").view("f2")
numpy.seterr(all="ignore")


def silu_slope(x):
    x = numpy.clip(x.astype("f8"), -500, 500)
    return (1 + x / (1 + numpy.exp(x))) / (1 + numpy.exp(-x))


class Derivatives(Case):
    same_as_mpfr = test_screens.Screens.same_as_mpfr

    def judge(self, op, inputs, results, *flags, status=0, type_="f16"):
        words = []
        for i, it in enumerate([*inputs, results]):
            numpy.asarray(it).astype("f2" if type_ == "f16" else "f4").tofile(
                self.dir / f"{i}.bin")
            words += ["--input" if i < len(inputs) else "--output", f"{i}.bin"]
        self.lastbit("check", op, "--type", type_, "--no-charts", *words,
                     *flags, status=status)
        return None if "--out" in flags else self.table()[0]

    def test_a_zero_has_either_sign_and_a_nan_of_f_any_result(self):
        slope = silu_slope(EVERY_F16).astype("f2")
        slope[slope == 0] *= -1
        slope[numpy.isnan(EVERY_F16)] = 7
        self.check(self.judge("d(silu(x), x)", [EVERY_F16], slope),
                   misrounded=0, allowed=2046, free=2046)
        self.check(self.judge("d(log(x), x)", [EVERY_F16],
                              1 / EVERY_F16.astype("f8")),
                   misrounded=0, allowed=2046 + 0x7c00)

    def test_other_outputs_keep_the_signs_of_their_zeros(self):
        for name, value in dict(x=-1, a=-0.0, b=-0.0).items():
            numpy.float16([value]).tofile(self.dir / name)
        self.lastbit("check", "relu(x), d(relu(x), x)", "--type", "f16",
                     "--input", "x", "--output", "a", "--output", "b",
                     "--no-charts", status=1)
        self.assertEqual([it["verdict"] for it in self.table()],
                         ["fail", "pass"])

    def test_an_error_at_a_kink_counts_from_the_nearer_side(self):
        def at_zero(result, *flags, status=0):
            return self.judge("d(leaky_relu(x, 0.5), x)", [[0]], [result],
                              *flags, status=status)

        for result in (0.5, 0.75, 1):
            self.check(at_zero(result), misrounded=0, max_ulp="0.000000",
                       allowed=0)
        self.check(at_zero(1 + 2**-9, "--max-ulp", "2"), max_ulp="2.000000")
        self.check(at_zero(0.5 - 2**-11, status=1), max_ulp="1.000000")
        self.check(at_zero(numpy.nan, "--max-ulp", "9", status=1), special=1)
        shown = self.lastbit("explain", "elu_backward", "--alpha", "3",
                             "--type", "f16", "2", "0").stdout
        self.assertIn("a kink, so all from 2 to 6 is right", shown)

    def test_a_condition_that_only_touches_its_bound_is_read_beside_it(self):
        for formula, slopes in (("where(x^2 > 0, x, 0)", [1]),
                                ("where(x^2 < 0, x, 0)", [0]),
                                ("where(x^4 == 0, 0, x)", [1]),
                                ("where(cos(x) < 1, x, 0)", [1]),
                                ("x*sign(x^2)", [1]),
                                ("x*floor(cos(x))", [0]),
                                ("where(x^3 > 0, x, 0)", [0, 1])):
            for result in (0, 1):
                with self.subTest(formula=formula, result=result):
                    self.check(self.judge(f"d({formula}, x)", [[0]], [result],
                                          status=int(result not in slopes)),
                               allowed=0)

    def test_a_backward_op_must_pass_on_a_gradient_that_is_nan(self):
        grad = [numpy.nan, numpy.inf, numpy.nan, 3, 3]
        x = [-1, -1, 2, numpy.nan, 2]
        for results in ([0, 0, numpy.nan, 0, 3], [numpy.nan] * 4 + [3]):
            self.check(self.judge("relu_backward", [grad, x], results),
                       allowed=3, misrounded=0)
        self.check(self.judge("relu_backward", [grad, x], [0, 0, 0, 0, 3],
                              status=1), special=1)

    def test_a_backward_op_has_its_activations_parameter(self):
        given = [[3, 3], [-2, 2]]
        self.judge("leaky_relu_backward", given, [0.75, 3],
                   "--negative-slope", "0.25")
        self.judge("leaky_relu_backward", given, [0.75, 3], status=1)

    def test_a_nan_for_a_limit_is_for_the_contract_to_allow(self):
        words = "silu_backward", [[2, 2], [-numpy.inf, 0]], [numpy.nan, 1]
        self.judge(*words, status=1)
        self.check(self.judge(*words, "--contract", "limit=nan"), allowed=1)

    def test_the_fast_paths_agree_with_mpfr_alone(self):
        random = numpy.random.default_rng(1)
        x = numpy.concatenate([EVERY_F16[::5], EVERY_F16[0xcc00:0xdc00]])
        x[::97] = 0
        grad = random.permutation(x)
        noise = 1 + (random.random(x.size) < 0.01) * 2.0**-9
        signs = random.choice([-1, 1], x.size)
        slope = silu_slope(x) * noise
        dense = numpy.arange(-9000, 9000, dtype="i4")
        dense = numpy.concatenate([abs(dense), dense & 0x7fffffff]).view("f4")
        for op, inputs, results, type_ in (
                ("d(silu(x), x)", [x], numpy.where(
                    slope.astype("f2") == 0, 0.0 * signs, slope), "f16"),
                ("relu_backward", [grad, x],
                 numpy.where(x > 0, grad * noise, 0.0 * signs), "f16"),
                ("d(sqrt(x - 0x1p-140), x)", [dense],
                 0.5 / numpy.sqrt(abs(dense - 2.0**-140)), "f32")):
            for out in ("fast", "mpfr"):
                self.judge(op, inputs, results, "--out", out, "--max-ulp", "1",
                           *["--oracle", out] * (out == "mpfr"), type_=type_,
                           status=1)
            self.same_as_mpfr("fast")

    def test_a_c_function_sums_a_weights_gradient_over_its_rows(self):
        for eps, status in (("1e-6", 0), ("1e-5", 1)):
            self.lastbit("check", "rms_norm_backward", "--type", "f32",
                         "--lib", BUILD / "tests/libbackward.so", "--symbol",
                         "rms_norm_backward", "--abi", "array", "--eps", eps,
                         "--sizes", "n=1,33 lead=2x3", "--no-charts",
                         status=status)
        self.assertEqual(
            [(it["verdict"], it["inputs"]) for it in self.table()],
            [("fail", "2040"), ("fail", "340")])

    def test_d_may_name_an_input_too(self):
        self.judge("(a, b, c, d) -> d(a*b + c*d^2, d) + d",
                   [[1], [2], [3], [5]], [35])

    def test_faults_name_their_place(self):
        for op, types, words in (
                ("d(x*y, y)", "f32,i8", "column 8: the input y is an integer"),
                ("gelu_backward", "f32,i8", "x of gelu_backward is an"),
                ("d(x*y, 2*y)", "f32", "column 8: a derivative is by one of"),
                ("d(x*y)", "f32", "the input of the derivative"),
                ("d(x*y, y, y)", "f32", "column 9"),
                ("d(x > y, y)", "f32", "this is a condition"),
                ("y*" + "d(" * 17 + "erfcx(x)" + ", x)" * 17, "f32",
                 "limit of order 16")):
            self.assertIn(words, self.lastbit(
                "explain", op, "--type", types, "1", "1", status=2).stderr)
