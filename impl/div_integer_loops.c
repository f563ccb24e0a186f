/* Integer division of a row by one divisor, as a multiplication.
 *
 * For N-bit unsigned x and d, with 2^(l - 1) < d <= 2^l, x / d is the product of x and
 * 2^N + m = floor(2^(N + l) / d) + 1, shifted down by N + l (Granlund and Montgomery, 1994). */
#include "impl/div_steps.h"

typedef struct {
    uint64_t multiplier;
    int first_shift, second_shift; /* l in all; the first keeps a sum within N bits */
    int negative;                  /* 1 or 0 */
} divisor;

LB_INLINE divisor divisor_of(const char *element, size_t size, bool is_signed) {
    int bits = 8 * (int)size;
    uint64_t d = 0;
    memcpy(&d, element, size);
    int negative = is_signed && d >> (bits - 1);
    d = (negative ? -d : d) & UINT64_MAX >> (64 - bits);
    if (bits == 8)
        return (divisor){.multiplier = UINT16_MAX / (uint32_t)d, .negative = negative};
    int l = 63 - __builtin_clzll(2 * d - 1), first = l > 0; /* d is at most 2^63 */
    uint64_t excess = ((uint64_t)1 << l) - d;
    uint64_t m =
        bits == 64 ? (uint64_t)(((unsigned __int128)excess << 64) / d) : (excess << bits % 64) / d;
    return (divisor){m + 1, first, l - first, negative};
}

/* Bytes have room to spare in 16-bit lanes: (x + 1) floor(65535 / d) / 2^16 lies from x / d to just
 * under (x + 1) / d. */
LB_INLINE vu8 quotient8(vu8 x, const divisor *d) {
    vu16 pairs = (vu16)x, m = (vu16){0} + (uint16_t)d->multiplier;
    vu16 even = lb_high_product16((pairs & 0xff) + 1, m);
    vu16 odd = lb_high_product16((pairs >> 8) + 1, m);
    return (vu8)(even | odd << 8);
}

/* (x + high) / 2^l, where `high` is the upper half of x m. */
#define SHIFTED_SUM(x, high, d)                                                                    \
    (((high) + (((x) - (high)) >> (d)->first_shift)) >> (d)->second_shift)

LB_INLINE vu16 quotient16(vu16 x, const divisor *d) {
    vu16 high = lb_high_product16(x, (vu16){0} + (uint16_t)d->multiplier);
    return SHIFTED_SUM(x, high, d);
}

LB_INLINE vu32 quotient32(vu32 x, const divisor *d) {
    vu64 pairs = (vu64)x, m = (vu64){0} + d->multiplier;
    vu64 even = lb_product32(pairs, m), odd = lb_product32(pairs >> 32, m);
    vu32 high = (vu32)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX));
    return SHIFTED_SUM(x, high, d);
}

LB_INLINE vu64 quotient64(vu64 x, const divisor *d) {
    vu64 m = (vu64){0} + d->multiplier;
    vu64 middle = lb_product32(x >> 32, m) + (lb_product32(x, m) >> 32);
    vu64 other = lb_product32(x, m >> 32) + (middle & 0xffffffff);
    vu64 high = lb_product32(x >> 32, m >> 32) + (middle >> 32) + (other >> 32);
    return SHIFTED_SUM(x, high, d);
}

/* A step's second operand is the divisor, prepared. */
#define UNSIGNED_STEP(bits)                                                                        \
    LB_INLINE void step_u##bits(char *dst, const char *a, const char *b) {                         \
        lb_store32(dst, (vi32)quotient##bits((vu##bits)lb_load32(a), (const divisor *)b));         \
    }

/* With ~y = -y - 1 and d > 0, floor(x / d) = ~(~x / d) for x < 0, and
 * floor(x / -d) = ~floor((x - 1) / d). Only the least x wraps in x - 1, and its complement is then
 * right as an unsigned number. */
#define SIGNED_STEP(bits)                                                                          \
    LB_INLINE void step_i##bits(char *dst, const char *a, const char *b) {                         \
        const divisor *d = (const divisor *)b;                                                     \
        vi##bits x = (vi##bits)lb_load32(a), one = (vi##bits){0} + (int##bits##_t)d->negative;     \
        vu##bits below = (vu##bits)(x < one), flip = -(vu##bits)one;                               \
        lb_store32(dst, (vi32)(quotient##bits(((vu##bits)x + flip) ^ below, d) ^ below ^ flip));   \
    }

UNSIGNED_STEP(8)
UNSIGNED_STEP(16)
SIGNED_STEP(8)
SIGNED_STEP(16)
SIGNED_STEP(32)
SIGNED_STEP(64)

LB_INLINE void run(lb_step *step, size_t size, bool is_signed, char *dst, lb_div_rows *rows) {
    const char *at[2] = {rows->at[0], rows->at[1]};
    size_t end = rows->length * size;
    for (size_t left = rows->count; left > 0; left--, dst += end) {
        divisor d = divisor_of(at[1], size, is_signed);
        lb_step_row(step, LB_VECTOR_BYTES, dst, (lb_row){at[0], SIZE_MAX},
                    (lb_row){(const char *)&d, 0}, end);
        lb_next_row(rows, at);
    }
}

bool LB_FOR_ISA(lb_div_by_integer_loop)(char *dst, lb_div_rows *rows) {
    if (rows->type == LB_U8)
        run(step_u8, 1, false, dst, rows);
    else if (rows->type == LB_U16)
        run(step_u16, 2, false, dst, rows);
    else if (rows->type == LB_I8)
        run(step_i8, 1, true, dst, rows);
    else if (rows->type == LB_I16)
        run(step_i16, 2, true, dst, rows);
    else if (rows->type == LB_I32)
        run(step_i32, 4, true, dst, rows);
    else
        run(step_i64, 8, true, dst, rows);
    return true;
}
