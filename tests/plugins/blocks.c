/* From f32 to i8 with a scale for each row, as a plugin and as a function with the array ABI. */
#include <lastbit/plugin.h>
#include <math.h>

void by_rows(const float *x, int8_t *data, float *scale, size_t n, size_t rows);
void by_rows(const float *x, int8_t *data, float *scale, size_t n, size_t rows) {
    for (size_t row = 0; row < rows; row++, x += n, data += n) {
        float most = 0;
        for (size_t i = 0; i < n; i++)
            most = isnan(x[i]) || fabsf(x[i]) > most ? fabsf(x[i]) : most;
        scale[row] = isfinite(most) ? most / 127 : NAN;
        for (size_t i = 0; i < n; i++)
            data[i] =
                (int8_t)(scale[row] > 0 ? fmaxf(-127, fminf(rintf(x[i] / scale[row]), 127)) : 0);
    }
}

static int run(void *state, const lb_plugin_call *call) {
    size_t n = (size_t)call->out.shape[call->out.rank - 1];
    (void)state;
    if (strcmp(lb_plugin_param(call, "block"), "row") != 0)
        return LB_PLUGIN_UNSUPPORTED;
    by_rows(call->inputs->data, call->out.data, call->further->data, n, (size_t)call->count / n);
    return LB_PLUGIN_OK;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "by_rows", run, NULL, NULL};
    return index ? NULL : &plugin;
}
