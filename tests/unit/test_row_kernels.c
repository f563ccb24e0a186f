/* A sound kernel over rows never leaves its band. Each op is written plainly here, for a machine
 * that a seed chooses: its order of summation, its rounding, and how far its functions err. */
#include "tests/unit/row_calls.h"

static struct {
    lb_precision accumulate, compute, stored;
    mpfr_rnd_t rounding;
    bool flushes, fuses, varies;
    enum { BALANCED, IN_TURN, IN_EIGHTS, ANY_TREE, TREES } tree;
    enum { AS_GIVEN, SHUFFLED, BY_VALUE, ORDERS } order;
    int ulps; /* that a function is off by, before it is rounded */
    uint64_t state;
} machine;

#define NUMBER(name, value)                                                                        \
    MPFR_DECL_INIT(name, 128);                                                                     \
    mpfr_set_d(name, value, MPFR_RNDN)

static double rounded(lb_precision to, mpfr_ptr x, bool flushes) {
    if (!mpfr_regular_p(x))
        return mpfr_get_d(x, MPFR_RNDN);
    long place = lround(fmax((double)mpfr_get_exp(x) - 1, logb(to.least_normal))) + 1 - to.bits;
    mpfr_mul_2si(x, x, -place, MPFR_RNDN);
    mpfr_rint(x, x, machine.rounding);
    double y = ldexp(mpfr_get_d(x, MPFR_RNDN), (int)place);
    return fabs(y) > to.largest ? y * INFINITY : flushes && fabs(y) < to.least_normal ? 0 : y;
}

static double fused(lb_precision to, double a, double b, double c) {
    NUMBER(x, a);
    mpfr_mul_d(x, x, b, MPFR_RNDN);
    mpfr_add_d(x, x, c, machine.rounding);
    return rounded(to, x, machine.flushes);
}

static double add(double a, double b) {
    return fused(machine.compute, a, 1, b);
}

static double times(double a, double b) {
    return fused(machine.compute, a, b, 0);
}

static double load(double x) {
    return times(x, 1);
}

static double store(double a) {
    NUMBER(x, a);
    return machine.varies ? load(rounded(machine.stored, x, false)) : a;
}

static double off(mpfr_ptr x) {
    if (mpfr_regular_p(x))
        mpfr_add_d(x, x, ldexp(machine.ulps, (int)mpfr_get_exp(x) - machine.compute.bits),
                   MPFR_RNDN);
    return rounded(machine.compute, x, machine.flushes);
}

static double apply(lb_mpfr_function *f, double a) {
    NUMBER(x, a);
    f(x, x, MPFR_RNDN);
    return off(x);
}

static double over(double a, double b) {
    NUMBER(x, a);
    mpfr_div_d(x, x, b, MPFR_RNDN);
    return off(x);
}

static double exponential(double x) {
    return machine.fuses ? apply(mpfr_exp2, times(x, load(M_LOG2E))) : apply(mpfr_exp, x);
}

typedef struct {
    double a, b; /* its factors */
} term;

static int by_value(const void *left, const void *right) {
    const term *x = left, *y = right;
    return (x->a * x->b < y->a * y->b) - (x->a * x->b > y->a * y->b);
}

static double add_tree(const term *terms, int count) { /* NOLINT(misc-no-recursion) */
    if (count == 1)
        return fused(machine.accumulate, terms->a, terms->b, 0);
    int half = machine.tree == BALANCED   ? count / 2
               : machine.tree == ANY_TREE ? lb_draw_between(&machine.state, 1, count - 1)
               : machine.tree == IN_EIGHTS && count > 8 ? (count - 1) / 8 * 8
                                                        : count - 1;
    term last = machine.fuses && half == count - 1
                    ? terms[half]
                    : (term){add_tree(terms + half, count - half), 1};
    return fused(machine.accumulate, last.a, last.b, add_tree(terms, half));
}

static double add_terms(term *terms, int count) {
    for (int i = 1; i < count && machine.order == SHUFFLED; i++) {
        term *other = &terms[lb_draw_between(&machine.state, 0, i)], moved = *other;
        *other = terms[i];
        terms[i] = moved;
    }
    bool has_nan = false;
    for (int i = 0; i < count; i++)
        has_nan |= isnan(terms[i].a * terms[i].b);
    if (machine.order == BY_VALUE && !has_nan)
        qsort(terms, (size_t)count, sizeof *terms, by_value);
    return add_tree(terms, count);
}

