#include "ref/formulas/library.h"

#include "ref/formulas/catalogue.h"
#include "ref/formulas/row_ops.h"
#include "ref/ops/erfinv.h"
#include "ref/ops/functions.h"
#include "ref/ops/special.h"

static int lgamma_of(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t direction) {
    int sign;
    return mpfr_lgamma(z, &sign, x, direction);
}

static __int128 bit_and(__int128 a, __int128 b) {
    return a & b;
}

static __int128 bit_or(__int128 a, __int128 b) {
    return a | b;
}

static __int128 bit_xor(__int128 a, __int128 b) {
    return a ^ b;
}

/* Of the bits that `mask` has. */
static __int128 bit_count(__int128 a, __int128 mask) {
    return __builtin_popcountll((uint64_t)(a & mask));
}

static __int128 gcd(__int128 a, __int128 b) {
    for (__int128 rest; b; b = rest) {
        rest = a % b;
        a = b;
    }
    return a < 0 ? -a : a;
}

/* Modulo 2^64. A negative exponent leaves the whole part, which is 0 but for a base of 1 or -1. */
static __int128 int_pow(__int128 base, __int128 exponent) {
    uint64_t power = exponent >= 0 || base == 1 || base == -1, square = (uint64_t)base;
    for (uint64_t rest = (uint64_t)exponent; rest; rest /= 2, square *= square)
        power *= rest % 2 ? square : 1;
    return (int64_t)power;
}

/* The forms of a derivative. A slope calls only functions that have one, so any order follows. */
#define SLOPE(...) .slope = {__VA_ARGS__}              /* by each argument */
#define JUMPING(...) SLOPE(__VA_ARGS__), .jumps = true /* the same, between its jumps */
#define LIKE(text) .like = (text) /* that of this formula, which has the function's kinks */
#define BY_CASES LIKE("")         /* that of its own formula, which does not jump */
#define AS_WRITTEN .like = NULL   /* the same, where that may jump or only calls others */

#define SLOPED(text, count, definition, ...)                                                       \
    { text, count, definition, SLOPE(__VA_ARGS__) }
#define FORMULA(text, count, definition)                                                           \
    { text, count, .formula = definition }
