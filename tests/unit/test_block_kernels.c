/* The library's block-scaled kernels, against the vectors of make_block_kernels.py. */
#include <math.h>

#include <lastbit/kernels.h>

#include "core/random.h"
#include "core/simd/isa.h"
#include "core/tensor.h"
#include "core/value.h"
#include "tests/unit/support.h"

#define SHAPE(...) LB_COUNT(((int64_t[]){__VA_ARGS__})), ((int64_t[]){__VA_ARGS__})
#define ON_EACH_ISA(isa)                                                                           \
    for (int isa = 0; isa < LB_ISA_COUNT; isa++)                                                   \
        if (lb_isa_select(lb_isa_names[isa]) == LB_OK)

enum { UNWRITTEN = 0xa5, MOST_LISTED = 70 };

static const char *const rule_names[] = {"floor", "ceil", "even", "rceil", NULL};

static size_t count_of(const lb_tensor *x) {
    return (size_t)lb_extent_product(x->rank, x->shape);
}

/* It has no byte to spare, and cmocka guards its ends. */
static lb_tensor filled(int byte, bool nibbles, lb_type type, int rank, const int64_t *shape) {
    lb_tensor x = {NULL, type, rank, shape};
    size_t bytes = nibbles ? (count_of(&x) + 1) / 2 : count_of(&x) * lb_types[type].size;
    x.data = memset(test_malloc(bytes), byte, bytes);
    return x;
}

static uint64_t get(const lb_tensor *x, size_t i, bool nibbles) {
    return nibbles ? lb_load_bits(x->data, 1, i / 2) >> i % 2 * 4 & 0xf
                   : lb_load_bits(x->data, lb_types[x->type].size, i);
}

static void put(const lb_tensor *x, size_t i, bool nibbles, uint64_t bits) {
    if (nibbles)
        bits = (lb_load_bits(x->data, 1, i / 2) & 0xf0 >> i % 2 * 4) | (bits & 0xf) << i % 2 * 4;
    lb_store_bits(x->data, lb_types[x->type].size, i >> nibbles, bits);
}

static void release(const lb_tensor *a, const lb_tensor *b, const lb_tensor *c) {
    test_free(a->data);
    test_free(b->data);
    test_free(c->data);
}

typedef struct {
    size_t count;
    uint64_t bits[MOST_LISTED];
} list;

static list list_in(const lb_table *table, size_t row, const char *column) {
    list made = {0};
    for (char *text = (char *)lb_table_cell(table, row, column); *text;)
        made.bits[made.count++] = strtoull(text, &text, 16);
    return made;
}

/* The row's elements lie in one block of a column, and all else is zero. */
static void check_block(const lb_table *t, size_t row, int64_t length, int64_t cols, bool nibbles) {
    list x = list_in(t, row, "x"), want = list_in(t, row, "data");
    lb_tensor src = filled(0, false, type_in(t, row, "from"), SHAPE(length, cols));
    lb_tensor data = filled(UNWRITTEN, nibbles, type_in(t, row, "to"), 2, src.shape);
    lb_tensor scale = filled(UNWRITTEN, false, LB_E8M0, SHAPE((length + 31) / 32, cols));
    size_t start = (size_t)(length - 1) / 32 * 32, col = row % (size_t)cols;
    size_t first = start + row % ((size_t)length - start - x.count + 1);
    for (size_t i = 0; i < x.count; i++)
        put(&src, (first + i) * (size_t)cols + col, false, x.bits[i]);
    src.rank = data.rank = scale.rank = cols == 1 ? 1 : 2;
    assert_int_equal((nibbles ? lb_mx_quantize_x2 : lb_mx_quantize)(
                         *lb_table_cell(t, row, "family") == 't' ? LB_TUNED : LB_3510, &data,
                         &scale, &src, 0, 32,
                         (lb_mx_rule)lb_name_index(lb_table_cell(t, row, "rule"), rule_names),
                         (lb_mode)lb_name_index(lb_table_cell(t, row, "mode"), lb_mode_names)),
                     LB_OK);
    bool right =
        get(&scale, start / 32 * (size_t)cols + col, false) == list_in(t, row, "scale").bits[0];
    for (size_t i = 0; i < count_of(&data); i++) {
        size_t place = i / (size_t)cols - first;
        right &= get(&data, i, nibbles) ==
                 (i % (size_t)cols == col && place < x.count ? want.bits[place] : 0);
    }
    if (!right)
        fail_msg("%s: line %zu, as %d by %d", lb_isa_name(), row + 2, (int)length, (int)cols);
    release(&src, &data, &scale);
}

