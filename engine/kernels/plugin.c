#include "engine/kernels/plugin.h"

#include "core/names.h"
#include "engine/kernels/laid_out.h"
#include "engine/kernels/shared_library.h"
#include "engine/ops/fields.h"

enum { MOST_PLUGINS = 256 }; /* in one library */

#define UPGRADE                                                                                    \
    "; build it again with this lastbit's plugin.h, with call->inputs for call->in, and "          \
    "lb_plugin_param(call, \"mode\") and the like for mode, saturate, pattern, c0 and unpack"

typedef const lb_plugin *plugin_list(int index);

static bool choose(plugin_list *plugin_at, const char *name, const lb_plugin **chosen,
                   lb_error *error) {
    const char *names[MOST_PLUGINS + 1] = {NULL};
    int count = 0, index = 0;
    for (const lb_plugin *plugin; count < MOST_PLUGINS && (plugin = plugin_at(count)); count++) {
        if (plugin->abi != LB_PLUGIN_ABI)
            return lb_fail(error, "it has plugin ABI %d, and this lastbit has %d%s", plugin->abi,
                           LB_PLUGIN_ABI,
                           plugin->abi > 0 && plugin->abi < LB_PLUGIN_ABI ? UPGRADE : "");
        if (!plugin->name || !plugin->run)
            return lb_fail(error, "its plugin %d lacks a name or a run function", count);
        names[count] = plugin->name;
    }
    if (count == 0)
        return lb_fail(error, "it holds no plugin");
    if (!name && count > 1)
        return lb_fail(error, "it holds %d plugins; name one, such as \"%s\"", count, names[0]);
    if (name && !lb_name_find("plugin", name, names, &index, error))
        return false;
    *chosen = plugin_at(index);
    return true;
}

static bool set_up(const lb_kernel *kernel, lb_opened *opened, lb_reply *reply, lb_error *error) {
    static const char entry[] = "lastbit_plugin";
    const void *list;
    const lb_plugin *plugin;
    bool own;
    if (!lb_find_symbol(kernel, entry, &list, &own, error))
        return false;
    if (!list)
        return lb_fail(error, LB_NO_SYMBOL, kernel->path, entry);
    if (!choose((plugin_list *)list, kernel->name, &plugin, error))
        return lb_fail_in(error, "%s", kernel->path);
    lb_plugin_setup setup = {.size = sizeof setup,
                             .options = kernel->words ? kernel->words : (const char *[]){NULL},
                             .message = reply->message};
    reply->status = plugin->setup ? plugin->setup(&setup) : LB_PLUGIN_OK;
    if (reply->status != LB_PLUGIN_OK && reply->status != LB_PLUGIN_UNSUPPORTED)
        reply->status = LB_PLUGIN_ERROR;
    *opened = (lb_opened){plugin, setup.state};
    return true;
}

static lb_plugin_tensor tensor_of(const lb_operand *operand) {
    return (lb_plugin_tensor){operand->data, lb_types[operand->type].name, operand->shape.rank,
                              operand->shape.extent};
}

static lb_plugin_layout layout_of(const lb_call *call, int operand) {
    lb_plugin_layout it = {.capacity = (int64_t)lb_stored_count(&call->operand[operand])};
    if (lb_is_laid_out(&call->params, operand)) {
        it.pattern = lb_pattern_names[call->params.layouts[operand].pattern];
        it.c0 = lb_tiling_of(call, operand).c0;
    }
    return it;
}

typedef struct {
    lb_field_text whole, split;
    const char *list[sizeof(lb_field_text) / 2 + 1];
} printed_params;

/* Printing them costs as much as a short call, so the last text is kept. */
static const printed_params *params_of(const lb_call *call) {
    static const lb_op *op;
    static char bytes[sizeof call->params];
    static printed_params it;
    if (op == call->op && memcmp(bytes, (const char *)&call->params, sizeof bytes) == 0)
        return &it;
    it.whole = it.split = lb_format_params(op = call->op, &call->params);
    memcpy(bytes, &call->params, sizeof bytes);
    char *rest = it.split.text;
    for (const char **word = it.list; (*word = strtok_r(rest, " ", &rest));)
        word++;
    return &it;
}

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    (void)kernel, (void)error;
    const lb_plugin *plugin = opened->code;
    const printed_params *params = params_of(call);
    lb_plugin_tensor tensors[LB_OPERANDS] = {0};
    lb_plugin_layout layouts[LB_OPERANDS] = {0};
    LB_EACH_OPERAND (i, call->op) {
        tensors[i] = tensor_of(&call->operand[i]);
        layouts[i] = layout_of(call, i);
    }
    lb_plugin_call given = {.size = sizeof given,
                            .op = call->op->name,
                            .inputs = tensors,
                            .input_count = call->op->inputs,
                            .out = tensors[LB_OUT],
                            .further = &tensors[LB_OUT + 1],
                            .further_count = call->op->outputs - 1,
                            .count = call->count,
                            .params = params->whole.text,
                            .param_list = params->list,
                            .message = reply->message,
                            .input_layouts = layouts,
                            .output_layouts = &layouts[LB_OUT]};
    reply->status = plugin->run(opened->state, &given);
    return true;
}

static void tear_down(const lb_opened *opened) {
    const lb_plugin *plugin = opened->code;
    if (plugin->teardown)
        plugin->teardown(opened->state);
}

lb_kernel lb_plugin_kernel(const char *library, const char *name) {
    static const lb_kernel_kind kind = {.shares_buffers = true,
                                        .describe = lb_describe_library,
                                        .open = set_up,
                                        .call = run,
                                        .close = tear_down};
    return (lb_kernel){.kind = &kind,
                       .label = name ? name : lb_base_name(library),
                       .has_status = true,
                       .has_shapes = true,
                       .repeats = LB_DENSE_REPEATS,
                       .path = library,
                       .name = name};
}

bool lb_parse_plugin(lb_arena *arena, const char *text, lb_kernel *kernel, lb_error *error) {
    const char *file = lb_base_name(text), *colon = strchrnul(file, ':');
    if (colon == file || (*colon && !colon[1]))
        return lb_fail(error, "\"plugin:%s\" should be plugin:LIB or plugin:LIB:NAME", text);
    const char *library = lb_arena_print(arena, "%.*s", (int)(colon - text), text);
    if (!library || !(library = lb_library_from_flag(arena, library)))
        return lb_out_of_memory(error);
    *kernel = lb_plugin_kernel(library, *colon ? colon + 1 : NULL);
    return true;
}