static double total(const double *x, int n) {
    term terms[LONGEST];
    for (int i = 0; i < n; i++)
        terms[i] = (term){x[i], 1};
    return add_terms(terms, n);
}

/* With a bias, unless that is null. */
static double inner(const double *a, const double *b, int stride, int n, const double *bias) {
    term terms[LONGEST + 1] = {{bias ? *bias : 0, 1}};
    for (int i = 0; i < n; i++)
        terms[i + !!bias] = (term){a[i], b[i * stride]};
    return add_terms(terms, n + !!bias);
}

static double sum_of_products(const double *a, const double *b, int n) {
    double products[LONGEST];
    for (int i = 0; i < n; i++)
        products[i] = times(a[i], b[i]);
    return total(products, n);
}

/* A running value is no tree, and its truncations would all add up. */
static bool runs(void) {
    return machine.varies && machine.tree == IN_TURN && machine.rounding == MPFR_RNDN;
}

/* Returns the mean, and gives the sum of the squares of the distances from it. */
static double moments(const double *x, int n, double *squares) {
    double mean = runs() ? 0 : over(total(x, n), n), d[LONGEST];
    for (int i = 0; i < n; i++)
        d[i] = add(x[i], -mean);
    *squares = runs() ? 0 : sum_of_products(d, d, n);
    for (int i = 0; i < n && runs(); i++) { /* Welford */
        double next = fused(machine.accumulate, x[i], 1, 0),
               before = fused(machine.accumulate, next, 1, -mean);
        NUMBER(step, before);
        mpfr_div_si(step, step, i + 1, MPFR_RNDN);
        mean =
            fused(machine.accumulate, rounded(machine.accumulate, step, machine.flushes), 1, mean);
        *squares = fused(machine.accumulate, before, add(next, -mean), *squares);
    }
    return mean;
}

static double top(const double *x, int n) {
    double most = -INFINITY;
    for (int i = 0; i < n; i++)
        most = isnan(most) || x[i] <= most ? most : x[i];
    return most;
}

/* Returns their sum. Online, it is rescaled whenever a tile raises the maximum. */
static double weights(const double *x, int n, double *weight) {
    int tile = runs() ? 16 : n;
    double sum = 0;
    for (int first = 0; first < n; first += tile) {
        int count = n - first < tile ? n - first : tile;
        double before = top(x, first), most = top(x, first + count);
        for (int i = 0; i < count; i++)
            weight[i] = exponential(add(x[first + i], -most));
        if (most != -INFINITY || tile == n)
            sum = fused(machine.accumulate, sum,
                        most > before ? exponential(add(before, -most)) : 1, total(weight, count));
    }
    double most = top(x, n);
    for (int i = 0; i < n; i++)
        weight[i] = exponential(add(x[i], -most));
    return sum;
}

static double log_of_weights(const double *x, int n) {
    double sum = weights(x, n, (double[LONGEST]){0});
    return isinf(top(x, n)) ? NAN : apply(mpfr_log, sum);
}

/* Each gives result `i` for a row x of the first input, and all of the others. */
typedef double kernel(const double *x, const double *y, const double *z, int n, int i);
#define KERNEL(name)                                                                               \
    static double name(const double *x, __attribute__((unused)) const double *y,                   \
                       __attribute__((unused)) const double *z, int n,                             \
                       __attribute__((unused)) int i)

KERNEL(sum) {
    return total(x, n);
}

KERNEL(cumsum) {
    return (void)n, total(x, i + 1);
}

KERNEL(mean) {
    return moments(x, n, &(double){0});
}

KERNEL(prod) {
    lb_precision in = machine.varies ? machine.compute : machine.accumulate;
    double product = 1;
    for (int k = 0; k < n; k++)
        product = fused(in, product, x[machine.order == AS_GIVEN ? k : n - 1 - k], 0);
    return product;
}

KERNEL(amax) {
    return top(x, n);
}

KERNEL(var) {
    double squares;
    moments(x, n, &squares);
    return over(squares, n - 1);
}

KERNEL(std) {
    return apply(mpfr_sqrt, var(x, y, z, n, i));
}

KERNEL(dot) {
    return machine.fuses ? inner(x, y, 1, n, NULL) : sum_of_products(x, y, n);
}

