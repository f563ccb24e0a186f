/* Kernels over rows in f32, as a plugin and as functions with the array ABI. */
#include <lastbit/plugin.h>
#include <math.h>
#include <stdlib.h>

#define KERNEL(name, parameters)                                                                   \
    void name parameters;                                                                          \
    void name parameters

static void softmax_by(const float *x, float *y, size_t n, size_t step) {
    float top = -INFINITY, total = 0;
    for (size_t i = 0; i < n; i++)
        top = fmaxf(top, x[i * step]);
    for (size_t i = 0; i < n; i++)
        total += y[i * step] = expf(x[i * step] - top);
    for (size_t i = 0; i < n; i++)
        y[i * step] /= total;
}

static void rms_with(const float *x, const float *w, float *y, size_t n, float eps) {
    float total = 0;
    for (size_t i = 0; i < n; i++)
        total += x[i] * x[i];
    for (size_t i = 0; i < n; i++)
        y[i] = x[i] / sqrtf(total / (float)n + eps) * w[i];
}

KERNEL(softmax_of_one, (const float *x, float *y, size_t n)) {
    softmax_by(x, y, n, 1);
}

KERNEL(softmax, (const float *x, float *y, size_t n, size_t rows)) {
    for (size_t row = 0; row < rows; row++)
        softmax_by(x + row * n, y + row * n, n, 1);
}

/* It is right for any one row alone. */
KERNEL(softmax_of_first, (const float *x, float *y, size_t n, size_t rows)) {
    for (size_t row = 0; row < rows; row++)
        softmax_by(x, y + row * n, n, 1);
}

KERNEL(softmax_in_pairs, (const float *x, float *y, size_t n, size_t rows)) {
    softmax(x, y, n, rows / 2 * 2);
}

KERNEL(rms_of_one, (const float *x, const float *w, float *y, size_t n)) {
    rms_with(x, w, y, n, 0x1p-23F);
}

KERNEL(rms_one_weight, (const float *x, const float *w, float *y, size_t n, size_t rows)) {
    for (size_t row = 0; row < rows; row++)
        rms_of_one(x + row * n, w, y + row * n, n);
}

KERNEL(rms_each_weight, (const float *x, const float *w, float *y, size_t n, size_t rows)) {
    for (size_t row = 0; row < rows; row++)
        rms_of_one(x + row * n, w + row * n, y + row * n, n);
}

KERNEL(rms_spoils_weight, (const float *x, float *w, float *y, size_t n, size_t rows)) {
    rms_one_weight(x, w, y, n, rows);
    *w = 7;
}

KERNEL(matmul, (const float *a, const float *b, float *c, size_t m, size_t k, size_t n)) {
    for (size_t i = 0; i < m; i++) {
        memset(c + i * n, 0, n * sizeof *c);
        for (size_t p = 0; p < k; p++)
            for (size_t j = 0; j < n; j++)
                c[i * n + j] += a[i * k + p] * b[p * n + j];
    }
}

KERNEL(mean_and_softmax, (const float *x, float *mean, float *y, size_t n, size_t rows)) {
    softmax(x, y, n, rows);
    for (size_t row = 0; row < rows; row++) {
        float total = 0;
        for (size_t i = 0; i < n; i++)
            total += x[row * n + i];
        mean[row] = total / (float)n;
    }
}

/* It serves rms_norm by its `eps`, and softmax along its `axis`. */
static int run(void *state, const lb_plugin_call *call) {
    (void)state;
    const char *axis = lb_plugin_param(call, "axis"), *eps = lb_plugin_param(call, "eps");
    const lb_plugin_tensor *in = call->inputs;
    const float *x = in->data;
    float *y = call->out.data;
    int64_t along = axis ? strtol(axis, NULL, 10) : -1;
    along += along < 0 ? in->rank : 0;
    size_t n = (size_t)in->shape[along], step = 1;
    for (int64_t k = along + 1; k < in->rank; k++)
        step *= (size_t)in->shape[k];
    for (size_t row = 0; row < (size_t)call->count / n; row++) {
        size_t start = row / step * step * n + row % step;
        if (eps)
            rms_with(x + start, in[1].data, y + start, n, strtof(eps, NULL));
        else
            softmax_by(x + start, y + start, n, step);
    }
    return LB_PLUGIN_OK;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "rows", run, NULL, NULL};
    return index ? NULL : &plugin;
}
