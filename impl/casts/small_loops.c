/* Casts between the small floats and f16, bf16 or f32, for both families. Those to HiFloat8 are in
 * hifloat8_loops.c. */
#include "impl/casts/small_floats.h"

enum { PREFETCH_BYTES = 2048, STEP = 2 * LB_LANES };

/* Both at once, so that a lane can hold the two halves of a byte. */
LB_INLINE void store_nibbles(char *dst, vi32 a, vi32 b) {
    vi32 first = (vi32)((vu64)a | (vu64)a >> 28), second = (vi32)((vu64)b | (vu64)b >> 28);
    lb_store8(dst, lb_even_lanes(first, second));
}

LB_INLINE void narrow(char *dst, const char *src, size_t count, lb_type from, lb_form form,
                      lb_mode mode, bool nibbles, lb_small_rules rules) {
    size_t half = LB_LANES * lb_float_size(from);
    for (size_t i = 0; i < count; i += STEP, src += 2 * half) {
        __builtin_prefetch(src + PREFETCH_BYTES);
        vi32 a = lb_to_small(lb_load_float(src, from), form, mode, &rules);
        vi32 b = lb_to_small(lb_load_float(src + half, from), form, mode, &rules);
        if (nibbles) {
            store_nibbles(dst + i / 2, a, b);
        } else {
            lb_store8(dst + i, a);
            lb_store8(dst + i + LB_LANES, b);
        }
    }
}

/* Every value that comes here is exact in its type. */
LB_INLINE void store_exact(char *dst, vf32 x, lb_type to) {
    if (to == LB_BF16)
        lb_store16(dst, lb_shift_right((vi32)x, 16));
    else
        lb_store_float(dst, x, to);
}

LB_INLINE void widen(char *dst, const char *src, size_t count, lb_type to, lb_form form,
                     bool nibbles, lb_small_rules rules) {
    size_t half = LB_LANES * lb_float_size(to);
    for (size_t i = 0; i < count; i += STEP, dst += 2 * half) {
        __builtin_prefetch(dst + PREFETCH_BYTES, 1);
        vi32 a = lb_load8(src + (nibbles ? i / 2 : i));
        vi32 b = nibbles ? lb_zip_second(a, a >> 4) : lb_load8(src + i + LB_LANES);
        store_exact(dst, lb_from_small(nibbles ? lb_zip_first(a, a >> 4) : a, form, &rules), to);
        store_exact(dst + half, lb_from_small(b, form, &rules), to);
    }
}

/* One loop for each wide type, form and mode, so that nothing is decided per element. */
LB_INLINE void convert(char *dst, const char *src, size_t count, lb_type wide, lb_form form,
                       bool nibbles, lb_loop_options options) {
    lb_small_rules rules =
        lb_small_rules_of(&lb_types[options.from == wide ? options.to : options.from], options);
    if (options.from != wide || form == LB_TAPERED_FORM)
        widen(dst, src, count, wide, form, nibbles, rules);
    else if (options.mode == LB_RINT)
        narrow(dst, src, count, wide, form, LB_RINT, nibbles, rules);
    else if (options.mode == LB_ROUND)
        narrow(dst, src, count, wide, form, LB_ROUND, nibbles, rules);
    else if (options.mode == LB_FLOOR)
        narrow(dst, src, count, wide, form, LB_FLOOR, nibbles, rules);
    else if (options.mode == LB_CEIL)
        narrow(dst, src, count, wide, form, LB_CEIL, nibbles, rules);
    else
        narrow(dst, src, count, wide, form, LB_TRUNC, nibbles, rules);
}

#define DEFINE(wide)                                                                               \
    static void with_##wide(char *dst, const char *src, size_t count, lb_loop_options options) {   \
        lb_form form = lb_form_of(&lb_types[options.from == (wide) ? options.to : options.from]);  \
        if (options.nibbles)                                                                       \
            convert(dst, src, count, wide, LB_FINITE_FORM, true, options);                         \
        else if (form == LB_FINITE_FORM)                                                           \
            convert(dst, src, count, wide, LB_FINITE_FORM, false, options);                        \
        else if (form == LB_NAN_FORM)                                                              \
            convert(dst, src, count, wide, LB_NAN_FORM, false, options);                           \
        else if (form == LB_UNSIGNED_ZERO_FORM)                                                    \
            convert(dst, src, count, wide, LB_UNSIGNED_ZERO_FORM, false, options);                 \
        else if (form == LB_SCALE_FORM)                                                            \
            convert(dst, src, count, wide, LB_SCALE_FORM, false, options);                         \
        else                                                                                       \
            convert(dst, src, count, wide, LB_TAPERED_FORM, false, options);                       \
    }
DEFINE(LB_F16)
DEFINE(LB_BF16)
DEFINE(LB_F32)

/* For a result of 16 bits that may need rounding or saturating. */
static void widen_through_f32(char *dst, const char *src, size_t count, lb_loop_options options) {
    _Alignas(64) char wide[8 * LB_LOOP_STEP * sizeof(float)];
    lb_loop_options first = {.from = options.from, .to = LB_F32, .nibbles = options.nibbles};
    lb_loop_options second = {
        .from = LB_F32, .to = options.to, .mode = options.mode, .saturate = options.saturate};
    for (size_t done = 0, now; done < count; done += now) {
        now =
            count - done < sizeof wide / sizeof(float) ? count - done : sizeof wide / sizeof(float);
        with_LB_F32(wide, src + (options.nibbles ? done / 2 : done), now, first);
        LB_FOR_ISA(lb_cast_loop)(dst + done * sizeof(uint16_t), wide, now, second);
    }
}

void LB_FOR_ISA(lb_small_cast_loop)(char *dst, const char *src, size_t count,
                                    lb_loop_options options) {
    bool widens = lb_is_small(&lb_types[options.from]);
    lb_type wide = widens ? options.to : options.from;
    bool has_edges = (options.saturate && lb_types[options.from].nan) ||
                     (options.from == LB_E8M0 && wide == LB_F16);
    (wide == LB_F32        ? with_LB_F32
     : widens && has_edges ? widen_through_f32
     : wide == LB_F16      ? with_LB_F16
                           : with_LB_BF16)(dst, src, count, options);
}
