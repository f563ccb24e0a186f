/* Formulas with names: heads, definitions, outputs and parameters, and the terms that use them. */
#include <math.h>

#include "ref/estimates/gauge.h"
#include "ref/formulas/syntax.h"
#include "tests/unit/random_formula.h"
#include "tests/unit/support.h"

static const char adam[] = "(p, g, m) ->\n m1 = 0.5*m + 0.25*g; rising = m1 > 0;\n"
                           " p - lr*m1, m1, where(rising, 1, (m1)), g";

TEST(a_formula_tells_its_names) {
    lb_formula_names names;
    SUCCEEDS(lb_check_formula(adam, 0, &names, &error));
    assert_true(names.inputs == 3 && names.outputs == 4 && names.parameters == 1);
    const char *const pairs[][2] = {{names.input[0].text, "p"},     {names.input[2].text, "m"},
                                    {names.output[0].text, "0"},    {names.output[1].text, "m1"},
                                    {names.output[2].text, "2"},    {names.output[3].text, "g"},
                                    {names.parameter[0].text, "lr"}};
    for (size_t i = 0; i < LB_COUNT(pairs); i++)
        assert_string_equal(pairs[i][0], pairs[i][1]);
    SUCCEEDS(lb_check_formula("k = x*y; k + w", 0, &names, &error));
    assert_true(names.inputs == 2 && names.outputs == 1 && names.parameters == 1);
    assert_string_equal(names.input[1].text, "y");
}

static lb_params in_doubles(const char *formula, const char *parameters, int output) {
    lb_formula_names names;
    SUCCEEDS(lb_check_formula(formula, 0, &names, &error));
    lb_params params = {.to = LB_F64,
                        .inputs = names.inputs,
                        .formula = formula,
                        .parameters = parameters,
                        .output = output};
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        params.in[i] = LB_F64;
    SUCCEEDS(lb_check_parameters(&params, &error));
    return params;
}

static lb_reading read_term(const char *text, bool is_condition, const lb_params *params,
                            const double *in) {
    const void *arrays[LB_MAX_INPUTS] = {NULL};
    lb_reading reading;
    for (int i = 0; i < params->inputs; i++)
        arrays[i] = &in[i];
    SUCCEEDS(lb_gauge_check(text, is_condition, params, &(unsigned){0}, &error));
    lb_gauge *gauge = lb_gauge_new(text, is_condition, params);
    SUCCEEDS(lb_gauge_inputs(gauge, arrays, 1, &reading, &error));
    lb_gauge_free(gauge);
    return reading;
}

static double want_of(const lb_params *params, const double *in) {
    lb_oracle *oracle = lb_oracle_new(lb_op_reference(op_named("add"), params), params);
    lb_value values[LB_MAX_INPUTS];
    lb_answer answer;
    for (int i = 0; i < params->inputs; i++)
        values[i] = lb_real(lb_bits_of(in[i]));
    SUCCEEDS(lb_oracle_ask(oracle, values, &answer, &error));
    lb_oracle_free(oracle);
    return lb_double_of(answer.want.part[0]);
}

TEST(each_output_has_its_value_and_is_what_exact_means) {
    const double in[LB_MAX_INPUTS] = {10, 8, 2}, want[] = {11.5, 3, 1, 8};
    for (int output = 0; output < 4; output++) {
        lb_params params = in_doubles(adam, "lr=-0.5", output);
        lb_reading bound = read_term("exact + m1*lr + p", false, &params, in);
        assert_true(want_of(&params, in) == want[output]);
        assert_true(bound.low <= want[output] + 8.5 && want[output] + 8.5 <= bound.high);
        assert_true(bound.high - bound.low < 1e-12);
    }
}

