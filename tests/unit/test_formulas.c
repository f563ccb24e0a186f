/* The language of formulas, and the oracle's work on them. */
#include <inttypes.h>
#include <math.h>

#include "engine/inputs/gen.h"
#include "ref/exact/measure.h"
#include "ref/exact/parse.h"
#include "ref/exact/reference.h"
#include "ref/formulas/syntax.h"
#include "tests/unit/random_formula.h"
#include "tests/unit/support.h"

typedef struct {
    lb_arena arena;
    const lb_op *op;
    lb_params params;
    lb_oracle *oracle;
} subject;

static subject subject_of(const char *text, const char *type, const char *fields) {
    subject s = {0};
    SUCCEEDS(lb_op_find(&s.arena, text, &s.op, &error));
    s.params = params_of(s.op, type, fields);
    s.oracle = lb_oracle_new(lb_op_reference(s.op, &s.params), &s.params);
    return s;
}

static void end(subject *s) {
    lb_oracle_free(s->oracle);
    lb_arena_free(&s->arena);
}

static uint64_t want_of(subject *s, const lb_value *in) {
    lb_answer answer;
    lb_error why;
    if (!lb_oracle_ask(s->oracle, in, &answer, &why))
        fail_msg("%s in %s: %s", s->op->name, lb_types[s->params.in[0]].name, why.message);
    const lb_type_info *to = &lb_types[s->params.to];
    return lb_is_nan(to, answer.want.part[0]) ? to->nan : answer.want.part[0];
}

static uint64_t bits_of(lb_type type, const char *text) {
    uint64_t bits;
    SUCCEEDS(lb_parse_value(&lb_types[type], text, &bits, &error));
    return bits;
}