KERNEL(norm) {
    return apply(mpfr_sqrt, dot(x, x, z, n, i));
}

KERNEL(softmax) {
    double weight[LONGEST], sum = weights(x, n, weight);
    return machine.varies ? times(weight[i], over(1, sum)) : over(weight[i], sum);
}

KERNEL(log_softmax) {
    return add(add(x[i], -top(x, n)), -log_of_weights(x, n));
}

KERNEL(logsumexp) {
    return isinf(top(x, n)) && machine.varies ? top(x, n) : add(top(x, n), log_of_weights(x, n));
}

KERNEL(cross_entropy) {
    return -log_softmax(x, y, z, n, (int)*y);
}

KERNEL(rms_norm) {
    double square = add(over(dot(x, x, z, n, i), n), load(1e-5));
    return times(store(machine.fuses ? times(x[i], apply(mpfr_rec_sqrt, square))
                                     : over(x[i], apply(mpfr_sqrt, square))),
                 y[i]);
}

KERNEL(layer_norm) {
    double squares, mean = moments(x, n, &squares);
    double scale = apply(mpfr_rec_sqrt, add(over(squares, n), load(1e-5)));
    double normal = times(add(x[i], -mean), scale);
    return machine.fuses ? fused(machine.compute, normal, y[i], z[i])
                         : add(times(normal, y[i]), z[i]);
}

KERNEL(matmul) {
    return inner(x, y + i, OTHER, n, NULL);
}

KERNEL(linear) {
    return machine.varies ? inner(x, y + i * n, 1, n, &z[i])
                          : fused(machine.compute, inner(x, y + i * n, 1, n, NULL), 1, z[i]);
}

/* It may store the weights before it divides by their sum, as FlashAttention does. */
KERNEL(attention) {
    double score[LONGEST] = {0}, weight[LONGEST];
    for (int k = 0; k < n; k++)
        score[k] = times(inner(x, y + k * OTHER, 1, OTHER, NULL), 1 / sqrt(OTHER));
    double sum = weights(score, n, weight);
    for (int k = 0; k < n; k++)
        weight[k] = store(machine.fuses ? weight[k] : over(weight[k], sum));
    double result = inner(weight, z + i, OTHER, n, NULL);
    return machine.fuses ? over(result, sum) : result;
}

static const struct op {
    const char *formula;
    kernel *kernel;
} ops[] = {{"x -> sum(x)", sum},
           {"x -> cumsum(x)", cumsum},
           {"x -> mean(x)", mean},
           {"x -> prod(x)", prod},
           {"x -> amax(x)", amax},
           {"x -> var(x)", var},
           {"x -> std(x)", std},
           {"(a, b) -> dot(a, b)", dot},
           {"x -> norm(x)", norm},
           {"x -> softmax(x)", softmax},
           {"x -> log_softmax(x)", log_softmax},
           {"x -> logsumexp(x)", logsumexp},
           {"(x, t) -> cross_entropy(x, t)", cross_entropy},
           {"(x, w) -> rms_norm(x, w, 1e-5)", rms_norm},
           {"(x, w, b) -> layer_norm(x, w, b)", layer_norm},
           {"(a, b) -> a @ b", matmul},
           {"(x, w, b) -> linear(x, w, b)", linear},
           {"(q, k, v) -> attention(q, k, v)", attention}};

/* Bits of 0 are the type's own. With a depth, the trees are balanced. */
static const struct claim {
    lb_type in, to, accumulate, compute;
    int accumulate_bits, compute_bits, depth;
} claims[] = {
    {LB_F32, LB_F32, LB_F32, LB_F32, 0, 0, 0},     {LB_F64, LB_F64, LB_F64, LB_F64, 0, 0, 0},
    {LB_BF16, LB_BF16, LB_F32, LB_F32, 0, 0, 0},   {LB_F16, LB_F32, LB_F32, LB_F32, 0, 0, 0},
    {LB_F32, LB_F32, LB_F32, LB_F32, 0, 11, 0},    {LB_E4M3FN, LB_F32, LB_F32, LB_F32, 14, 0, 0},
    {LB_F32, LB_F32, LB_F32, LB_F32, 14, 0, 0},    {LB_F32, LB_F32, LB_F32, LB_BF16, 0, 0, 0},
    {LB_BF16, LB_BF16, LB_BF16, LB_BF16, 0, 0, 0}, {LB_F16, LB_F16, LB_F16, LB_F16, 0, 0, 0},
    {LB_F32, LB_F32, LB_F16, LB_F32, 0, 11, 0},    {LB_F32, LB_F32, LB_F32, LB_F32, 0, 0, 8}};