TEST(quantizers_give_the_right_answers) {
    lb_table t = vectors("kernel_quantize.csv", "family", 798);
    ON_EACH_ISA(isa) {
        for (size_t row = 0; row < t.rows; row++) {
            for (int nibbles = 0; nibbles <= lb_is_nibble(&lb_types[type_in(&t, row, "to")]);
                 nibbles++) {
                check_block(&t, row, 32, 1, nibbles);
                check_block(&t, row, 50, 1, nibbles);
                check_block(&t, row, 50, 34, nibbles);
            }
        }
    }
    lb_table_free(&t);
}

TEST(the_example_of_the_vendors_manual) {
    uint16_t x[] = {0, 16640, 17024, 17408};
    uint8_t data[4], scale[] = {UNWRITTEN, UNWRITTEN};
    assert_int_equal(lb_mx_quantize(LB_3510, &(lb_tensor){data, LB_E4M3FN, SHAPE(1, 4)},
                                    &(lb_tensor){scale, LB_E8M0, SHAPE(1, 1, 2)},
                                    &(lb_tensor){x, LB_BF16, SHAPE(1, 4)}, -1, 32, LB_MX_RCEIL,
                                    LB_RINT),
                     LB_OK);
    assert_memory_equal(data, ((uint8_t[]){0, 72, 96, 120}), 4);
    assert_memory_equal(scale, ((uint8_t[]){128, 0}), 2);
}

/* A block is quantized again on its own, with a zero after it if that makes its length odd. So it
 * goes the general way, and the whole tensor mostly the usual one. */
static void check_tensor(uint64_t *seed, const int64_t shape[3], int axis, int64_t block) {
    static const lb_type elements[] = {LB_E4M3FN, LB_E2M1, LB_E5M2, LB_E1M2, LB_E2M3, LB_E3M2};
    lb_type from = (lb_type)lb_draw_between(seed, LB_F16, LB_F32),
            to = elements[lb_draw_below(seed, 6)];
    lb_mx_rule rule = (lb_mx_rule)lb_draw_below(seed, 4);
    bool paired = lb_draw_below(seed, 2);
    bool nibbles = lb_is_nibble(&lb_types[to]) && shape[2] % 2 == 0 && block % 2 == 0;
    int64_t length = shape[axis], inner = lb_extent_product(2 - axis, shape + axis + 1);
    int64_t blocks = (length + block - 1) / block, scales[] = {shape[0], shape[1], shape[2], 2};
    blocks += paired && blocks % 2;
    scales[axis] = blocks >> paired;
    lb_tensor src = filled(0, false, from, 3, shape),
              data = filled(UNWRITTEN, nibbles, to, 3, shape);
    lb_tensor scale = filled(UNWRITTEN, false, LB_E8M0, 3 + paired, scales);
    for (size_t i = 0; i < count_of(&src); i++) { /* 16 binades; the low bits are often zero */
        uint64_t bits = lb_draw_below(seed, (uint64_t)16 << lb_types[from].fraction_bits);
        bits &= ~lb_low_bits(lb_draw_between(seed, 0, lb_types[from].fraction_bits));
        put(&src, i, false,
            (bits + lb_types[from].sign / 4) | (lb_draw(seed) & lb_types[from].sign));
    }
    assert_int_equal((nibbles ? lb_mx_quantize_x2 : lb_mx_quantize)(LB_TUNED, &data, &scale, &src,
                                                                    axis - 3, block, rule, LB_RINT),
                     LB_OK);
    for (int64_t i = 0; i < (int64_t)count_of(&scale); i++) {
        int64_t outer = i / inner / blocks, j = i / inner % blocks, col = i % inner;
        int64_t count = length - j * block < block ? length - j * block : block;
        int64_t first = (outer * length + j * block) * inner + col;
        count = count < 0 ? 0 : count;
        lb_tensor x = filled(0, false, from, SHAPE(count | 1)),
                  y = filled(0, false, to, 1, x.shape);
        lb_tensor byte = filled(0, false, LB_E8M0, SHAPE(1));
        for (int64_t k = 0; k < count; k++)
            put(&x, (size_t)k, false, get(&src, (size_t)(first + k * inner), false));
        assert_int_equal(lb_mx_quantize(LB_TUNED, &y, &byte, &x, 0, INT64_MAX, rule, LB_RINT),
                         LB_OK);
        int64_t at = paired ? ((outer * blocks + j) / 2 * inner + col) * 2 + j % 2 : i;
        assert_int_equal(get(&scale, (size_t)at, false), get(&byte, 0, false));
        for (int64_t k = 0; k < count; k++)
            assert_int_equal(get(&data, (size_t)(first + k * inner), nibbles),
                             get(&y, (size_t)k, false));
        release(&x, &y, &byte);
    }
    release(&src, &data, &scale);
}

