/* The exact values of the ops over rows, against GMP's fractions. A root, an exponential or a
 * logarithm is MPFR's, at far more bits than can matter. */
#include "tests/unit/row_calls.h"

enum { BITS = 2304, MOST_FRACTIONS = 1 << 12 };

/* Each lasts for one result. */
static struct {
    mpq_t item[MOST_FRACTIONS];
    int used, started;
} pool;

typedef mpq_srcptr fraction;

static mpq_ptr of(double x) {
    assert_true(pool.used < MOST_FRACTIONS);
    if (pool.used == pool.started)
        mpq_init(pool.item[pool.started++]);
    mpq_set_d(pool.item[pool.used], x);
    return pool.item[pool.used++];
}

static fraction by(void (*operate)(mpq_ptr, fraction, fraction), fraction a, fraction b) {
    mpq_ptr out = of(0);
    operate(out, a, b);
    return out;
}

#define PLUS(a, b) by(mpq_add, a, b)
#define LESS(a, b) by(mpq_sub, a, b)
#define TIMES(a, b) by(mpq_mul, a, b)
#define OVER(a, b) by(mpq_div, a, b)

static fraction apply(lb_mpfr_function *f, fraction a) {
    MPFR_DECL_INIT(x, BITS);
    mpq_ptr out = of(0);
    mpfr_set_q(x, a, MPFR_RNDN);
    f(x, x, MPFR_RNDN);
    mpfr_get_q(out, x);
    return out;
}

/* To nearest, and ties to even. An integer wraps. */
static uint64_t bits_for(lb_type id, fraction z) {
    const lb_type_info *type = &lb_types[id];
    MPFR_DECL_INIT(x, BITS);
    if (type->kind == LB_INTEGER)
        return mpz_get_ui(mpq_numref(z)) * (uint64_t)mpq_sgn(z) & type->all_ones;
    if (mpq_sgn(z) == 0)
        return 0;
    if (mpfr_set_q(x, z, MPFR_RNDZ)) /* so that it is no tie */
        (mpq_sgn(z) > 0 ? mpfr_nextabove : mpfr_nextbelow)(x);
    long place =
        (mpfr_get_exp(x) > type->emin ? mpfr_get_exp(x) - 1 : type->emin) - type->fraction_bits;
    mpfr_mul_2si(x, x, -place, MPFR_RNDN);
    mpfr_rint(x, x, MPFR_RNDN);
    uint64_t bits = 0;
    put(id, &bits, 0, ldexp(mpfr_get_d(x, MPFR_RNDN), (int)place));
    return bits;
}

/* Each gives result `i` for a row x of the first input, and all of the others. */
typedef fraction definition(const double *x, const double *y, const double *z, int n, int i);
#define OP(name)                                                                                   \
    static fraction name(const double *x, __attribute__((unused)) const double *y,                 \
                         __attribute__((unused)) const double *z, int n,                           \
                         __attribute__((unused)) int i)

static fraction inner(const double *a, const double *b, int stride, int n) {
    fraction sum = of(0);
    for (int k = 0; k < n; k++)
        sum = PLUS(sum, TIMES(of(a[k]), of(b[k * stride])));
    return sum;
}

OP(sum) {
    return inner(x, &(double){1}, 0, n);
}

OP(cumsum) {
    return (void)n, sum(x, y, z, i + 1, i);
}

OP(mean) {
    return OVER(sum(x, y, z, n, i), of(n));
}

OP(prod) {
    fraction product = of(1);
    for (int k = 0; k < n; k++)
        product = TIMES(product, of(x[k]));
    return product;
}

OP(amax) {
    double most = *x;
    for (int k = 0; k < n; k++)
        most = fmax(most, x[k]);
    return of(most);
}

OP(dot) {
    return inner(x, y, 1, n);
}

OP(var) {
    fraction middle = mean(x, y, z, n, i);
    return LESS(OVER(inner(x, x, 1, n), of(n)), TIMES(middle, middle));
}

OP(std) {
    return apply(mpfr_sqrt, OVER(TIMES(var(x, y, z, n, i), of(n)), of(n - 0.5)));
}

