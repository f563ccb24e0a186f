#include "engine/kernel.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/names.h"
#include "engine/leftovers.h"

enum { MOST_PLUGINS = 256 }; /* in one library */

typedef struct loaded {
    struct loaded *next;
    const lb_kernel *kernel;
    void *function;
    const lb_plugin *plugin;
    void *state;
    lb_reply setup;
} loaded;

static loaded *all_loaded;

bool lb_kernel_built_in(const char *name, lb_kernel *kernel, lb_error *error) {
    int family;
    if (!lb_name_find("kernel", name, lb_family_names, &family, error))
        return false;
    *kernel = (lb_kernel){.label = lb_family_names[family], .family = (lb_family)family};
    return true;
}

bool lb_kernel_parse(lb_arena *arena, const char *text, lb_kernel *kernel, lb_error *error) {
    static const char prefix[] = "plugin:";
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return lb_kernel_built_in(text, kernel, error);
    char *library = lb_arena_print(arena, "%s", text + strlen(prefix));
    if (!library)
        return lb_out_of_memory(error);
    char *file = (char *)lb_base_name(library);
    char *name = strchr(file, ':');
    if (name)
        *name++ = '\0';
    if (!*file || (name && !*name))
        return lb_fail(error, "\"%s\" should be plugin:LIB or plugin:LIB:NAME", text);
    *kernel = (lb_kernel){
        .kind = LB_PLUGIN, .label = name ? name : file, .library = library, .name = name};
    if (file == library && access(library, F_OK) == 0)
        kernel->library = lb_arena_print(arena, "./%s", library);
    return kernel->library || lb_out_of_memory(error);
}

