/* Rounding to an integral value, for both families. A 16-bit input's result fits its own type,
 * so narrowing it is exact. */
#include "impl/floats.h"

#define MODES(X) X(LB_RINT) X(LB_FLOOR) X(LB_CEIL) X(LB_ROUND) X(LB_TRUNC)

#define DEFINE(mode)                                                                               \
    LB_INLINE vf32 integral_##mode(vf32 x) {                                                       \
        return lb_integral(x, mode);                                                               \
    }
MODES(DEFINE)

void LB_FOR_ISA(lb_round_loop)(char *dst, const char *src, size_t count, lb_loop_options options) {
#define RUN(constant)                                                                              \
    if (options.mode == (constant))                                                                \
        lb_map(integral_##constant, dst, src, count, options.from);
    MODES(RUN)
}
