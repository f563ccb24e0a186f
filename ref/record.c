/* The oracle's answer in the form that a screen gives it: `want`, and z's offset from there. */
#include <math.h>

#include "ref/reference.h"

/* (|end| - |want|) / unit; a negative one stays negative however small it is. */
static double offset_of(lb_oracle *oracle, mpfr_srcptr end, long unit, mpfr_rnd_t direction) {
    MPFR_DECL_INIT(want, 64);
    MPFR_DECL_INIT(offset, 64);
    lb_set_extended(want, &lb_types[oracle->params.to], oracle->answer.want.part[0]);
    mpfr_sub(offset, mpfr_signbit(want) ? want : end, mpfr_signbit(want) ? end : want, direction);
    mpfr_div_2si(offset, offset, unit, direction);
    return mpfr_get_d(offset, direction);
}

/* The judge adds up offsets, so even a tiny one needs digits of its own. An f64's may be too small
 * for a double; the judge takes those results singly, and asks again where it matters. */
bool lb_oracle_locate(lb_oracle *oracle, lb_location *place, lb_error *error) {
    lb_enclosure *z = &oracle->z[0];
    *place =
        (lb_location){.offset = oracle->answer.finite ? 0 : NAN, .level = oracle->answer.finite};
    while (!oracle->answer.beyond[0]) {
        long unit = lb_unit_exponent(&lb_types[oracle->params.to], z);
        double near = offset_of(oracle, lb_near_end(z), unit, MPFR_RNDD);
        double far = offset_of(oracle, lb_far_end(z), unit, MPFR_RNDU);
        long double most = ldexpl(fmax(fabs(near), fabs(far)), (int)unit);
        *place = (lb_location){near, far - near, most < lb_least_error(oracle->params.to)};
        if (place->level || place->radius <= 0x1p-30 * fabs(near) || oracle->params.to == LB_F64)
            break;
        if (!lb_oracle_refine(oracle, error))
            return false;
    }
    return true;
}

bool lb_oracle_record(lb_oracle *oracle, const lb_value *in, lb_truth *truth, size_t index,
                      lb_error *error) {
    lb_answer answer;
    lb_location place;
    if (!lb_oracle_ask(oracle, in, &answer, error))
        return false;
    lb_store(oracle->params.to, truth->want, index, answer.want);
    truth->mark[index] = (uint8_t)answer.mark;
    if (oracle->reference->rule)
        return true;
    if (!lb_oracle_locate(oracle, &place, error))
        return false;
    truth->offset[index] = place.offset;
    truth->radius[index] = place.radius;
    return true;
}
