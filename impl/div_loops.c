/* Elementwise division for both families. The caller has refused the integer pairs that have no
 * quotient. */
#include "impl/div_complex.h"
#include "impl/floats.h"

typedef void step_function(char *dst, const char *a, const char *b);

/* An integer quotient that is not whole lies at least 1/|a| of itself from a whole number. While
 * |a| is below 2^precision that exceeds the rounding error, so the floor of a float is right. */
LB_INLINE vi32 floor_small(vi32 a, vi32 b) {
    vf32 quotient = __builtin_convertvector(a, vf32) / __builtin_convertvector(b, vf32);
    return __builtin_convertvector(lb_floor(quotient), vi32);
}

LB_INLINE vi32 extend_sign(vi32 x, int bits) {
    return lb_shift_left(x, 32 - bits) >> (32 - bits);
}

LB_INLINE void step_i8(char *dst, const char *a, const char *b) {
    lb_store8(dst, floor_small(extend_sign(lb_load8(a), 8), extend_sign(lb_load8(b), 8)));
}

LB_INLINE void step_u8(char *dst, const char *a, const char *b) {
    lb_store8(dst, floor_small(lb_load8(a), lb_load8(b)));
}

LB_INLINE void step_i16(char *dst, const char *a, const char *b) {
    lb_store16(dst, floor_small(extend_sign(lb_load16(a), 16), extend_sign(lb_load16(b), 16)));
}

LB_INLINE void step_u16(char *dst, const char *a, const char *b) {
    lb_store16(dst, floor_small(lb_load16(a), lb_load16(b)));
}

LB_INLINE void step_i32(char *dst, const char *a, const char *b) {
    vf64x2 x = lb_widen_int(lb_load32(a)), y = lb_widen_int(lb_load32(b));
    lb_store32(dst, lb_narrow_int((vf64x2){{lb_floor_wide(x.half[0] / y.half[0]),
                                            lb_floor_wide(x.half[1] / y.half[1])}}));
}

/* Below 2^50, integers go through doubles: adding 1.5 * 2^52 lines their bits up. No instruction
 * set divides wider ones in vectors. */
LB_INLINE void step_i64(char *dst, const char *a, const char *b) {
    const vf64 magic = lb_splat_wide(0x1.8p52);
    const uint64_t limit = (uint64_t)1 << 50;
    vu64 x = (vu64)lb_load32(a), y = (vu64)lb_load32(b);
    if (!lb_any((vi32)(((x + limit) | (y + limit)) >> 51 != 0))) {
        vf64 quotient = ((vf64)(x + (vu64)magic) - magic) / ((vf64)(y + (vu64)magic) - magic);
        lb_store32(dst, (vi32)((vu64)(lb_floor_wide(quotient) + magic) - (vu64)magic));
        return;
    }
    for (size_t at = 0; at < LB_VECTOR_BYTES; at += sizeof(int64_t)) {
        int64_t top, bottom;
        memcpy(&top, a + at, sizeof top);
        memcpy(&bottom, b + at, sizeof bottom);
        int64_t quotient = top / bottom - ((top % bottom != 0) & ((top ^ bottom) < 0));
        memcpy(dst + at, &quotient, sizeof quotient);
    }
}

/* f32 has at least 2 * 11 + 2 bits, so rounding twice gives the same as rounding once. */
LB_INLINE void step_f16(char *dst, const char *a, const char *b) {
    lb_store_float(dst, lb_load_float(a, LB_F16) / lb_load_float(b, LB_F16), LB_F16);
}

LB_INLINE void step_f32(char *dst, const char *a, const char *b) {
    lb_store32(dst, (vi32)((vf32)lb_load32(a) / (vf32)lb_load32(b)));
}

LB_INLINE void step_f64(char *dst, const char *a, const char *b) {
    lb_store32(dst, (vi32)((vf64)lb_load32(a) / (vf64)lb_load32(b)));
}

typedef struct {
    vf64 re, im;
} vcomplex;

LB_INLINE vcomplex divide_carefully(vcomplex a, vcomplex b, vcomplex quotient, vi64 unusual) {
    for (int i = 0; i < LB_WIDE_LANES; i++) {
        if (!unusual[i])
            continue;
        double parts[2];
        lb_divide_complex(parts, (double[]){a.re[i], a.im[i]}, (double[]){b.re[i], b.im[i]});
        quotient.re[i] = parts[0];
        quotient.im[i] = parts[1];
    }
    return quotient;
}

LB_INLINE vcomplex load_c64(const char *from) {
    vi32 parts = lb_load32(from);
    return (vcomplex){lb_widen((vf32)lb_even_lanes(parts, parts)).half[0],
                      lb_widen((vf32)lb_odd_lanes(parts, parts)).half[0]};
}

/* In doubles the products are exact and in range, so each part is within 2^-51 before narrowing.
 * Any zero divisor, infinity or NaN leaves a part that is not finite, or a zero that is right. */
