/* The ops that a formula defines. An entry here is the whole op, and a function of every formula.
 */
#ifndef LB_REF_FORMULAS_CATALOGUE_H
#define LB_REF_FORMULAS_CATALOGUE_H

/* An entry has the op's name; its number of inputs; its family and the axis of its charts, which
 * engine/ops/ops.c reads; its parameter, if it has one, and the default; its formula; and its
 * derivative, in one of the forms that library.c explains.
 *
 * The numbers in a formula choose its edge inputs, in their order. A change to either changes the
 * inputs_id of cases in users' baselines.
 *
 * A name that starts with an underscore is a helper in library.c. */
#define LB_DEFINED_OPS(ROW)                                                                        \
    ROW(sigmoid, 1, ACTIVATION, MAGNITUDE, NULL, NULL, "1/(1 + exp(-x))", SLOPE("_sech2(x/2)/4"))  \
    ROW(silu, 1, ACTIVATION, MAGNITUDE, NULL, NULL, "_gated(x, sigmoid(x))",                       \
        SLOPE("_ramp(x, _gate_slope(x, x))"))                                                      \
    ROW(gelu, 1, ACTIVATION, MAGNITUDE, NULL, NULL, "_gated(x, ndtr(x))", SLOPE("_gelu_slope(x)")) \
    ROW(gelu_tanh, 1, ACTIVATION, MAGNITUDE, NULL, NULL,                                           \
        "_gated(x, sigmoid(sqrt(8/pi)*(x + 0.044715*x^3)))",                                       \
        SLOPE("_ramp(x, _gate_slope(sqrt(8/pi)*(x + 0.044715*x^3), sqrt(8/pi)*(x + "               \
              "3*0.044715*x^3)))"))                                                                \
    ROW(softplus, 1, ACTIVATION, MAGNITUDE, "beta", "1", "_softplus(beta*x)/beta",                 \
        SLOPE("sigmoid(beta*x)"))                                                                  \
    ROW(mish, 1, ACTIVATION, MAGNITUDE, NULL, NULL, "_gated(x, 1/(1 + 2/(exp(x)*(exp(x) + 2))))",  \
        SLOPE("_ramp(x, where(x > 1, _mish_right(x, exp(-x)), _mish_left(x, exp(x))))"))           \
    ROW(elu, 1, ACTIVATION, MAGNITUDE, "alpha", "1", "where(x > 0, x, alpha*expm1(x))", BY_CASES)  \
    ROW(selu, 1, ACTIVATION, MAGNITUDE, NULL, NULL,                                                \
        "1.0507009873554804934193349852946*elu(x, 1.6732632423543772848170429916717)", AS_WRITTEN) \
    ROW(celu, 1, ACTIVATION, MAGNITUDE, "alpha", "1", "where(x > 0, x, alpha*expm1(x/alpha))",     \
        BY_CASES)                                                                                  \
    ROW(log_sigmoid, 1, ACTIVATION, MAGNITUDE, NULL, NULL, "-softplus(-x)", AS_WRITTEN)            \
    ROW(softsign, 1, ACTIVATION, MAGNITUDE, NULL, NULL,                                            \
        "where(abs(x) == inf, sign(x), x/(1 + abs(x)))", SLOPE("(1/(1 + abs(x)))^2"))              \
    ROW(hardsigmoid, 1, ACTIVATION, MAGNITUDE, NULL, NULL,                                         \
        "where(x < -3, 0, where(x > 3, 1, (x + 3)/6))", BY_CASES)                                  \
    ROW(hardswish, 1, ACTIVATION, MAGNITUDE, NULL, NULL,                                           \
        "where(x < -3, -0, where(x > 3, x, x*(x + 3)/6))", BY_CASES)                               \
    ROW(relu, 1, ACTIVATION, MAGNITUDE, NULL, NULL, "where(x < 0, 0, x)", BY_CASES)                \
    ROW(leaky_relu, 1, ACTIVATION, MAGNITUDE, "negative_slope", "0.01",                            \
        "where(x >= 0, x, where(negative_slope == 0 and x < 0, -0, negative_slope*x))", BY_CASES)  \
    ROW(swiglu, 2, ACTIVATION, MAGNITUDE, NULL, NULL, "silu(x)*y", AS_WRITTEN)                     \
    ROW(logit, 1, FUNCTION, PROBABILITY, NULL, NULL, "log(abs(x)/(1 - x)) + where(x < 0, nan, 0)", \
        SLOPE("1/((x + 0)*(1 - x))"))                                                              \
    ROW(reciprocal, 1, FUNCTION, MAGNITUDE, NULL, NULL, "1/x", AS_WRITTEN)                         \
    ROW(exp10, 1, FUNCTION, MAGNITUDE, NULL, NULL, "_power(10, x, exp(x*log(10)))",                \
        SLOPE("log(10)*exp10(x)"))                                                                 \
    ROW(sinpi, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                                 \
        "where(x == floor(x), 0*x, _half_turns(x, floor(x + 0.5)))", SLOPE("pi*cospi(x)"))         \
    ROW(cospi, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                                 \
        "where(abs(x) < 0.25, _cospi(x), sinpi(abs(x) + 0.5))", SLOPE("-pi*sinpi(x)"))             \
    ROW(erfcx, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                                 \
        "where(x < -1, exp(x^2)*erfc(x), where(x == inf, 0, _erfcx(x)))", BY_CASES)                \
    ROW(ndtr, 1, FUNCTION, MAGNITUDE, NULL,                                                        \
        NULL, /* an exact exponent keeps the tail's sign in a sum */                               \
        "where(inf > -x/sqrt(2) > 8, exp(-x^2/2)*_erfcx(-x/sqrt(2)), erfc(-x/sqrt(2)))/2",         \
        SLOPE("_bell(x)"))                                                                         \
    ROW(lgamma, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                                \
        "_mpfr_lgamma(x, where(-inf < x < 0, log(pi/abs(sinpi(x))) - _lgamma(1 - x), "             \
        "_lgamma(abs(x))))",                                                                       \
        SLOPE("digamma(x)"))                                                                       \
    ROW(tgamma, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                                \
        "_mpfr_tgamma(x, where(x < 0, _unless_whole(x, pi/sinpi(x)/_gamma(1 - x)), _gamma(x)))",   \
        SLOPE("tgamma(x)*digamma(x)"))                                                             \
    ROW(digamma, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                               \
        "_mpfr_digamma(x, where(x < 0, _unless_whole(x, _digamma(1 - x) - pi*cospi(x)/sinpi(x)), " \
        "_digamma(x)))",                                                                           \
        LIKE("where(x < -0.5, where(x == -inf, nan, _digamma(1 - x) - pi*cospi(x)/sinpi(x)), "     \
             "where(x < 0.75, _digamma(1 + x) - 1/x, where(x == inf, 0, _digamma(x))))"))          \
    ROW(i0, 1, FUNCTION, MAGNITUDE, NULL, NULL,                                                    \
        "where(abs(x) == inf, inf, exp(abs(x))*_i0e(abs(x)))",                                     \
        LIKE("where(abs(x) < 8, _i0_of_square(x^2/4), "                                            \
             "where(abs(x) == inf, exp(abs(x)), exp(abs(x))*_i0e(abs(x))))"))                      \
    ROW(pow, 2, FUNCTION, MAGNITUDE, NULL, NULL,                                                   \
        "_power(x, y, where(y == 0 or x == 1, 1, where(x > 0, exp(y*log(x)), _odd_pow(x, y))))",   \
        SLOPE("where(y == 0, 0, y*pow(x, y - 1))",                                                 \
              "where(x == 0 and y > 0, 0, pow(x, y)*log(x))"))                                     \
    ROW(atan2, 2, FUNCTION, MAGNITUDE, NULL, NULL,                                                 \
        "_signed(where(_minus(y), pi - _angle(x, y), _angle(x, y)), x)",                           \
        SLOPE("y/(x^2 + y^2)", "-x/(x^2 + y^2)"))                                                  \
    ROW(hypot, 2, FUNCTION, MAGNITUDE, NULL, NULL,                                                 \
        "where(abs(x) == inf or abs(y) == inf, inf, sqrt(x^2 + y^2))",                             \
        LIKE("where(y == 0, abs(x), where(x == 0, abs(y), _hypot(x, y)))"))                        \
    ROW(logaddexp, 2, FUNCTION, MAGNITUDE, NULL, NULL,                                             \
        "where(x == y, x + log(2), max(x, y) + log1p(exp(-abs(x - y))))",                          \
        SLOPE("sigmoid(x - y)", "sigmoid(y - x)"))                                                 \
    ROW(xlogy, 2, FUNCTION, MAGNITUDE, NULL, NULL, "where(x == 0 and y == y, 0, x*log(y))",        \
        SLOPE("log(y)", "where(x == 0, 0, x/y)"))                                                  \
    ROW(lerp, 3, FUNCTION, MAGNITUDE, NULL, NULL, "x + z*(y - x)", AS_WRITTEN)                     \
    ROW(abs, 1, ARITHMETIC, MAGNITUDE, NULL, NULL, "where(x < 0, -x, x + 0)", BY_CASES)            \
    ROW(neg, 1, ARITHMETIC, MAGNITUDE, NULL, NULL, "-x", AS_WRITTEN)                               \
    ROW(sign, 1, ARITHMETIC, MAGNITUDE, NULL, NULL, "where(x > 0, 1, where(x < 0, -1, x + 0))",    \
        AS_WRITTEN)                                                                                \
    ROW(square, 1, ARITHMETIC, MAGNITUDE, NULL, NULL, "x*x", AS_WRITTEN)                           \
    ROW(add, 2, ARITHMETIC, MAGNITUDE, NULL, NULL, "x + y", AS_WRITTEN)                            \
    ROW(sub, 2, ARITHMETIC, MAGNITUDE, NULL, NULL, "x - y", AS_WRITTEN)                            \
    ROW(mul, 2, ARITHMETIC, MAGNITUDE, NULL, NULL, "x*y", AS_WRITTEN)                              \
    ROW(min, 2, ARITHMETIC, MAGNITUDE, NULL, NULL, "-max(-x, -y)", AS_WRITTEN)                     \
    ROW(max, 2, ARITHMETIC, MAGNITUDE, NULL, NULL,                                                 \
        "where(x > y, x, where(x < y, y, where(x == y and x != 0, x, x + y)))",                    \
        LIKE("where(x < y, y, x)"))                                                                \
    ROW(fma, 3, ARITHMETIC, MAGNITUDE, NULL, NULL, "x*y + z", AS_WRITTEN)                          \
    ROW(floor_div, 2, QUOTIENT, MAGNITUDE, NULL, NULL,                                             \
        "where(abs(y) == inf and x*y < 0 and abs(x) < inf, -1, floor(x/y))", AS_WRITTEN)           \
    ROW(trunc_div, 2, QUOTIENT, MAGNITUDE, NULL, NULL, "trunc(x/y)", AS_WRITTEN)                   \
    ROW(fmod, 2, REMAINDER, MAGNITUDE, NULL, NULL,                                                 \
        "_remainder(x, y, where(abs(y) == inf and abs(x) < inf, x, _signed(abs(x - "               \
        "y*trunc(x/y)), x)))",                                                                     \
        JUMPING("1", "-trunc_div(x, y)"))                                                          \
    ROW(floor_mod, 2, REMAINDER, MAGNITUDE, NULL, NULL, "_floored(fmod(x, y), y)",                 \
        JUMPING("1", "-floor_div(x, y)"))

#endif
