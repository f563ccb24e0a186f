/* The band is no wider and no narrower than its rules, which are worked by hand here. */
#include "tests/unit/row_calls.h"

#define E 0.22313016014842982 /* exp(-1.5) */

/* The length of the summed axis, and each input's values. Every other axis has length 1. */
typedef struct {
    const char *formula;
    int length;
    double values[3][8];
} example;

static row_call *call_for(const example *it, lb_type in, lb_type to) {
    row_call *call = new_call(it->formula, in, to);
    for (int i = 0; i < call->params.inputs; i++) {
        char letters[2];
        lb_shape shape = {lb_own_axes(call->params.signature, i, letters), {0}};
        for (int k = 0; k < shape.rank; k++)
            shape.extent[k] = letters[k] == call->summed ? it->length : 1;
        memcpy(shape_input(call, i, shape), it->values[i],
               (size_t)lb_shape_count(&shape) * sizeof(double));
    }
    return call;
}

/* Of the last result. It is an f64, so the ends show as they are. */
static void check_ends(const example *it, lb_type in, lb_arithmetic arithmetic, double exact,
                       double reach, double slack) {
    row_call *call = call_for(it, in, LB_F64);
    lb_band_ends ends;
    size_t last = bind_call(call, arithmetic) - 1;
    SUCCEEDS(lb_band_at(call->band, last, &ends, &error));
    if (!(fabs(exact - ends.low - reach) <= slack && fabs(ends.high - exact - reach) <= slack) ||
        ends.may_be_nan)
        fail_msg("%s in %s reaches %g below and %g above %.17g, and not %g", it->formula,
                 lb_types[in].name, exact - ends.low, ends.high - exact, exact, reach);
    free_call(call);
}

/* A mean of two terms, 0.5 and 2.5: one addition, sqrt(2) more, and a division. */
#define MEAN ((1 + M_SQRT2) * 3 / 2 + 4 * 1.5)
/* Of the distances -1 and 1: each is subtracted and squared, and then they are added. */
#define SQUARES (2 * (2 * (MEAN + 1) + 1) + 2)

