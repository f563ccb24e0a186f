/* A plugin that declines every call, and says what it was given. It claims the ABI
 * that the build gives it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <lastbit/plugin.h>

static void describe(FILE *text, const lb_plugin_tensor *tensor) {
    fprintf(text, " %s", tensor->type);
    for (int64_t axis = 0; axis < tensor->rank; axis++)
        fprintf(text, "[%" PRId64 "]", tensor->shape[axis]);
}

static int run(void *state, const lb_plugin_call *call) {
    (void)state;
    FILE *text =
        call->size < sizeof *call ? NULL : fmemopen(call->message, LB_PLUGIN_MESSAGE_SIZE, "w");
    if (!text)
        return LB_PLUGIN_ERROR;
    fprintf(text, "%s(%s)", call->op, call->params);
    for (int64_t k = 0; k < call->input_count; k++)
        describe(text, &call->inputs[k]);

    fclose(text);
    return LB_PLUGIN_UNSUPPORTED;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {CLAIMED_ABI, "echo", run, NULL, NULL};
    return index == 0 ? &plugin : NULL;
}
