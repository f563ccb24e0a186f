/* A user's plugin, written against the header beside it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/plugin.h>

_Static_assert(LB_PLUGIN_ABI == EXPECTED_ABI, "the build found the wrong header");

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
    int cast = strcmp(call->op, "cast") == 0, up = cast && strcmp(call->mode, "ceil") == 0;
    for (int64_t k = 0; k < call->input_count; k++)
        if (strcmp(call->in[k].type, "f32") != 0 || count_of(&call->in[k]) != call->count)
            return LB_PLUGIN_UNSUPPORTED;
    const float *x = call->in[0].data, *y = call->in[1].data;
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

/* Declines every call, and says what it was given. */
static int echo(void *state, const lb_plugin_call *call) {
    (void)state;
    if (call->size < sizeof *call)
        return LB_PLUGIN_ERROR;
    snprintf(call->message, LB_PLUGIN_MESSAGE_SIZE,
             "%s of %d %s to %s: mode %s, saturate %d, pattern %s, c0 %d, unpack %d", call->op,
             (int)call->input_count, call->in[0].type, call->out.type, call->mode,
             (int)call->saturate, call->pattern, (int)call->c0, (int)call->unpack);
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