TEST(each_op_is_widened_by_its_steps) {
    static const struct {
        example example;
        double exact, reach; /* in u */
    } rows[] = {
        {{"x -> sum(x)", 4, {{0.5, 0, -0.25, 1.5}}}, 1.75, 2 * 2.25},
        {{"x -> sum(x)", 3, {{0, 0.75, 0}}}, 0.75, 0},
        {{"x -> sum(x)", 3, {{3, -2, 5}}}, 6, 0},
        {{"x -> cumsum(x)", 3, {{0.5, -0.25, 1.5}}}, 1.75, 2 * 2.25},
        {{"x -> amax(x)", 3, {{0.5, 0.75, -1}}}, 0.75, 0},
        {{"x -> mean(x)", 4, {{0.5, 1.5, -1.5, 3.5}}}, 1, (3 + 2) * 7 / 4.0 + 4},
        {{"x -> prod(x)", 3, {{1.5, 0.5, -3}}}, -2.25, 2 * 2.25},
        {{"x -> prod(x)", 3, {{2, -3, 5}}}, -30, 0},
        {{"x -> prod(x)", 3, {{0x1p60, 0x1.8p60, 0x1p-120}}}, 1.5, 2 * 1.5},
        {{"x -> var(x)", 2, {{0.5, 2.5}}}, 2, SQUARES + 4 * 2},
        {{"x -> std(x, 0)", 2, {{0.5, 2.5}}}, 1, (SQUARES / 2 + 4) / 2 + 4},
        {{"(a, b) -> dot(a, b)", 2, {{0.5, 1.5}, {3, -0.5}}}, 0.75, 2.25 + 2.25},
        {{"x -> norm(x)", 2, {{1.5, 2}}}, 2.5, (2.25 + 6.25) / 5 + 4 * 2.5},
        {{"x -> softmax(x)", 2, {{100.5, 100.5}}}, 0.5, (4 + 5 + 4) * 0.5},
        {{"x -> softmax(x)", 3, {{-INFINITY, 0.5, -1}}},
         E / (1 + E),
         (8.5 + (4 + 8.5 * E) / (1 + E) + 1 + 4) * E / (1 + E)},
        {{"x -> softmax(x)", 2, {{0.5, -INFINITY}}}, 0, 0},
        {{"x -> log_softmax(x)", 2, {{0.5, 0.5}}}, -M_LN2, 5 + 4 + (4 + 1) * M_LN2},
        {{"x -> logsumexp(x)", 2, {{0.5, 0.5}}}, 0.5 + M_LN2, 5 + 4 + 4 * M_LN2 + 0.5 + M_LN2},
        {{"(x, t) -> cross_entropy(x, t)", 2, {{0.5, 0.5}, {1}}}, M_LN2, 5 + 4 + (4 + 1) * M_LN2},
        {{"(x, w) -> rms_norm(x, w, 0)", 1, {{1.5}, {0.5}}},
         0.5,
         ((1 + 1 + 4 + 1) / 2.0 + 4 + 4 + 1 + 1) * 0.5},
        {{"(x, w, b) -> layer_norm(x, w, b, 0)", 2, {{0.5, 2.5}, {1, 1}, {0, 2}}},
         3,
         MEAN + 1 + (SQUARES / 2 + 4 + 1) / 2 + 4 + 4 + 1 + 3},
        {{"(a, b) -> a @ b", 3, {{0.5, 0, 1.5}, {3, 7, -0.5}}}, 0.75, 2 * 2.25},
        {{"(a, b) -> a @ b", 2, {{5, 3}, {3, -7}}}, -6, 0},
        {{"(x, w, b) -> linear(x, w, b)", 2, {{0.5, 1.5}, {3, -0.5}, {4}}},
         4.75,
         2 * (2.25 + 4) + 4.75},
        {{"(x, w, b) -> b - x @ w", 2, {{0.5, 1.5}, {3, -0.5}, {4}}}, 3.25, 2 * (2.25 + 4) + 3.25},
        /* The score is widened by 2 u of 0.25, which the weight's lower end gets twice. */
        {{"(q, k, v) -> attention(q, k, v, 1)", 1, {{0.5}, {0.5}, {1.5}}},
         1.5,
         (1 + 4 + 4 + 4 + 1 + 1) * 1.5},
    };
    for (size_t i = 0; i < LB_COUNT(rows); i++) {
        double exact = rows[i].exact, reach = rows[i].reach;
        check_ends(&rows[i].example, LB_F32, all_in(LB_F32), exact, reach * 0x1p-23,
                   reach * 0x1p-33);
        /* Doubles work these out, so their own roundings show. */
        check_ends(&rows[i].example, LB_F64, all_in(LB_F64), exact, reach * 0x1p-52,
                   (reach / 3 + fmin(reach, 3 * fabs(exact))) * 0x1p-52);
    }
}

