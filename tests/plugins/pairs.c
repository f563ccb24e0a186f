/* Kernels of two 16-bit inputs, by way of doubles. With the option `every=N`, one result in about N
 * is spoiled, in one of several ways. With `at=BITS`, the result of that pair is one step off. */
#include <math.h>

#include "core/array.h"
#include "core/random.h"
#include "tests/plugins/right.h"

typedef struct {
    uint64_t at, every;
} settings;

static int setup(lb_plugin_setup *setup) {
    settings *s = setup->state = calloc(1, sizeof *s);
    for (const char *const *option = setup->options; s && *option; option++)
        *(**option == 'a' ? &s->at : &s->every) = strtoull(strchr(*option, '=') + 1, NULL, 0);
    return s ? LB_PLUGIN_OK : LB_PLUGIN_ERROR;
}

#define EACH(name, value)                                                                          \
    for (size_t i = 0, end = is(call->op, name) ? count : 0; i < end; i++) {                       \
        double x = xs[i], y = ys[i];                                                               \
        xs[i] = (value);                                                                           \
    }

static uint64_t spoiled(const lb_type_info *type, uint64_t right, uint64_t choice) {
    const uint64_t sign = right & type->sign,
                   wrong[] = {right + 1, right - 1, right ^ type->sign, sign | type->infinity,
                              sign,      type->nan};
    return wrong[choice % LB_COUNT(wrong)];
}

static int run(void *state, const lb_plugin_call *call) {
    const settings *s = state;
    const lb_type_info *type = &lb_types[tensor_of(&call->out).type];
    const uint16_t *a = call->inputs[0].data, *b = call->inputs[1].data;
    bool saturates = has(call, "sat", "true");
    size_t count = (size_t)call->count;
    double *xs = malloc(2 * count * sizeof *xs + 1), *ys = xs + count;
    if (!xs)
        return LB_PLUGIN_ERROR;
    lb_array_to_doubles(tensor_of(&call->inputs[0]).type, a, count, xs);
    lb_array_to_doubles(tensor_of(&call->inputs[1]).type, b, count, ys);
    EACH("add", x + y)
    EACH("sub", x - y)
    EACH("mul", x * y)
    EACH("div", x / y)
    EACH("pow", pow(x, y))
    EACH("hypot", hypot(x, y))
    EACH("atan2", atan2(x, y))
    EACH("swiglu", (x == -INFINITY ? -0.0 : x / (1 + exp(-x))) * y)
    EACH("x*d(tanh(y), y)", x / cosh(y) / cosh(y))
    for (size_t i = 0; i < count; i++) {
        uint64_t pair = (uint64_t)a[i] << 16 | b[i], chance = lb_hash(0, pair);
        uint64_t bits = isnan(xs[i]) ? type->nan : lb_nearest_float(type, xs[i]);
        if (saturates && !lb_is_finite(type, bits))
            bits = isnan(xs[i]) ? 0 : bits - 1;
        if (s->every && chance % s->every == 0)
            bits = spoiled(type, bits, chance / s->every);
        lb_store_bits(call->out.data, 2, i, bits + (s->at && pair == s->at));
    }
    free(xs);
    return LB_PLUGIN_OK;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "pairs", run, setup, free};
    return index ? NULL : &plugin;
}