OP(norm) {
    return apply(mpfr_sqrt, inner(x, x, 1, n));
}

static fraction root_with_eps(fraction a) {
    return apply(mpfr_sqrt, PLUS(a, OVER(of(1), of(1e5))));
}

OP(rms_norm) {
    return OVER(TIMES(of(x[i]), of(y[i])), root_with_eps(OVER(inner(x, x, 1, n), of(n))));
}

OP(layer_norm) {
    return PLUS(OVER(TIMES(LESS(of(x[i]), mean(x, y, z, n, i)), of(y[i])),
                     root_with_eps(var(x, y, z, n, i))),
                of(z[i]));
}

OP(matmul) {
    return inner(x, y + i, OTHER, n);
}

OP(linear) {
    return PLUS(inner(x, y + i * n, 1, n), of(z[i]));
}

/* The sum of exp(x[k] - x[i]). */
OP(weights) {
    fraction sum = of(0);
    for (int k = 0; k < n; k++)
        sum = PLUS(sum, apply(mpfr_exp, LESS(of(x[k]), of(x[i]))));
    return sum;
}

OP(softmax) {
    return OVER(of(1), weights(x, y, z, n, i));
}

static int place_of_maximum(const double *x, int n) {
    int place = 0;
    for (int k = 0; k < n; k++)
        place = x[k] > x[place] ? k : place;
    return place;
}

OP(logsumexp) {
    int top = place_of_maximum(x, n);
    return PLUS(of(x[top]), apply(mpfr_log, weights(x, y, z, n, top)));
}

OP(log_softmax) {
    return LESS(of(x[i]), logsumexp(x, y, z, n, i));
}

OP(cross_entropy) {
    return LESS(logsumexp(x, y, z, n, i), of(x[(int)*y]));
}

OP(attention) {
    fraction sum = of(0), weighted = of(0), first = inner(x, y, 1, OTHER);
    for (int k = 0; k < n; k++) {
        fraction lead = LESS(inner(x, y + k * OTHER, 1, OTHER), first),
                 weight = apply(mpfr_exp, OVER(lead, of(sqrt(OTHER))));
        sum = PLUS(sum, weight);
        weighted = PLUS(weighted, TIMES(weight, of(z[k * OTHER + i])));
    }
    return OVER(weighted, sum);
}

static const struct op {
    const char *formula;
    definition *value;
    enum { RING, ALGEBRAIC, EXPONENTIAL } needs;
} ops[] = {{"x -> sum(x)", sum, RING},
           {"x -> cumsum(x)", cumsum, RING},
           {"x -> prod(x)", prod, RING},
           {"x -> amax(x)", amax, RING},
           {"(a, b) -> dot(a, b)", dot, RING},
           {"(a, b) -> a @ b", matmul, RING},
           {"(x, w, b) -> linear(x, w, b)", linear, RING},
           {"x -> mean(x)", mean, ALGEBRAIC},
           {"x -> var(x, 0)", var, ALGEBRAIC},
           {"x -> std(x, 0.5)", std, ALGEBRAIC},
           {"x -> norm(x)", norm, ALGEBRAIC},
           {"(x, w) -> rms_norm(x, w, 1e-5)", rms_norm, ALGEBRAIC},
           {"(x, w, b) -> layer_norm(x, w, b)", layer_norm, ALGEBRAIC},
           {"x -> softmax(x)", softmax, EXPONENTIAL},
           {"x -> log_softmax(x)", log_softmax, EXPONENTIAL},
           {"x -> logsumexp(x)", logsumexp, EXPONENTIAL},
           {"(x, t) -> cross_entropy(x, t)", cross_entropy, EXPONENTIAL},
           {"(q, k, v) -> attention(q, k, v)", attention, EXPONENTIAL}};

