/* Kernels with several outputs, or many inputs, for every way of calling one. All work in doubles
 * and round once, so they are within an ULP unless terms cancel. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <lastbit/plugin.h>

#define KERNEL(type, name, ...)                                                                    \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)

KERNEL(void, rope, float a, float b, float c, float s, float *first, float *second) {
    *first = (float)((double)a * c - (double)b * s);
    *second = (float)((double)a * s + (double)b * c);
}

KERNEL(void, rope_array, const float *a, const float *b, const float *c, const float *s,
       float *first, float *second, size_t n) {
    for (size_t i = 0; i < n; i++)
        rope(a[i], b[i], c[i], s[i], &first[i], &second[i]);
}

typedef float vector __attribute__((vector_size(16)));

KERNEL(void, rope_vector, vector a, vector b, vector c, vector s, float *first, float *second) {
    for (int i = 0; i < 4; i++)
        rope(a[i], b[i], c[i], s[i], &first[i], &second[i]);
}

static float widen(uint16_t bf16) {
    uint32_t bits = (uint32_t)bf16 << 16;
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static uint16_t narrow(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

KERNEL(void, rope_bf16, uint16_t a, uint16_t b, uint16_t c, uint16_t s, uint16_t *first,
       uint16_t *second) {
    *first = narrow(widen(a) * widen(c) - widen(b) * widen(s));
    *second = narrow(widen(a) * widen(s) + widen(b) * widen(c));
}

/* More arguments than there are registers. */
KERNEL(void, eight, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t g,
       int32_t h, int32_t *first, int32_t *second, int32_t *third, int32_t *fourth) {
    *first = a - b;
    *second = c - d;
    *third = e - f;
    *fourth = g - h;
}

KERNEL(double, weighted, double a, double b, double c, double d, double e, double f, double g,
       double h) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

KERNEL(void, frexp_array, const double *x, double *fraction, int *exponent, size_t n) {
    for (size_t i = 0; i < n; i++)
        fraction[i] = frexp(x[i], &exponent[i]);
}

/* Its exponent is 1 too high in a tail, or on one stretch of inputs. */
KERNEL(void, frexp_bad_tail, const double *x, double *fraction, int *exponent, size_t n) {
    frexp_array(x, fraction, exponent, n);
    for (size_t i = n - n % 8; i < n; i++)
        exponent[i]++;
}

KERNEL(double, frexp_bad_stretch, double x, int *exponent) {
    double fraction = frexp(x, exponent);
    *exponent += x >= 64 && x < 128;
    return fraction;
}

/* The option fault=NAME spoils it, and fault=count has it say how many elements it has had. */
static char fault[32];
static int64_t elements;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

static float input(const lb_plugin_call *call, int k, int64_t index) {
    const lb_plugin_tensor *it = &call->inputs[k];
    int64_t source = 0, stride = 1;
    for (int64_t back = 1; back <= it->rank; back++) {
        int64_t extent = call->out.shape[call->out.rank - back], own = it->shape[it->rank - back];
        source += index % extent % own * stride;
        stride *= own;
        index /= extent;
    }
    return ((const float *)it->data)[source];
}

static int adam(void *state, const lb_plugin_call *call) {
    (void)state;
    if (call->input_count != 4 || call->further_count != 2 || !lb_plugin_param(call, "lr"))
        return LB_PLUGIN_UNSUPPORTED;
    double lr = strtod(lb_plugin_param(call, "lr"), NULL);
    float *p1 = call->out.data, *m1 = call->further[0].data, *v1 = call->further[1].data;
    for (int64_t i = 0; i < call->count; i++) {
        double p = input(call, 0, i), g = input(call, 1, i), m = 0.9 * input(call, 2, i) + 0.1 * g,
               v = 0.999 * input(call, 3, i) + 0.001 * g * g;
        if (has("crash") && p == 1.5)
            abort();
        p1[i] = (float)(p - lr * m / (sqrt(v) + 1e-8));
        if (!has("unwritten") || i != 5)
            m1[i] = (float)m;
        v1[i] =
            (float)(has("coarse") || (has("last") && i == call->count - 1) ? v * (1 + 0x3p-24) : v);
    }
    if (has("overrun"))
        v1[call->count] = 0;
    elements += call->count;
    return LB_PLUGIN_OK;
}

static int setup(lb_plugin_setup *given) {
    return !*given->options || sscanf(*given->options, "fault=%31s", fault) == 1 ? LB_PLUGIN_OK
                                                                                 : LB_PLUGIN_ERROR;
}

static void teardown(void *state) {
    (void)state;
    if (has("count"))
        fprintf(stderr, "%lld elements\n", (long long)elements);
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "adam", adam, setup, teardown};
    return index == 0 ? &plugin : NULL;
}
