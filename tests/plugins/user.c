/* tests/data/abi-1/plugin.c, after the step that its refusal gives. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/plugin.h>

/* The option wrong_at=X makes the result for that first input 0. */
static int setup(lb_plugin_setup *setup) {
    static float wrong_at;
    wrong_at = NAN;
    setup->state = &wrong_at;
    for (const char *const *option = setup->options; *option; option++) {
        if (strncmp(*option, "wrong_at=", 9) != 0) {
            snprintf(setup->message, LB_PLUGIN_MESSAGE_SIZE, "no option %s", *option);
            return LB_PLUGIN_ERROR;
        }
        wrong_at = strtof(*option + 9, NULL);
    }
    return LB_PLUGIN_OK;
}

static int64_t count_of(const lb_plugin_tensor *tensor) {
    int64_t count = 1;
    for (int64_t axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis];
    return count;
}

/* In f32 and without broadcasting: sqrt, div, and the floor or ceiling as an i32. */
static int compute(void *state, const lb_plugin_call *call) {
    int cast = strcmp(call->op, "cast") == 0,
        up = cast && strcmp(lb_plugin_param(call, "mode"), "ceil") == 0;
    for (int64_t k = 0; k < call->input_count; k++)
        if (strcmp(call->inputs[k].type, "f32") != 0 || count_of(&call->inputs[k]) != call->count)
            return LB_PLUGIN_UNSUPPORTED;
    const float *x = call->inputs[0].data, *y = call->inputs[call->input_count - 1].data;
    for (int64_t i = 0; i < call->count; i++) {
        if (cast)
            ((int32_t *)call->out.data)[i] = (int32_t)(up ? ceilf(x[i]) : floorf(x[i]));
        else if (x[i] == *(const float *)state)
            ((float *)call->out.data)[i] = 0;
        else
            ((float *)call->out.data)[i] = call->input_count == 2 ? x[i] / y[i] : sqrtf(x[i]);
    }
    return LB_PLUGIN_OK;
}

static const char *field(const lb_plugin_call *call, const char *key) {
    return lb_plugin_param(call, key) ? lb_plugin_param(call, key) : "none";
}

/* Declines every call, and says what it was given. */
static int echo(void *state, const lb_plugin_call *call) {
    (void)state;
    if (call->size < sizeof *call)
        return LB_PLUGIN_ERROR;
    snprintf(call->message, LB_PLUGIN_MESSAGE_SIZE,
             "%s of %d %s to %s: mode %s, sat %s, pattern %s, c0 %s, direction %s", call->op,
             (int)call->input_count, call->inputs[0].type, call->out.type, field(call, "mode"),
             field(call, "sat"), field(call, "pattern"), field(call, "c0"),
             field(call, "direction"));
    return LB_PLUGIN_UNSUPPORTED;
}

static void teardown(void *state) {
    fprintf(stderr, "teardown, with wrong_at=%g\n", *(const float *)state);
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugins[] = {{LB_PLUGIN_ABI, "compute", compute, setup, teardown},
                                        {LB_PLUGIN_ABI, "echo", echo, NULL, NULL}};
    return index < 2 ? &plugins[index] : NULL;
}