/* Four results of each call. */
static void compare(row_call *call, const struct op *op, int length, uint64_t *state) {
    lb_type to = call->params.to;
    int count = (int)bind_call(call, all_in(LB_F64)), cols = count / ROWS;
    const void *want = wanted(call, 0, (size_t)count);
    for (int turn = 0; turn < 4 && turn < count; turn++) {
        int at = count <= 4 ? turn : lb_draw_between(state, 0, count - 1);
        const double *x = call->values[0] + at / cols * lb_shape_count(call->shape) / ROWS;
        pool.used = 0;
        uint64_t right =
            bits_for(to, op->value(x, call->values[1], call->values[2], length, at % cols));
        double given = value_in(to, want, (size_t)at), expected = value_in(to, &right, 0);
        if (lb_load_bits(want, lb_types[to].size, (size_t)at) != right &&
            !(given == 0 && expected == 0) && !(isnan(given) && isnan(expected)))
            fail_msg("%s in %s, from %a on, length %d: result %d is %a, and not %a", op->formula,
                     lb_types[*call->params.in].name, *x, length, at, given, expected);
    }
}

static bool is_finite(const row_call *call) {
    bool all = true;
    for (int i = 0; i < call->params.inputs; i++)
        for (int64_t k = 0; k < lb_shape_count(&call->shape[i]); k++) {
            uint64_t bits = 0;
            put(call->params.in[i], &bits, 0, call->values[i][k]);
            all &= isfinite(value_in(call->params.in[i], &bits, 0));
        }
    return all;
}

TEST(floats_are_correctly_rounded) {
    static const lb_type types[][2] = {{LB_BF16, LB_BF16}, {LB_F16, LB_F16}, {LB_F32, LB_F32},
                                       {LB_F64, LB_F64},   {LB_F64, LB_F16}, {LB_E5M2, LB_E4M3FN}};
    for (size_t turn = 0; turn < LB_COUNT(ops) * LB_COUNT(types); turn++) {
        const struct op *op = &ops[turn / LB_COUNT(types)];
        const lb_type *type = types[turn % LB_COUNT(types)];
        row_call *call = new_call(op->formula, type[0], type[1]);
        uint64_t seed = turn;
        for (kind it = 0; it < (op->needs == EXPONENTIAL ? ROOT_OF_LARGEST : SPECIAL); it++) {
            int length = lb_draw_between(&seed, 1, it % 2 || op->needs == EXPONENTIAL ? 6 : 70);
            do
                draw_inputs(call, length, it, lb_draw_below(&seed, 2) ? it : SPREAD, &seed);
            while (!is_finite(call));
            compare(call, op, length, &seed);
        }
        free_call(call);
    }
}

/* The estimate of their sum spans nearly all doubles. */
TEST(huge_terms_of_both_signs_still_overflow) {
    static const lb_type types[] = {LB_F16, LB_BF16, LB_F32};
    for (size_t i = 0; i < LB_COUNT(types); i++) {
        row_call *call = new_call("x -> sum(x)", LB_F64, types[i]);
        double *x = shape_input(call, 0, lb_vector_shape(2));
        x[0] = -0x1.5p1023, x[1] = 0x1.cp1023;
        bind_call(call, all_in(LB_F64));
        assert_true(value_in(types[i], wanted(call, 0, 1), 0) == INFINITY);
        free_call(call);
    }
}

/* Each factor cancels, so the doubt of the product grows with every one. */
TEST(a_product_may_outgrow_its_estimate) {
    enum { LENGTH = 300 };
    row_call *call = new_call("x -> prod((exp(x) - 1)/x/1.25)", LB_F32, LB_F32);
    for (int power = 6; power < 40; power += 3) {
        double *x = shape_input(call, 0, lb_vector_shape(LENGTH));
        for (int i = 0; i < LENGTH; i++)
            x[i] = ldexp(1.3f, -power);
        bind_call(call, all_in(LB_F32));
        assert_true(value_in(LB_F32, wanted(call, 0, 1), 0) ==
                    (float)pow(expm1(*x) / *x / 1.25, LENGTH));
    }
    free_call(call);
}