TEST(every_input_of_the_longest_head_counts) {
    char text[256] = "";
    double in[LB_MAX_INPUTS], want = 0;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        lb_append(text, sizeof text, "%sa%d", i ? ", " : "", i);
    lb_append(text, sizeof text, " -> 0");
    for (int i = 0; i < LB_MAX_INPUTS; i++) {
        lb_append(text, sizeof text, " + a%d*%d", i, 1 << (4 * i));
        want += (in[i] = i + 1) * (1 << (4 * i));
    }
    lb_params params = in_doubles(text, NULL, 0);
    assert_true(want_of(&params, in) == want);
    assert_true(read_term("exact > 0", true, &params, in).low == 1);
    char longer[300] = "";
    lb_error why;
    lb_append(longer, sizeof longer, "b, %s + b", text);
    assert_false(lb_check_formula(longer, 0, &(lb_formula_names){0}, &why));
    assert_non_null(strstr(why.message, " inputs"));
}

/* In doubles, 0.1*3 - 0.3 is 2^-54, and tanh(50) is 1. */
TEST(parameters_and_exact_are_not_rounded) {
    lb_params params = in_doubles("a*x - b", "b=0.3 a=0.1", 0);
    assert_true(want_of(&params, (double[LB_MAX_INPUTS]){3}) == 0);
    assert_true(read_term("exact == 0", true, &params, (double[LB_MAX_INPUTS]){3}).low == 1);
    params = params_of(op_named("tanh"), "f64", "");
    assert_true(read_term("exact < 1", true, &params, (double[LB_MAX_INPUTS]){50}).low == 1);
    params = params_of(op_named("elu"), "f64", "alpha=3");
    assert_true(read_term("exact == -3", true, &params, (double[LB_MAX_INPUTS]){-INFINITY}).low ==
                1);
    params = params_of(op_named("cast"), "f64", "to=f16");
    assert_true(read_term("exact == x", true, &params, (double[LB_MAX_INPUTS]){0.1}).low == 1);
}

TEST(clamp_keeps_a_nan_and_lets_its_top_win) {
    static const double rows[][4] = {{-3, -1, 2, -1}, {1, -1, 2, 1},    {INFINITY, -1, 2, 2},
                                     {0, 5, 2, 2},    {NAN, 0, 1, NAN}, {0, NAN, 1, NAN},
                                     {0, 1, NAN, NAN}};
    lb_params params = in_doubles("clamp(x, y, z)", NULL, 0);
    for (size_t i = 0; i < LB_COUNT(rows); i++) {
        double got = want_of(&params, rows[i]);
        assert_true(isnan(rows[i][3]) ? isnan(got) : got == rows[i][3]);
    }
}

/* The cast's reference is held to outside vectors. A gauge goes by the estimates. */
TEST(each_float_type_rounds_as_a_cast_does) {
    for (lb_type type = 0; type < (lb_type)LB_TYPE_COUNT; type++) {
        char text[32] = "", to[32] = "";
        if (lb_types[type].kind != LB_FLOAT)
            continue;
        lb_append(text, sizeof text, "%s(x)", lb_types[type].name);
        lb_append(to, sizeof to, "to=%s", lb_types[type].name);
        lb_params params = in_doubles(text, NULL, 0),
                  of_cast = params_of(op_named("cast"), "bf16", to);
        lb_oracle *cast = lb_oracle_new(lb_op_reference(op_named("cast"), &of_cast), &of_cast);
        for (uint64_t bits = 0; bits < 0x10000;
             bits += bits >> 7 & 0x60 && bits % 64 == 0 ? 64 : 4) {
            lb_answer answer;
            SUCCEEDS(lb_oracle_ask(cast, (lb_value[]){lb_real(bits)}, &answer, &error));
            double in[LB_MAX_INPUTS] = {(double)lb_to_real(&lb_types[LB_BF16], bits)},
                   want = (double)lb_to_real(&lb_types[type], answer.want.part[0]),
                   got = want_of(&params, in),
                   estimated = read_term("exact", false, &params, in).low;
            if (isnan(want) ? !isnan(got) || !isnan(estimated)
                            : lb_bits_of(got) != lb_bits_of(want) || estimated != want)
                fail_msg("%s at %a is %a and %a, not %a", text, *in, got, estimated, want);
        }
        lb_oracle_free(cast);
    }
}