TEST(claims_set_the_widths) {
    const double u = 0x1p-23;
    const example sum = {"x -> sum(x)", 3, {{0.5, -0.25, 1.5}}},
                  product = {"(a, b) -> a @ b", 2, {{0.5, 1.5}, {3, -0.5}}},
                  prod = {"x -> prod(x)", 3, {{1.5, 0.5, -3}}},
                  linear = {"(x, w, b) -> linear(x, w, b)", 1, {{0.5}, {3}, {4}}},
                  wholes = {"x -> sum(x)", 2, {{0x1p23, -1}}},
                  biased = {"(x, w, b) -> linear(x, w, b)", 1, {{1}, {3}, {0x1p20}}},
                  stored = {"x -> stored(sum(x))", 1, {{1.5}}};
    lb_arithmetic plain = all_in(LB_F32), tree = plain, tf32 = plain, hopper = plain;
    tree.depth = 1;
    tf32.compute.bits = 11;
    hopper.accumulate.bits = 14;
    const struct {
        const example *example;
        lb_type in;
        lb_arithmetic arithmetic;
        double exact, reach;
    } rows[] = {
        {&sum, LB_F32, tree, 1.75, 2.25 * u},
        {&sum, LB_F32, hopper, 1.75, 3 * 2.25 * 0x1p-13},
        {&sum, LB_F32, tf32, 1.75, 2.25 * 0x1p-10},
        {&sum, LB_F16, tf32, 1.75, 2 * 2.25 * u},
        {&product, LB_F32, tf32, 0.75, 2 * 2.25 * 0x1p-10},
        {&product, LB_BF16, tf32, 0.75, 2 * 2.25 * u},
        {&product, LB_E4M3FN, hopper, 0.75, 2 * 2.25 * 0x1p-13},
        {&prod, LB_F16, tf32, -2.25, 2 * 2.25 * 0x1p-10},
        {&linear, LB_F32, hopper, 5.5, 2 * 5.5 * 0x1p-13},
        {&wholes, LB_F32, plain, 0x1p23 - 1, 1},
        {&biased, LB_F32, plain, 0x1p20 + 3, 0},
        {&biased, LB_F32, hopper, 0x1p20 + 3, 2 * 0x1p20 * 0x1p-13},
        {&stored, LB_BF16, plain, 1.5, 1.5 * 0x1p-7},
    };
    for (size_t i = 0; i < LB_COUNT(rows); i++)
        check_ends(rows[i].example, rows[i].in, rows[i].arithmetic, rows[i].exact, rows[i].reach,
                   rows[i].reach / 200);
}

static void check_fate(row_call *call, lb_arithmetic arithmetic, double got, lb_fate fate) {
    size_t last = bind_call(call, arithmetic) - 1;
    wanted(call, last, 1);
    lb_fates fates = fates_of(call, last, 1, &got);
    if (*fates.fate != fate || (fates.used > 1) != (fate == LB_OUT_OF_BAND))
        fail_msg("%s of %g... gives %g the fate %d and not %d; it uses %g", call->params.formula,
                 *call->values[0], got, *fates.fate, fate, fates.used);
    free_call(call);
}