TEST(a_tensor_is_quantized_as_its_blocks_are) {
    static const int64_t shapes[][3] = {{2, 3, 1120}, {3, 1, 2214},  {2, 70, 37},
                                        {66, 2, 48},  {1, 34, 1090}, {2, 0, 4}};
    static const int64_t blocks[] = {32, 96, 16, 7, 2000};
    uint64_t seed = 1;
    ON_EACH_ISA(isa) {
        for (size_t i = 0; i < LB_COUNT(shapes); i++)
            for (int axis = 0; axis < 3; axis++)
                for (size_t b = 0; b < LB_COUNT(blocks) && (b == 0 || shapes[i][axis] > 3); b++)
                    check_tensor(&seed, shapes[i], axis, blocks[b]);
    }
}

TEST(dequantizing_rounds_once) {
    lb_table t = vectors("kernel_dequantize.csv", "from", 162);
    ON_EACH_ISA(isa) {
        for (size_t row = 0; row < t.rows; row++) {
            list codes = list_in(&t, row, "data"), want = list_in(&t, row, "want");
            lb_tensor data = filled(0, false, type_in(&t, row, "from"), SHAPE(4));
            lb_tensor scale = filled(0, false, type_in(&t, row, "scale_type"), SHAPE(1));
            lb_tensor y = filled(UNWRITTEN, false, type_in(&t, row, "to"), SHAPE(4));
            for (size_t i = 0; i < codes.count; i++)
                put(&data, i, false, codes.bits[i]);
            put(&scale, 0, false, list_in(&t, row, "scale").bits[0]);
            float whole = (float)lb_to_real(&lb_types[LB_F32], list_in(&t, row, "whole").bits[0]);
            assert_int_equal(lb_dequantize(row % 2 ? LB_TUNED : LB_3510, &y, &data, &scale,
                                           (int64_t[]){16}, whole),
                             LB_OK);
            for (size_t i = 0; i < want.count; i++)
                if (get(&y, i, false) != want.bits[i])
                    fail_msg("%s: line %zu, element %zu", lb_isa_name(), row + 2, i);
            release(&data, &scale, &y);
        }
    }
    lb_table_free(&t);
}

static const float e2m1[] = {0, 0.5F, 1, 1.5F, 2, 3, 4, 6, -0.0F, -0.5F, -1, -1.5F, -2, -3, -4, -6};

