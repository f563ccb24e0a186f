/* Judges a block in vector loops, at much the same cost whatever the results are.
 *
 * Nothing is added to the tally until every count is certain. If one is not, or the block holds a
 * result that the report must name, the whole block goes to judge.c instead; either is rare.
 * f64 and complex results always go there. */
#include <math.h>

#include "core/array.h"
#include "engine/judge_errors.h"

typedef struct {
    uint64_t count[LB_STATE_COUNT];
    uint64_t max_steps;
} census;

typedef struct {
    uint64_t differ, want_nan, want_infinite, max_steps;
    bool odd; /* a result is not finite, or a zero with the wrong sign */
} comparison;

LB_VECTORIZED static comparison compare(const lb_type_info *type, const void *got_array,
                                        const void *want_array, size_t count) {
    LB_BY_WIDTH(type->size, element, {
        const element *got = got_array, *want = want_array;
        const element sign = (element)type->sign, infinity = (element)type->infinity;
        typeof(got[0] + 0) differ = 0, nans = 0, infinite = 0, odd = 0;
        element most = 0;
        for (size_t i = 0; i < count && type->kind == LB_FLOAT; i++) {
            element y = got[i] & ~sign, z = want[i] & ~sign, apart = y > z ? y - z : z - y;
            element steps = (got[i] ^ want[i]) & sign ? y + z : apart;
            differ += (got[i] != want[i]) & ((y <= infinity) | (z <= infinity));
            nans += z > infinity;
            infinite += z == infinity;
            odd |= (y >= infinity) | ((got[i] != want[i]) & (steps == 0));
            most = steps > most ? steps : most;
        }
        for (size_t i = 0; i < count && type->kind != LB_FLOAT; i++) {
            element y = got[i] ^ sign, z = want[i] ^ sign, steps = y > z ? y - z : z - y;
            differ += y != z;
            most = steps > most ? steps : most;
        }
        return ((comparison){differ, nans, infinite, most, odd != 0});
    });
}

/* All ones or all zeros, as an `element`. Compilers vectorize masks where they give up on tests. */
#define MASK(condition) ((element)(0 - (element)(condition)))
#define PICK(mask, yes, no) ((element)(((mask) & (yes)) | (~(mask) & (no))))