TEST(integers_are_exact_and_wrap) {
    static const lb_type types[][2] = {
        {LB_I8, LB_I8}, {LB_I8, LB_I32}, {LB_U32, LB_U64}, {LB_I64, LB_I64}, {LB_I64, LB_F32}};
    for (const struct op *op = ops; op->needs == RING; op++)
        for (uint64_t turn = 0, seed = 0; turn < 3 * LB_COUNT(types); turn++) {
            row_call *call = new_call(op->formula, types[turn / 3][0], types[turn / 3][1]);
            int length = 1 + (int)(turn % 3 * (turn % 3) * 17);
            draw_inputs(call, length, POSITIVE, SPREAD, &seed);
            for (int i = 0; i < call->params.inputs; i++)
                for (int64_t k = 0; k < lb_shape_count(&call->shape[i]);
                     k++) /* odd, if it can be */
                    call->values[i][k] = 2 * rint(call->values[i][k] * (k % 2 ? 0x1p60 : 1e9)) + 1;
            compare(call, op, length, &seed);
            free_call(call);
        }
}

/* An element of an input that broadcasts to a shape, by its index in that. */
static double element(const row_call *call, int input, const lb_shape *all, int64_t index) {
    const lb_shape *own = &call->shape[input];
    int64_t offset = 0, stride = 1;
    for (int back = 1; back <= own->rank; back++) {
        int64_t extent = own->extent[own->rank - back], length = all->extent[all->rank - back];
        offset += extent > 1 ? index % extent * stride : 0;
        stride *= extent;
        index /= length > 1 ? length : 1;
    }
    return call->values[input][offset];
}

static void fill_with_wholes(row_call *call, int input, lb_shape shape, uint64_t *seed) {
    double *x = shape_input(call, input, shape);
    for (int64_t k = 0; k < lb_shape_count(&shape); k++)
        x[k] = lb_draw_between(seed, -3, 3);
}

/* Each result is a small whole number, so its band is that alone. The blocks have odd lengths, and
 * come from the middle on and then from the start. */
static void check_blocks(row_call *call, const double *expected) {
    size_t count = bind_call(call, all_in(LB_F32));
    const lb_shape *shape = &call->shape[LB_OUT + call->params.output];
    static uint64_t index[LB_BLOCK];
    static double got[LB_BLOCK];
    for (size_t done = 0, now; done < count; done += now) {
        size_t first = (done + count / 2) % count;
        now = (size_t)fmin(LB_BLOCK - 37, (double)(count - (first > done ? first : done)));
        const void *want = wanted(call, first, now);
        lb_indices_at(&call->params, shape, first, now, index);
        for (size_t i = 0; i < now; i++)
            got[i] = expected[index[i]] + (i % 5 == 4 ? 0.5 : 0);
        lb_fates fates = fates_of(call, first, now, got);
        for (size_t i = 0; i < now; i++)
            if (value_in(LB_F32, want, i) != expected[index[i]] ||
                fates.fate[i] != (i % 5 == 4 ? LB_OUT_OF_BAND : LB_IN_BAND))
                fail_msg("output %d in %s: position %zu is %g, and not %g; its fate is %d",
                         call->params.output, lb_format_shape(shape).text, first + i,
                         value_in(LB_F32, want, i), expected[index[i]], fates.fate[i]);
    }
}

/* The number of an element's row, for axes with a bit each. */
static int64_t row_of(const lb_shape *shape, unsigned axes, int64_t index) {
    int64_t row = 0;
    for (int64_t axis = shape->rank - 1, stride = 1; axis >= 0; index /= shape->extent[axis--])
        if (!(axes >> axis & 1)) {
            row += index % shape->extent[axis] * stride;
            stride *= shape->extent[axis];
        }
    return row;
}

