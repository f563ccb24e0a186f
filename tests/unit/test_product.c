/* Products of matrices against GMP's rationals, and the same bits from each of the BLAS's kernels.
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "core/random.h"
#include "ref/estimates/estimate.h"
#include "ref/tensors/product.h"
#include "tests/unit/support.h"

typedef enum { NORMAL, POSITIVE, SCALED, SPARSE, WHOLE, FULL, CANCELLING, ANY_BITS } family;
enum { FAMILIES = ANY_BITS + 1 };

/* An operand, as its lines: the rows of the first, or the columns of the second. */
typedef struct {
    lb_type type;
    int64_t lines, length, line_stride, stride;
    char *memory, *data;
} operand;

enum { ALONG, ACROSS, BACKWARD_WITH_GAPS, LAYOUTS };

static operand operand_new(lb_type type, int64_t lines, int64_t length, int layout) {
    int64_t strides[][2] = {{length, 1}, {1, lines}, {-2 * length - 1, -2}};
    operand x = {type, lines, length, strides[layout][0], strides[layout][1], NULL, NULL};
    int64_t span = llabs((lines - 1) * x.line_stride + (length - 1) * x.stride);
    assert_non_null(x.memory = calloc((size_t)span + 1, lb_types[type].size));
    x.data = x.memory + (x.stride < 0 ? (size_t)span * lb_types[type].size : 0);
    return x;
}

static char *place(const operand *x, int64_t line, int64_t t) {
    return x->data + (line * x->line_stride + t * x->stride) * (int64_t)lb_types[x->type].size;
}

static long double get(const operand *x, int64_t line, int64_t t) {
    return lb_to_real(&lb_types[x->type], lb_load(x->type, place(x, line, t), 0).part[0]);
}

static void set_bits(const operand *x, int64_t line, int64_t t, uint64_t bits) {
    lb_store(x->type, place(x, line, t), 0, lb_real(bits & lb_types[x->type].all_ones));
}

static void set(const operand *x, int64_t line, int64_t t, double value) {
    const lb_type_info *type = &lb_types[x->type];
    set_bits(x, line, t,
             type->kind == LB_FLOAT ? lb_nearest_float(type, value)
                                    : (uint64_t)(int64_t)(type->sign ? value : fabs(value)));
}

static double uniform(uint64_t *seed) {
    return ((double)(lb_draw(seed) >> 11) + 1) * 0x1p-53;
}

static double draw(family kind, int64_t line, uint64_t *seed) {
    double u = uniform(seed), normal = sqrt(-2 * log(u)) * cos(2 * M_PI * uniform(seed));
    return kind == POSITIVE ? u
           : kind == SCALED ? ldexp(normal + 3, (int)(line * 7 % 25) - 14)
           : kind == SPARSE ? lb_only_if(lb_draw_below(seed, 9) == 0, normal)
           : kind == WHOLE  ? rint(40 * normal)
           : kind == FULL   ? 2 - u * 0x1p-12 /* the sums of slices' products reach their limit */
                            : normal;
}

/* With CANCELLING, the second half of a line is the first times `sign`. */
static void fill(const operand *x, family kind, int sign, uint64_t *seed) {
    for (int64_t i = 0; i < x->lines; i++)
        for (int64_t t = 0, half = x->length / 2; t < x->length; t++) {
            if (kind == CANCELLING && t >= half && t < 2 * half)
                set(x, i, t, sign * (double)get(x, i, t - half));
            else if (kind != ANY_BITS)
                set(x, i, t, draw(kind, i, seed));
            else if (x->type == LB_F64)
                set(x, i, t, ldexp(draw(NORMAL, i, seed), lb_draw_between(seed, -120, 120)));
            else
                set_bits(x, i, t, lb_draw(seed));
            if (!isfinite(get(x, i, t)))
                set(x, i, t, 1);
        }
}

/* Of the lines from these on. */
static lb_product product_from(const operand *a, int64_t row, const operand *b, int64_t col) {
    int64_t m = a->lines - row, n = b->lines - col;
    double *results = malloc((size_t)(4 * m * n) * sizeof *results);
    lb_line *lines = malloc((size_t)(m + n) * sizeof *lines);
    if (!results || !lines)
        abort();
    lb_product p = {results, results + m * n, results + 2 * m * n, results + 3 * m * n,
                    lines,   lines + m};
    assert_true(lb_multiply((lb_matrix){a->type, place(a, row, 0), a->line_stride, a->stride},
                            (lb_matrix){b->type, place(b, col, 0), b->stride, b->line_stride}, m,
                            a->length, n, &p));
    return p;
}

