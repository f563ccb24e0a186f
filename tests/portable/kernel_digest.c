/* Prints a hash of every kernel's results on one instruction set. The suites judge the native
 * kernels; equal hashes carry that verdict to builds that have no MPFR, such as the NEON one. */
#include <inttypes.h>
#include <stdio.h>

#include <lastbit/kernels.h>

#include "core/random.h"
#include "core/tensor.h"
#include "core/value.h"

enum { COUNT = 65536 + 13 };

static _Alignas(64) uint64_t inputs[2][2 * COUNT], output[2 * COUNT];
static const int64_t shape[] = {COUNT};

static uint64_t special_part(const lb_type_info *part, uint64_t random) {
    uint64_t nan = part->nan, infinity = nan & (nan - 1), one = infinity >> 1 & infinity;
    const uint64_t kinds[] = {0, infinity, nan};
    return (random & part->sign) | (random % 16 < LB_COUNT(kinds) ? kinds[random % 16] : one);
}

/* A third each: any bits; bits with a tie below some place; and, for f32, values under 1. Complex
 * numbers end in a stretch of zeros, ones, infinities and NaNs. */
static lb_tensor fill(int operand, lb_type type) {
    const lb_type_info *part = lb_part_of(type);
    for (size_t i = 0; i < (size_t)COUNT * (size_t)lb_part_count(type); i++) {
        uint64_t bits = lb_random((uint64_t)operand, i);
        int place = (int)(lb_random(2, i) % (8 * part->size));
        if (lb_part_count(type) == 2 && i > COUNT)
            bits = special_part(part, bits);
        else if (part->size == 2 && operand == 0)
            bits = i;
        else if (i % 3 == 1)
            bits = (bits >> place | 1) << place >> (part->kind == LB_INTEGER ? i / 64 % 64 : 0);
        else if (i % 3 == 2 && type == LB_F32)
            bits = 0x3f800000 - bits % 0x4000000;
        bits &= part->all_ones;
        if (operand == 1 && part->kind == LB_INTEGER && (bits == 0 || bits == part->all_ones))
            bits = 3;
        lb_store_bits(inputs[operand], part->size, i, bits);
    }
    return (lb_tensor){inputs[operand], type, 1, shape};
}

static int failures;

static void show(const char *op, int variant, lb_status status, const lb_tensor *out) {
    const lb_type_info *part = lb_part_of(out->type);
    uint64_t hash = 0;
    for (int64_t i = 0; i < lb_extent_product(out->rank, out->shape) * lb_part_count(out->type);
         i++) {
        uint64_t bits = lb_load_bits(out->data, part->size, (size_t)i);
        hash = lb_hash(hash, lb_is_nan(part, bits) ? UINT64_MAX : bits);
    }
    printf("%s %d %s %016" PRIx64 "\n", op, variant, lb_types[out->type].name, hash);
    failures += status != LB_OK;
}

/* The same shape; then rows, with the divisor or the dividend repeated along them. */
static void digest_divisions(const lb_tensor *out, const lb_tensor *a, const lb_tensor *b) {
    static const int64_t matrix[] = {COUNT / 131, 131}, column[] = {COUNT / 131, 1};
    lb_tensor y = {out->data, out->type, 2, matrix};
    show("div", 0, lb_div(LB_TUNED, out, a, b), out);
    for (int variant = 1; variant <= 2; variant++) {
        lb_tensor top = {a->data, a->type, 2, variant == 1 ? matrix : column};
        lb_tensor bottom = {b->data, b->type, 2, variant == 1 ? column : matrix};
        show("div", variant, lb_div(LB_TUNED, &y, &top, &bottom), &y);
    }
}

/* Along the rows and across them, where the last block is short. Each goes back too. */
static void digest_quantizers(const lb_tensor *a) {
    enum { ROWS = 102, COLS = 640, KINDS = 2 * 2 * (LB_MX_RCEIL + 1) * (LB_TRUNC + 1) };
    static const int64_t matrix[] = {ROWS, COLS}, blocks[][2] = {{32, 1}, {1, 32}};
    static const int64_t scales[][2] = {{ROWS / 32 + 1, COLS}, {ROWS, COLS / 32}};
    static uint8_t codes[ROWS * COLS], bytes[ROWS * COLS / 16];
    for (int i = 0; i < LB_TYPE_COUNT * KINDS; i++) {
        int axis = i % 2;
        lb_family family = i / 2 % 2 ? LB_TUNED : LB_3510;
        lb_mx_rule rule = (lb_mx_rule)(i / 4 % 4);
        lb_mode mode = (lb_mode)(i % KINDS / 16);
        lb_tensor x = {a->data, a->type, 2, matrix}, y = {output, a->type, 2, matrix};
        lb_tensor data = {codes, (lb_type)(i / KINDS), 2, matrix};
        lb_tensor scale = {bytes, LB_E8M0, 2, scales[axis]};
        bool packed = lb_is_nibble(&lb_types[data.type]) && rule != LB_MX_CEIL;
        if (!lb_family_quantizes(family, x.type, data.type, 32, rule, mode) ||
            (mode != LB_RINT && rule != LB_MX_FLOOR))
            continue;
        show("mx_quantize", i,
             (packed ? lb_mx_quantize_x2 : lb_mx_quantize)(family, &data, &scale, &x, axis, 32,
                                                           rule, mode),
             &scale);
        show("elements", i, LB_OK,
             &(lb_tensor){codes, LB_U8, 1, (int64_t[]){ROWS * COLS >> packed}});
        if (mode == LB_RINT && rule == LB_MX_FLOOR)
            show("dequantize", i,
                 (packed ? lb_dequantize_x2 : lb_dequantize)(family, &y, &data, &scale,
                                                             blocks[axis], 0.7f),
                 &y);
    }
}

