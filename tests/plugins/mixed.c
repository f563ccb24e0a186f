/* x y + z, for an f32, an f16 and an f64, as a plain function, on arrays and as a plugin. The
 * product is exact in a double, so the sum is the only rounding. The unfused kernels round the
 * product to f32 first. */
#include <stdbool.h>
#include <string.h>

#include <lastbit/plugin.h>

#include "core/value.h"

typedef double scalar_kernel(float x, uint16_t y, double z);
typedef void array_kernel(const float *x, const uint16_t *y, const double *z, double *out,
                          size_t count);
scalar_kernel fused, unfused;
array_kernel fused_array, unfused_array;

double fused(float x, uint16_t y, double z) {
    return x * (double)lb_to_real(&lb_types[LB_F16], y) + z;
}

double unfused(float x, uint16_t y, double z) {
    return x * (float)lb_to_real(&lb_types[LB_F16], y) + z;
}

void fused_array(const float *x, const uint16_t *y, const double *z, double *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = fused(x[i], y[i], z[i]);
}

void unfused_array(const float *x, const uint16_t *y, const double *z, double *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = unfused(x[i], y[i], z[i]);
}

/* The element of input k that broadcasting pairs with this element of the output. */
static int64_t source_of(const lb_plugin_call *call, int k, int64_t index) {
    const lb_plugin_tensor *in = &call->inputs[k], *out = &call->out;
    int64_t source = 0, stride = 1;
    for (int64_t back = 1; back <= in->rank; back++) {
        int64_t extent = in->shape[in->rank - back], whole = out->shape[out->rank - back];
        source += index % whole % extent * stride;
        stride *= extent;
        index /= whole;
    }
    return source;
}

/* `forgets` takes the third input for a scalar, if it is broadcast along rows. */
static int run(const lb_plugin_call *call, scalar_kernel *kernel, bool forgets) {
    const lb_plugin_tensor *in = call->inputs;
    if (call->input_count != 3 || strcmp(in[0].type, "f32") != 0 ||
        strcmp(in[1].type, "f16") != 0 || strcmp(in[2].type, "f64") != 0 ||
        strcmp(call->out.type, "f64") != 0)
        return LB_PLUGIN_ERROR;
    for (int64_t i = 0; i < call->count; i++) {
        int64_t third = forgets && in[2].rank < call->out.rank ? 0 : source_of(call, 2, i);
        ((double *)call->out.data)[i] =
            kernel(((const float *)in[0].data)[source_of(call, 0, i)],
                   ((const uint16_t *)in[1].data)[source_of(call, 1, i)],
                   ((const double *)in[2].data)[third]);
    }
    return LB_PLUGIN_OK;
}

static int run_fused(void *state, const lb_plugin_call *call) {
    (void)state;
    return run(call, fused, false);
}

static int run_unfused(void *state, const lb_plugin_call *call) {
    (void)state;
    return run(call, unfused, false);
}

static int run_forgetful(void *state, const lb_plugin_call *call) {
    (void)state;
    return run(call, fused, true);
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugins[] = {{LB_PLUGIN_ABI, "fused", run_fused, NULL, NULL},
                                        {LB_PLUGIN_ABI, "unfused", run_unfused, NULL, NULL},
                                        {LB_PLUGIN_ABI, "forgetful", run_forgetful, NULL, NULL}};
    return index < 3 ? &plugins[index] : NULL;
}
