/* Kernels that are right on every value, and wrong in some kind of call. sqrtf and the sum of two
 * floats are correctly rounded, as IEEE 754 requires. */
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <lastbit/plugin.h>

#define ARRAY(In, Out, name, value)                                                                \
    void name(const In *x, Out y[], size_t n);                                                     \
    void name(const In *x, Out y[], size_t n) {                                                    \
        for (size_t i = 0; i < n; i++)                                                             \
            y[i] = (value);                                                                        \
    }
#define ROOT(name, is_wrong, wrong) ARRAY(float, float, name, (is_wrong) ? (wrong) : sqrtf(x[i]))
#define IN_TAIL (i >= n / 8 * 8)

static float above(float y, uint32_t steps) {
    uint32_t bits;
    memcpy(&bits, &y, sizeof bits);
    bits += y > 0 && y < INFINITY ? steps : 0;
    memcpy(&y, &bits, sizeof y);
    return y;
}

ROOT(right, false, 0)
ROOT(tail, IN_TAIL, 42)
ROOT(half_vector, n % 8 == 4 && IN_TAIL, sqrtf(x[i]) / 2)
ROOT(only_37, n == 37 && i == 36, 42)
ROOT(only_67, n == 67 && i == 66, 42)
ROOT(blocks_of_12, i >= n / 12 * 12, 42)
ROOT(long_call, i >= 1 << 20, 0)
ROOT(wraps_around, true, sqrtf(x[i & 0xffff]))
ROOT(from_1024, n >= 1024, 42)
ROOT(nan_safe_tail, IN_TAIL, 2 * sqrtf(x[i]))
ROOT(loose_tail, IN_TAIL, above(sqrtf(x[i]), 1))
ROOT(always_loose, true, above(sqrtf(x[i]), IN_TAIL ? 3 : 2))
ROOT(loose_and_tail, true, IN_TAIL ? 42 : above(sqrtf(x[i]), 2))
ROOT(bad_at_4_and_tail, IN_TAIL || x[i] == 4, 42)
ROOT(tail_outside_1_2, IN_TAIL && !(x[i] >= 1 && x[i] <= 2), 42)
ROOT(tail_at_nan, IN_TAIL &&isnan(x[i]), 0)
ROOT(tail_at_zero, IN_TAIL &&x[i] == 0, 0)
ROOT(tail_at_infinity, IN_TAIL &&isinf(x[i]), NAN)
ROOT(crashes_at_12, n == 12, (float)raise(SIGSEGV))
ROOT(hangs_at_12, n == 12, (float)pause())
ROOT(crashes_above_3, x[i] > 3, (float)raise(SIGSEGV))
ROOT(crashes_below_3_6, x[i] < 3.6F, (float)raise(SIGSEGV))
ROOT(at_most_100, n > 100, (float)raise(SIGSEGV))
ARRAY(float, float, relu_copies_tail, IN_TAIL || !(x[i] <= 0) ? x[i] : 0)
ARRAY(int32_t, float, cast_tail, IN_TAIL ? 0 : (float)x[i])
ARRAY(int16_t, int16_t, twice_tail, (int16_t)(IN_TAIL ? x[i] : 2 * x[i]))
ARRAY(float, float, rint_tail, IN_TAIL ? roundf(x[i]) : rintf(x[i]))

void less_tail(const int8_t *a, const int8_t *b, uint8_t *y, size_t n);
void less_tail(const int8_t *a, const int8_t *b, uint8_t *y, size_t n) {
    for (size_t i = 0; i < n; i++)
        y[i] = IN_TAIL ? a[i] <= b[i] : a[i] < b[i];
}

/* From e2m1, two to a byte. It forgets the half byte at the end. */
void unpack_pairs(const uint8_t *x, float *y, size_t n);
void unpack_pairs(const uint8_t *x, float *y, size_t n) {
    static const float sizes[] = {0, 0.5F, 1, 1.5F, 2, 3, 4, 6};
    for (size_t i = 0; i < n; i++) {
        unsigned bits = i < n / 2 * 2 ? x[i / 2] >> i % 2 * 4 : 0;
        y[i] = bits & 8 ? -sizes[bits & 7] : sizes[bits & 7];
    }
}

/* Each real is right, and the imaginary parts of the tail are lost. */
void complex_tail(const float *a, const float *b, float *y, size_t n);
void complex_tail(const float *a, const float *b, float *y, size_t n) {
    for (size_t i = 0; i < n; i++) {
        y[2 * i] = a[2 * i] / b[2 * i];
        y[2 * i + 1] = IN_TAIL ? 0 : a[2 * i + 1] / b[2 * i];
    }
}

static int64_t count_of(const lb_plugin_tensor *it) {
    int64_t count = 1;
    for (int64_t axis = 0; axis < it->rank; axis++)
        count *= it->shape[axis];
    return count;
}

/* It takes a short input for a row, which a column is not. */
static int goes_round(void *state, const lb_plugin_call *call) {
    (void)state;
    const float *a = call->inputs[0].data, *b = call->inputs[1].data;
    int64_t in_a = count_of(&call->inputs[0]), in_b = count_of(&call->inputs[1]);
    for (int64_t i = 0; i < call->count; i++)
        ((float *)call->out.data)[i] = a[i % in_a] + b[i % in_b];
    return LB_PLUGIN_OK;
}

static int flat_only(void *state, const lb_plugin_call *call) {
    return count_of(&call->inputs[0]) == call->count && count_of(&call->inputs[1]) == call->count
               ? goes_round(state, call)
               : LB_PLUGIN_UNSUPPORTED;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin all[] = {{LB_PLUGIN_ABI, "goes_round", .run = goes_round},
                                    {LB_PLUGIN_ABI, "flat_only", .run = flat_only}};
    return index < 2 ? &all[index] : NULL;
}