/* What judge.c's compare and is_excused decide, for real types. */
LB_VECTORIZED static void classify(const lb_judge *judge, const lb_block *block,
                                   uint8_t *restrict state, census *out) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_contract *contract = &judge->terms->contract;
    const size_t count = block->count;
    const uint8_t *restrict mark = block->truth->mark;
    const double *restrict offset = block->truth->offset;
    enum { BELOW = 1, NOT_FINITE = 2 }; /* where z is, beside an infinite or a normal `want` */
    uint8_t side[LB_BLOCK];
    memset(side, NOT_FINITE, count);
    for (size_t i = 0, end = judge->rule ? 0 : count; i < end; i++)
        side[i] = (uint8_t)lb_bits_of((offset[i] < 0 ? BELOW : 0.0) +
                                      (isnan(offset[i]) ? NOT_FINITE : 0.0) + 0x1p52);
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (void *)block->truth->want;
        const element sign = (element)type->sign, infinity = (element)type->infinity;
        const element normal = contract->flush_outputs ? (element)1 << type->fraction_bits : 0;
        const element sign_that_counts = contract->zero_sign ? 0 : sign;
        const element lenient = judge->excuses_range ? LB_OUT_OF_RANGE : LB_IN_DOUBT;
        element most = 0;
        for (size_t i = 0, end = type->kind == LB_FLOAT ? count : 0; i < end; i++) {
            element y = got[i] & ~sign, z = want[i] & ~sign, flipped = got[i] ^ want[i];
            element floor_of_z = z - (side[i] & BELOW), y_nan = MASK(y > infinity);
            element z_nan = MASK(z > infinity), same_sign = MASK((flipped & sign) == 0);
            element differ = MASK(flipped != 0) & ~(y_nan & z_nan);
            element special = y_nan | z_nan | MASK(floor_of_z >= infinity) | MASK((y | z) == 0);
            element zeroed = MASK(y == 0) & MASK((flipped & sign_that_counts) == 0) &
                             (MASK(z == 0) | MASK(floor_of_z < normal));
            element excused = zeroed | (MASK(mark[i] == lenient) & MASK(y == infinity) & same_sign);
            element no_z = z_nan | (MASK(z == infinity) & MASK(side[i] == NOT_FINITE));
            element right = PICK(no_z, LB_UNMEASURED, MASK(z == infinity) & LB_OVERFLOWED);
            element wrong = PICK(excused, LB_ALLOWED, PICK(special, LB_SPECIAL, LB_WRONG));
            element steps = PICK(same_sign, PICK(MASK(y > z), y - z, z - y), y + z);
            steps &= differ & ~excused & ~special;
            most = steps > most ? steps : most;
            state[i] = (uint8_t)PICK(differ, wrong, right);
        }
        for (size_t i = 0, end = type->kind == LB_FLOAT ? 0 : count; i < end; i++) {
            element y = got[i] ^ sign, z = want[i] ^ sign;
            element excused = MASK(mark[i] == lenient), refused = MASK(mark[i] == LB_REFUSED);
            element steps = PICK(MASK(y > z), y - z, z - y) & ~excused & ~refused;
            most = steps > most ? steps : most;
            state[i] = (uint8_t)PICK(refused, LB_IGNORED,
                                     MASK(y != z) & PICK(excused, LB_ALLOWED, LB_WRONG));
        }
        out->max_steps = most;
    });
    for (int kind = 0; kind < LB_STATE_COUNT; kind++) {
        uint16_t found = 0;
        for (size_t i = 0; i < count; i++)
            found += state[i] == (uint8_t)kind;
        out->count[kind] = found;
    }
}

LB_INLINE void float_errors(const lb_type_info *type, bool rule, const double *restrict got,
                            const double *restrict want, const lb_truth *restrict truth,
                            size_t count, lb_errors *restrict out) {
    const double least_normal = ldexp(1, lb_emin(type)),
                 last_place = ldexp(1, -type->fraction_bits);
    const double huge = ldexp(1, lb_emax(type) + 1);
    for (size_t i = 0; i < count; i++) {
        double offset = rule ? 0 : truth->offset[i];
        double size = lb_smaller(fabs(want[i]), huge), side = copysign(1, want[i]);
        double y = lb_larger(lb_smaller(got[i], huge), -huge);
        /* Moving toward z changes the binade only where `want` is a power of two and z is below. */
        double binade = lb_binade(size + size * copysign(0x1p-40, offset + 0));
        double unit = lb_larger(binade, least_normal) * last_place;
        double error = (y - side * size) * lb_inverse_power(unit) - side * offset;
        out->error[i] = error;
        out->radius[i] = (rule ? 0 : truth->radius[i]) + LB_SLACK * (fabs(error) + fabs(offset));
        out->unit[i] = unit;
        out->weight[i] = unit / (size + offset * unit + (double)LB_REL_FLOOR);
    }
}

/* The same for a block of finite f32 results whose `want` lie inside one binade. */
LB_INLINE bool errors_in_one_binade(const lb_block *block, lb_errors *restrict out) {
    const lb_truth *restrict truth = block->truth;
    const float *restrict want = (const float *)truth->want;
    lb_bit_range wants = lb_array_range(LB_F32, want, block->count);
    if ((wants.least - 1) >> 23 != wants.most >> 23)
        return false;
    const double unit = lb_larger(lb_binade(want[0]), 0x1p-126) * 0x1p-23, scale = 1 / unit;
    const double side = copysign(1, want[0]);
    for (size_t i = 0, count = block->count; i < count; i++) {
        float got;
        memcpy(&got, (const char *)block->got + i * sizeof got, sizeof got);
        double offset = truth->offset[i], error = ((double)got - want[i]) * scale - side * offset;
        out->error[i] = error;
        out->radius[i] = truth->radius[i] + LB_SLACK * (fabs(error) + fabs(offset));
        out->unit[i] = unit;
        out->weight[i] = unit / (fabs((double)want[i]) + offset * unit + (double)LB_REL_FLOOR);
    }
    return true;
}