TEST(rows_lie_along_any_axes) {
    static const struct {
        lb_shape x, w;
        lb_axes axes;
        unsigned bits;
    } rows[] = {{{2, {700, 7}}, {1, {7}}, {0, {0}}, 2},
                {{2, {40, 130}}, {2, {40, 130}}, {1, {-1}}, 2},
                {{2, {300, 9}}, {2, {300, 1}}, {1, {0}}, 1},
                {{3, {5, 33, 17}}, {3, {1, 33, 17}}, {1, {-2}}, 2},
                {{4, {3, 5, 7, 11}}, {4, {3, 1, 7, 11}}, {2, {2, 0}}, 5},
                {{2, {90, 1}}, {1, {1}}, {0, {0}}, 2},
                {{2, {2, 33001}}, {1, {33001}}, {0, {0}}, 2}};
    for (uint64_t turn = 0, seed = 0; turn < 3 * LB_COUNT(rows); turn++) {
        const lb_shape *shape = &rows[turn / 3].x;
        int64_t count = lb_shape_count(shape);
        row_call *call =
            new_call("(x, w) -> cumsum(x*w) - sum(x)*w, sum(x*w), w + 1", LB_F16, LB_F32);
        call->params.axes = rows[turn / 3].axes;
        call->params.output = (int)(turn % 3);
        for (int again = 0; again < 2; again++) { /* nothing of the first call may be left */
            double *expected = calloc(3 * (size_t)count, sizeof *expected);
            assert_non_null(expected);
            double *sum = expected + count, *dot = sum + count;
            fill_with_wholes(call, 0, *shape, &seed);
            fill_with_wholes(call, 1, rows[turn / 3].w, &seed);
            for (int64_t i = 0; i < count; i++)
                sum[row_of(shape, rows[turn / 3].bits, i)] += call->values[0][i];
            for (int64_t i = 0; i < count; i++) {
                int64_t row = row_of(shape, rows[turn / 3].bits, i);
                double w = element(call, 1, shape, i);
                dot[row] += call->values[0][i] * w;
                expected[i] = turn % 3 ? w + 1 : dot[row] - sum[row] * w;
            }
            check_blocks(call, turn % 3 == 1 ? dot : expected);
            free(expected);
        }
        free_call(call);
    }
}

/* With abs, the product is found term by term. One call serves for all the sizes. */
TEST(products_span_items_and_panels) {
    static const char *const formulas[] = {
        "(a, b, c) -> a @ b + c", "(a, b, c) -> transpose(transpose(b) @ transpose(a)) + c",
        "(a, b, c) -> (2*a - a) @ b + c"};
    static const struct {
        int64_t items, m, k, n;
        size_t formulas;
    } sizes[] = {{5, 7, 3, 11, 3},    {5, 7, 3, 11, 3}, {3, 37, 70, 29, 3},
                 {2, 2, 33001, 2, 3}, {4, 1, 1, 1, 3},  {1, 1100, 2, 1001, 1}};
    uint64_t seed = 0;
    for (size_t f = 0; f < LB_COUNT(formulas); f++) {
        row_call *call = new_call(formulas[f], LB_BF16, LB_F32);
        for (size_t s = 0; s < LB_COUNT(sizes) && f < sizes[s].formulas; s++) {
            int64_t items = sizes[s].items, m = sizes[s].m, k = sizes[s].k, n = sizes[s].n,
                    of_b = s % 2 ? items : 1;
            fill_with_wholes(call, 0, (lb_shape){3, {items, m, k}}, &seed);
            fill_with_wholes(call, 1, (lb_shape){3, {of_b, k, n}}, &seed);
            fill_with_wholes(call, 2, lb_vector_shape(n), &seed);
            double *expected = calloc((size_t)(items * m * n), sizeof *expected);
            assert_non_null(expected);
            for (int64_t i = 0; i < items * m * n; i++) {
                const double *a = call->values[0] + i / n * k,
                             *b = call->values[1] + i / (m * n) % of_b * k * n + i % n;
                expected[i] = call->values[2][i % n];
                for (int64_t t = 0; t < k; t++)
                    expected[i] += a[t] * b[t * n];
            }
            check_blocks(call, expected);
            free(expected);
        }
        free_call(call);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(floats_are_correctly_rounded),
                                       cmocka_unit_test(huge_terms_of_both_signs_still_overflow),
                                       cmocka_unit_test(a_product_may_outgrow_its_estimate),
                                       cmocka_unit_test(integers_are_exact_and_wrap),
                                       cmocka_unit_test(rows_lie_along_any_axes),
                                       cmocka_unit_test(products_span_items_and_panels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