static void free_product(lb_product *p) {
    free(p->head);
    free(p->row);
}

static void check_lines(const operand *x, const lb_line *lines) {
    for (int64_t i = 0; i < x->lines; i++) {
        long double least = 0, most = 0;
        int64_t count = 0;
        bool whole = true;
        for (int64_t t = 0; t < x->length; t++) {
            long double size = fabsl(get(x, i, t));
            count += size != 0;
            whole &= size == floorl(size);
            least = size != 0 && (least == 0 || size < least) ? size : least;
            most = fmaxl(most, size);
        }
        if (lines[i].left_out)
            continue;
        assert_int_equal(lines[i].count, count);
        assert_int_equal(lines[i].whole, whole);
        long double cut = lb_types[x->type].kind == LB_INTEGER && most > 0x1p53 ? 0x1p-52 : 0;
        assert_true(fabsl(lines[i].least - least) <= cut * least);
        assert_true(fabsl(lines[i].most - most) <= cut * most);
    }
}

static void set_rational(mpq_t out, long double x) {
    mpq_t rest;
    mpq_init(rest);
    mpq_set_d(out, (double)x);
    mpq_set_d(rest, (double)(x - (double)x));
    mpq_add(out, out, rest);
    mpq_clear(rest);
}

static int compare(mpq_t q, double x, mpq_t scratch) {
    mpq_set_d(scratch, x);
    return mpq_cmp(q, scratch);
}

typedef struct {
    int64_t left_out, inexact;
    double widest; /* tail, of the size of a result that is not nearly cancelled */
} findings;

static findings check(const operand *a, const operand *b) {
    lb_product p = product_from(a, 0, b, 0);
    findings found = {0};
    check_lines(a, p.row);
    check_lines(b, p.col);
    mpq_t sum, size, x, y;
    mpq_inits(sum, size, x, y, NULL);
    for (int64_t at = 0; at < a->lines * b->lines; at++) {
        int64_t i = at / b->lines, j = at % b->lines;
        if (p.row[i].left_out || p.col[j].left_out) {
            found.left_out++;
            continue;
        }
        mpq_set_d(sum, -p.head[at]);
        mpq_set_d(size, 0);
        for (int64_t t = 0; t < a->length; t++) {
            set_rational(x, get(a, i, t));
            set_rational(y, get(b, j, t));
            mpq_mul(x, x, y);
            mpq_add(sum, sum, x);
            mpq_abs(x, x);
            mpq_add(size, size, x);
        }
        int low = compare(sum, p.low[at], x), high = compare(sum, p.high[at], x);
        if (!(low == 0 && high == 0) && !(low > 0 && high < 0))
            fail_msg("%s, k = %" PRId64 ": the tail %a is not in %a, %a", lb_types[a->type].name,
                     a->length, mpq_get_d(sum), p.low[at], p.high[at]);
        assert_true(compare(size, p.size[at], x) <= 0);
        assert_true(compare(size, p.size[at] * (1 - 0x1p-10), x) >= 0);
        found.inexact += low != 0;
        if (low != 0)
            found.widest = fmax(found.widest, (p.high[at] - p.low[at]) /
                                                  fmax(fabs(p.head[at]), p.size[at] * 0x1p-8));
    }
    mpq_clears(sum, size, x, y, NULL);
    free_product(&p);
    return found;
}

static findings check_and_free(operand a, operand b) {
    findings found = check(&a, &b);
    free(a.memory);
    free(b.memory);
    return found;
}

static findings check_family(lb_type first, lb_type second, family kind, int64_t m, int64_t k,
                             int64_t n, uint64_t *seed) {
    operand a = operand_new(first, m, k, (int)lb_draw_below(seed, LAYOUTS));
    operand b = operand_new(second, n, k, (int)lb_draw_below(seed, LAYOUTS));
    fill(&a, kind, 1, seed);
    fill(&b, kind, -1, seed);
    findings found = check_and_free(a, b);
    assert_int_equal(found.left_out, 0);
    assert_true(found.widest < 0x1p-89);
    return found;
}