/* The op, its type and fields, the right result, and the inputs. */
static const char *const values[][7] = {
    {"-x^2", "f32", "", "-9", "3"},
    {"2^x^2", "f32", "", "512", "3"},
    {"2**-x", "f32", "", "0.125", "3"},
    {"x - 1 - 1", "f32", "", "1", "3"},
    {"x/2/2", "f32", "", "0.75", "3"},
    {"1 + x*2", "f32", "", "7", "3"},
    {"x*0x1.8p1 + .5e1 + 2.", "f32", "", "16", "3"},
    {"e^x", "f32", "", "0x402df854", "1"},
    {"pi*x", "f32", "", "0x40490fdb", "1"},
    {"where(not x < 1 and x != 2 or x == -1, 1, 0)", "f32", "", "1", "-1"},
    {"where(not x < 1 and x != 2 or x == -1, 1, 0)", "f32", "", "0", "2"},
    {"where(0 < x <= 1, 1, 0)", "f32", "", "0", "2"},
    {"where(x != x, 1, 0)", "f32", "", "1", "nan"},
    {"where(x >= 0, 1, 2)", "f32", "", "2", "nan"},
    {"\n x\t+\r\n y ", "f32", "", "3", "1", "2"},

    /* Decimals are exact, and so is whatever is rational. */
    {"0.1*x - 1", "f64", "", "0", "10"},
    {"x/3*3 - x", "f64", "", "0", "7"},
    {"sqrt(x/9) - 2/3", "f32", "", "0", "4"},
    {"log10(x/1000)", "f32", "", "-2", "10"},
    {"log(exp(x))", "f32", "", "2", "2"},
    {"sin(pi*x)", "f32", "", "0", "1e30"},
    {"x^y", "f16", "", "3376", "225", "1.5"}, /* 3375 is a tie */
    {"exp10", "f64", "", "1e23", "23"},
    {"tgamma", "bf16", "", "5056", "8"},
    {"f16(x*y) - z", "f32", "", "0", "2049", "1", "2048"},

    /* IEEE 754, step by step. */
    {"x - x", "f32", "", "nan", "inf"},
    {"0*x", "f32", "", "-0", "-3"},
    {"x + 0", "f32", "", "0", "-0"},
    {"1/x", "f32", "", "-inf", "-0"},
    {"x/(1 + exp(-x))", "f32", "", "nan", "-inf"},
    {"sqrt(x)", "f32", "", "-0", "-0"},
    {"x*x/x", "f32", "", "1e38", "1e38"},
    {"log(x) - log(x)", "f32", "", "nan", "0"},

    /* The special values of docs/functions.md. */
    {"gelu", "f32", "", "0xb1cb64b3", "-6"},
    {"softplus", "f32", "", "100", "100"},
    {"silu", "f32", "", "0x00000001", "0x00000001"},
    {"silu", "f32", "", "0x80000001", "0x80000003"},
    {"gelu", "f32", "", "-0", "-inf"},
    {"gelu_tanh", "f32", "", "-0", "-inf"},
    {"silu", "f32", "", "-0", "-inf"},
    {"mish", "f32", "", "-0", "-inf"},
    {"mish", "f32", "", "inf", "inf"},
    {"mish", "f32", "", "-0", "-0"},
    {"elu", "f32", "alpha=0.5", "-0.5", "-inf"},
    {"celu", "f32", "alpha=2", "-2", "-inf"},
    {"softplus", "f32", "beta=4", "0x3e317218", "0"},
    {"leaky_relu", "f32", "negative_slope=0.25", "-1", "-4"},
    {"leaky_relu", "f32", "negative_slope=0", "-0", "-inf"},
    {"elu(x, 3) + leaky_relu(y)", "f32", "", "-4", "-inf", "-100"},
    {"log_sigmoid", "f32", "", "-0", "inf"},
    {"softsign", "f32", "", "-1", "-inf"},
    {"hardswish", "f32", "", "-0", "-3"},
    {"hardswish", "f32", "", "-0", "-inf"},
    {"hardsigmoid", "f32", "", "0", "-3"},
    {"relu", "f32", "", "-0", "-0"},
    {"relu", "f32", "", "nan", "nan"},
    {"sign", "f32", "", "0", "-0"},
    {"logit", "f32", "", "-inf", "-0"},
    {"logit", "f32", "", "0", "0.5"},
    {"logit", "f32", "", "inf", "1"},
    {"logit", "f32", "", "nan", "inf"},
    {"logit", "f32", "", "nan", "-1"},
    {"erfcx", "f32", "", "inf", "-inf"},
    {"erfcx", "f32", "", "0", "inf"},
    {"i0", "f32", "", "inf", "-inf"},
    {"i0", "f32", "", "1", "0"},
    {"floor_mod", "f32", "", "inf", "-1", "inf"},
    {"floor_mod", "f32", "", "-0", "4", "-2"},
    {"floor_div", "f64", "", "9", "1", "0.1"},
    {"floor_div", "f32", "", "-1", "-1", "inf"},
    {"floor_div", "f32", "", "nan", "inf", "-inf"},
    {"min", "f32", "", "-0", "0", "-0"},
    {"max", "f32", "", "0", "-0", "0"},
    {"max", "f32", "", "nan", "1", "nan"},
    {"logaddexp", "f32", "", "-inf", "-inf", "-inf"},
    {"logaddexp", "f32", "", "3", "-inf", "3"},
    {"logaddexp", "f32", "", "inf", "inf", "-inf"},
    {"xlogy", "f32", "", "0", "0", "-1"},
    {"xlogy", "f32", "", "nan", "0", "nan"},
    {"xlogy", "f32", "", "nan", "inf", "1"},
    {"swiglu", "f32", "", "nan", "-inf", "inf"},
    {"swiglu", "f16", "", "3374", "135", "25"}, /* a hair under a tie */

    /* Integers wrap, and other types saturate. */
    {"add", "i8", "", "-128", "127", "1"},
    {"mul", "u64", "", "1", "0xffffffffffffffff", "0xffffffffffffffff"},
    {"abs", "i32", "", "-2147483648", "-2147483648"},
    {"neg", "u8", "", "255", "1"},
    {"x^5", "i64", "", "-1", "-1"},
    {"x^5", "u64", "", "0xffffffffffffffff", "0xffffffffffffffff"},
    {"floor_div", "i32", "", "-4", "-7", "2"},
    {"trunc_div", "i32", "", "-3", "-7", "2"},
    {"fmod", "i32", "", "-1", "-7", "2"},
    {"floor_mod", "i32", "", "1", "-7", "2"},
    {"fmod", "i64", "", "0", "0x8000000000000000", "-1"},
    {"x*127", "f32", "to=i8", "127", "3"},
    {"x/2", "i32", "", "2", "5"},
    {"div", "i32", "to=f32", "-3.5", "-7", "2"},
    {"div", "i32,i8", "", "-4", "-7", "2"},
    {"mul", "i8", "to=i16", "16384", "-128", "-128"},
    {"gcd(x, y)", "i32", "", "6", "-12", "18"},
    {"bit_xor(x, y)", "i8", "", "-2", "-1", "1"},
    {"int_pow(x, y)", "i8", "", "-13", "3", "5"},
    {"exp", "f32", "to=bool", "1", "-8e8"}, /* below MPFR's own range */
    {"-erfc(x)", "f32", "to=bool", "1", "3e4"},
    {"exp", "bf16", "to=f32", "0x402df854", "1"},
    {"add", "f16,f32", "to=f64", "0x1.00000004p0", "1", "0x1p-30"}};

