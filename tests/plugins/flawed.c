/* exp, tanh and pow, with the flaws that the environment's FLAWS lists. Each is five numbers: the
 * ends of x, those of y, and the steps by which the results there are off, or "nan". In f32 the
 * rest are the C library's, and in other types they are rounded from a double. */
#include <math.h>
#include <stdlib.h>

#include <lastbit/plugin.h>

#include "core/array.h"
#include "tests/plugins/kernel.h"

enum { PARTS = 5, MOST_FLAWS = 8 };

static double flaws[MOST_FLAWS * PARTS];

__attribute__((constructor)) static void read_flaws(void) {
    char *text = getenv("FLAWS");
    for (size_t i = 0; text && *text && i < LB_COUNT(flaws); i++)
        flaws[i] = strtod(text, &text);
}

static double spoil(lb_type type, double x, double y, double result) {
    const lb_type_info *info = &lb_types[type];
    for (const double *it = flaws; it < flaws + LB_COUNT(flaws) && it[4] != 0; it += PARTS)
        if (x >= it[0] && x <= it[1] && y >= it[2] && y <= it[3])
            return isnan(it[4]) ? NAN
                                : (double)lb_to_real(info, lb_nearest_float(info, result) +
                                                               (uint64_t)(int64_t)it[4]);
    return result;
}

KERNEL(float, flawed_exp, (float x), (float)spoil(LB_F32, x, 0, expf(x)))
KERNEL(float, flawed_tanh, (float x), (float)spoil(LB_F32, x, 0, tanhf(x)))
KERNEL(float, flawed_pow, (float x, float y), (float)spoil(LB_F32, x, y, powf(x, y)))

static double input_of(const lb_plugin_call *call, lb_type type, int index, size_t i) {
    return index < (int)call->input_count
               ? (double)lb_to_real(&lb_types[type],
                                    lb_load(type, call->inputs[index].data, i).part[0])
               : 0;
}

static int run(void *state, const lb_plugin_call *call) {
    (void)state;
    lb_type type = 0;
    while (strcmp(lb_types[type].name, call->out.type) != 0)
        type++;
    for (size_t i = 0; i < (size_t)call->count; i++) {
        double x = input_of(call, type, 0, i), y = input_of(call, type, 1, i);
        double result = *call->op == 'e' ? exp(x) : *call->op == 't' ? tanh(x) : pow(x, y);
        result = spoil(type, x, y, result);
        lb_store(type, call->out.data, i,
                 lb_real(isnan(result) ? lb_types[type].nan
                                       : lb_nearest_float(&lb_types[type], result)));
    }
    return LB_PLUGIN_OK;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "flawed", run, NULL, NULL};
    return index == 0 ? &plugin : NULL;
}