bool lb_kernel_accepts(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                       const lb_placement *placement, lb_error *error) {
    if (kernel->kind == LB_BUILT_IN)
        return lb_builtin_accepts(op, kernel->family, params, placement, error);
    return kernel->kind != LB_SYMBOL || lb_symbol_accepts(kernel->abi, op, params, error);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_kernel(const lb_kernel *a, const lb_kernel *b) {
    if (a->kind != b->kind || a->optional != b->optional || !same_text(a->library, b->library) ||
        !same_text(a->name, b->name))
        return false;
    for (size_t i = 0;; i++) {
        const char *x = a->options ? a->options[i] : NULL, *y = b->options ? b->options[i] : NULL;
        if (!x || !same_text(x, y))
            return x == y;
    }
}

static bool find_plugin(loaded *it, lb_error *error) {
    const lb_plugin *(*plugin_at)(int) = (const lb_plugin *(*)(int))it->function;
    const char *names[MOST_PLUGINS + 1] = {NULL};
    int count = 0, index = 0;
    for (const lb_plugin *plugin; count < MOST_PLUGINS && (plugin = plugin_at(count)); count++) {
        if (plugin->abi != LB_PLUGIN_ABI)
            return lb_fail(error, "it has plugin ABI %d, and this lastbit has %d", plugin->abi,
                           LB_PLUGIN_ABI);
        if (!plugin->name || !plugin->run)
            return lb_fail(error, "its plugin %d lacks a name or a run function", count);
        names[count] = plugin->name;
    }
    if (count == 0)
        return lb_fail(error, "it holds no plugin");
    if (!it->kernel->name && count > 1)
        return lb_fail(error, "it holds %d plugins; name one, such as \"%s\"", count, names[0]);
    if (it->kernel->name && !lb_name_find("plugin", it->kernel->name, names, &index, error))
        return false;
    it->plugin = plugin_at(index);
    return true;
}

/* dlsym also searches the libraries that this one needs, so it would offer the system's expf for
 * a library that has none. */
static bool is_its_own(void *library, const void *function) {
    struct link_map *own;
    Dl_info found;
    return function && dlinfo(library, RTLD_DI_LINKMAP, &own) == 0 && dladdr(function, &found) &&
           strcmp(found.dli_fname, own->l_name) == 0;
}

static bool open_library(loaded *it, lb_error *error) {
    const lb_kernel *kernel = it->kernel;
    const char *symbol = kernel->kind == LB_PLUGIN ? "lastbit_plugin" : kernel->name;
    bool searched = !strchr(kernel->library, '/');
    void *library = dlopen(searched ? kernel->library : lb_anchored(kernel->library).text,
                           RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return lb_fail(error, "cannot load %s", dlerror());
    it->function = dlsym(library, symbol);
    if (kernel->optional && !is_its_own(library, it->function)) {
        it->setup.status = LB_PLUGIN_UNSUPPORTED;
        lb_append(it->setup.message, sizeof it->setup.message, "the library has no \"%.200s\"",
                  symbol);
        return true;
    }
    if (!it->function)
        return lb_fail(error, "%s has no symbol \"%s\"", kernel->library, symbol);
    if (kernel->kind != LB_PLUGIN)
        return is_its_own(library, it->function) ||
               lb_fail(error, "%s does not itself define \"%s\"; a library that it links does",
                       kernel->library, symbol);
    if (!find_plugin(it, error))
        return lb_fail_in(error, "%s", kernel->library);
    lb_plugin_setup setup = {.size = sizeof setup,
                             .options = kernel->options ? kernel->options : (const char *[]){NULL},
                             .message = it->setup.message};
    it->setup.status = it->plugin->setup ? it->plugin->setup(&setup) : LB_PLUGIN_OK;
    if (it->setup.status != LB_PLUGIN_OK && it->setup.status != LB_PLUGIN_UNSUPPORTED)
        it->setup.status = LB_PLUGIN_ERROR;
    it->state = setup.state;
    return true;
}

static loaded *load(const lb_kernel *kernel, lb_error *error) {
    for (loaded *it = all_loaded; it; it = it->next)
        if (it->kernel == kernel || same_kernel(it->kernel, kernel))
            return it;
    loaded *it = calloc(1, sizeof *it);
    if (!it) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    *it = (loaded){.next = all_loaded, .kernel = kernel};
    bool opened = open_library(it, error);
    lb_leave_kernel(); /* merely loading a library built with -ffast-math changes the mode */
    lb_enter_kernel();
    if (!opened) {
        free(it);
        return NULL;
    }
    return all_loaded = it;
}

static lb_plugin_tensor plugin_tensor(const lb_operand *operand) {
    return (lb_plugin_tensor){operand->data, lb_types[operand->type].name, operand->shape.rank,
                              operand->shape.extent};
}

static int call_plugin(const loaded *it, const lb_call *call, char *message) {
    lb_plugin_call given = {.size = sizeof given,
                            .op = call->op->name,
                            .input_count = call->op->inputs,
                            .out = plugin_tensor(&call->operand[LB_OUT]),
                            .count = call->count,
                            .mode = lb_mode_names[call->params.mode],
                            .saturate = call->params.sat,
                            .pattern = lb_pattern_names[call->params.pattern],
                            .c0 = call->params.c0,
                            .unpack = call->params.unpack,
                            .message = message};
    for (int i = 0; i < call->op->inputs; i++)
        given.in[i] = plugin_tensor(&call->operand[i]);
    return it->plugin->run(it->state, &given);
}

bool lb_kernel_call(const lb_kernel *kernel, const lb_call *call, lb_path *scratch, lb_reply *reply,
                    lb_error *error) {
    reply->status = LB_PLUGIN_OK;
    reply->message[0] = '\0';
    reply->left_wrong = NULL;
    if (kernel->kind == LB_BUILT_IN) {
        reply->status = (int)call->op->builtin(kernel->family, call);
        reply->left_wrong = lb_leave_kernel();
        return true;
    }
    if (kernel->kind == LB_COMMAND)
        return lb_command_call(kernel, call, scratch, reply, error);
    if (kernel->kind == LB_DUMP) {
        reply->status = (int)kernel->recorded;
        return kernel->recorded != LB_OK ||
               call->position + (uint64_t)call->count > kernel->file->count ||
               lb_array_read(kernel->file, call->position, (size_t)call->count,
                             call->operand[LB_OUT].data, error);
    }
    lb_enter_kernel();
    const loaded *it = load(kernel, error);
    if (it && it->setup.status != LB_PLUGIN_OK)
        *reply = it->setup;
    else if (it && !it->plugin)
        lb_symbol_call(it->function, kernel->abi, call, reply);
    else if (it)
        reply->status = call_plugin(it, call, reply->message);
    reply->left_wrong = lb_leave_kernel();
    reply->message[sizeof reply->message - 1] = '\0';
    return it;
}

void lb_kernels_close(void) {
    while (all_loaded) {
        loaded *it = all_loaded;
        all_loaded = it->next;
        if (it->plugin && it->plugin->teardown && it->setup.status == LB_PLUGIN_OK)
            it->plugin->teardown(it->state);
        free(it);
    }
}