LB_INLINE void step_c64(char *dst, const char *a_bytes, const char *b_bytes) {
    vcomplex a = load_c64(a_bytes), b = load_c64(b_bytes);
    vf64 scale = 1 / (b.re * b.re + b.im * b.im);
    vcomplex q = {(a.re * b.re + a.im * b.im) * scale, (a.im * b.re - a.re * b.im) * scale};
    vi64 unusual = ~(lb_abs_wide(q.re) + lb_abs_wide(q.im) < (double)INFINITY);
    if (lb_any((vi32)unusual))
        q = divide_carefully(a, b, q, unusual);
    lb_store32(dst, lb_zip_first((vi32)lb_narrow((vf64x2){{q.re, q.re}}),
                                 (vi32)lb_narrow((vf64x2){{q.im, q.im}})));
}

LB_INLINE vcomplex load_c128(const char *from) {
    vi32 first = lb_load32(from), second = lb_load32(from + LB_VECTOR_BYTES);
    vi32 low = lb_even_lanes(first, second), high = lb_odd_lanes(first, second);
    return (vcomplex){(vf64)lb_zip_first(lb_even_lanes(low, low), lb_even_lanes(high, high)),
                      (vf64)lb_zip_first(lb_odd_lanes(low, low), lb_odd_lanes(high, high))};
}

/* a b + c d within 2u, where u = 2^-53 (Kahan's method). */
LB_INLINE vf64 dot(vf64 a, vf64 b, vf64 c, vf64 d) {
    vf64 product = c * d;
    return lb_fma_wide(a, b, product) + lb_fma_wide(c, d, -product);
}

/* Within this range of sizes nothing overflows, and what underflows is far below the last bit. */
LB_INLINE vi64 moderate(vcomplex z) {
    vf64 size = lb_abs_wide(z.re) + lb_abs_wide(z.im);
    return (size > 0x1p-400) & (size < 0x1p400);
}

/* 2u in the numerator, 1.5u in the norm (the smaller square is the rounded one), and half an ULP
 * in the division: at most 4 ULP. */
LB_INLINE void step_c128(char *dst, const char *a_bytes, const char *b_bytes) {
    vcomplex a = load_c128(a_bytes), b = load_c128(b_bytes);
    vi64 real_leads = lb_abs_wide(b.re) > lb_abs_wide(b.im);
    vf64 large = lb_select_wide(real_leads, b.re, b.im);
    vf64 small = lb_select_wide(real_leads, b.im, b.re);
    vf64 norm = lb_fma_wide(large, large, small * small);
    vcomplex q = {dot(a.re, b.re, a.im, b.im) / norm, dot(a.im, b.re, -a.re, b.im) / norm};
    vi64 unusual = ~((moderate(a) | ((a.re == 0) & (a.im == 0))) & moderate(b));
    if (lb_any((vi32)unusual))
        q = divide_carefully(a, b, q, unusual);
#pragma GCC unroll 8
    for (size_t i = 0; i < LB_WIDE_LANES; i++)
        memcpy(dst + 2 * sizeof(double) * i, (double[]){q.re[i], q.im[i]}, 2 * sizeof(double));
}

LB_INLINE void run(step_function *step, size_t lanes, char *dst, const char *a, const char *b,
                   size_t count, lb_type type) {
    size_t size = lb_types[type].size;
    for (size_t at = 0; at < count * size; at += lanes * size)
        step(dst + at, a + at, b + at);
}

#define STEPS(X)                                                                                   \
    X(LB_I8, step_i8, LB_LANES)                                                                    \
    X(LB_U8, step_u8, LB_LANES)                                                                    \
    X(LB_I16, step_i16, LB_LANES)                                                                  \
    X(LB_U16, step_u16, LB_LANES)                                                                  \
    X(LB_I32, step_i32, LB_LANES)                                                                  \
    X(LB_I64, step_i64, LB_WIDE_LANES)                                                             \
    X(LB_F16, step_f16, LB_LANES)                                                                  \
    X(LB_F32, step_f32, LB_LANES)                                                                  \
    X(LB_F64, step_f64, LB_WIDE_LANES)                                                             \
    X(LB_C64, step_c64, LB_WIDE_LANES)                                                             \
    X(LB_C128, step_c128, LB_WIDE_LANES)

void LB_FOR_ISA(lb_div_loop)(char *dst, const char *a, const char *b, size_t count, lb_type type) {
#define RUN(constant, step, lanes)                                                                 \
    if (type == (constant))                                                                        \
        run(step, lanes, dst, a, b, count, type);
    STEPS(RUN)
}

/* The sum of a field's low bits and all ones carries into its top bit unless they are all zero. */
bool LB_FOR_ISA(lb_contains)(const char *src, size_t count, size_t size, uint64_t bits) {
    uint64_t field = UINT64_MAX >> (64 - 8 * size), each = UINT64_MAX / field;
    uint64_t low = each * (field >> 1), pattern = each * bits;
    size_t at = 0, end = count * size;
    vu64 none = ~(vu64){0};
    for (; at + LB_VECTOR_BYTES <= end; at += LB_VECTOR_BYTES) {
        vu64 difference = (vu64)lb_load32(src + at) ^ pattern;
        none &= difference | ((difference & low) + low);
    }
    bool found = lb_any((vi32)(none | low) != -1);
    for (; at < end && !found; at += size)
        found = memcmp(src + at, &bits, size) == 0;
    return found;
}
