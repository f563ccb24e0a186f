#include "engine/bulk/errors.h"

#include <float.h>
#include <math.h>

LB_INLINE void float_errors(const lb_type_info *type, bool rule, const double *restrict got,
                            const double *restrict want, const lb_truth *restrict truth,
                            size_t count, lb_errors *restrict out) {
    const lb_grid grid = lb_grid_of(type);
    for (size_t i = 0; i < count; i++) {
        double offset = rule ? 0 : truth->offset[i];
        double size = lb_smaller(fabs(want[i]), grid.huge), side = copysign(1, want[i]);
        double given = lb_larger(lb_smaller(got[i], grid.huge), -grid.huge);
        /* Moving toward the exact value changes the binade only where `want` is a power of two and
         * the exact value is below. */
        double scale = lb_units_per_one(grid, size + size * copysign(0x1p-40, offset + 0));
        double unit = lb_inverse_power(scale),
               error = (given - side * size) * scale - side * offset;
        out->error[i] = error;
        out->radius[i] = (rule ? 0 : truth->radius[i]) + LB_SLACK * (fabs(error) + fabs(offset));
        out->unit[i] = unit;
        out->weight[i] = unit / (size + offset * unit + (double)LB_REL_FLOOR);
    }
}

/* The same for a block of finite f32 results whose `want` lie inside one binade. */
LB_INLINE bool errors_in_one_binade(const lb_block *block, const float *restrict want,
                                    lb_errors *restrict out) {
    const lb_truth *restrict truth = block->truth;
    lb_bit_range wants = lb_array_range(LB_F32, want, block->count);
    if (!lb_inside_binade(&lb_types[LB_F32], wants.least, wants.most))
        return false;
    const double scale = lb_units_per_one(lb_grid_of(&lb_types[LB_F32]), want[0]), unit = 1 / scale;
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

/* The same for f64. An infinity or a huge error gives one that is not finite. */
LB_INLINE void double_errors(bool rule, const lb_block *block, const void *restrict nearest,
                             lb_errors *restrict out) {
    const lb_truth *restrict truth = block->truth;
    const void *restrict results = block->got;
    for (size_t i = 0, count = block->count; i < count; i++) {
        double got = lb_double_of(lb_load_bits(results, sizeof got, i)),
               want = lb_double_of(lb_load_bits(nearest, sizeof want, i));
        double offset = rule ? 0 : truth->offset[i], size = fabs(want);
        double below = lb_double_of(lb_bits_of(size) - (uint64_t)((offset < 0) & (size > 0)));
        double unit = lb_larger(lb_binade(below), DBL_MIN) * DBL_EPSILON;
        double error = (got - want) / unit - copysign(1, want) * offset;
        out->error[i] = error;
        out->radius[i] = (rule ? 0 : truth->radius[i]) + LB_SLACK * (fabs(error) + fabs(offset));
        out->unit[i] = unit;
        out->weight[i] = unit / (size + offset * unit + (double)LB_REL_FLOOR);
    }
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
            uint64_t given = got[i] ^ sign, wanted = want[i] ^ sign;
            double apart = from_unsigned(given > wanted ? given - wanted : wanted - given);
            out->error[i] = given < wanted ? -apart : apart;
            out->radius[i] = LB_SLACK * apart;
            out->unit[i] = 1;
            out->weight[i] = 1 / (from_unsigned(wanted > sign ? wanted - sign : sign - wanted) +
                                  (double)LB_REL_FLOOR);
        }
    });
}