TEST(each_element_gets_its_blocks_scale) {
    static const int64_t blocks[][3] = {
        {1, 1, 32}, {1, 32, 1}, {2, 16, 7}, {1, 1, 999}, {3, 35, INT64_MAX}};
    for (size_t b = 0; b < 2 * LB_COUNT(blocks); b++) {
        const int64_t *block = blocks[b / 2], shape[] = {3, 35, 71};
        const int64_t scales[] = {2 / block[0] + 1, 34 / block[1] + 1, 70 / block[2] + 1};
        bool nibbles = b % 2;
        lb_tensor data = filled(0, nibbles, LB_E2M1, 3, shape),
                  y = filled(UNWRITTEN, false, LB_F32, 3, shape);
        lb_tensor scale = filled(0, false, LB_E8M0, 3, scales);
        for (size_t i = 0; i < count_of(&data); i++)
            put(&data, i, nibbles, lb_random(b, i) % 16);
        for (size_t i = 0; i < count_of(&scale); i++)
            put(&scale, i, false, i % 5 == 4 ? 255 : lb_random(99, i) % 250);
        assert_int_equal(
            (nibbles ? lb_dequantize_x2 : lb_dequantize)(LB_TUNED, &y, &data, &scale, block, 1),
            LB_OK);
        for (int64_t i = 0; i < (int64_t)count_of(&y); i++) {
            int64_t at = (i / 71 / 35 / block[0] * scales[1] + i / 71 % 35 / block[1]) * scales[2] +
                         i % 71 / block[2];
            int byte = (int)get(&scale, (size_t)at, false);
            float got = ((float *)y.data)[i];
            assert_true(byte == 255
                            ? isnan(got)
                            : got == ldexpf(e2m1[get(&data, (size_t)i, nibbles)], byte - 127));
        }
        release(&data, &scale, &y);
    }
}

/* The operands on the device's layouts. Their padding is NaN, or -6 in fp4. */
typedef struct {
    lb_laid_out y, a, a_scale, b, b_scale;
    int64_t counts[5];
    bool nibbles;
} matmul;

static void lay_out(matmul *p, const lb_type types[2], int64_t matrices, int64_t m, int64_t k,
                    int64_t n) {
    int64_t blocks = (k + 63) / 64 * 2;
    assert_int_equal(lb_layout_make(&p->y.layout, LB_NZ, LB_F32, m, n, 16) |
                         lb_layout_make(&p->a.layout, LB_NZ, types[0], m, k, 0) |
                         lb_layout_make(&p->a_scale.layout, LB_ZZ, LB_E8M0, m, blocks, 2) |
                         lb_layout_make(&p->b.layout, LB_ZN, types[1], k, n, 0) |
                         lb_layout_make(&p->b_scale.layout, LB_NN, LB_E8M0, blocks, n, 0),
                     LB_OK);
    lb_laid_out *all[] = {&p->y, &p->a, &p->a_scale, &p->b, &p->b_scale};
    for (size_t i = 0; i < LB_COUNT(all); i++) {
        p->counts[i] = matrices * lb_layout_capacity(&all[i]->layout);
        all[i]->tensor = filled(0xff, p->nibbles && i % 2, all[i]->layout.type, 1, &p->counts[i]);
    }
}

static size_t place(const lb_laid_out *x, int64_t matrix, int64_t row, int64_t col) {
    return (size_t)(matrix * lb_layout_capacity(&x->layout) +
                    lb_layout_offset(&x->layout, row, col));
}

static lb_status multiply(lb_family family, const matmul *p) {
    return (p->nibbles ? lb_scaled_matmul_x2 : lb_scaled_matmul)(family, &p->y, &p->a, &p->a_scale,
                                                                 &p->b, &p->b_scale);
}

static void release_matmul(const matmul *p) {
    release(&p->y.tensor, &p->a.tensor, &p->b.tensor);
    test_free(p->a_scale.tensor.data);
    test_free(p->b_scale.tensor.data);
}