#define STEP(text, count, which)                                                                   \
    { text, count, .kind = LB_STEP_##which }
#define SMOOTH(text, which, function, ...)                                                         \
    { text, 1, .kind = LB_STEP_##which, .smooth = &lb_ref_##function, __VA_ARGS__ }
#define CORE(function) SMOOTH("_" #function, SMOOTH, function, AS_WRITTEN)
#define PLAIN(function, slope) SMOOTH(#function, SMOOTH, function, SLOPE(slope))
#define ORDER(function, k)                                                                         \
    {"_" #function, 1, .kind = LB_STEP_SMOOTH,                                                     \
     .smooth = &lb_orders_of_##function[(k)-1].reference, .slope_is_next = (k) < LB_MOST_ORDER},
#define WITH_ORDERS(function)                                                                      \
    SMOOTH("_" #function, SMOOTH, function, .slope_is_next = true), LB_EACH_ORDER(ORDER, function)
#define BY_MPFR(text, function)                                                                    \
    { "_mpfr_" text, 2, .kind = LB_STEP_MPFR, .mpfr = function }
#define WHOLE(function)                                                                            \
    { #function, 2, .kind = LB_STEP_WHOLE, .whole = function }
#define NARROW(to, npy, text, ...) {text, 1, .kind = LB_STEP_NARROW, .type = to},
#define NARROW_FLOAT(to, exponent_bits, fraction_bits, ...) NARROW(to, __VA_ARGS__)
#define NARROW_SMALL(to, bits, fraction_bits, emin, emax, largest, nan, traits, ...)               \
    NARROW(to, __VA_ARGS__)
#define OP(op, count, family, axis, its_parameter, its_default, definition, derivative)            \
    {#op, count, definition, .parameter = (its_parameter), .usual = (its_default), derivative},
#define OF_ROWS(text, count, ...)                                                                  \
    { text, count, .over_rows = true, __VA_ARGS__ }
#define ROW_OP(op, count, inputs, signature, result, its_parameter, its_default, definition,       \
               gradient)                                                                           \
    OF_ROWS(#op, count, .formula = (definition), .parameter = (its_parameter),                     \
            .usual = (its_default), gradient),

const lb_callable lb_callables[] = {
    STEP("where", 3, WHERE), STEP("floor", 1, FLOOR), STEP("_turn", 1, TURN),
    STEP("_power", 3, POWER), STEP("_remainder", 3, REMAINDER),
    LB_TYPE_ROWS(NARROW_FLOAT, NARROW_SMALL, LB_ADD_NOTHING, LB_ADD_NOTHING) /* as in f16(a) */
    WHOLE(bit_and),
    WHOLE(bit_or), WHOLE(bit_xor), WHOLE(bit_count), WHOLE(gcd), WHOLE(int_pow),
    SMOOTH("exp", EXP, exp, SLOPE("exp(x)")), SMOOTH("log", LOG, log, SLOPE("1/x")),
    SMOOTH("_sqrt", SQRT, sqrt, AS_WRITTEN), PLAIN(asin, "rsqrt(1 - x^2)"),
    PLAIN(acos, "-rsqrt(1 - x^2)"), PLAIN(atan, "1/(1 + x^2)"), PLAIN(asinh, "rsqrt(1 + x^2)"),
    PLAIN(acosh, "rsqrt(x^2 - 1)"), CORE(expm1), CORE(log1p), CORE(cbrt), CORE(sin), CORE(cos),
    CORE(tan), CORE(sinh), CORE(cosh), CORE(tanh), CORE(atanh), CORE(erf), CORE(erfc), CORE(erfinv),
    CORE(ndtri), CORE(lgamma),
    WITH_ORDERS(erfcx) WITH_ORDERS(digamma) WITH_ORDERS(i0e) WITH_ORDERS(i0_of_square)

    /* MPFR knows where these are exact, and their poles. */
    BY_MPFR("log2", mpfr_log2),
    BY_MPFR("log10", mpfr_log10), BY_MPFR("sinpi", mpfr_sinpi), BY_MPFR("cospi", mpfr_cospi),
    BY_MPFR("lgamma", lgamma_of), BY_MPFR("tgamma", mpfr_gamma), BY_MPFR("digamma", mpfr_digamma),

    /* Far out, a function is written with exp, which keeps what parts it from its limit. */
    SLOPED("expm1", 1, "where(abs(x) < 1, _expm1(x), exp(x) - 1)", "exp(x)"),
    SLOPED("log1p", 1, "where(abs(x) < 0.5, _log1p(x), log(1 + x))", "1/(1 + x)"),
    SLOPED("sinh", 1, "where(abs(x) < 8, _sinh(x), (exp(x) - exp(-x))/2)", "cosh(x)"),
    SLOPED("cosh", 1, "where(abs(x) < 8, _cosh(x), (exp(x) + exp(-x))/2)", "sinh(x)"),
    SLOPED("tanh", 1, "where(abs(x) < 2, _tanh(x), sign(x)*(1 - 2/(1 + exp(2*abs(x)))))",
           "_sech2(x)"),
    SLOPED("atanh", 1, "where(abs(x) < 0.5, _atanh(x), (log(1 + x) - log(1 - x))/2)",
           "1/(1 - x^2)"),
    SLOPED("erf", 1, "where(abs(x) < 2, _erf(x), sign(x)*(1 - _erfc_right(abs(x))))",
           "2/sqrt(pi)*exp(-x^2)"),
    SLOPED("erfc", 1, "where(x < -2, 2 - _erfc_right(-x), _erfc_right(x))",
           "-2/sqrt(pi)*exp(-x^2)"),
    FORMULA("_erfc_right", 1, "where(x < 8, _erfc(x), where(x == inf, 0, exp(-x^2)*_erfcx(x)))"),

    SLOPED("exp2", 1, "_power(2, x, exp(x*log(2)))", "log(2)*exp2(x)"),
    SLOPED("log2", 1, "_mpfr_log2(x, log(x)/log(2))", "1/(x*log(2))"),
    SLOPED("log10", 1, "_mpfr_log10(x, where(0 < x < 1, -_log10(1/x), _log10(x)))",
           "1/(x*log(10))"),
    FORMULA("_log10", 1, "_mpfr_log10(x, log(x)/log(10))"),
    SLOPED("sqrt", 1, "_power(x, 0.5, _sqrt(x))", "1/(2*sqrt(x))"),
    FORMULA("rsqrt", 1, "1/sqrt(x)"),
    SLOPED("cbrt", 1, "_signed(_power(abs(x), 1/3, _cbrt(abs(x))), x)", "1/(3*cbrt(x)^2)"),
    SLOPED("sin", 1, "_sin(_turn(x))", "cos(x)"), SLOPED("cos", 1, "_cos(_turn(x))", "-sin(x)"),
    SLOPED("tan", 1, "_tan(_turn(x))", "1 + tan(x)^2"),
    SLOPED("erfinv", 1, "where(x == 0, x, where(abs(x) == 1, x*inf, _erfinv(x)))",
           "sqrt(pi)/2*exp(erfinv(x)^2)"),
    SLOPED("ndtri", 1, "where(x == 0, -inf, where(x == 1, inf, where(x == 0.5, 0, _ndtri(x))))",
           "sqrt(2*pi)*exp(ndtri(x)^2/2)"),
    FORMULA("div", 2, "x/y"), FORMULA("clamp", 3, "min(max(x, y), z)"),
    FORMULA("ceil", 1, "-floor(-x)"), FORMULA("trunc", 1, "where(x < 0, ceil(x), floor(x))"),
    FORMULA("round", 1, "_signed(floor(abs(x) + 0.5), x)"),
    FORMULA("rint", 1, "where(abs(x - round(x)) == 0.5, 2*round(x/2), round(x))"),

    LB_DEFINED_OPS(OP)

        FORMULA("_minus", 1, "x < 0 or (x == 0 and 1/x < 0)"),
    FORMULA("_signed", 2, "where(_minus(y), -x, x)"),
    FORMULA("_odd", 1, "x == floor(x) and x/2 != floor(x/2)"),
    FORMULA("_unless_whole", 2, "where(x == floor(x), nan, y)"),
    FORMULA("_gated", 2, "where(x == -inf, -0, x*y)"),
    SLOPED("_softplus", 1, "where(x > 1, x + log1p(exp(-x)), log1p(exp(x)))", "sigmoid(x)"),
    FORMULA("_sinpi", 1, "_mpfr_sinpi(x, _sin(pi*x))"),
    FORMULA("_cospi", 1, "_mpfr_cospi(x, _cos(pi*x))"),
    FORMULA("_half_turns", 2, "where(_odd(y), -1, 1)*_near_sinpi(x - y)"),
    FORMULA("_near_sinpi", 1, "where(abs(x) < 0.25, _sinpi(x), sign(x)*_cospi(abs(x) - 0.5))"),
    FORMULA("_gamma", 1, "where(x == 0, 1/x, exp(_lgamma(x)))"),
    FORMULA("_angle", 2, "atan(where(abs(x) == abs(y), sign(abs(x)), abs(x/y)))"),
    FORMULA("_floored", 2, "where(x == 0, _signed(0, y), where(x*y < 0, x + y, x))"),

    /* Slopes. One that nears 1 is written as 1 plus the rest, which keeps its side of 1. */
    SLOPED("_sech2", 1, "where(abs(x) < 1, 1 - tanh(x)^2, 4*exp(-2*abs(x))/(1 + exp(-2*abs(x)))^2)",
           "-2*tanh(x)*_sech2(x)"),
    SLOPED("_bell", 1, "exp(-x^2/2)/sqrt(2*pi)", "-x*_bell(x)"),
    SLOPED("_hypot", 2, "sqrt(x^2 + y^2)", "x/_hypot(x, y)", "y/_hypot(x, y)"),
    FORMULA("_ramp", 2, "where(x == inf, 1, where(x == -inf, 0, y))"),
    SLOPED("_gelu_slope", 1,
           "_ramp(x, where(x > 4, 1 + _gelu_tail(x), where(x < -4, -_gelu_tail(-x), "
           "ndtr(x) + x*_bell(x))))",
           "where(abs(x) == inf, 0, (2 - x^2)*_bell(x))"),
    FORMULA("_gelu_tail", 1, "exp(-x^2/2)*(x/sqrt(2*pi) - _erfcx(x/sqrt(2))/2)"),
    /* Of t sigmoid(u), where x is u, and y is t times its slope. */
    FORMULA("_gate_slope", 2,
            "where(x > 1, 1 + sigmoid(-x)*(y*sigmoid(x) - 1), sigmoid(x)*(1 + y*sigmoid(-x)))"),
    /* y is exp(-x) on the right, and exp(x) on the left. */
    FORMULA("_mish_right", 2, "1 + 2*y^2/(1 + 2*y*(1 + y))*(2*x*(1 + y)/(1 + 2*y*(1 + y)) - 1)"),
    FORMULA("_mish_left", 2, "y/(2 + y*(2 + y))*(2 + y + 4*x*(1 + y)/(2 + y*(2 + y)))"),

    /* x^y for any x that is not above 0. */
    FORMULA("_odd_pow", 2,
            "where(-inf < x < 0 and y != floor(y), nan, where(_minus(x) and _odd(y), "
            "-_abs_pow(abs(x), y), _abs_pow(abs(x), y)))"),
    FORMULA("_abs_pow", 2, "_power(x, y, where(x == 1 and y == y, 1, exp(y*log(x))))"),

    STEP("_sum", 1, SUM), STEP("_mean_sum", 1, MEAN_SUM), STEP("_prod", 1, PROD),
    STEP("_amax", 1, AMAX), STEP("_shift", 1, SHIFT), STEP("_argmax", 1, ARGMAX),
    STEP("_cumsum", 1, CUMSUM), STEP("_matmul", 2, MATMUL), STEP("_count", 1, COUNT),
    STEP("_column", 1, COLUMN), STEP("_row", 1, ROW), STEP("_epsilon", 1, EPSILON),
    OF_ROWS("transpose", 1, .kind = LB_STEP_TRANSPOSE, SLOPE("transpose(grad)")),
    OF_ROWS("_across", 1, .kind = LB_STEP_TRANSPOSE, .is_across = true),
    OF_ROWS("batch_sum", 1, .formula = "_across(_sum(_across(x)))"),
    OF_ROWS("stored", 1, .kind = LB_STEP_STORED, SLOPE("stored(grad)")),
    OF_ROWS("causal", 1, .formula = "where(_column(x) > _row(x), -inf, x)"),
    OF_ROWS("scores", 2, .formula = "x @ transpose(y) * scale", .parameter = "scale",
            .usual = "1/sqrt(_count(x))"),
    FORMULA("_or_nan", 1, "_mean_sum(x)"), /* an infinity, for which a kernel may give NaN */
    FORMULA("_weights", 1, "exp(x - _shift(x))"), FORMULA("_squares", 1, "sum((x - mean(x))^2)"),

    /* For their gradients. A band takes both sides of `_right`, and the exact value only that one.
     */
    FORMULA("_between", 3, "where(_right, x, where(_right, y, z))"),
    FORMULA("_spread", 2, "where(y == y, x, x)"), /* x, in the dims of y */
    FORMULA("_share", 1, "where(x*sum(x) > 1, _between(x/sum(x), 0, 1), x)"),
    FORMULA("_others", 3, "where(x == 0, where(z == 1, y, 0), where(z == 0, y/x, 0))"),
    FORMULA("_cumsum_back", 1, "sum(x) - cumsum(x) + x"),
    FORMULA("_odd_back", 1,
            "where(_cumsum_back(where(x < inf, 0, 1)) > 0, inf, 0) - "
            "where(_cumsum_back(where(x > -inf, 0, 1)) > 0, inf, 0)"),
    FORMULA("_less_along", 2, "x - y*mean(x*y)"), FORMULA("_rms_scale", 2, "1/sqrt(mean(x^2) + y)"),
    FORMULA("_rms_normed", 2, "stored(x*_rms_scale(x, y))"),
    FORMULA("_layer_scale", 2, "stored(1/sqrt(_squares(x)/_count(x) + y))"),
    FORMULA("_layer_normed", 2, "stored((x - stored(mean(x)))*_layer_scale(x, y))"),
    LB_ROW_OPS(ROW_OP) /* in row_ops.h */
    {0}};

_Static_assert(LB_COUNT(lb_callables) <= LB_MOST_CALLABLES, "a list of their names holds them all");