TEST(values_are_as_the_manual_defines_them) {
    for (size_t i = 0; i < LB_COUNT(values); i++) {
        subject s = subject_of(values[i][0], values[i][1], values[i][2]);
        lb_value in[LB_MAX_INPUTS] = {0};
        for (int k = 0; k < s.op->inputs && 4 + k < (int)LB_COUNT(values[i]); k++)
            in[k] = lb_real(bits_of(s.params.in[k], values[i][4 + k]));
        uint64_t want = want_of(&s, in);
        if (want != bits_of(s.params.to, values[i][3]))
            fail_msg("%s at %s: got %s, want %s", values[i][0], values[i][4],
                     lb_format_decimal(s.params.to, lb_real(want)).text, values[i][3]);
        end(&s);
    }
}

/* Beside a power of two, a hair decides the unit. The result is the float above it. */
TEST(a_hair_keeps_its_side) {
    static const char *const cases[][3] = {{"gelu", "64", "2.000000"},
                                           {"gelu", "0x1p100", "2.000000"},
                                           {"softplus", "0x1p100", "1.000000"},
                                           {"log(1 + exp(x))", "0x1p100", "1.000000"},
                                           {"exp(x)/(1 + exp(x))", "1e30", "2.000000"},
                                           {"x*tanh(softplus(x))", "0x1p100", "2.000000"},
                                           {"cos(exp(-x))", "1e30", "2.000000"},
                                           {"sqrt(1 + exp(-x))", "1e30", "1.000000"},
                                           {"(1 + erf(x))/2", "1e30", "2.000000"}};
    for (size_t i = 0; i < LB_COUNT(cases); i++) {
        subject s = subject_of(cases[i][0], "f32", "");
        lb_value in = lb_real(bits_of(LB_F32, cases[i][1]));
        lb_distance distance;
        SUCCEEDS(lb_oracle_measure(s.oracle, lb_real(want_of(&s, &in) + 1), &distance, &error));
        assert_string_equal(lb_format_ulps(distance.ulps).text, cases[i][2]);
        end(&s);
    }
}

TEST(what_cannot_be_decided_is_an_error_that_names_the_input) {
    subject s = subject_of("sin(x)^2 + cos(x)^2 + 2^-24", "f32", "");
    lb_error why;
    assert_false(lb_oracle_ask(s.oracle, &(lb_value){{0x40400000, 0}}, &(lb_answer){0}, &why));
    assert_string_equal(
        why.message, "the exact value at input 0x40400000 (3) cannot be decided within 32768 bits");
    end(&s);
}

static const char *const float_types[] = {"f16", "bf16", "f32", "f64"};

enum { TRIES = 300 };

/* An edge, random bits, or an everyday value. */
static void draw_inputs(subject *s, const lb_gen **edges, uint64_t *seed, lb_value *in) {
    const lb_type_info *type = &lb_types[s->params.in[0]];
    lb_gen_source *sources = *edges ? NULL : lb_gen_sources(&s->arena, s->op, &s->params, 1);
    SUCCEEDS(*edges || (*edges = lb_gen_edges(sources, &error)));
    for (int k = 0; k < LB_MAX_INPUTS; k++) {
        uint64_t kind = lb_draw_below(seed, 4);
        in[k] = lb_real(kind ? lb_draw(seed) & type->all_ones
                             : lb_nearest_float(type, lb_draw_between(seed, -4000, 4000) / 128.0));
        if (kind > 1)
            lb_gen_fill(*edges, lb_draw_below(seed, (*edges)->count), 1, &in[k]);
    }
}