LB_INLINE double from_unsigned(uint64_t x) {
    return (lb_double_of(x >> 32 | lb_bits_of(0x1p84)) - 0x1p84) +
           (lb_double_of((x & UINT32_MAX) | lb_bits_of(0x1p52)) - 0x1p52);
}

LB_INLINE void integer_errors(const lb_type_info *type, const lb_block *block,
                              lb_errors *restrict out) {
    const uint64_t sign = type->sign;
    const size_t count = block->count;
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (void *)block->truth->want;
        for (size_t i = 0; i < count; i++) {
            uint64_t y = got[i] ^ sign, z = want[i] ^ sign;
            double apart = from_unsigned(y > z ? y - z : z - y);
            out->error[i] = y < z ? -apart : apart;
            out->radius[i] = LB_SLACK * apart;
            out->unit[i] = 1;
            out->weight[i] =
                1 / (from_unsigned(z > sign ? z - sign : sign - z) + (double)LB_REL_FLOOR);
        }
    });
}

LB_VECTORIZED static void measure(const lb_judge *judge, const lb_block *block, bool masked,
                                  lb_errors *restrict out) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const size_t count = block->count;
    if (type->kind != LB_FLOAT) {
        integer_errors(type, block, out);
    } else if (masked || judge->rule || judge->out_type != LB_F32 ||
               !errors_in_one_binade(block, out)) {
        _Alignas(64) double got[LB_BLOCK], want[LB_BLOCK];
        lb_array_to_doubles(judge->out_type, block->got, count, got);
        lb_array_to_doubles(judge->out_type, block->truth->want, count, want);
        if (judge->rule)
            float_errors(type, true, got, want, block->truth, count, out);
        else
            float_errors(type, false, got, want, block->truth, count, out);
    }
    for (size_t i = 0; i < count && masked; i++) {
        uint64_t keep = out->state[i] <= LB_WRONG ? UINT64_MAX : 0;
        out->error[i] = lb_double_of(lb_bits_of(out->error[i]) & keep);
        out->radius[i] = lb_double_of(lb_bits_of(out->radius[i]) & keep);
        out->unit[i] = lb_double_of(lb_bits_of(out->unit[i]) & keep);
        out->weight[i] = lb_double_of(lb_bits_of(out->weight[i]) & keep);
    }
    out->padded = (count + LB_CLASSES - 1) / LB_CLASSES * LB_CLASSES;
    for (size_t i = count; i < out->padded; i++)
        out->error[i] = out->radius[i] = out->unit[i] = out->weight[i] = 0;
}

/* An error's figure is at most an edge when the error, less half its last digit, is below that
 * edge. So that difference is binned, by its exponent and first two bits, into quarter binades. */
enum { QUARTER_SHIFT = 50, QUARTERS = 128, BELOW_Z = QUARTERS };
#define LEAST_QUARTER 0x1p-4 /* its quarter stands for all between zero and the first edge */
#define LAST_QUARTER 9000.0

/* False if an error is too close to an edge. Quarter 0 is error 0. */
LB_VECTORIZED static bool find_quarters(const lb_errors *restrict errors,
                                        uint16_t *restrict quarter) {
    const int32_t first = (int32_t)(lb_bits_of(LEAST_QUARTER) >> QUARTER_SHIFT) - 1;
    const size_t count = errors->padded;
    uint64_t doubt = 0;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(errors->error[i]), shifted = size - (size < 1000 ? 5e-7 : 5e-6);
        uint64_t low = lb_bits_of(shifted - errors->radius[i]);
        uint64_t high = lb_bits_of(shifted + errors->radius[i]);
        uint64_t beyond_last = lb_bits_of(LAST_QUARTER - (shifted - errors->radius[i])) >> 63;
        doubt |= (low ^ high) & (beyond_last - 1);
        int32_t top = (int32_t)(high >> 32), side = (int32_t)(lb_bits_of(errors->error[i]) >> 32);
        int32_t found = (top >> (QUARTER_SHIFT - 32)) - first;
        found = found < 1 ? 1 : found;
        found = found < QUARTERS - 1 ? found : QUARTERS - 1;
        quarter[i] = (uint16_t)((found + (side >> 31 & BELOW_Z)) & ~(top >> 31));
    }
    return doubt >> QUARTER_SHIFT == 0;
}