TEST(f64_rounds_as_the_processor_does) {
    lb_params params = in_doubles("f64(x/y)", NULL, 0);
    for (uint64_t seed = 1; seed < 300; seed++) {
        uint64_t draws = seed;
        double in[LB_MAX_INPUTS] = {lb_draw_between(&draws, 1, 1 << 30),
                                    lb_draw_between(&draws, 1, 1 << 30)};
        lb_reading quotient = read_term("f64(x/y)", false, &params, in);
        assert_true(quotient.low == in[0] / in[1] && quotient.high == quotient.low);
        assert_true(want_of(&params, in) == in[0] / in[1]);
    }
}

TEST(a_fault_in_a_name_has_its_column_and_cause) {
    static const char *const faults[][3] = {
        {"(a, b) -> a", "", "column 5: the input b is never used"},
        {"(a, a) -> a", "", "column 5: a is an input twice"},
        {"() -> 1", "", "column 2: an input's name must stand here"},
        {"(a b) -> a", "", "column 4: only the inputs' names stand before ->"},
        {"(a, pi) -> a*pi", "", "column 5: pi is a constant, so an input cannot"},
        {"(exp) -> 2", "", "column 2: exp is a function, so an input cannot"},
        {"(not) -> 2", "", "column 2: not is a word of conditions"},
        {"(_a) -> _a", "", "column 2: _a is a name with a leading underscore"},
        {"a -> a(2)", "", "column 6: a is no function"},
        {"a -> a*x", "", "column 8: unknown name \"x\""},
        {"grad -> grad + gard", "", "column 16: unknown name \"gard\" (did you mean \"grad\"?)"},
        {"a*b", "a=1 b=2", "column 1: it does not use x"},
        {"x + z", "", "column 5: it uses z, the third input, but not y"},
        {"k = 2; x", "", "column 1: the definition k is never used"},
        {"a = b; b = x; a", "", "column 5: b is used before it is defined"},
        {"a = a + x; a", "", "column 5: a is used before it is defined"},
        {"a = x; a = 2*a; a", "", "column 8: a is defined twice"},
        {"m -> m = 2*m; m", "", "column 6: m is an input, so a definition cannot"},
        {"max = x; 1", "", "column 1: max is a function, so a definition cannot"},
        {"a = x a", "", "column 7: \"a\" stands where an operator or the \";\""},
        {"a = x;", "", "column 7: the formula ends where an output must come"},
        {"x + 1;", "", "column 6: \";\" stands"},
        {"a = x > 0; a", "", "column 12: this is a condition"},
        {"a = x;\n b = a +;\n b", "", "line 2, column 9: "},
        {"x, x", "", "column 4: x is an output twice"},
        {"x, x + 1, x + 2, x + 3, x + 4", "",
         "column 25: the formula is past the limit of 4 outputs"},
        {"x*1,5*x", "", "column 4: decimals have a point"},
        {"x*exact", "", "column 3: exact is the formula's own value"},
        {"x*a_name_that_is_longer_than_any_can_be", "", "column 3: this name is past the limit"},
        {"x*sigmiod(x)", "sigmiod=1", "column 3: unknown function \"sigmiod\""},
        {"x*lr", "", "if it is a parameter, params must give its value"},
        {"x*lr", "lr=1 wd=2", "it has no parameter \"wd\""},
        {"x*lr", "lr=1 lr=2", "the parameter lr is given twice"},
        {"x*lr", "lr=x", "the parameter lr must be a finite number"},
        {"x*lr", "lr=1,5", "the parameter lr must be a finite number"},
        {"x*lr", "lr", "a parameter is given as NAME=NUMBER"},
        {"x*pi", "pi=3", "pi is a constant, so a parameter cannot"},
        {"x*2", "x=3", "x is an input, so a parameter cannot"},
        {"k = 2; k*x", "k=3", "column 1: k is a parameter, so a definition cannot"},
        {"x*a*mode", "a=1 mode=3", "mode"}};
    for (size_t i = 0; i < LB_COUNT(faults); i++) {
        lb_arena arena = {0};
        const lb_op *op;
        lb_error why;
        if ((lb_op_find(&arena, faults[i][0], &op, &why) &&
             lb_glean_params(op, "f32", faults[i][1], &(lb_params){0}, &why)) ||
            !strstr(why.message, faults[i][2]))
            fail_msg("%s: the message is: %s", faults[i][0], why.message);
        lb_arena_free(&arena);
    }
}