/* Each as a textbook writes it, with no care for cancellation or overflow. */
static const char *const written_out[][2] = {
    {"sigmoid", "exp(x)/(1 + exp(x))"},
    {"silu", "x/(1 + exp(-x))"},
    {"gelu", "0.5*x*(1 + erf(x/sqrt(2)))"},
    {"gelu_tanh", "x/2*(1 + tanh(sqrt(2/pi)*(x + 0.044715*x^3)))"},
    {"softplus", "log(1 + exp(x))"},
    {"mish", "x*tanh(log(1 + exp(x)))"},
    {"elu", "where(x >= 0, x, exp(x) - 1)"},
    {"selu", "1.0507009873554804934193349852946*where(x >= 0, x, "
             "1.6732632423543772848170429916717*(e^x - 1))"},
    {"celu", "where(x == 0, x, max(0, x) + min(0, exp(x) - 1))"},
    {"log_sigmoid", "log(1/(1 + exp(-x)))"},
    {"logit", "where(x == 0, -inf, log(x/(1 - x)))"},
    {"softsign", "x/(1 + abs(x))"},
    {"hardsigmoid", "min(max(x + 3, 0), 6)/6"},
    {"hardswish", "x*min(max(x + 3, 0), 6)/6"},
    {"relu", "where(x == 0, x, max(x, 0))"},
    {"leaky_relu", "max(x, 0.01*x)"},
    {"reciprocal", "x^-1"},
    {"square", "x^2"},
    {"abs", "sqrt(x^2)"},
    {"neg", "-1*x"},
    {"sign", "where(x == 0, 0, x/abs(x))"},
    {"exp10", "10^x"},
    {"asinh", "where(x == 0, x, log(x + sqrt(x^2 + 1)))"},
    {"acosh", "log(x + sqrt(x^2 - 1))"},
    {"atanh", "where(x == 0, x, log((1 + x)/(1 - x))/2)"},
    {"sinpi", "sin(pi*x)"},
    {"cospi", "cos(x*pi)"},
    {"erfcx", "exp(x^2)*erfc(x)"},
    {"ndtr", "(1 + erf(x/sqrt(2)))/2"},
    {"lgamma",
     "where(-1e4 < x < 1e4 and (x > 0 or x != floor(x)), log(abs(tgamma(x))), lgamma(x))"},
    {"hypot", "sqrt(x*x + y*y)"},
    {"logaddexp", "log(exp(x) + exp(y))"},
    {"xlogy", "where(x == 0, 0, x*log(y))"},
    {"swiglu", "x/(1 + exp(-x))*y"},
    {"lerp", "where(x == 0 and y == 0 or z == 0, lerp(x, y, z), (1 - z)*x + z*y + 0)"},
    {"floor_div", "floor(x/y)"},
    {"floor_mod", "where(fmod(x, y) == 0, floor_mod(x, y), x - y*floor(x/y))"},
    {"tanh", "where(x == 0, x, (exp(x) - exp(-x))/(exp(x) + exp(-x)))"}};

static void compare(const char *name, const char *formula, bool finite_only) {
    for (size_t t = 0; t < LB_COUNT(float_types); t++) {
        subject named = subject_of(name, float_types[t], ""),
                plain = subject_of(formula, float_types[t], "");
        const lb_gen *edges = NULL;
        for (uint64_t seed = t, left = TRIES; left; left--) {
            lb_value in[LB_MAX_INPUTS];
            bool finite = true;
            draw_inputs(&named, &edges, &seed, in);
            for (int k = 0; k < named.op->inputs; k++)
                finite &= lb_is_finite(&lb_types[named.params.to], in[k].part[0]);
            if ((finite || !finite_only) && want_of(&named, in) != want_of(&plain, in))
                fail_msg("%s and %s differ in %s at %s", name, formula, float_types[t],
                         lb_format_inputs(named.params.in, named.op->inputs, in).text);
        }
        end(&named);
        end(&plain);
    }
}

