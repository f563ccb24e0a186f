/* A case's `kernel` field, and the outside kernels. */
#include <stdlib.h>
#include <unistd.h>

#include "engine/kernels/builtin.h"
#include "engine/kernels/command.h"
#include "engine/kernels/dump.h"
#include "engine/kernels/plugin.h"
#include "engine/kernels/symbol.h"
#include "io/shipped.h"
#include "lua/module.h"

#define KERNEL "lastbit kernel"

const char *lb_suite_path(lua_State *L, const char *name) {
    const char *path = lb_keep(L, lua_pushfstring(L, "%s/%s", lb_loader_of(L)->folder, name));
    lua_pop(L, 1);
    return *name == '/' ? name : path;
}

/* A bare name that is neither beside the suite nor lastbit's own is left to the system's search. */
static const char *library_path(lua_State *L, const char *name) {
    const char *beside = lb_suite_path(L, name);
    lb_path own;
    if (strchr(name, '/') || access(beside, F_OK) == 0)
        return beside;
    return lb_shipped_library(name, &own) && access(own.text, F_OK) == 0 ? lb_keep(L, own.text)
                                                                         : name;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *const *read_plugin_options(lua_State *L, int table) {
    if (!lua_istable(L, table))
        lb_raise(L, "options must be a table of names and values");
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    const char **options = lb_new(L, count + 1, sizeof *options);
    count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 3)) {
        const char *key = lb_to_text(L, lua_gettop(L) - 1, "an option's name");
        if (!lua_isstring(L, -1) && !lua_isboolean(L, -1))
            lb_raise(L, "option \"%s\" must be a string, a number or a boolean", key);
        options[count++] =
            lb_keep(L, lua_pushfstring(L, "%s=%s", key, luaL_tolstring(L, -1, NULL)));
    }
    qsort(options, count, sizeof *options, by_text);
    return options;
}

#define OPTIONS(...) ((const char *[]){"label", "jobs", "batch", __VA_ARGS__})

static void read_common_options(lua_State *L, int table, lb_kernel *kernel) {
    int at;
    if ((at = lb_named(L, table, "label")))
        kernel->label = lb_to_text(L, at, "label");
    if ((at = lb_named(L, table, "jobs")))
        kernel->jobs = (size_t)lb_to_integer(L, at, "jobs", 1, INT32_MAX);
    if ((at = lb_named(L, table, "batch")))
        kernel->batch = (size_t)lb_to_integer(L, at, "batch", 1, LB_MAX_BATCH);
}

/* Checks for from `least` to `most` arguments and then perhaps a table of options, in which
 * `names` may stand. Returns the table's index, and leaves an empty one there if need be. */
static int split_arguments(lua_State *L, int least, int most, const char *const *names) {
    if (lua_gettop(L) < 2 || !lua_istable(L, -1))
        lua_newtable(L);
    int table = lua_gettop(L);
    if (table - 1 < least || table - 1 > most)
        lb_raise(L, "it takes from %d to %d arguments, and then a table of options", least, most);
    lb_check_fields(L, table, "the options", names, 0);
    return table;
}

static int push_kernel(lua_State *L, int table, lb_kernel kernel) {
    read_common_options(L, table, &kernel);
    memcpy(lb_new_object(L, KERNEL, sizeof kernel, 0), &kernel, sizeof kernel);
    return 1;
}

int lb_lua_symbol(lua_State *L) {
    lb_enter(L, "lb.symbol");
    int table = split_arguments(L, 2, 3, OPTIONS("optional", NULL)), at;
    const char *library = library_path(L, lb_to_text(L, 1, "the library")),
               *name = lb_to_text(L, 2, "the name");
    lb_kernel kernel = lb_symbol_kernel(library, name,
                                        table > 3 && !lua_isnil(L, 3)
                                            ? (lb_abi)lb_to_choice(L, 3, "abi", lb_abi_names)
                                            : LB_SCALAR_ABI);
    if ((at = lb_named(L, table, "optional")))
        kernel.optional = lb_to_flag(L, at, "optional");
    return push_kernel(L, table, kernel);
}

int lb_lua_plugin(lua_State *L) {
    lb_enter(L, "lb.plugin");
    int table = split_arguments(L, 1, 2, OPTIONS("options", NULL)), at;
    const char *library = library_path(L, lb_to_text(L, 1, "the library"));
    lb_kernel kernel = lb_plugin_kernel(
        library, table > 2 && !lua_isnil(L, 2) ? lb_to_text(L, 2, "the name") : NULL);
    if ((at = lb_named(L, table, "options")))
        kernel.words = read_plugin_options(L, at);
    return push_kernel(L, table, kernel);
}