TEST(the_matmul_sums_each_block_in_f32) {
    lb_table t = vectors("kernel_matmul.csv", "a_type", 32);
    ON_EACH_ISA(isa) {
        for (size_t row = 0; row < t.rows; row++) {
            list a = list_in(&t, row, "a"), a_scale = list_in(&t, row, "a_scale");
            list b = list_in(&t, row, "b"), b_scale = list_in(&t, row, "b_scale");
            matmul p = {.nibbles = false};
            lay_out(&p, (lb_type[]){type_in(&t, row, "a_type"), type_in(&t, row, "b_type")}, 1, 1,
                    (int64_t)a.count, 1);
            for (int64_t k = 0; k < (int64_t)a.count; k++) {
                put(&p.a.tensor, place(&p.a, 0, 0, k), false, a.bits[k]);
                put(&p.b.tensor, place(&p.b, 0, k, 0), false, b.bits[k]);
                put(&p.a_scale.tensor, place(&p.a_scale, 0, 0, k / 32), false,
                    a_scale.bits[k / 32]);
                put(&p.b_scale.tensor, place(&p.b_scale, 0, k / 32, 0), false,
                    b_scale.bits[k / 32]);
            }
            assert_int_equal(multiply(LB_3510, &p), LB_OK);
            for (size_t i = 0; i < count_of(&p.y.tensor); i++)
                assert_int_equal(get(&p.y.tensor, i, false),
                                 i ? 0 : list_in(&t, row, "want").bits[0]);
            release_matmul(&p);
        }
    }
    lb_table_free(&t);
}

/* Sets an element and its scale, at random by their places, and gives their product. */
static float draw_value(const matmul *p, bool is_b, int64_t matrix, int64_t outer, int64_t k) {
    const lb_laid_out *x = is_b ? &p->b : &p->a, *scale = is_b ? &p->b_scale : &p->a_scale;
    size_t at = place(x, matrix, is_b ? k : outer, is_b ? outer : k);
    size_t scale_at = place(scale, matrix, is_b ? k / 32 : outer, is_b ? outer : k / 32);
    uint64_t code = lb_random(is_b, at) % 16, power = lb_random(2 + is_b, scale_at) % 4;
    put(&x->tensor, at, p->nibbles, code);
    put(&scale->tensor, scale_at, false, 127 + power);
    return e2m1[code] * (float)(1 << power);
}

/* No sum of these rounds. */
TEST(the_matmul_follows_the_layouts_and_ignores_their_padding) {
    enum { MATRICES = 2, M = 67, K = 70, N = 81 };
    static float a[MATRICES * M][K], b[MATRICES * N][K];
    ON_EACH_ISA(isa) {
        matmul p = {.nibbles = isa % 2};
        lay_out(&p, (lb_type[]){LB_E2M1, LB_E2M1}, MATRICES, M, K, N);
        for (int i = 0; i < MATRICES * M * K; i++)
            a[i / K][i % K] = draw_value(&p, false, i / K / M, i / K % M, i % K);
        for (int i = 0; i < MATRICES * N * K; i++)
            b[i / K][i % K] = draw_value(&p, true, i / K / N, i / K % N, i % K);
        assert_int_equal(multiply(LB_3510, &p), LB_OK);
        for (int i = 0; i < MATRICES * M * N; i++) {
            float want = 0;
            for (int k = 0; k < K; k++)
                want += a[i / N][k] * b[i / N / M * N + i % N][k];
            assert_true(((float *)p.y.tensor.data)[place(&p.y, i / N / M, i / N % M, i % N)] ==
                        want);
        }
        release_matmul(&p);
    }
}