static lb_laid_out laid_out(void *data, lb_pattern pattern, lb_type type, int64_t rows,
                            int64_t cols, int64_t *count) {
    lb_laid_out x = {.tensor = {data, type, 1, count}};
    failures += lb_layout_make(&x.layout, pattern, type, rows, cols, 0) != LB_OK;
    *count = lb_layout_capacity(&x.layout);
    return x;
}

static void digest_matmul(const lb_tensor *a, const lb_tensor *b) {
    enum { M = 70, K = 100, N = 90 };
    static uint8_t bytes[4096];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(50 + lb_random(3, i) % 128);
    int64_t counts[5];
    lb_laid_out x[] = {laid_out(output, LB_NZ, LB_F32, M, N, &counts[0]),
                       laid_out(a->data, LB_NZ, a->type, M, K, &counts[1]),
                       laid_out(bytes, LB_ZZ, LB_E8M0, M, 4, &counts[2]),
                       laid_out(b->data, LB_ZN, b->type, K, N, &counts[3]),
                       laid_out(bytes, LB_NN, LB_E8M0, 4, N, &counts[4])};
    show("scaled_matmul", a->type, lb_scaled_matmul(LB_3510, &x[0], &x[1], &x[2], &x[3], &x[4]),
         &x[0].tensor);
}

static void digest_type(lb_type type) {
    lb_tensor a = fill(0, type), b = fill(1, type), out = {output, type, 1, shape};
    for (int family = 0; family <= LB_TUNED && lb_type_in(type, LB_NARROW_FLOATS); family++) {
        show("asin", family, lb_asin((lb_family)family, &out, &a), &out);
        if (type == LB_F32 && family != LB_3510_CANN92)
            show("ndtri", family, lb_ndtri((lb_family)family, &out, &a, COUNT), &out);
    }
    for (int mode = 0; mode <= LB_TRUNC && lb_type_in(type, LB_NARROW_FLOATS); mode++)
        show("round", mode, lb_round(LB_TUNED, &out, &a, (lb_mode)mode), &out);
    digest_quantizers(&a);
    if (type == LB_E4M3FN || type == LB_E2M1)
        digest_matmul(&a, &b);
    if (type < LB_U32)
        digest_divisions(&out, &a, &b);
    for (int i = 0; i < LB_TYPE_COUNT * (LB_NONE + 1) * 4; i++) {
        lb_tensor to = {output, (lb_type)(i / 4 % LB_TYPE_COUNT), 1, shape};
        lb_mode mode = (lb_mode)(i / 4 / LB_TYPE_COUNT);
        lb_family family = i % 2 ? LB_TUNED : LB_3510;
        if (!lb_family_casts(family, type, to.type, mode))
            continue;
        show("cast", i, lb_cast(family, &to, &a, mode, i / 2 % 2), &to);
        if (lb_is_nibble(&lb_types[type]) || lb_is_nibble(&lb_types[to.type]))
            show("cast_x2", i, lb_cast_x2(family, &to, &a, mode, i / 2 % 2), &to);
    }
    for (int pattern = 0; pattern <= LB_SWIZZLE_128X4; pattern++) {
        lb_layout layout;
        if (pattern == LB_NC1HWC0 ||
            lb_layout_make(&layout, (lb_pattern)pattern, type, 70, 130, 0) != LB_OK)
            continue;
        lb_tensor matrix = {a.data, type, 2, (int64_t[]){70, 130}};
        lb_tensor packed = {output, type, 1, (int64_t[]){lb_layout_capacity(&layout)}};
        show("pack", pattern, lb_pack(LB_TUNED, &packed, &matrix, &layout), &packed);
    }
}

int main(int count, char **arguments) {
    if (count != 2 || lb_isa_select(arguments[1]) != LB_OK) {
        fputs("usage: kernel_digest ISA, with one that this CPU has\n", stderr);
        return 2;
    }
    for (int type = 0; type < LB_TYPE_COUNT; type++)
        digest_type((lb_type)type);
    return failures != 0;
}