static size_t bin_of_quarter(size_t quarter) {
    static uint8_t steps[QUARTERS];
    size_t k = quarter % QUARTERS;
    if (k > 0 && steps[k] == 0) {
        double start = lb_double_of(lb_bits_of(LEAST_QUARTER) + ((k - 1) << QUARTER_SHIFT));
        steps[k] = (uint8_t)(lb_bin_of(lb_ulps_near(start * 1.01), false) - LB_ZERO_BIN);
    }
    return quarter >= BELOW_Z ? (size_t)LB_ZERO_BIN - steps[k] : (size_t)LB_ZERO_BIN + steps[k];
}

/* False, with nothing added, if an error is too close to an edge. */
static bool add_to_histogram(const lb_errors *errors, uint64_t *histogram) {
    uint16_t quarter[LB_BLOCK] = {0};
    if (errors->most < 4.9e-7) {
        histogram[LB_ZERO_BIN] += errors->padded;
    } else if (!find_quarters(errors, quarter)) {
        return false;
    } else if (lb_array_is_constant(quarter, sizeof *quarter, errors->padded)) {
        histogram[bin_of_quarter(quarter[0])] += errors->padded;
    } else {
        uint16_t counts[4][2 * QUARTERS] = {{0}}; /* four, so that increments need not wait */
        for (size_t i = 0; i < errors->padded; i += 4)
            for (size_t k = 0; k < 4; k++)
                counts[k][quarter[i + k]]++;
        for (size_t q = 0; q < LB_COUNT(counts[0]); q++) {
            uint64_t count = (uint64_t)counts[0][q] + counts[1][q] + counts[2][q] + counts[3][q];
            if (count)
                histogram[bin_of_quarter(q)] += count;
        }
    }
    histogram[LB_ZERO_BIN] -= errors->padded - errors->measured;
    return true;
}

/* Four running sums, whatever the CPU's width, so that every CPU adds in the same order. */
LB_VECTORIZED static void add_up(lb_errors *errors, double *rels, double *squares) {
    double sum[4] = {0}, rel_sum[4] = {0}, square_sum[4] = {0};
    double most[4] = {0}, most_abs[4] = {0}, most_rel[4] = {0};
    for (size_t i = 0; i < errors->padded; i += 4) {
#pragma GCC unroll 1
        for (size_t k = 0; k < 4; k++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `measure` fills up to `padded` */
            double size = fabs(errors->error[i + k]), high = size + errors->radius[i + k];
            double unit = errors->unit[i + k], weight = errors->weight[i + k];
            sum[k] += size;
            rel_sum[k] += size * weight;
            square_sum[k] += (size * unit) * (size * unit);
            most[k] = lb_larger(most[k], high);
            most_abs[k] = lb_larger(most_abs[k], high * unit);
            most_rel[k] = lb_larger(most_rel[k], high * weight);
        }
    }
    errors->sum = errors->most = errors->most_abs = errors->most_rel = *rels = *squares = 0;
    for (int k = 0; k < 4; k++) {
        errors->sum += sum[k];
        *rels += rel_sum[k];
        *squares += square_sum[k];
        errors->most = lb_larger(errors->most, most[k]);
        errors->most_abs = lb_larger(errors->most_abs, most_abs[k]);
        errors->most_rel = lb_larger(errors->most_rel, most_rel[k]);
    }
}

