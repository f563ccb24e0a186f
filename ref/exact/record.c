#include "ref/exact/record.h"

#include <math.h>

#include "ref/exact/reference.h"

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
    const lb_type_info *type = &lb_types[oracle->params.to];
    lb_enclosure *z = &oracle->z[0];
    *place =
        (lb_location){.offset = oracle->answer.finite ? 0 : NAN, .flat = oracle->answer.finite};
    if (oracle->answer.sideless) { /* the radius is the most that counts as no error */
        long double least = lb_least_error(oracle->params.to) / 2;
        place->radius = fmax(0x1p-1074, (double)ldexpl(least, (int)-lb_unit_exponent(type, z)));
        return true;
    }
    while (!oracle->answer.beyond[0]) {
        long unit = lb_unit_exponent(type, z);
        double near = offset_of(oracle, lb_near_end(z), unit, MPFR_RNDD);
        double far = offset_of(oracle, lb_far_end(z), unit, MPFR_RNDU);
        if (near == 0 && !lb_is_point(z)) /* z is not at the end of its enclosure */
            near = copysign(0x1p-1074, far);
        long double most = ldexpl(fmax(fabs(near), fabs(far)), (int)unit);
        *place = (lb_location){near, fabs(far - near) + (near == 0 ? 0 : 0x1p-1074),
                               most < lb_least_error(oracle->params.to)};
        if (near < 0 && far > 0)
            *place = (lb_location){0, fmax(-near, far), place->flat};
        if (place->flat || place->radius <= 0x1p-30 * fabs(place->offset) ||
            oracle->params.to == LB_F64)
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
    if (!lb_oracle_glance(oracle, in, &answer, error))
        return false;
    lb_store(oracle->params.to, truth->want, index, answer.want);
    truth->mark[index] = (uint8_t)(answer.leans      ? LB_IN_DOUBT
                                   : answer.sideless ? LB_SIDELESS
                                                     : answer.mark);
    if (oracle->reference->rule)
        return true;
    if (!lb_oracle_locate(oracle, &place, error))
        return false;
    truth->offset[index] = place.offset;
    truth->radius[index] = place.radius;
    return true;
}

bool lb_oracle_recall(lb_oracle *oracle, const lb_value *in, lb_truth *truth, lb_error *error) {
    const size_t size = (size_t)oracle->reference->inputs * sizeof *in;
    struct lb_recalled *it =
        &oracle->recalled[lb_is_negative(lb_part_of(oracle->params.in[0]), in->part[0])];
    if (it->is_there && !oracle->params.signature && memcmp(it->in, in, size) == 0) {
        lb_store(oracle->params.to, truth->want, 0, it->want);
        truth->mark[0] = it->mark;
        truth->offset[0] = it->offset;
        truth->radius[0] = it->radius;
        return true;
    }
    truth->offset[0] = truth->radius[0] = 0; /* a rule sets neither */
    if (!lb_oracle_record(oracle, in, truth, 0, error))
        return false;
    *it = (struct lb_recalled){true, .want = lb_load(oracle->params.to, truth->want, 0),
                               truth->mark[0], truth->offset[0], truth->radius[0]};
    memcpy(it->in, in, size);
    return true;
}

/* One of the two may know a side that the other does not. */
static lb_mark without_side(lb_mark mark) {
    return mark == LB_SIDELESS ? LB_PLAIN : mark;
}

static bool agree(const lb_oracle *oracle, const lb_truth *exact, const lb_truth *screen,
                  size_t index) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    uint64_t want = lb_load_bits(exact->want, type->size, 0);
    uint64_t screened = lb_load_bits(screen->want, type->size, index);
    if (lb_is_nan(type, want) || lb_is_nan(type, screened))
        return lb_is_nan(type, want) && lb_is_nan(type, screened);
    bool either_zero = exact->mark[0] == LB_SIDELESS && lb_is_zero(type, want);
    if ((either_zero ? !lb_is_zero(type, screened) : want != screened) ||
        without_side(exact->mark[0]) != without_side(screen->mark[index]))
        return false;
    if (lb_is_rule(oracle->reference))
        return true;
    double offset = exact->offset[0], other = screen->offset[index];
    if (isnan(offset) || (lb_is_infinite(type, want) && offset >= 0))
        return isnan(offset) ? isnan(other) : other >= 0;
    if (lb_starts_binade(type, want) && !lb_is_zero(type, want) && (offset < 0) != (other < 0) &&
        exact->mark[0] != LB_SIDELESS && screen->mark[index] != LB_SIDELESS)
        return false; /* there, the side decides the unit */
    return fabs(offset - other) <=
           exact->radius[0] + screen->radius[index] + LB_SLACK * fabs(offset);
}

bool lb_audit_fails(const lb_oracle *oracle, const lb_value *in, lb_error *error) {
    return lb_fail(error,
                   "audit: the screen and MPFR disagree at input %s. That is a fault in lastbit; "
                   "--oracle mpfr avoids it",
                   lb_format_inputs(oracle->params.in, oracle->reference->inputs, in).text);
}

bool lb_oracle_audit(lb_oracle *oracle, const lb_value *in, const lb_truth *screen, size_t index,
                     lb_error *error) {
    lb_truth exact;
    return !lb_oracle_record(oracle, in, &exact, 0, &(lb_error){""}) ||
           agree(oracle, &exact, screen, index) || lb_audit_fails(oracle, in, error);
}

bool lb_oracle_audit_complex(lb_oracle *oracle, const lb_value *in, lb_error *error) {
    lb_complex_truth truth;
    lb_answer answer;
    if (!lb_screen_complex(oracle, in, &truth) ||
        !lb_oracle_ask(oracle, in, &answer, &(lb_error){""}))
        return true;
    bool agrees = answer.finite && !answer.by_class && lb_same_bits(answer.want, truth.want);
    double unit = 0;
    for (int part = 0; part < 2; part++) {
        lb_enclosure *z = &oracle->z[part];
        MPFR_DECL_INIT(low, 256);
        MPFR_DECL_INIT(high, 256);
        MPFR_DECL_INIT(excess, 128);
        mpfr_set_ld(excess, truth.excess[part], MPFR_RNDN);
        mpfr_sub_d(low, z->low, truth.value[part], MPFR_RNDD);
        mpfr_sub(low, low, excess, MPFR_RNDD);
        mpfr_sub_d(high, z->high, truth.value[part], MPFR_RNDU);
        mpfr_sub(high, high, excess, MPFR_RNDU);
        agrees &= mpfr_cmp_d(low, truth.radius[part]) <= 0 &&
                  mpfr_cmp_d(high, -truth.radius[part]) >= 0 &&
                  answer.tiny[part] == truth.tiny[part];
        unit = fmax(unit, ldexp(1, (int)lb_unit_exponent(lb_part_of(oracle->params.to), z)));
    }
    return (agrees && unit == truth.unit) || lb_audit_fails(oracle, in, error);
}