lb_file_choice lb_read_file_options(lua_State *L, int table, const char *path) {
    int column = lb_named(L, table, "column"), format = lb_named(L, table, "format");
    return (lb_file_choice){
        path, column ? lb_to_text(L, column, "column") : NULL,
        format ? (lb_file_format)(LB_RAW + lb_to_choice(L, format, "format", lb_format_names))
               : LB_BY_NAME};
}

int lb_lua_dump(lua_State *L) {
    lb_enter(L, "lb.dump");
    int table = split_arguments(L, 1, 1, OPTIONS(LB_FILE_OPTIONS, NULL));
    size_t count = lua_istable(L, 1) ? lb_to_list(L, 1, "the paths") : 1;
    if (count == 0)
        lb_raise(L, "the list of paths is empty");
    const char **paths = lb_new(L, count + 1, sizeof *paths);
    for (size_t i = 0; i < count; i++)
        paths[i] = lb_suite_path(
            L, lb_to_text(L, lua_istable(L, 1) ? lb_item(L, 1, i + 1) : 1, "the path"));
    lb_kernel kernel = lb_dump_kernel(lb_read_file_options(L, table, paths[0]));
    kernel.words = paths;
    return push_kernel(L, table, kernel);
}

/* The label is the first word that names a file: the script, or else the program. */
int lb_lua_command(lua_State *L) {
    const lb_loader *loader = lb_enter(L, "lb.command");
    int table = split_arguments(L, 1, 1, OPTIONS(NULL)), at;
    size_t count = lua_istable(L, 1) ? lua_rawlen(L, 1) : 0;
    lb_check_fields(L, 1, "the command", OPTIONS("format", NULL), (int)count);
    if (count == 0)
        lb_raise(L, "the command has no words");
    const char **words = lb_new(L, count + 1, sizeof *words);
    const char *label = NULL;
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        words[i] = lb_to_text(L, lua_gettop(L), "each word");
        if (!label && access(lb_suite_path(L, words[i]), F_OK) == 0 && (i > 0 || *words[i] != '/'))
            label = lb_base_name(words[i]);
    }
    if (!strchr(words[0], '/') && access(lb_suite_path(L, words[0]), X_OK) == 0)
        words[0] = lb_keep(L, lua_pushfstring(L, "./%s", words[0]));
    bool npy = (at = lb_named(L, 1, "format")) &&
               lb_to_choice(L, at, "format", (const char *[]){"bin", "npy", NULL});
    lb_kernel kernel;
    lb_error error;
    lb_require(L, lb_command_kernel(words, loader->folder, npy ? LB_NPY : LB_RAW, &kernel, &error),
               &error);
    kernel.label = label ? label : lb_base_name(words[0]);
    read_common_options(L, 1, &kernel);
    return push_kernel(L, table, kernel);
}

static void read_row(lua_State *L, int index, lb_case *c, int output, lb_row *row) {
    row->terms = *lb_terms_for(c, output);
    row->output = output;
    if (index && lua_istable(L, index)) {
        lb_check_case_fields(L, index, "a kernel's entry", (const char *[]){"outputs", NULL}, false,
                             1);
        lb_lua_terms(L, index, c, output, &row->terms);
        if (!(index = lb_item(L, index, 1)))
            lb_raise(L, "a kernel's entry starts with the kernel, as in { \"3510\", max_ulp = 2 }");
    }
    const lb_kernel *outside = index ? luaL_testudata(L, index, KERNEL) : NULL;
    lb_error error;
    if (outside)
        row->kernel = *outside;
    else
        lb_require(L,
                   lb_builtin_kernel(index ? lb_to_text(L, index, "kernel") : "3510", &row->kernel,
                                     &error),
                   &error);
}

/* A table with named fields is one entry, not a list. */
static bool is_list(lua_State *L, int index) {
    if (!index || !lua_istable(L, index))
        return false;
    int top = lua_gettop(L);
    bool named = false;
    for (lua_pushnil(L); !named && lua_next(L, index); lua_pop(L, 1))
        named = lua_type(L, -2) == LUA_TSTRING;
    lua_settop(L, top);
    return !named;
}

void lb_read_kernels(lua_State *L, int index, lb_case *c) {
    bool list = is_list(L, index);
    size_t kernels = list ? lb_to_list(L, index, "kernel") : 1, outputs = (size_t)c->op->outputs;
    if (kernels == 0 || kernels > LB_MAX_ROWS / outputs)
        lb_raise(L, "a case%s has from 1 to %zu kernels, not %zu",
                 outputs > 1 ? " with so many outputs" : "", LB_MAX_ROWS / outputs, kernels);
    c->row_count = kernels * outputs;
    c->rows = lb_new(L, c->row_count, sizeof *c->rows);
    for (size_t k = 0; k < c->row_count; k++)
        read_row(L, list ? lb_item(L, index, k % kernels + 1) : index, c, (int)(k / kernels),
                 &c->rows[k]);
    c->awaits_kernel = !index;
}