/* Words at random, of which a few make a sound formula. */
static void write_named(uint64_t *seed, char *text, size_t size) {
    lb_append(text, size, "%s",
              ANY(seed, "", "", "(x, y) -> ", "x -> ", "y,x->", "(x, a, y) ->\n"));
    for (int part = 0, parts = lb_draw_between(seed, 1, 5); part < parts; part++) {
        bool defines = 2 * part < parts - 1;
        lb_append(text, size, "%s", defines ? part ? "b = " : "a = " : "");
        lb_append(text, size, "%s", ANY(seed, "", "a*", "a*", "b + ", "a + b*", "lr*", "x^k*"));
        write_formula(seed, lb_draw_between(seed, 0, 2), 2, text, size);
        lb_append(text, size, "%s", defines ? "; " : part < parts - 1 ? ", " : "");
    }
    for (int left = lb_draw_between(seed, -2, 3); left > 0; left--) {
        char rest[LB_MAX_FORMULA] = "";
        char *at = text + lb_draw_below(seed, strlen(text) + 1);
        lb_append(rest, sizeof rest, "%s", at + (*at && lb_draw(seed) % 2));
        *at = '\0';
        lb_append(text, size, "%s%s",
                  ANY(seed, "", ";", "=", "==", "->", ",", "(", ")", "a", "e", "_", "1", ".", "\n",
                      " exact ", " not ", "\xe2"),
                  rest);
    }
}

static void assert_has_place(const char *text, const lb_error *why) {
    const char *column = strstr(why->message, "column ");
    if (!column || strtoul(column + strlen("column"), NULL, 10) - 1 > strlen(text))
        fail_msg("%s: the message is: %s", text, why->message);
}

/* A formula is refused with a column inside it, or else it works with its parameters, for each
 * output. LASTBIT_ROUNDS makes a longer run. */
TEST(the_parser_survives_damaged_names) {
    const char *asked = getenv("LASTBIT_ROUNDS");
    uint64_t accepted = 0, rounds = asked ? strtoull(asked, NULL, 10) : 20000;
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        char text[LB_MAX_FORMULA] = "", given[LB_MAX_FORMULA] = "";
        uint64_t draws = seed;
        lb_formula_names names;
        lb_error why;
        write_named(&draws, text, sizeof text);
        if (!lb_gauge_check(text, seed % 2, NULL, &(unsigned){0}, &why))
            assert_has_place(text, &why);
        if (!lb_check_formula(text, 0, &names, &why)) {
            assert_has_place(text, &why);
            continue;
        }
        accepted++;
        for (int i = 0; i < names.parameters; i++)
            lb_append(given, sizeof given, "%s=%s ", names.parameter[i].text,
                      ANY(&draws, "2", "-0", "1e-3", "-0x1p7"));
        for (int output = 0; output < names.outputs; output++) {
            lb_params params = in_doubles(text, given, output);
            unsigned reads;
            SUCCEEDS(lb_gauge_check("exact < 1", true, &params, &reads, &error));
            assert_false(reads & ~names.used);
        }
    }
    assert_in_range(accepted, rounds / 50, rounds / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_tells_its_names),
        cmocka_unit_test(each_output_has_its_value_and_is_what_exact_means),
        cmocka_unit_test(every_input_of_the_longest_head_counts),
        cmocka_unit_test(parameters_and_exact_are_not_rounded),
        cmocka_unit_test(clamp_keeps_a_nan_and_lets_its_top_win),
        cmocka_unit_test(each_float_type_rounds_as_a_cast_does),
        cmocka_unit_test(f64_rounds_as_the_processor_does),
        cmocka_unit_test(a_fault_in_a_name_has_its_column_and_cause),
        cmocka_unit_test(the_parser_survives_damaged_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
