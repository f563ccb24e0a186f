/* A plugin with one kernel: the C library's asinf.
 *
 *     cc -shared -fPIC -Iinclude examples/plugin.c -lm -o libmine.so */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <lastbit/plugin.h>

static int same_shape(const lb_plugin_tensor *a, const lb_plugin_tensor *b) {
    return a->rank == b->rank &&
           memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape) == 0;
}

static int run(void *state, const lb_plugin_call *call) {
    (void)state;
    if (strcmp(call->op, "asin") != 0 || strcmp(call->inputs[0].type, "f32") != 0) {
        snprintf(call->message, LB_PLUGIN_MESSAGE_SIZE, "only asin in f32");
        return LB_PLUGIN_UNSUPPORTED;
    }
    const float *x = call->inputs[0].data;
    float *y = call->out.data;
    uintptr_t from = (uintptr_t)x, to = (uintptr_t)y, bytes = (uintptr_t)call->count * sizeof *y;
    int overlap = from != to && from < to + bytes && to < from + bytes;
    if (!x || !y || overlap || strcmp(call->out.type, "f32") != 0 ||
        !same_shape(&call->inputs[0], &call->out))
        return LB_PLUGIN_INVALID;
    for (int64_t i = 0; i < call->count; i++)
        y[i] = asinf(x[i]);
    return LB_PLUGIN_OK;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {.abi = LB_PLUGIN_ABI, .name = "asinf", .run = run};
    return index == 0 ? &plugin : NULL;
}