TEST(fates_at_the_edges) {
    const double inf = INFINITY;
    const struct {
        example example;
        lb_type type;
        double got;
        lb_fate fate;
    } rows[] = {
        {{"x -> sum(x)", 2, {{1, 0x1.8p-8}}}, LB_BF16, 1 + 0x1p-7, LB_IN_BAND},
        {{"x -> sum(x)", 2, {{1, 0x1.8p-8}}}, LB_BF16, 1, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 3, {{0.5, 1e-9, -0.5}}}, LB_F32, 0, LB_IN_WIDE_BAND},
        {{"x -> sum(x)", 3, {{0.5, 1e-9, -0.5}}}, LB_F32, 1e-6, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{6e4, 6e4}}}, LB_F16, inf, LB_IN_BAND},
        {{"x -> sum(x)", 2, {{6e4, 6e4}}}, LB_F16, 65504, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 3, {{6e4, 6e4, -6e4}}}, LB_F16, inf, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 3, {{3e38, 3e38, -3e38}}}, LB_F32, inf, LB_IN_WIDE_BAND},
        {{"x -> sum(x)", 3, {{3e38, 3e38, -3e38}}}, LB_F32, 0, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{448, 448}}}, LB_E4M3FN, NAN, LB_IN_BAND},
        {{"x -> sum(x)", 2, {{448, 448}}}, LB_E4M3FN, 448, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{1e-40, 1e-40}}}, LB_F32, 0, LB_IN_WIDE_BAND},
        {{"x -> sum(x)", 2, {{1e-6, 1e-6}}}, LB_F16, 0, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{NAN, 1}}}, LB_F32, 1, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{inf, 1}}}, LB_F32, NAN, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{inf, -inf}}}, LB_F32, 0, LB_OUT_OF_BAND},
        {{"x -> sum(x)", 2, {{inf, -inf}}}, LB_F32, inf, LB_OUT_OF_BAND},
        /* A running mean stays at the first, if it flushes each step. */
        {{"x -> mean(x)",
          8,
          {{0, 0x1.fp-126, 0x2.fp-126, 0x3.fp-126, 0x4.fp-126, 0x5.fp-126, 0x6.fp-126,
            0x7.fp-126}}},
         LB_F32,
         0,
         LB_IN_WIDE_BAND},
        {{"x -> mean(x)", 2, {{inf, 1}}}, LB_F32, NAN, LB_ALSO_ALLOWED},
        {{"x -> softmax(x)", 2, {{-0x1.fffffep127, 0.5}}}, LB_F32, 1, LB_IN_BAND},
        {{"(x, m) -> softmax(x + m)", 2, {{-0.5, 0.5}, {-0x1.fffffep127, 0}}},
         LB_F32,
         1,
         LB_IN_BAND},
        {{"x -> sum(exp(2*x))", 2, {{3e38, 0.5}}}, LB_F32, inf, LB_IN_WIDE_BAND},
        {{"x -> amax(x)", 2, {{NAN, 1}}}, LB_F32, 1, LB_OUT_OF_BAND},
        {{"x -> prod(x)", 2, {{1e30, 0.75}}}, LB_F32, inf, LB_OUT_OF_BAND},
        {{"x -> prod(x)", 3, {{1e30, 1e30, 1e-30}}}, LB_F32, inf, LB_IN_WIDE_BAND},
        {{"x -> prod(x)", 2, {{1e-37, 0.75}}}, LB_F32, 0, LB_OUT_OF_BAND},
        {{"x -> prod(x)", 3, {{1e-30, 1e-30, 1e30}}}, LB_F32, 0, LB_IN_WIDE_BAND},
        {{"x -> var(x)", 1, {{1.5}}}, LB_F32, 0, LB_OUT_OF_BAND},
        {{"x -> norm(x)", 1, {{1e-200}}}, LB_F64, 1e-200, LB_IN_WIDE_BAND},
        {{"x -> norm(x)", 1, {{1e200}}}, LB_F64, 1e200, LB_IN_WIDE_BAND},
        {{"(a, b) -> -a @ b", 2, {{0.1, 1}, {10, -1}}}, LB_F64, -0x1p-54, LB_IN_WIDE_BAND},

        {{"x -> softmax(x)", 2, {{NAN, 1}}}, LB_F32, 1, LB_OUT_OF_BAND},
        {{"x -> softmax(x)", 2, {{1, inf}}}, LB_F32, 1, LB_ALSO_ALLOWED},
        {{"x -> softmax(x)", 2, {{1, inf}}}, LB_F32, 0, LB_OUT_OF_BAND},
        {{"x -> softmax(x)", 2, {{-inf, -inf}}}, LB_F32, 0.5, LB_OUT_OF_BAND},
        {{"x -> logsumexp(x)", 2, {{inf, 1}}}, LB_F32, inf, LB_IN_BAND},
        {{"x -> logsumexp(x)", 2, {{inf, 1}}}, LB_F32, NAN, LB_ALSO_ALLOWED},
        {{"x -> logsumexp(x)", 2, {{-inf, -inf}}}, LB_F32, -inf, LB_IN_BAND},
        {{"x -> logsumexp(x)", 2, {{-inf, -inf}}}, LB_F32, NAN, LB_ALSO_ALLOWED},
        {{"x -> logsumexp(x)", 2, {{-inf, -inf}}}, LB_F32, 0, LB_OUT_OF_BAND},
        {{"x -> logsumexp(x)", 2, {{inf, NAN}}}, LB_F32, inf, LB_OUT_OF_BAND},
        {{"(q, k, v) -> attention(q, k, v)", 2, {{1}, {-inf, -inf}, {2, 3}}},
         LB_F32,
         0,
         LB_ALSO_ALLOWED},
        {{"(q, k, v) -> attention(q, k, v)", 2, {{1}, {-inf, -inf}, {2, 3}}},
         LB_F32,
         2.5,
         LB_OUT_OF_BAND},
        {{"(q, k, v) -> attention(q, k, v)", 2, {{1}, {1, 1}, {2, NAN}}},
         LB_F32,
         1,
         LB_OUT_OF_BAND},
    };
    for (size_t i = 0; i < LB_COUNT(rows); i++)
        check_fate(call_for(&rows[i].example, rows[i].type, rows[i].type),
                   all_in(rows[i].type == LB_F64 ? LB_F64 : LB_F32), rows[i].got, rows[i].fate);
}