TEST(every_type_and_family_is_enclosed_and_short_data_is_exact) {
    uint64_t seed = 1;
    const int64_t lengths[] = {1, 2, 7, 33, 512, 1030};
    for (lb_type type = 0; type < (lb_type)LB_TYPE_COUNT; type++)
        for (int kind = 0; kind < FAMILIES && lb_type_in(type, LB_REAL_TYPES); kind++)
            for (size_t i = 0; i < LB_COUNT(lengths); i++) {
                int64_t m = lengths[i] < 512 ? 5 : 2, n = m / 2 + 1;
                findings found = check_family(type, type, (family)kind, m, lengths[i], n, &seed);
                bool is_long = kind == ANY_BITS
                                   ? lb_types[type].emax > 15 || type == LB_I64 || type == LB_U64
                                   : type == LB_F64 && kind != WHOLE;
                is_long |= type == LB_E8M0; /* it has 2^-127 in place of 0 */
                if (!is_long && found.inexact)
                    fail_msg("%s, family %d: not exact", lb_types[type].name, kind);
            }
}

TEST(shapes_that_span_tiles_and_operands_of_two_types) {
    uint64_t seed = 2;
    const int64_t shapes[][3] = {{515, 3, 2}, {2, 3, 515}, {33, 9, 35}, {1, 20011, 1}};
    const lb_type types[] = {LB_F16, LB_F64, LB_I64, LB_F32, LB_E4M3FN};
    for (size_t i = 0; i < LB_COUNT(shapes); i++)
        for (size_t j = 0; j + 1 < LB_COUNT(types); j++)
            check_family(types[j], types[j + 1], (i + j) % 2 ? NORMAL : ANY_BITS, shapes[i][0],
                         shapes[i][1], shapes[i][2], &seed);
}

TEST(a_huge_element_that_meets_a_zero_costs_nothing) {
    uint64_t seed = 3;
    const lb_type types[] = {LB_BF16, LB_F32, LB_F64};
    for (size_t i = 0; i < LB_COUNT(types); i++) {
        operand a = operand_new(types[i], 3, 600, ALONG), b = operand_new(types[i], 2, 600, ACROSS);
        for (int t = 0; t < 600; t++) {
            for (int row = 0; row < 3; row++)
                set(&a, row, t, t % 100 == 1 ? 0 : (t % 100 ? 1e-30 : 1e30) * uniform(&seed));
            for (int col = 0; col < 2; col++)
                set(&b, col, t, t % 100 == 0 ? 0 : (t % 100 > 1 ? 1e-30 : -1e30) * uniform(&seed));
        }
        findings found = check_and_free(a, b);
        assert_int_equal(found.left_out, 0);
        assert_true(found.widest < 0x1p-89);
    }
}

TEST(a_line_that_is_left_out_spoils_no_other) {
    uint64_t seed = 4;
    const double odd[] = {NAN, INFINITY, -INFINITY, DBL_MAX, 0x1p-1074, -0x1p-600};
    for (size_t i = 0; i <= LB_COUNT(odd); i++) {
        operand a = operand_new(LB_F64, 3, 600, ACROSS), b = operand_new(LB_F64, 4, 600, ALONG);
        fill(&a, NORMAL, 1, &seed);
        fill(&b, SPARSE, 1, &seed);
        if (i < LB_COUNT(odd)) {
            set(&a, 1, 599, odd[i]);
            set(&b, 2, 0, odd[i]);
        }
        for (int t = 0; i == LB_COUNT(odd) && t < 600; t++) { /* too many slices */
            set(&a, 1, t, ldexp(1, t % 500 - 250));
            set(&b, 2, t, ldexp(1, 250 - t % 500));
        }
        assert_int_equal(check_and_free(a, b).left_out, 4 + 3 - 1);
    }
}

static uint64_t hash_result(uint64_t hash, const lb_product *p, int64_t at) {
    const double parts[] = {p->head[at], p->low[at], p->high[at], p->size[at]};
    for (size_t i = 0; i < LB_COUNT(parts); i++)
        hash = lb_hash(hash, lb_bits_of(parts[i]));
    return hash;
}