TEST(named_ops_agree_with_their_formulas_written_out) {
    for (size_t i = 0; i < LB_COUNT(written_out); i++)
        compare(written_out[i][0], written_out[i][1], true);
}

TEST(a_call_agrees_with_the_op_that_has_a_reference_of_its_own) {
    for (const lb_op *op = lb_ops; op < lb_ops + lb_op_count; op++)
        if (op->formula && op->reference[LB_FLOAT])
            compare(op->name, op->formula, false);
}

static int by_mpfr(const char *name, mpfr_ptr z, mpfr_t *x) {
    static const struct {
        const char *name;
        int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } pairs[] = {{"add", mpfr_add},  {"sub", mpfr_sub},     {"mul", mpfr_mul},
                 {"pow", mpfr_pow},  {"atan2", mpfr_atan2}, {"hypot", mpfr_hypot},
                 {"fmod", mpfr_fmod}};
    for (size_t i = 0; i < LB_COUNT(pairs); i++)
        if (strcmp(name, pairs[i].name) == 0)
            return pairs[i].f(z, x[0], x[1], MPFR_RNDZ);
    return *name == 'f'   ? mpfr_fma(z, x[0], x[1], x[2], MPFR_RNDZ)
           : *name == 's' ? mpfr_sinpi(z, x[0], MPFR_RNDZ)
           : *name == 'c' ? mpfr_cospi(z, x[0], MPFR_RNDZ)
                          : mpfr_exp10(z, x[0], MPFR_RNDZ);
}

/* MPFR follows C's Annex F, so this covers the special cases too. */
TEST(ops_that_mpfr_has_agree_with_it) {
    static const char *const names[] = {"add",  "sub", "mul",   "pow",   "atan2", "hypot",
                                        "fmod", "fma", "sinpi", "cospi", "exp10"};
    mpfr_t x[LB_MAX_INPUTS], z;
    mpfr_inits2(128, x[0], x[1], x[2], z, NULL);
    for (size_t i = 0; i < LB_COUNT(names) * LB_COUNT(float_types); i++) {
        subject s = subject_of(names[i / LB_COUNT(float_types)],
                               float_types[i % LB_COUNT(float_types)], "");
        const lb_type_info *type = &lb_types[s.params.to];
        const lb_gen *edges = NULL;
        for (uint64_t seed = i, left = 20 * (uint64_t)TRIES; left; left--) {
            lb_value in[LB_MAX_INPUTS];
            bool ignored;
            draw_inputs(&s, &edges, &seed, in);
            for (int k = 0; k < s.op->inputs; k++)
                lb_set_bits(x[k], type, in[k].part[0]);
            if (by_mpfr(s.op->name, z, x) && mpfr_regular_p(z) &&
                mpfr_min_prec(z) < 128) /* round to odd */
                (mpfr_signbit(z) ? mpfr_nextbelow : mpfr_nextabove)(z);
            if (want_of(&s, in) != lb_round_bits(type, z, LB_RINT, &ignored))
                fail_msg("%s in %s differs at %s", s.op->name, type->name,
                         lb_format_inputs(s.params.in, s.op->inputs, in).text);
        }
        end(&s);
    }
    mpfr_clears(x[0], x[1], x[2], z, NULL);
}

static void assert_refused(const char *text, const char *message) {
    lb_arena arena = {0};
    lb_error why;
    assert_false(lb_op_find(&arena, text, &(const lb_op *){NULL}, &why));
    if (!strstr(why.message, message))
        fail_msg("%s: the message is: %s", text, why.message);
    lb_arena_free(&arena);
}