/* False if an error is too close to the limit. */
LB_VECTORIZED static bool count_above(const lb_errors *errors, double limit, uint64_t *count) {
    uint64_t surely = 0, maybe = 0;
    for (size_t i = 0; i < errors->padded; i++) {
        surely += fabs(errors->error[i]) - errors->radius[i] > limit * (1 + LB_SLACK);
        maybe += fabs(errors->error[i]) + errors->radius[i] > limit * (1 - LB_SLACK);
    }
    *count = surely;
    return surely == maybe;
}

/* A wrong real result errs by half a unit or more, and a right one by no more than that. */
static bool count_over(const lb_judge *judge, const lb_errors *errors, uint64_t *over) {
    *over = judge->terms->has_tolerance && !judge->terms->has_max_ulp ? 0 : errors->wrong;
    if (judge->budget < lb_ulps_of(500000, 0) || *over == 0)
        return true;
    double limit = (double)lb_ulps_ceiling(judge->budget);
    *over = 0;
    return errors->most < limit * (1 - LB_SLACK) || count_above(errors, limit, over);
}

/* Counts the wrong results outside the tolerance. False if one is too close to its limit. */
LB_VECTORIZED static bool count_missed(const lb_judge *judge, const lb_block *block,
                                       const lb_errors *errors, uint64_t *missed) {
    const double rtol = judge->terms->tolerance.rtol, atol = judge->terms->tolerance.atol;
    const bool rule = judge->rule;
    double got[LB_BLOCK], want[LB_BLOCK];
    lb_array_to_doubles(judge->out_type, block->got, block->count, got);
    lb_array_to_doubles(judge->out_type, block->truth->want, block->count, want);
    uint64_t surely = 0, maybe = 0, unsized = 0;
    for (size_t i = 0; i < block->count; i++) {
        double unit = errors->unit[i], abs = fabs(errors->error[i]) * unit;
        double limit = atol + rtol * (fabs(want[i]) + (rule ? 0 : block->truth->offset[i]) * unit);
        double margin = errors->radius[i] * unit * (1 + rtol) + LB_SLACK * limit;
        bool wrong = (unit > 0) & (rule ? abs > 0 : got[i] != want[i]);
        bool infinite = fabs(got[i]) == INFINITY;
        surely += wrong & (infinite | (abs - margin > limit));
        maybe += wrong & (infinite | (abs + margin > limit));
        unsized += wrong & (fabs(want[i]) == INFINITY);
    }
    *missed = surely;
    return surely == maybe && !unsized;
}

static bool has_subnormal_input(const lb_judge *judge, const lb_block *block) {
    const lb_type_info *type = &lb_types[judge->in_type];
    for (int k = 0; k < judge->inputs && type->kind == LB_FLOAT; k++)
        for (size_t i = 0; i < block->count; i++)
            if (lb_is_subnormal(type, lb_load_bits(block->in[k], type->size, i)))
                return true;
    return false;
}

/* Whether every result has the right bits, and is finite. */
static bool is_plainly_right(const lb_type_info *type, const lb_block *block) {
    if (memcmp(block->got, block->truth->want, block->count * type->size) != 0)
        return false;
    if (type->kind != LB_FLOAT)
        return true;
    lb_bit_range range = lb_array_range(type->part, block->got, block->count);
    return !((range.least ^ range.most) & type->sign) && lb_is_finite(type, range.most);
}