TEST(the_device_has_fewer_quantizers) {
    int count[LB_TUNED + 1] = {0};
    for (int i = 0; i < (LB_TUNED + 1) * LB_TYPE_COUNT * LB_TYPE_COUNT; i++)
        for (int rule = -1; rule <= LB_MX_RCEIL + 1; rule++)
            for (int mode = 0; mode <= LB_NONE; mode++)
                count[i % 3] += lb_family_quantizes(
                    (lb_family)(i % 3), (lb_type)(i / 3 % LB_TYPE_COUNT),
                    (lb_type)(i / 3 / LB_TYPE_COUNT), 32, (lb_mx_rule)rule, (lb_mode)mode);
    assert_memory_equal(count, ((int[]){3 * (2 * 2 + 2 * 3 + 3), 0, 3 * 8 * 4 * 5}), sizeof count);
    assert_true(lb_family_quantizes(LB_3510, LB_BF16, LB_E2M1, 1024, LB_MX_FLOOR, LB_RINT));
    assert_false(lb_family_quantizes(LB_3510, LB_BF16, LB_E2M1, 1056, LB_MX_FLOOR, LB_RINT));
    assert_false(lb_family_quantizes(LB_3510, LB_BF16, LB_E2M1, 16, LB_MX_FLOOR, LB_RINT));
    assert_false(lb_family_quantizes(LB_3510, LB_F32, LB_E2M1, 64, LB_MX_FLOOR, LB_RINT));
    assert_false(lb_family_quantizes(LB_TUNED, LB_F32, LB_E2M1, 0, LB_MX_FLOOR, LB_RINT));
}

/* Each call differs from an accepted one in one way. */
TEST(refused_calls_write_nothing) {
    static char memory[3][1024], before[sizeof memory];
    lb_tensor x = {memory[0], LB_F32, SHAPE(2, 6)}, y = {memory[1], LB_E2M1, SHAPE(2, 6)};
    lb_tensor s = {memory[2], LB_E8M0, SHAPE(2, 2)};
    const int64_t block[] = {1, 4};
#define QUANTIZE(data, scale, src, axis, length)                                                   \
    lb_mx_quantize_x2(LB_TUNED, data, scale, src, axis, length, LB_MX_FLOOR, LB_RINT)
#define LIKE(t, ...) (&(lb_tensor){(t).data, (t).type, SHAPE(__VA_ARGS__)})
#define AS(t, as) (&(lb_tensor){(t).data, as, (t).rank, (t).shape})
#define AT(t, other) (&(lb_tensor){(char *)(other).data + 1, (t).type, (t).rank, (t).shape})
    assert_int_equal(QUANTIZE(&y, &s, &x, 1, 4), LB_OK);
    assert_int_equal(lb_dequantize_x2(LB_3510, &x, &y, &s, block, 2), LB_OK);
    assert_int_equal(lb_dequantize(LB_TUNED, &x, AS(y, LB_I8), AS(s, LB_F32), block, 1), LB_OK);
    memcpy(before, memset(memory, UNWRITTEN, sizeof memory), sizeof memory);
    const lb_status statuses[] = {
        QUANTIZE(&y, NULL, &x, 1, 4),
        QUANTIZE(&y, &s, &x, 2, 4),
        QUANTIZE(&y, &s, &x, -3, 4),
        QUANTIZE(&y, &s, &x, 1, 3),
        QUANTIZE(&y, &s, &x, 1, 6),
        QUANTIZE(&y, LIKE(s, 2, 2, 2), &x, 1, 4),
        QUANTIZE(&y, LIKE(s, 2, 1, 2, 1), &x, 1, 4),
        QUANTIZE(&y, AS(s, LB_U8), &x, 1, 4),
        QUANTIZE(AS(y, LB_E5M2), &s, &x, 1, 4),
        QUANTIZE(LIKE(y, 12), &s, &x, 1, 4),
        QUANTIZE(LIKE(y, 2, 5), &s, LIKE(x, 2, 5), 1, 4),
        QUANTIZE(AT(y, x), &s, &x, 1, 4),
        QUANTIZE(&y, AT(s, x), &x, 1, 4),
        QUANTIZE(&y, AT(s, y), &x, 1, 4),
        lb_mx_quantize(LB_3510, &y, LIKE(s, 2, 1), &x, 1, 32, LB_MX_FLOOR, LB_RINT),
        lb_dequantize(LB_3510_CANN92, &x, &y, &s, block, 1),
        lb_dequantize(LB_TUNED, &x, &y, &s, NULL, 1),
        lb_dequantize(LB_TUNED, &x, &y, &s, (int64_t[]){1, 0}, 1),
        lb_dequantize(LB_TUNED, &x, &y, &s, (int64_t[]){2, 4}, 1),
        lb_dequantize(LB_TUNED, &x, &y, LIKE(s, 4), block, 1),
        lb_dequantize(LB_TUNED, AS(x, LB_F64), &y, &s, block, 1),
        lb_dequantize(LB_TUNED, &x, AS(y, LB_F16), &s, block, 1),
        lb_dequantize(LB_TUNED, &x, &y, AS(s, LB_U8), block, 1),
        lb_dequantize(LB_TUNED, &x, AS(y, LB_I8), AS(s, LB_F32), block, 2),
        lb_dequantize(LB_TUNED, &x, AT(y, x), &s, block, 1),
        lb_dequantize(LB_TUNED, &x, &y, AT(s, x), block, 1),
        lb_dequantize_x2(LB_TUNED, &x, AS(y, LB_E5M2), &s, block, 1)};
    for (size_t i = 0; i < LB_COUNT(statuses); i++)
        if (statuses[i] != LB_INVALID)
            fail_msg("call %zu was accepted", i);
    assert_memory_equal(memory, before, sizeof memory);
}

