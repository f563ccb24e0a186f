/* Division of complex elements, for both families. Zeros, infinities and NaNs follow C's Annex G.
 */
#include "impl/div_complex.h"
#include "impl/div_steps.h"

/* From and to two vectors of elements. In between, the lanes are in another order. */
LB_INLINE lb_complex parts_of(vf64x2 x) {
    return (lb_complex){lb_pair_firsts(x.half[0], x.half[1]),
                        lb_pair_seconds(x.half[0], x.half[1])};
}

LB_INLINE vf64x2 elements_of(lb_complex z) {
    return (vf64x2){{lb_pair_firsts(z.re, z.im), lb_pair_seconds(z.re, z.im)}};
}

LB_INLINE lb_complex choose(vi64 mask, lb_complex yes, lb_complex no) {
    return (lb_complex){lb_select_wide(mask, yes.re, no.re), lb_select_wide(mask, yes.im, no.im)};
}

LB_INLINE vi64 is_zero(lb_complex z) {
    return (vf64)((vi64)z.re | (vi64)z.im) == 0;
}

LB_INLINE vi64 is_finite(lb_complex z) {
    return (lb_abs_wide(z.re) < (double)INFINITY) & (lb_abs_wide(z.im) < (double)INFINITY);
}

LB_INLINE vi64 is_infinite(lb_complex z) {
    return (lb_abs_wide(z.re) == (double)INFINITY) | (lb_abs_wide(z.im) == (double)INFINITY);
}

LB_INLINE vi64 has_nan(lb_complex z) {
    return ~((lb_abs_wide(z.re) <= (double)INFINITY) & (lb_abs_wide(z.im) <= (double)INFINITY));
}

/* The quotient where b is zero, or an operand is not finite. */
LB_INLINE lb_complex special_quotient(lb_complex a, lb_complex b) {
    vi64 infinite = is_finite(b) & (is_infinite(a) | (is_finite(a) & ~is_zero(a)));
    vi64 zero = is_finite(a) & is_infinite(b);
    vf64 part =
        lb_select_wide(infinite, lb_splat_wide(INFINITY), (vf64)(~zero & (vi64)lb_splat_wide(NAN)));
    return (lb_complex){part, part};
}

LB_INLINE lb_complex load_c64(const char *from) {
    return parts_of((vf64x2){{lb_load_widened(from), lb_load_widened(from + LB_VECTOR_BYTES / 2)}});
}

/* In doubles the products are exact and in range, so each part is within 2^-51 before narrowing.
 * Any zero divisor, infinity or NaN leaves a NaN, unless the quotient's class is right already. */
LB_INLINE void step_c64(char *dst, const char *a_bytes, const char *b_bytes) {
    lb_complex a = load_c64(a_bytes), b = load_c64(b_bytes);
    vf64 scale = 1 / (b.re * b.re + b.im * b.im);
    lb_complex q = {(a.re * b.re + a.im * b.im) * scale, (a.im * b.re - a.re * b.im) * scale};
    vf32 rounded = lb_narrow(elements_of(q));
    if (__builtin_expect(lb_any(lb_is_nan_lane(rounded)), 0)) {
        vi64 special = has_nan(q); /* and no others, or a lane would depend on its neighbours */
        rounded = lb_narrow(elements_of(choose(special, special_quotient(a, b), q)));
    }
    lb_store32(dst, (vi32)rounded);
}

/* a b + c d within 2u, where u = 2^-53 (Kahan's method). */
LB_INLINE vf64 dot(vf64 a, vf64 b, vf64 c, vf64 d) {
    vf64 product = c * d;
    return lb_fma_wide(a, b, product) + lb_fma_wide(c, d, -product);
}

/* Within this range of sizes nothing overflows, and what underflows is far below the last bit. */
LB_INLINE vi64 moderate(lb_complex z) {
    vf64 size = lb_abs_wide(z.re) + lb_abs_wide(z.im);
    return (size > 0x1p-400) & (size < 0x1p400);
}

/* 2u in the numerator, 1.5u in the norm (the smaller square is the rounded one), and half an ULP
 * in the division: at most 4 ULP. */
LB_INLINE lb_complex divide_moderate(lb_complex a, lb_complex b) {
    vi64 real_leads = lb_abs_wide(b.re) > lb_abs_wide(b.im);
    vf64 large = lb_select_wide(real_leads, b.re, b.im);
    vf64 small = lb_select_wide(real_leads, b.im, b.re);
    vf64 norm = lb_fma_wide(large, large, small * small);
    return (lb_complex){dot(a.re, b.re, a.im, b.im) / norm, dot(a.im, b.re, -a.re, b.im) / norm};
}

/* Each of the three methods runs only if a lane needs it. */
LB_INLINE lb_complex divide_unusual(lb_complex a, lb_complex b, vi64 usual) {
    vi64 special = ~(is_finite(a) & is_finite(b)) | is_zero(b);
    lb_complex q = a;
    if (lb_any((vi32) ~(usual | special)))
        q = lb_divide_any_size(a, b);
    if (lb_any((vi32)special))
        q = choose(special, special_quotient(a, b), q);
    return lb_any((vi32)usual) ? choose(usual, divide_moderate(a, b), q) : q;
}

LB_INLINE lb_complex load_c128(const char *from) {
    return parts_of((vf64x2){{(vf64)lb_load32(from), (vf64)lb_load32(from + LB_VECTOR_BYTES)}});
}

LB_INLINE void step_c128(char *dst, const char *a_bytes, const char *b_bytes) {
    lb_complex a = load_c128(a_bytes), b = load_c128(b_bytes);
    vi64 usual = (moderate(a) | is_zero(a)) & moderate(b);
    vf64x2 q =
        elements_of(lb_any((vi32)~usual) ? divide_unusual(a, b, usual) : divide_moderate(a, b));
    lb_store32(dst, (vi32)q.half[0]);
    lb_store32(dst + LB_VECTOR_BYTES, (vi32)q.half[1]);
}

bool LB_FOR_ISA(lb_div_complex_loop)(char *dst, lb_div_rows *rows) {
    if (rows->type == LB_C64)
        lb_step_rows(step_c64, LB_WIDE_LANES, 8, dst, rows);
    else
        lb_step_rows(step_c128, LB_WIDE_LANES, 16, dst, rows);
    return true;
}
