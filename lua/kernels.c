/* A case's `kernel` field, and the outside kernels: lb.symbol and lb.plugin. */
#include <stdlib.h>
#include <unistd.h>

#include "lua/module.h"

#define KERNEL "lastbit kernel"

const char *lb_library_path(lua_State *L, const char *name) {
    const char *beside = lua_pushfstring(L, "%s/%s", lb_loader_of(L)->folder, name);
    bool is_there = *name != '/' && (strchr(name, '/') || access(beside, F_OK) == 0);
    name = is_there ? lb_keep(L, beside) : name;
    lua_pop(L, 1);
    return name;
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

/* The library, then from `least` to `most` strings in all, then perhaps a table of options. */
static lb_kernel *make(lua_State *L, lb_kernel_kind kind, int least, int most) {
    int given = lua_gettop(L), table = given > 0 && lua_istable(L, given) ? given-- : 0, at;
    if (given < least || given > most)
        lb_raise(L, "it takes %d or %d strings, and then a table of options", least, most);
    lb_kernel kernel = {.kind = kind,
                        .library = lb_library_path(L, lb_to_text(L, 1, "the library"))};
    kernel.name = given > 1 ? lb_to_text(L, 2, "the name") : NULL;
    if (given > 2)
        lb_to_choice(L, 3, "abi", (const char *[]){"scalar", NULL});
    const char *slash = strrchr(kernel.library, '/');
    kernel.label = kernel.name ? kernel.name : slash ? slash + 1 : kernel.library;
    if (table)
        lb_check_fields(L, table, "the options",
                        (const char *[]){"label", kind == LB_PLUGIN ? "options" : NULL, NULL}, 0);
    if (table && (at = lb_field(L, table, "label")))
        kernel.label = lb_to_text(L, at, "label");
    if (table && (at = lb_field(L, table, "options")))
        kernel.options = read_plugin_options(L, at);
    return memcpy(lb_new_object(L, KERNEL, sizeof kernel, 0), &kernel, sizeof kernel);
}

int lb_lua_symbol(lua_State *L) {
    lb_enter(L, "lb.symbol");
    make(L, LB_SYMBOL, 2, 3);
    return 1;
}

int lb_lua_plugin(lua_State *L) {
    lb_enter(L, "lb.plugin");
    make(L, LB_PLUGIN, 1, 2);
    return 1;
}

static void read_row(lua_State *L, int index, const lb_case *c, lb_row *row) {
    row->terms = c->terms;
    if (index && lua_istable(L, index)) {
        lb_check_fields(L, index, "a kernel's entry", (const char *[]){LB_TERM_NAMES, NULL}, 1);
        lb_read_terms(L, index, &row->terms);
        if (!(index = lb_item(L, index, 1)))
            lb_raise(L, "a kernel's entry starts with the kernel, as in { \"3510\", max_ulp = 2 }");
    }
    const lb_kernel *outside = index ? luaL_testudata(L, index, KERNEL) : NULL;
    lb_error error;
    if (outside)
        row->kernel = *outside;
    else
        lb_require(L,
                   lb_kernel_built_in(index ? lb_to_text(L, index, "kernel") : "3510", &row->kernel,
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
    c->row_count = list ? lb_to_list(L, index, "kernel") : 1;
    if (c->row_count == 0 || c->row_count > LB_MAX_KERNELS)
        lb_raise(L, "a case has from 1 to %d kernels, not %zu", LB_MAX_KERNELS, c->row_count);
    c->rows = lb_new(L, c->row_count, sizeof *c->rows);
    for (size_t k = 0; k < c->row_count; k++)
        read_row(L, list ? lb_item(L, index, k + 1) : index, c, &c->rows[k]);
}
