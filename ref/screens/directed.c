#include "ref/screens/directed.h"

#include <math.h>

lb_side lb_side_at(const lb_type_info *type, uint64_t nearest, double offset, double radius) {
    if (offset == 0)
        return radius == 0 ? LB_EXACTLY : LB_SIDE_UNKNOWN;
    return !(fabs(offset) >= radius || (offset < 0 && lb_starts_binade(type, nearest)))
               ? LB_SIDE_UNKNOWN
           : offset < 0 ? LB_INSIDE
                        : LB_OUTSIDE;
}

bool lb_direct(const lb_params *params, double offset, double radius, uint64_t *want) {
    const lb_type_info *type = &lb_types[params->to];
    uint64_t magnitude = *want & ~type->sign;
    bool outward = lb_rounds_outward(params->rounding, *want & type->sign);
    if (magnitude > type->infinity || isnan(offset))
        return true;
    lb_side side =
        magnitude == type->infinity ? LB_INSIDE : lb_side_at(type, *want, offset, radius);
    if (side == (outward ? LB_OUTSIDE : LB_INSIDE))
        *want += (uint64_t)side;
    /* Rounding down, a zero may be that of x - x, which is -0. */
    return side != LB_SIDE_UNKNOWN &&
           !(side == LB_EXACTLY && *want == 0 && params->rounding == LB_FLOOR);
}

LB_VECTORIZED(void, direct_most, (params, truth, count, done), const lb_params *params,
              lb_truth *restrict truth, size_t count, uint8_t *restrict done) {
    const lb_type_info *type = &lb_types[params->to];
    int8_t side[LB_BLOCK];
    for (size_t i = 0; i < count; i++) {
        double offset = truth->offset[i], radius = truth->radius[i];
        side[i] = (int8_t)lb_bits_of((offset > radius ? 1.0 : 0) - (-offset > radius ? 1.0 : 0) +
                                     0x1.8p52);
    }
    const bool up = lb_rounds_outward(params->rounding, false),
               down = lb_rounds_outward(params->rounding, true);
    LB_BY_WIDTH(type->size, element, {
        element *restrict want = (void *)truth->want, *restrict nearest = (void *)truth->nearest;
        const element sign = (element)type->sign, infinity = (element)type->infinity;
        for (size_t i = 0; i < count; i++) {
            element its = nearest[i] = want[i];
            int sure = (side[i] != 0) & (truth->mark[i] == LB_PLAIN) &
                       ((element)(its & ~sign) < infinity),
                outward = its & sign ? down : up;
            want[i] = (element)(its + (element)((outward - (side[i] < 0)) & -sure));
            done[i] = (uint8_t)sure;
        }
    });
}

void lb_direct_most(const lb_params *params, lb_truth *truth, size_t count, uint8_t *done) {
    direct_most(params, truth, count, done);
}