/* Fills in `state` unless the counts tell enough; returns whether it did. */
static bool take_census(const lb_judge *judge, const lb_block *block, uint8_t *state, census *out) {
    const lb_type_info *type = &lb_types[judge->out_type];
    size_t count = block->count;
    const lb_truth *truth = block->truth;
    *out = (census){.max_steps = 0};
    if ((judge->rule || lb_is_nan(type, lb_load_bits(truth->want, type->size, 0))) &&
        lb_array_is_constant(truth->want, type->size, count) &&
        lb_array_is_constant(block->got, type->size, count) &&
        lb_array_is_constant(truth->mark, 1, count)) { /* one result stands for all */
        lb_block one = *block;
        one.count = 1;
        classify(judge, &one, state, out);
        out->count[state[0]] = count;
        memset(state, state[0], count);
        return true;
    }
    comparison found = {0};
    if (!is_plainly_right(type, block))
        found = compare(type, block->got, truth->want, count);
    uint64_t without_z = found.want_nan + (judge->rule ? found.want_infinite : 0);
    bool excusable = judge->excuses_range || judge->terms->contract.flush_outputs;
    if (without_z == count) {
        out->count[LB_SPECIAL] = found.differ;
        out->count[LB_UNMEASURED] = count - found.differ;
        return false;
    }
    if (found.odd || found.want_nan || found.want_infinite || (found.differ && excusable) ||
        memchr(block->truth->mark, LB_REFUSED, count)) {
        classify(judge, block, state, out);
        return true;
    }
    out->count[LB_WRONG] = found.differ;
    out->count[LB_RIGHT] = count - found.differ;
    out->max_steps = found.max_steps;
    return false;
}

static bool count_singly(const lb_judge *judge, const lb_block *block, lb_error *error) {
    for (size_t i = 0; i < block->count; i++)
        if ((!block->truth || block->truth->mark[i] != LB_REFUSED) &&
            !lb_judge_count(judge, block, i, error))
            return false;
    return true;
}

static void add_counts(lb_tally *tally, const lb_block *block, const census *found,
                       uint64_t measured) {
    tally->inputs += block->count - found->count[LB_IGNORED];
    tally->misrounded += found->count[LB_WRONG] + found->count[LB_SPECIAL];
    tally->special += found->count[LB_SPECIAL];
    tally->allowed += found->count[LB_ALLOWED];
    tally->measured += measured;
    tally->max_steps = found->max_steps > tally->max_steps ? found->max_steps : tally->max_steps;
}

bool lb_judge_block(const lb_judge *judge, const lb_block *block, lb_error *error) {
    lb_tally *tally = judge->tally;
    /* An f64's errors do not fit in doubles. */
    if (judge->exact || !block->truth || judge->out_type == LB_F64)
        return count_singly(judge, block, error);

    lb_errors errors;
    census found;
    bool masked = take_census(judge, block, errors.state, &found);
    errors.wrong = found.count[LB_WRONG];
    errors.measured = found.count[LB_RIGHT] + errors.wrong + found.count[LB_OVERFLOWED];
    if ((found.count[LB_SPECIAL] && tally->specials.count < LB_LISTED) ||
        (found.count[LB_ALLOWED] && (judge->budget >= 0 || judge->terms->has_tolerance)) ||
        (errors.wrong + found.count[LB_SPECIAL] && judge->terms->contract.flush_inputs &&
         has_subnormal_input(judge, block)))
        return count_singly(judge, block, error);

    lb_region *region = NULL;
    if (errors.measured && judge->rule && !errors.wrong)
        region = lb_common_region(judge, block);
    if (!errors.measured || (region && region->has_worst)) { /* there is no error to measure */
        add_counts(tally, block, &found, errors.measured);
        tally->histogram[LB_ZERO_BIN] += errors.measured;
        if (region)
            region->count += errors.measured;
        return true;
    }

    uint64_t over, missed = 0;
    double rels, squares;
    if (!masked)
        memset(errors.state, LB_RIGHT, block->count);
    measure(judge, block, masked, &errors);
    add_up(&errors, &rels, &squares);
    if (!count_over(judge, &errors, &over) ||
        (errors.wrong && judge->terms->has_tolerance &&
         !count_missed(judge, block, &errors, &missed)) ||
        (over + missed && tally->failures.count == 0) ||
        !add_to_histogram(&errors, tally->histogram))
        return count_singly(judge, block, error);
    add_counts(tally, block, &found, errors.measured);
    tally->over += over;
    tally->missed += missed;
    tally->errors.pending += errors.sum;
    tally->rels.pending += rels;
    tally->squares.pending += squares;
    return lb_keep_records(judge, block, &errors, error);
}