TEST(a_result_does_not_depend_on_the_other_lines) {
    uint64_t seed = 5;
    operand a = operand_new(LB_F64, 520, 20, ALONG), b = operand_new(LB_F64, 260, 20, ACROSS);
    fill(&a, NORMAL, 1, &seed);
    fill(&b, ANY_BITS, 1, &seed);
    lb_product all = product_from(&a, 0, &b, 0), some = product_from(&a, 500, &b, 250);
    for (int i = 0; i < 20 * 10; i++)
        assert_int_equal(hash_result(0, &some, i),
                         hash_result(0, &all, (500 + i / 10) * 260 + 250 + i % 10));
    free_product(&all);
    free_product(&some);
    free(a.memory);
    free(b.memory);
}

static uint64_t digest(void) {
    uint64_t seed = 6, hash = 0;
    const lb_type types[] = {LB_BF16, LB_F32, LB_F64};
    const family kinds[] = {NORMAL, FULL, ANY_BITS};
    for (size_t i = 0; i < LB_COUNT(types) * LB_COUNT(kinds); i++) {
        operand a = operand_new(types[i / 3], 19, 700, ALONG);
        operand b = operand_new(types[i / 3], 13, 700, ACROSS);
        fill(&a, kinds[i % 3], 1, &seed);
        fill(&b, kinds[i % 3], 1, &seed);
        lb_product p = product_from(&a, 0, &b, 0);
        for (int at = 0; at < 19 * 13; at++)
            hash = hash_result(hash, &p, at);
        free_product(&p);
        free(a.memory);
        free(b.memory);
    }
    return hash;
}

/* OpenBLAS chooses its kernel as it is loaded, so each choice takes a process. */
TEST(every_kernel_of_the_blas_and_every_instruction_set_give_the_same_bits) {
    const struct {
        const char *name;
        lb_isa needs;
    } cores[] = {{"Prescott", LB_GENERIC}, {"Nehalem", LB_AVX2},    {"Sandybridge", LB_AVX2},
                 {"Haswell", LB_AVX2},     {"SkylakeX", LB_AVX512}, {"ARMV8", LB_NEON}};
    uint64_t want = digest();
    for (size_t i = 0; i < LB_COUNT(cores); i++) {
        if (!lb_isa_available(cores[i].needs))
            continue;
        char command[100], got[32] = "";
        snprintf(command, sizeof command, "OPENBLAS_CORETYPE=%s /proc/%d/exe %d", cores[i].name,
                 getpid(), cores[i].needs);
        FILE *child = popen(command, "r");
        assert_non_null(child);
        assert_non_null(fgets(got, sizeof got, child));
        assert_int_equal(pclose(child), 0);
        assert_int_equal(strtoull(got, NULL, 16), want);
    }
}

TEST(the_module_is_found_and_shows_nothing_of_openblas) {
    digest();
    char path[PATH_MAX + 32] = "";
    assert_true(readlink("/proc/self/exe", path, PATH_MAX) > 0);
    snprintf(strrchr(path, '/'), 32, "/liblastbit_blas.so");
    void *module = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(module);
    const char *names[] = {"cblas_dgemm", "dgemm_", "gotoblas", "blas_memory_alloc", "xerbla_"};
    for (size_t i = 0; i < LB_COUNT(names); i++)
        assert_null(dlsym(module, names[i]));
}

/* With the number of an instruction set, it prints the digest. */
int main(int count, char **words) {
    if (count == 2) {
        lb_isa_set((lb_isa)strtol(words[1], NULL, 10));
        return printf("%" PRIx64 "\n", digest()) < 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_family_is_enclosed_and_short_data_is_exact),
        cmocka_unit_test(shapes_that_span_tiles_and_operands_of_two_types),
        cmocka_unit_test(a_huge_element_that_meets_a_zero_costs_nothing),
        cmocka_unit_test(a_line_that_is_left_out_spoils_no_other),
        cmocka_unit_test(a_result_does_not_depend_on_the_other_lines),
        cmocka_unit_test(every_kernel_of_the_blas_and_every_instruction_set_give_the_same_bits),
        cmocka_unit_test(the_module_is_found_and_shows_nothing_of_openblas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
