"""An infinite gradient times a derivative that underflows."""
from math import inf, nan

import test_derivatives
from support import Case


class InfiniteGradients(Case):
    judge = test_derivatives.Derivatives.judge

    def test_a_nan_or_a_zero_is_allowed_there(self):
        for op, type_, x in (("sigmoid_backward", "f32", 200),
                             ("tanh_backward", "f16", -12),
                             ("gelu_backward", "f32", -1e30),
                             ("(g, x) -> g*d(exp(x), x)", "f32", -105)):
            self.check(self.judge(op, [[inf, -inf, inf, 0], [x] * 4],
                                  [nan, nan, 0, 0], type_=type_),
                       allowed=3, free=0, special=0)

    def test_any_other_result_or_place_fails(self):
        for op, inputs, results in (
                ("elu_backward", [[inf, inf], [-200, -200]], [-inf, 1]),
                ("elu_backward", [[inf, inf], [-1, -16]], [nan, nan]),
                ("elu_backward", [[3, nan], [-200, -200]], [nan, 0]),
                ("d(x*log(y), x)", [[1, 1], [inf, inf]], [nan, 0])):
            self.check(self.judge(op, inputs, results, status=1), allowed=0)

    def test_many_failures_before_them_change_nothing(self):
        x = [-1] * 9000 + [-200] * 9000
        self.check(self.judge("elu_backward", [[inf] * 18000, x],
                              [nan] * 18000, status=1),
                   special=9000, allowed=9000)

    def test_a_kernel_that_flushes_underflows_sooner(self):
        self.check(self.judge("elu_backward", [[inf, 1], [-16, 1]], [nan, 1],
                              "--contract", "flush=both"), allowed=1)
