/* The kernels of tools/benchmark/formulas and pairs: everyday code, in the array ABI. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "core/array.h"
#include "lastbit/kernels.h"

/* exp, without the C library's slow way out of an underflow. */
static float fall(float x) {
    return x < -104 ? 0 : expf(x);
}

static float softplus(float x) {
    return x > 20 ? x : x < -20 ? fall(x) : log1pf(expf(x));
}

static float mish(float x) {
    float e = fall(x < 20 ? x : 20), n = e * (e + 2);
    return x * (n / (n + 2));
}

static float silu_slope(float x) {
    float e = fall(-fabsf(x)), small = e / (1 + e), large = 1 / (1 + e);
    return x < 0 ? small * (1 + x * large) : large * (1 + x * small);
}

static float tanh_slope(float x) {
    float e = fall(-2 * fabsf(x));
    return 4 * e / ((1 + e) * (1 + e));
}

#define ACTIVATION(name, value)                                                                    \
    void name(const float *in, float *out, size_t count);                                          \
    void name(const float *in, float *out, size_t count) {                                         \
        for (size_t i = 0; i < count; i++) {                                                       \
            float x = in[i];                                                                       \
            out[i] = (value);                                                                      \
        }                                                                                          \
    }

ACTIVATION(my_gelu, 0.5F * x * erfcf(-x * (float)M_SQRT1_2))
ACTIVATION(my_silu, x < 0 ? x * fall(x) / (1 + fall(x)) : x / (1 + fall(-x)))
ACTIVATION(my_softplus, softplus(x))
ACTIVATION(my_mish, mish(x))
ACTIVATION(my_tanh, tanhf(x))
ACTIVATION(my_gelu_slope, 0.5F * erfcf(-x * (float)M_SQRT1_2) +
                              x * fall(-0.5F * x * x) * (float)(M_2_SQRTPI * M_SQRT1_2 / 2))
ACTIVATION(my_silu_slope, silu_slope(x))
ACTIVATION(my_tanh_slope, tanh_slope(x))

enum { AT_ONCE = 1024 };

static void convert(lb_type to, void *out, lb_type from, const void *in, int64_t count) {
    lb_cast(LB_TUNED, &(lb_tensor){out, to, 1, &count}, &(lb_tensor){(void *)in, from, 1, &count},
            LB_RINT, 0);
}

/* In a 16-bit type, by way of f32. */
#define PAIR(name, type, value)                                                                    \
    LB_VECTORIZED(void, name##_floats, (x, y, count), float *restrict x, const float *y,           \
                  int64_t count) {                                                                 \
        for (int64_t i = 0; i < count; i++)                                                        \
            x[i] = (value);                                                                        \
    }                                                                                              \
    void name(const uint16_t *a, const uint16_t *b, uint16_t *out, size_t count);                  \
    void name(const uint16_t *a, const uint16_t *b, uint16_t *out, size_t count) {                 \
        for (size_t done = 0; done < count; done += AT_ONCE) {                                     \
            int64_t now = (int64_t)(count - done < AT_ONCE ? count - done : AT_ONCE);              \
            float x[AT_ONCE], y[AT_ONCE];                                                          \
            convert(LB_F32, x, type, a + done, now);                                               \
            convert(LB_F32, y, type, b + done, now);                                               \
            name##_floats(x, y, now);                                                              \
            convert(type, out + done, LB_F32, x, now);                                             \
        }                                                                                          \
    }
#define PAIRS(op, value) PAIR(my_f16_##op, LB_F16, value) PAIR(my_bf16_##op, LB_BF16, value)

PAIRS(add, x[i] + y[i])
PAIRS(mul, x[i] * y[i])
PAIRS(div, x[i] / y[i])
PAIRS(pow, powf(x[i], y[i]))
PAIRS(atan2, atan2f(x[i], y[i]))
PAIRS(hypot, hypotf(x[i], y[i]))

LB_VECTORIZED(void, roots, (in, out, count), const float *in, float *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = sqrtf(in[i]);
}

void my_sqrt(const float *in, float *out, size_t count);
void my_sqrt(const float *in, float *out, size_t count) {
    roots(in, out, count);
}