TEST(a_fault_is_named_with_its_column) {
    static const char *const faults[][2] = {
        {"x +", "column 4: the formula ends where a number"},
        {"2x + 1", "column 2: \"x\" stands where an operator or the end must; a product needs"},
        {"(x", "column 3: the formula ends where an operator or \")\""},
        {"x)", "column 2: \")\" stands"},
        {"1 + tnah(x)", "column 5: unknown function \"tnah\" (did you mean \"tanh\"?)"},
        {"exp(x, 2)", "column 1: exp takes 1 argument, not 2"},
        {"x + exp", "column 5: exp is a function"},
        {"x > 0", "column 1: this is a condition"},
        {"where(x, 1, 2)", "column 7: this is a number"},
        {"where(x = 0, 1, 2)", "column 9: \"=\" stands"},
        {"1,702*x", "column 2: decimals have a point"},
        {"x \u2212 1", "column 3: this character is not ASCII"},
        {"x*0x3f800000", "column 3: hexadecimal digits alone"},
        {"x*1e99999999999999999999", "column 3: the exponent is past the limit"},
        {"np.exp(x)", "column 3"},
        {"_gated(x, x)", "unknown function"},
        {"x + z", "but not y"},
        {"pi/2", "it does not use x"},
        {"gleu", "unknown op \"gleu\" (did you mean \"gelu\"?)"}};
    for (size_t i = 0; i < LB_COUNT(faults); i++)
        assert_refused(faults[i][0], faults[i][1]);
}

static const char *repeated(const char *before, const char *after, int times) {
    static char text[8192];
    *text = '\0';
    for (int i = 0; i < 2 * times + 1; i++)
        lb_append(text, sizeof text, "%s", i < times ? before : i == times ? "x" : after);
    return text;
}

TEST(limits_are_as_stated) {
    lb_formula_names names;
    SUCCEEDS(lb_check_formula(repeated("(", ")", LB_MAX_NESTING), 0, &names, &error) &&
             lb_check_formula(repeated("x+", "", 499), 0, &names, &error));
    assert_refused(repeated("(", ")", LB_MAX_NESTING + 1), "past the limit of 32 levels");
    assert_refused(repeated("-", "", LB_MAX_NESTING + 1), "past the limit of 32 levels");
    assert_refused(repeated("not ", "", 100), "past the limit of 32 levels");
    assert_refused(repeated("x+", "", 500), "past the limit of 1000 characters");
    assert_refused(repeated("lgamma(x^", "^x^x)", 30), "past the limit of");
}

/* Damaged formulas are refused with a column inside them, or else work. */
TEST(the_parser_survives_damage) {
    static const char bytes[] = "xyz()+-*/^,.<>=! 019epn_\xe2\t";
    int accepted = 0, rounds = 20000;
    for (uint64_t seed = 1; seed <= (uint64_t)rounds; seed++) {
        char text[LB_MAX_FORMULA + 8] = "";
        uint64_t draws = seed;
        lb_formula_names names;
        lb_error why;
        write_formula(&draws, 2, 3, text, LB_MAX_FORMULA);
        SUCCEEDS(lb_check_formula(text, 3, &names, &error));
        for (int left = lb_draw_between(&draws, 1, 3); left && *text; left--) {
            size_t at = lb_draw_below(&draws, strlen(text)), kind = lb_draw_below(&draws, 3);
            const char *rest = text + at + (kind == 1);
            memmove(text + at + (kind == 0), rest, strlen(rest) + 1);
            if (kind != 1)
                text[at] = bytes[lb_draw_below(&draws, sizeof bytes - 1)];
        }
        if (lb_check_formula(text, 3, &names, &why))
            accepted++;
        else
            assert_in_range(strtoul(why.message + strlen("column"), NULL, 10), 1, strlen(text) + 1);
    }
    assert_in_range(accepted, rounds / 50, rounds / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_as_the_manual_defines_them),
        cmocka_unit_test(a_hair_keeps_its_side),
        cmocka_unit_test(what_cannot_be_decided_is_an_error_that_names_the_input),
        cmocka_unit_test(named_ops_agree_with_their_formulas_written_out),
        cmocka_unit_test(a_call_agrees_with_the_op_that_has_a_reference_of_its_own),
        cmocka_unit_test(ops_that_mpfr_has_agree_with_it),
        cmocka_unit_test(a_fault_is_named_with_its_column),
        cmocka_unit_test(limits_are_as_stated),
        cmocka_unit_test(the_parser_survives_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
