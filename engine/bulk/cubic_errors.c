#include "engine/bulk/cubic_errors.h"

#include <math.h>

enum { LANES = 8 }; /* running sums, whatever the CPU's width, so every CPU adds in one order */
_Static_assert(LB_CUBIC_GRAIN % LANES == 0, "a piece fills every lane");

LB_INLINE double units_at(const lb_cubic *cubic, const void *got, size_t index) {
    return (int32_t)((uint32_t)lb_load_bits(got, sizeof cubic->base, index) - cubic->base);
}

LB_INLINE double error_at(const lb_cubic *cubic, double given, double s) {
    return (given - (cubic->head[0] + cubic->head[1] * s)) - lb_cubic_tail(cubic, s);
}

LB_VECTORIZED(void, measure_each, (cubic, got, out), lb_cubic cubic, const void *restrict got,
              lb_cubic_errors *restrict out) {
    const double floor = lb_cubic_rel_floor(&cubic);
    double s[LANES], low[LANES], high[LANES];
    double sum[LANES] = {0}, squares[LANES] = {0}, rels[LANES] = {0}, most_rel[LANES] = {0};
    for (int k = 0; k < LANES; k++) {
        s[k] = k - (double)out->count / 2;
        low[k] = INFINITY;
        high[k] = -INFINITY;
    }
    for (size_t i = 0, count = out->count; i < count; i += LANES) {
#pragma GCC unroll 1
        for (size_t k = 0; k < LANES; k++) {
            double given = units_at(&cubic, got, i + k), error = error_at(&cubic, given, s[k]);
            double size = fabs(error), rel = size / (given + floor - error);
            out->error[i + k] = error;
            s[k] += LANES;
            low[k] = lb_smaller(low[k], error);
            high[k] = lb_larger(high[k], error);
            sum[k] += size;
            squares[k] += error * error;
            rels[k] += rel;
            most_rel[k] = lb_larger(most_rel[k], rel);
        }
    }
    for (int k = 0; k < LANES; k++) {
        out->low = lb_smaller(out->low, low[k]);
        out->high = lb_larger(out->high, high[k]);
        out->sum += sum[k];
        out->squares += squares[k];
        out->rels += rels[k];
        out->most_rel = lb_larger(out->most_rel, most_rel[k]);
    }
}

/* Whether errors about this one, of results that rise by `step`, are smooth enough for
 * measure_line. Each power of s must add far less than the one before, so that the fourth powers in
 * the squares and in the rel figures stay under 2^-30 of them. The error and the rel figure must
 * each keep their direction, which they do if the first power outweighs all that varies. */
static bool is_smooth(const lb_cubic *cubic, double reach, double step, double error) {
    double slope = (step - cubic->head[1] - cubic->tail[1]) * reach, size = fabs(error);
    double second = fabs(cubic->tail[2]) * reach * reach;
    double third = fabs(cubic->tail[3]) * reach * reach * reach;
    double growth = slope / error;
    double growth_of_z = (step * reach - slope) / (cubic->least + lb_cubic_rel_floor(cubic));
    return fabs(slope) <= 0x1p-6 * size && second <= 0x1p-16 * size && third <= 0x1p-26 * size &&
           cubic->most - cubic->least <= 0x1p-8 * cubic->least &&
           2 * second + 3 * third <= fabs(slope) / 16 &&
           fabs(growth - growth_of_z) > (fabs(growth) + fabs(growth_of_z)) / 4;
}

/* Results that rise evenly, such as x for asin(x), have errors that are a cubic too. Their extremes
 * are then at the ends, and the ends and the middle give a cubic's sum exactly. */
static bool measure_line(const lb_cubic *cubic, const void *got, lb_cubic_errors *out) {
    double count = (double)out->count, reach = count / 2;
    double first = units_at(cubic, got, 0), last = units_at(cubic, got, out->count - 1);
    double step = units_at(cubic, got, 1) - first;
    const double given[] = {first, last, (first + last) / 2}, s[] = {-reach, reach - 1, -0.5};
    if (last - first != step * (count - 1) ||
        !is_smooth(cubic, reach, step, error_at(cubic, given[2], s[2])) ||
        !lb_array_counts(got, (uint32_t)lb_load_bits(got, 4, 0), (uint32_t)(int64_t)step,
                         out->count))
        return false;
    double at_end = count * (count + 1) / (6 * (count - 1));
    const double weight[] = {at_end, at_end, count - 2 * at_end};
    for (size_t k = 0; k < LB_COUNT(given); k++) {
        double error = error_at(cubic, given[k], s[k]);
        double rel = fabs(error) / (given[k] + lb_cubic_rel_floor(cubic) - error);
        out->low = lb_smaller(out->low, error);
        out->high = lb_larger(out->high, error);
        out->sum += weight[k] * fabs(error);
        out->squares += weight[k] * error * error;
        out->rels += weight[k] * rel;
        out->most_rel = lb_larger(out->most_rel, rel);
    }
    return true;
}

bool lb_measure_cubic(const lb_cubic *cubic, const void *got, size_t count, double limit,
                      lb_cubic_errors *out) {
    if (fabs(error_at(cubic, units_at(cubic, got, count / 2), 0)) >= limit)
        return false;
    out->count = count;
    out->low = INFINITY;
    out->high = -INFINITY;
    out->sum = out->squares = out->rels = out->most_rel = 0;
    if ((out->has_each = !measure_line(cubic, got, out)))
        measure_each(*cubic, got, out);
    out->most = lb_larger(-out->low, out->high);
    out->radius = cubic->radius + LB_SLACK * out->most;
    return out->most + out->radius < limit && cubic->least + out->low > cubic->bottom - 0.5 &&
           cubic->most + out->high < cubic->top + 0.5;
}

void lb_fill_cubic_errors(const lb_cubic *cubic, const void *got, lb_cubic_errors *found) {
    for (size_t i = 0; !found->has_each && i < found->count; i++)
        found->error[i] =
            error_at(cubic, units_at(cubic, got, i), (double)i - (double)found->count / 2);
    found->has_each = true;
}

bool lb_find_hair(const lb_cubic *cubic, size_t count, lb_reading *hair) {
    double spread = cubic->radius + LB_SLACK * fabs(cubic->tail[0]), power = 1 + LB_SLACK;
    for (size_t k = 1; k < LB_COUNT(cubic->tail); k++)
        spread += fabs(cubic->tail[k]) * (power *= (double)count / 2);
    *hair = (lb_reading){cubic->tail[0] - spread, cubic->tail[0] + spread};
    return cubic->head[0] == rint(cubic->head[0]) && cubic->head[1] == rint(cubic->head[1]) &&
           lb_larger(-hair->low, hair->high) < 0.25;
}