LB_VECTORIZED(void, measure, (judge, block, masked, out), const lb_judge *judge,
              const lb_block *block, bool masked, lb_errors *restrict out) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const size_t count = block->count;
    if (type->kind != LB_FLOAT) {
        integer_errors(type, block, out);
    } else if (judge->out_type == LB_F64 && judge->rule) {
        double_errors(true, block, lb_nearest_in(judge, block->truth), out);
    } else if (judge->out_type == LB_F64) {
        double_errors(false, block, lb_nearest_in(judge, block->truth), out);
    } else if (masked || judge->rule || judge->out_type != LB_F32 ||
               !errors_in_one_binade(block, lb_nearest_in(judge, block->truth), out)) {
        _Alignas(64) double got[LB_BLOCK], want[LB_BLOCK];
        lb_array_to_doubles(judge->out_type, block->got, count, got);
        lb_array_to_doubles(judge->out_type, lb_nearest_in(judge, block->truth), count, want);
        if (judge->rule)
            float_errors(type, true, got, want, block->truth, count, out);
        else
            float_errors(type, false, got, want, block->truth, count, out);
    }
    const double fine = out->is_rough ? LB_FINE : 0;
    for (size_t i = 0; i < count && masked; i++) {
        bool is_fine = (fabs(out->error[i]) < fine) & (out->radius[i] < fine);
        uint64_t keep = ((out->state[i] <= LB_WRONG) & !is_fine) ? UINT64_MAX : 0;
        out->error[i] = lb_double_of(lb_bits_of(out->error[i]) & keep);
        out->radius[i] = lb_double_of(lb_bits_of(out->radius[i]) & keep);
        out->unit[i] = lb_double_of(lb_bits_of(out->unit[i]) & keep);
        out->weight[i] = lb_double_of(lb_bits_of(out->weight[i]) & keep);
    }
    out->padded = (count + LB_CLASSES - 1) / LB_CLASSES * LB_CLASSES;
    for (size_t i = count; i < out->padded; i++)
        out->error[i] = out->radius[i] = out->unit[i] = out->weight[i] = 0;
}

/* Four running sums, whatever the CPU's width, so that every CPU adds in the same order. */
LB_VECTORIZED(void, add_up, (errors), lb_errors *errors) {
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
    double squares = 0;
    errors->sum = errors->most = errors->most_abs = errors->most_rel = errors->rels = 0;
    for (int k = 0; k < 4; k++) {
        errors->sum += sum[k];
        errors->rels += rel_sum[k];
        squares += square_sum[k];
        errors->most = lb_larger(errors->most, most[k]);
        errors->most_abs = lb_larger(errors->most_abs, most_abs[k]);
        errors->most_rel = lb_larger(errors->most_rel, most_rel[k]);
    }
    errors->squares = squares;
}

/* An f64's squares are summed in units of the largest. False unless the block's figures are far
 * above all that may have underflowed, and above the doubt of answers that are blunt. */
LB_VECTORIZED(bool, add_up_doubles, (errors), lb_errors *errors) {
    const double least = 0x1p-900, largest = lb_binade(errors->most_abs);
    if (!(errors->sum < 0x1p62 && largest >= least && largest < 0x1p1023 && errors->rels >= least))
        return errors->sum == 0 && errors->most == 0;
    const double scale = lb_inverse_power(largest);
    double square_sum[4] = {0}, square_doubt[4] = {0}, rel_doubt[4] = {0};
    for (size_t i = 0; i < errors->padded; i += 4) {
#pragma GCC unroll 1
        for (size_t k = 0; k < 4; k++) {
            double unit = errors->unit[i + k], radius = errors->radius[i + k];
            double abs = errors->error[i + k] * unit * scale, doubt = radius * unit * scale;
            square_sum[k] += abs * abs;
            square_doubt[k] += doubt * doubt;
            rel_doubt[k] += radius * errors->weight[i + k];
        }
    }
    for (int k = 1; k < 4; k++) {
        square_sum[0] += square_sum[k];
        square_doubt[0] += square_doubt[k];
        rel_doubt[0] += rel_doubt[k];
    }
    errors->squares = (long double)square_sum[0] * largest * largest;
    return errors->is_rough || (square_doubt[0] <= LB_SHARP * LB_SHARP * square_sum[0] &&
                                rel_doubt[0] <= LB_SHARP * errors->rels);
}

static void drop_errors_below(double least, lb_errors *errors) {
    for (size_t i = 0; i < errors->padded; i++)
        if ((fabs(errors->error[i]) + errors->radius[i]) * errors->unit[i] < least)
            errors->error[i] = errors->radius[i] = 0;
}

bool lb_measure_errors(const lb_judge *judge, const lb_block *block, bool masked,
                       lb_errors *errors) {
    measure(judge, block, masked, errors);
    add_up(errors);
    if (judge->out_type == LB_F64)
        return add_up_doubles(errors);
    /* Errors that count as 0 could show in a figure only if all the others are nearly as small. */
    double least = (double)lb_least_error(judge->out_type);
    if (errors->most_abs > 0 && errors->most_abs < 0x1p60 * least) {
        drop_errors_below(least, errors);
        add_up(errors);
    }
    return true;
}