static void choose_machine(const struct claim *claim, uint64_t *state) {
    machine.accumulate = lb_precision_of(claim->accumulate);
    machine.compute = lb_precision_of(claim->compute);
    machine.stored = lb_precision_of(claim->in);
    if (claim->accumulate_bits)
        machine.accumulate.bits = claim->accumulate_bits;
    if (claim->compute_bits)
        machine.compute.bits = claim->compute_bits;
    machine.state = lb_draw(state);
    machine.rounding = lb_draw_below(state, 2) ? MPFR_RNDN : MPFR_RNDZ;
    machine.flushes = lb_draw_below(state, 2);
    machine.fuses = lb_draw_below(state, 2);
    machine.varies = lb_draw_below(state, 2);
    machine.tree = claim->depth ? BALANCED : lb_draw_below(state, TREES);
    machine.order = lb_draw_below(state, ORDERS);
    machine.ulps = lb_draw_between(state, -2, 2);
}

/* Tries one result of each row. Returns how many lie in a band that says something. */
static int try_machine(row_call *call, const struct op *op, int length, size_t count,
                       const char *about) {
    static double loaded[3][LONGEST * OTHER];
    double results[ROWS * LONGEST] = {0};
    size_t tried[ROWS];
    int cols = (int)count / ROWS, told = 0;
    for (int i = 0; i < call->params.inputs; i++)
        for (int64_t k = 0; k < lb_shape_count(&call->shape[i]); k++)
            loaded[i][k] =
                call->params.in[i] == LB_I64 ? call->values[i][k] : load(call->values[i][k]);
    for (int row = 0; row < ROWS; row++) {
        int col = lb_draw_between(&machine.state, 0, cols - 1);
        tried[row] = (size_t)row * cols + col;
        results[tried[row]] = op->kernel(loaded[0] + row * lb_shape_count(call->shape) / ROWS,
                                         loaded[1], loaded[2], length, col);
    }
    lb_fates fates = fates_of(call, 0, count, results);
    for (int row = 0; row < ROWS; row++) {
        size_t i = tried[row];
        lb_band_ends ends;
        told += fates.fate[i] == LB_IN_BAND;
        if (fates.fate[i] != LB_OUT_OF_BAND)
            continue;
        SUCCEEDS(lb_band_at(call->band, i, &ends, &error));
        fail_msg("%s, %s: result %zu is %a, outside [%a, %a]", op->formula, about, i, results[i],
                 ends.low, ends.high);
    }
    return told;
}

static void try_claim(const struct op *op, const struct claim *claim) {
    static const int lengths[] = {1, 2, 3, 7, 33};
    uint64_t state = lb_hash_text((uint64_t)(claim - claims), op->formula);
    row_call *call = new_call(op->formula, claim->in, claim->to);
    int told = 0;
    choose_machine(claim, &state);
    lb_arithmetic arithmetic = {machine.accumulate, machine.compute,
                                claim->depth ? claim->depth : 65536};
    for (int turn = 0; turn < 2 * KINDS; turn++) {
        kind values = turn % KINDS;
        int length =
            lb_draw_below(&state, 20) ? lengths[lb_draw_below(&state, LB_COUNT(lengths))] : LONGEST;
        char about[64];
        snprintf(about, sizeof about, "claim %d, kind %d, length %d", (int)(claim - claims), values,
                 length);
        draw_inputs(call, length, values, turn < KINDS ? SPREAD : values, &state);
        size_t count = bind_call(call, arithmetic);
        SUCCEEDS(lb_tensors_truth(call->tensors, 0, count, &call->truth, &error));
        for (int machines = 0; machines < 3; machines++) {
            choose_machine(claim, &state);
            told += try_machine(call, op, length, count, about);
        }
    }
    assert_true(told >= KINDS * ROWS); /* or the bands would be too wide to say anything */
    free_call(call);
}

TEST(sound_kernels_stay_in_their_bands) {
    for (const struct op *op = ops; op < ops + LB_COUNT(ops); op++)
        for (const struct claim *claim = claims; claim < claims + LB_COUNT(claims); claim++)
            try_claim(op, claim);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sound_kernels_stay_in_their_bands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
