/* d(f, x) against mpmath's numerical derivative, and where that has none. */
#include <math.h>

#include "ref/exact/kinks.h"
#include "ref/formulas/library.h"
#include "support.h"

typedef struct {
    lb_arena arena;
    const lb_op *op;
    lb_oracle *oracle;
    lb_value in[LB_MAX_INPUTS];
} question;

/* The inputs are f32s, and the result is an f64. */
static void pose(question *it, const char *formula, const char *inputs) {
    int count = 0;
    *it = (question){0};
    for (char *at = (char *)inputs; *at; count++)
        it->in[count] = lb_real(lb_bits_of(strtof(at, &at)));
    SUCCEEDS(lb_op_define(&it->arena, formula, formula, count, (lb_op **)&it->op, &error));
    lb_params params = params_of(it->op, "f64", "");
    assert_non_null(it->oracle = lb_oracle_new(lb_op_reference(it->op, &params), &params));
}

static void drop(question *it) {
    lb_oracle_free(it->oracle);
    lb_arena_free(&it->arena);
}

static bool gives(const char *f, const char *by, const char *inputs, double want) {
    char formula[500] = "";
    question it;
    lb_answer answer;
    for (const char *at = by; *at; at++)
        lb_append(formula, sizeof formula, "d(");
    lb_append(formula, sizeof formula, "%s", f);
    for (const char *at = by; *at; at++)
        lb_append(formula, sizeof formula, ", %c)", *at);
    pose(&it, formula, inputs);
    SUCCEEDS(lb_oracle_ask(it.oracle, it.in, &answer, &error));
    drop(&it);
    double got = lb_double_of(answer.want.part[0]);
    if (got == want || (isnan(got) && isnan(want)))
        return true;
    print_error("%s at %s is %.17g, not %.17g\n", formula, inputs, got, want);
    return false;
}

static lb_table mpmaths(void) {
    return vectors("derivatives.csv", "f", 2339);
}

TEST(derivatives_are_those_of_mpmath) {
    lb_table table = mpmaths();
    int wrong = 0;
    for (size_t row = 0; row < table.rows; row++)
        wrong += !gives(lb_table_cell(&table, row, "f"), lb_table_cell(&table, row, "by"),
                        lb_table_cell(&table, row, "inputs"),
                        strtod(lb_table_cell(&table, row, "want"), NULL));
    assert_int_equal(wrong, 0);
    lb_table_free(&table);
}

static bool is_of_reals(const lb_callable *it) {
    return *it->name != '_' && !it->over_rows && !it->whole && it->kind != LB_STEP_NARROW &&
           it->kind != LB_STEP_WHERE;
}

TEST(every_function_of_reals_has_such_values) {
    lb_table table = mpmaths();
    for (const lb_callable *it = lb_callables; it->name; it++) {
        bool found = !is_of_reals(it);
        for (size_t row = 0; row < table.rows && !found; row++) {
            const char *f = lb_table_cell(&table, row, "f");
            found = strcspn(f, "(") == strlen(it->name) && !strncmp(f, it->name, strlen(it->name));
        }
        if (!found)
            fail_msg("make_derivatives.py lacks %s", it->name);
    }
    lb_table_free(&table);
}

/* One input that is not would end a whole sweep in an error. */
TEST(every_derivative_is_decided_at_the_edges) {
    static const char *const edges[] = {"inf", "-inf", "nan",  "0",    "-0",
                                        "1",   "-1",   "3e38", "-3e38"};
    for (const lb_callable *f = lb_callables; f->name; f++)
        for (int order = 1; order <= 3 && is_of_reals(f); order++) {
            char formula[100];
            question it;
            snprintf(formula, sizeof formula, "%.*s%s(x%.*s)%.*s", 2 * order, "d(d(d(", f->name,
                     3 * (lb_argument_count(f) - 1), ", 2, 3", 4 * order, ", x), x), x)");
            pose(&it, formula, "0");
            for (size_t i = 0; i < LB_COUNT(edges); i++) {
                lb_error why;
                it.in[0] = lb_real(lb_bits_of(strtof(edges[i], NULL)));
                if (!lb_oracle_ask(it.oracle, it.in, &(lb_answer){0}, &why))
                    fail_msg("%s is undecided at %s", formula, edges[i]);
            }
            drop(&it);
        }
}

TEST(an_activation_has_the_limits_of_its_derivatives) {
    static const struct {
        const char *f;
        double left, right;
    } limits[] = {{"sigmoid(x)", 0, 0},     {"tanh(x)", 0, 0},
                  {"silu(x)", 0, 1},        {"gelu(x)", 0, 1},
                  {"gelu_tanh(x)", 0, 1},   {"softplus(x, 3)", 0, 1},
                  {"mish(x)", 0, 1},        {"elu(x, 2)", 0, 1},
                  {"celu(x, 2)", 0, 1},     {"selu(x)", 0, 1.0507009873554804934193349852946},
                  {"log_sigmoid(x)", 1, 0}, {"softsign(x)", 0, 0},
                  {"hardsigmoid(x)", 0, 0}, {"hardswish(x)", 0, 1},
                  {"relu(x)", 0, 1},        {"leaky_relu(x)", 0.01, 1}};
    static const char *const orders[] = {"x", "xx", "xxx"};
    int wrong = 0;
    for (size_t i = 0; i < LB_COUNT(limits); i++)
        for (size_t k = 0; k < LB_COUNT(orders); k++)
            wrong += !gives(limits[i].f, orders[k], "-inf", k ? 0 : limits[i].left) +
                     !gives(limits[i].f, orders[k], "inf", k ? 0 : limits[i].right) +
                     !gives(limits[i].f, orders[k], "nan", NAN);
    assert_int_equal(wrong, 0);
}