TEST(a_limit_passes_in_any_precision) {
    check_fate(call_for(&(example){"x -> var(x)", 2, {{INFINITY, 1}}}, LB_F32, LB_F32),
               all_in(LB_BF16), INFINITY, LB_ALSO_ALLOWED);
}

/* The first band is 3 ULP to each side. A result counts from the nearest number that rounds to it.
 */
TEST(a_result_uses_a_share_of_its_side) {
    static const struct {
        example example;
        lb_type type;
        double got, used;
    } rows[] = {{{"x -> sum(x)", 3, {{0.5, 0.25, 0.75}}}, LB_F32, 1.5, 0},
                {{"x -> sum(x)", 3, {{0.5, 0.25, 0.75}}}, LB_F32, 1.5 + 0x2p-23, 1.5 / 3},
                {{"x -> sum(x)", 3, {{0.5, 0.25, 0.75}}}, LB_F32, 1.5 - 0x5p-23, 4.5 / 3},
                {{"x -> sum(x)", 2, {{6e4, 6e4}}}, LB_F16, INFINITY, 0}};
    for (size_t i = 0; i < LB_COUNT(rows); i++) {
        row_call *call = call_for(&rows[i].example, rows[i].type, rows[i].type);
        wanted(call, 0, bind_call(call, all_in(LB_F32)));
        assert_true(fabs(fates_of(call, 0, 1, &rows[i].got).used - rows[i].used) < 1e-4);
        free_call(call);
    }
}

TEST(a_saturated_sum_is_the_largest_value) {
    for (int is_right = 0; is_right < 2; is_right++) {
        row_call *call = call_for(&(example){"x -> sum(x)", 2, {{6e4, 6e4}}}, LB_F16, LB_F16);
        call->params.sat = true;
        check_fate(call, all_in(LB_F32), is_right ? 65504 : INFINITY,
                   is_right ? LB_IN_BAND : LB_OUT_OF_BAND);
    }
}

TEST(only_a_tie_is_another_right_position) {
    static const lb_fate fates[] = {LB_OUT_OF_BAND, LB_OUT_OF_BAND, LB_IN_BAND,
                                    LB_OUT_OF_BAND, LB_ALSO_RIGHT,  LB_OUT_OF_BAND};
    for (int turn = 0; turn < 4 * (int)LB_COUNT(fates); turn++) {
        row_call *call = call_for(&(example){"x -> argmax(x)", 4, {{1, 5, 4, 5}}},
                                  turn & 1 ? LB_I8 : LB_F32, LB_I32);
        int got = turn / 4 - 1;
        call->params.sat = turn & 2;
        check_fate(call, all_in(LB_F32), got, fates[got + 1]);
    }
}

/* The right result then names another element, or none. */
TEST(a_position_may_be_past_its_type) {
    for (int place = 200; place <= 300; place += 100) {
        row_call *call = new_call("x -> argmax(x)", LB_I32, LB_I8);
        shape_input(call, 0, lb_vector_shape(400))[place] = 1;
        check_fate(call, all_in(LB_F32), 7, LB_OUT_OF_BAND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_op_is_widened_by_its_steps),
                                       cmocka_unit_test(claims_set_the_widths),
                                       cmocka_unit_test(fates_at_the_edges),
                                       cmocka_unit_test(a_limit_passes_in_any_precision),
                                       cmocka_unit_test(a_result_uses_a_share_of_its_side),
                                       cmocka_unit_test(a_saturated_sum_is_the_largest_value),
                                       cmocka_unit_test(only_a_tie_is_another_right_position),
                                       cmocka_unit_test(a_position_may_be_past_its_type)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
