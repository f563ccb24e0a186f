#include "engine/tally/heat.h"

#include <math.h>

#include "core/array.h"

/* Step k + 1 starts at 2^powers[k]. */
static const int16_t powers[LB_HEAT_STEPS - 1] = {-512, -126, -64, -32, -20, -14, -10, -7,  -5,
                                                  -4,   -3,   -2,  -1,  0,   1,   2,   3,   4,
                                                  5,    7,    10,  13,  16,  32,  64,  128, 512};

static size_t index_of(double x) {
    static uint8_t steps[1 << 11];
    for (size_t field = 0, step = 0; !steps[LB_COUNT(steps) - 1]; steps[field++] = (uint8_t)step)
        step += step < LB_COUNT(powers) && (int)field - 1023 == powers[step];
    size_t step = steps[(lb_bits_of(x) & LB_EXPONENT_FIELD) >> 52];
    return signbit(x) ? LB_HEAT_STEPS - 1 - step : LB_HEAT_STEPS + step;
}

void lb_heat_bounds(size_t index, double *low, double *high) {
    bool negative = index < LB_HEAT_STEPS;
    size_t step = negative ? LB_HEAT_STEPS - 1 - index : index - LB_HEAT_STEPS;
    double inner = step ? ldexp(1, powers[step - 1]) : 0,
           outer = step < LB_COUNT(powers) ? ldexp(1, powers[step]) : INFINITY;
    *low = negative ? -outer : inner;
    *high = negative ? 0 - inner : outer;
}

static void raise_to(uint8_t *grade, uint8_t other) {
    *grade = other > *grade ? other : *grade;
}

LB_VECTORIZED(uint8_t, highest, (grades, count), const uint8_t *grades, size_t count) {
    uint8_t most = 0;
    for (size_t i = 0; i < count; i++)
        raise_to(&most, grades[i]);
    return most;
}

/* False unless the inputs all have one index. */
static bool common_index(lb_type type, const void *array, size_t count, size_t *index) {
    lb_bit_range range = lb_array_range(type, array, count);
    double ends[2];
    lb_array_to_doubles(type, &range.least, 1, &ends[0]);
    lb_array_to_doubles(type, &range.most, 1, &ends[1]);
    *index = index_of(ends[0]);
    return !lb_is_small(&lb_types[type]) && *index == index_of(ends[1]);
}

/* In a sweep, most groups of inputs lie in one cell. */
void lb_heat_add(lb_heat *heat, const lb_type *types, const void *const *in, const uint8_t *grades,
                 size_t count) {
    enum { GROUP = 512 };
    for (size_t first = 0, now, x, y; first < count; first += now) {
        const char *a = (const char *)in[0] + first * lb_types[types[0]].size,
                   *b = (const char *)in[1] + first * lb_types[types[1]].size;
        now = count - first < GROUP ? count - first : GROUP;
        if (now > 1 && common_index(types[0], a, now, &x) && common_index(types[1], b, now, &y)) {
            raise_to(&heat->grade[x][y], highest(grades + first, now));
            continue;
        }
        double xs[GROUP], ys[GROUP];
        lb_array_to_doubles(types[0], a, now, xs);
        lb_array_to_doubles(types[1], b, now, ys);
        for (size_t i = 0; i < now; i++)
            raise_to(&heat->grade[index_of(xs[i])][index_of(ys[i])], grades[first + i]);
    }
}

void lb_heat_add_zero_sign(lb_heat *heat, const lb_type *types, const void *const *in,
                           size_t index) {
    double at[2];
    for (int k = 0; k < 2; k++)
        lb_array_to_doubles(types[k], (const char *)in[k] + index * lb_types[types[k]].size, 1,
                            &at[k]);
    heat->zero_signs[index_of(at[0])] |= UINT64_C(1) << index_of(at[1]);
}

uint8_t *lb_heat_cell(lb_heat *heat, double x, const double y[2]) {
    return index_of(y[0]) == index_of(y[1]) ? &heat->grade[index_of(x)][index_of(y[0])] : NULL;
}

void lb_heat_merge(lb_heat *into, const lb_heat *from) {
    for (size_t x = 0; x < LB_HEAT_SIDE; x++) {
        into->zero_signs[x] |= from->zero_signs[x];
        for (size_t y = 0; y < LB_HEAT_SIDE; y++)
            raise_to(&into->grade[x][y], from->grade[x][y]);
    }
}