TEST(poles_and_points_of_special_cases) {
    static const struct {
        const char *f, *by, *at;
        double want;
    } cases[] = {{"log(x)", "x", "-1", NAN},
                 {"log(x)", "x", "0", INFINITY},
                 {"sqrt(x)", "x", "0", INFINITY},
                 {"asin(x)", "x", "-1", INFINITY},
                 {"logit(x)", "x", "1", INFINITY},
                 {"digamma(x)", "x", "0", INFINITY},
                 {"digamma(x)", "x", "-2", NAN},
                 {"digamma(x)", "x", "inf", 0},
                 {"lgamma(x)", "xx", "-inf", NAN},
                 {"i0(x)", "x", "inf", INFINITY},
                 {"i0(x)", "x", "-inf", -INFINITY},
                 {"i0(x)", "xx", "-inf", INFINITY},
                 {"i0(x)", "x", "0", 0},
                 {"i0(x)", "xx", "0", 0.5},
                 {"sinpi(x)", "x", "3", -M_PI},
                 {"cospi(x)", "x", "3", 0},
                 {"cbrt(x)", "x", "-8", 1.0 / 12},
                 {"erfinv(x)", "xx", "0", 0},
                 {"pow(x, y)", "x", "1 7", 7},
                 {"pow(x, y)", "x", "0 0", 0},
                 {"pow(x, y)", "y", "0 2", 0},
                 {"pow(x, y)", "x", "-2 3", 12},
                 {"xlogy(x, y)", "x", "0 1", 0},
                 {"logaddexp(x, y)", "x", "3 3", 0.5},
                 {"atan2(x, y)", "x", "0 -2", -0.5},
                 {"hypot(x, y)", "yy", "4 0", 0.25},
                 {"x + y", "x", "1 nan", NAN},
                 {"f16(x) + gcd(x, 6)", "x", "4", 0},
                 {"x^12", "xxxxxxxxxxxx", "3", 479001600}};
    int wrong = 0;
    for (size_t i = 0; i < LB_COUNT(cases); i++)
        wrong += !gives(cases[i].f, cases[i].by, cases[i].at, cases[i].want);
    assert_int_equal(wrong, 0);
}

TEST(a_kink_has_both_one_sided_derivatives) {
    static const struct {
        const char *formula, *at;
        double low, high;
    } kinks[] = {{"d(relu(x), x)", "0", 0, 1},
                 {"d(relu(x), x)", "-0", 0, 1},
                 {"d(abs(2*x - 1), x)", "0.5", -2, 2},
                 {"d(x*sign(x), x)", "0", -1, 1},
                 {"d(hardswish(x), x)", "-3", -0.5, 0},
                 {"d(hardswish(x), x)", "3", 1, 1.5},
                 {"d(elu(x, 3), x)", "0", 1, 3},
                 {"d(elu(x), x)", "0", 1, 1},
                 {"d(d(elu(x), x), x)", "0", 0, 1},
                 {"d(d(softsign(x), x), x)", "0", -2, 2},
                 {"d(d(relu(-x^2), x), x)", "0", 0, 0},
                 {"d(d(relu(x^2), x), x)", "0", 2, 2},
                 {"d(max(x, y), y)", "2 2", 0, 1},
                 {"d(max(x, x), x)", "0", 1, 1},
                 {"d(relu(x) - relu(-x), x)", "0", 1, 1},
                 {"d(where(x == 0, 0, x), x)", "0", 1, 1},
                 {"d(where(floor(x) == 3, x, 0), x)", "3.5", 1, 1},
                 {"d(hypot(x, y), y)", "0 0", -1, 1},
                 {"d(abs(x - round(x)), x)", "2.5", -1, 1},
                 {"d(abs(floor_mod(x, 2) - 1), x)", "4", -1, 1},
                 {"d(sqrt(abs(x)), x)", "0", -INFINITY, INFINITY},
                 {"y*d(relu(x), x)", "0 -3", -3, 0},
                 {"d(relu(x), x) - 2*d(relu(y), y)", "0 0", -2, 1}};
    for (size_t i = 0; i < LB_COUNT(kinks); i++) {
        question it;
        lb_kink kink;
        pose(&it, kinks[i].formula, kinks[i].at);
        SUCCEEDS(
            lb_oracle_find_kink(it.oracle, it.in, it.op->operand[LB_OUT].derived, &kink, &error));
        drop(&it);
        double low = lb_double_of(kink.want[0]), high = lb_double_of(kink.want[1]);
        if (kink.has_nan || low != kinks[i].low || high != kinks[i].high)
            fail_msg("%s at %s is from %g to %g", kinks[i].formula, kinks[i].at, low, high);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_are_those_of_mpmath),
        cmocka_unit_test(every_function_of_reals_has_such_values),
        cmocka_unit_test(every_derivative_is_decided_at_the_edges),
        cmocka_unit_test(an_activation_has_the_limits_of_its_derivatives),
        cmocka_unit_test(poles_and_points_of_special_cases),
        cmocka_unit_test(a_kink_has_both_one_sided_derivatives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
