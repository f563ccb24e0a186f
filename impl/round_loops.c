/* Rounding to an integral value, for both families. A 16-bit input's result fits its own type,
 * so narrowing it is exact. */
#include "impl/floats.h"

LB_INLINE void round_as(char *dst, const char *src, size_t count, lb_type type, lb_mode mode) {
    size_t size = lb_float_size(type);
    for (size_t at = 0; at < count * size; at += LB_LANES * size) {
        vf32 y = lb_integral(lb_load_float(src + at, type), mode);
        if (type == LB_BF16) /* a NaN keeps its payload, which came from these bits */
            lb_store16(dst + at, lb_shift_right((vi32)y, 16));
        else
            lb_store_float(dst + at, y, type);
    }
}

#define MODES(X, type)                                                                             \
    X(type, LB_RINT) X(type, LB_FLOOR) X(type, LB_CEIL) X(type, LB_ROUND) X(type, LB_TRUNC)

void LB_FOR_ISA(lb_round_loop)(char *dst, const char *src, size_t count, lb_loop_options options) {
#define RUN(type, constant)                                                                        \
    if (options.from == (type) && options.mode == (constant))                                      \
        round_as(dst, src, count, type, constant);
    MODES(RUN, LB_F16)
    MODES(RUN, LB_BF16)
    MODES(RUN, LB_F32)
}