TEST(a_matmul_is_refused_unless_all_its_operands_fit) {
    matmul right = {.nibbles = false}, wrong[10];
    lay_out(&right, (lb_type[]){LB_E4M3FN, LB_E5M2}, 2, 3, 40, 5);
    for (size_t i = 0; i < LB_COUNT(wrong); i++)
        wrong[i] = right;
    wrong[0].nibbles = true;
    wrong[1].b.tensor.type = wrong[1].b.layout.type = LB_E2M1;
    wrong[2].a.tensor.type = LB_E5M2;
    wrong[3].a_scale.tensor.type = wrong[3].a_scale.layout.type = LB_E4M3FN;
    wrong[4].b.tensor.shape = (int64_t[]){right.counts[3] / 2};
    wrong[5].a.tensor.data = right.y.tensor.data;
    wrong[6].b_scale.tensor.data = NULL;
    lb_layout_make(&wrong[7].b.layout, LB_ZN, LB_E5M2, 41, 5, 0);
    lb_layout_make(&wrong[8].a_scale.layout, LB_ZZ, LB_E8M0, 3, 1, 2);
    lb_layout_make(&wrong[9].y.layout, LB_NZ, LB_F32, 4, 5, 16);
    for (size_t i = 0; i < LB_COUNT(wrong); i++)
        assert_int_equal(multiply(LB_3510, &wrong[i]), LB_INVALID);
    assert_int_equal(multiply(LB_TUNED, &right), LB_INVALID);
    assert_int_equal(get(&right.y.tensor, 0, false), UINT32_MAX);
    assert_int_equal(multiply(LB_3510, &right), LB_OK);
    assert_true(isnan(((float *)right.y.tensor.data)[0]));
    release_matmul(&right);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantizers_give_the_right_answers),
        cmocka_unit_test(the_example_of_the_vendors_manual),
        cmocka_unit_test(a_tensor_is_quantized_as_its_blocks_are),
        cmocka_unit_test(dequantizing_rounds_once),
        cmocka_unit_test(each_element_gets_its_blocks_scale),
        cmocka_unit_test(the_matmul_sums_each_block_in_f32),
        cmocka_unit_test(the_matmul_follows_the_layouts_and_ignores_their_padding),
        cmocka_unit_test(the_device_has_fewer_quantizers),
        cmocka_unit_test(refused_calls_write_nothing),
        cmocka_unit_test(a_matmul_is_refused_unless_all_its_operands_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
