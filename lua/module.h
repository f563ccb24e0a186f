/* What the files of the Lua module share.
 *
 * A fault in a suite raises a Lua error, which jumps out of the C code. So everything here is
 * allocated in the plan's arena or by Lua, and nothing needs cleaning up. Stack indices that these
 * functions take are absolute. */
#ifndef LB_LUA_MODULE_H
#define LB_LUA_MODULE_H

#include <lauxlib.h>
#include <lua.h>

#include "lua/load.h"

typedef struct {
    lb_plan *plan;
    const char *suite, *folder;
    lb_define *defines;
    size_t define_count;

    /* The context of an error message. Each may be null. */
    const char *where; /* instead of the caller's line */
    const char *case_name, *subject;
} lb_loader;

/* Every function of the module starts with this, which also clears the context. */
lb_loader *lb_enter(lua_State *L, const char *subject);
lb_loader *lb_loader_of(lua_State *L);

/* Pushes "file:line" of the innermost Lua function. */
const char *lb_push_where(lua_State *L);
LB_PRINTF(2) _Noreturn void lb_raise(lua_State *L, const char *format, ...);
/* Raises the error's message unless `ok`. */
void lb_require(lua_State *L, bool ok, const lb_error *error);

void *lb_new(lua_State *L, size_t count, size_t size);
const char *lb_keep(lua_State *L, const char *text);
/* A path from the suite's folder. */
const char *lb_suite_path(lua_State *L, const char *name);

/* Each checks the value at `index`, and calls it `what` if it is wrong. Text is kept. */
void lb_expect(lua_State *L, int index, int type, const char *what, const char *wanted);
const char *lb_to_text(lua_State *L, int index, const char *what);
bool lb_to_flag(lua_State *L, int index, const char *what);
int64_t lb_to_integer(lua_State *L, int index, const char *what, int64_t least, int64_t most);
int lb_to_choice(lua_State *L, int index, const char *what, const char *const *names);
lb_type lb_to_type(lua_State *L, int index, const char *what);
const lb_shape *lb_to_shape(lua_State *L, int index, const char *what);
/* The length of a table that has no holes and no named keys. */
size_t lb_to_list(lua_State *L, int index, const char *what);
/* A table with no keys but these names and the positions 1 to `positions`. */
void lb_check_fields(lua_State *L, int index, const char *what, const char *const *names,
                     int positions);

/* Pushes a field and returns its index, or returns 0 if it is nil. Callers let these pile up. */
int lb_named(lua_State *L, int table, const char *name);
int lb_item(lua_State *L, int table, size_t position);

/* The objects that the module hands out are userdata, so that a suite cannot change them. */
void *lb_new_object(lua_State *L, const char *kind, size_t size, int values);

int lb_lua_case(lua_State *L);
int lb_lua_tensor(lua_State *L);
int lb_lua_symbol(lua_State *L);
int lb_lua_plugin(lua_State *L);
int lb_lua_command(lua_State *L);
int lb_lua_dump(lua_State *L);
void lb_push_generators(lua_State *L);

void lb_read_inputs(lua_State *L, int index, lb_case *c);
void lb_read_kernels(lua_State *L, int index, lb_case *c); /* index 0: the default */
/* The fields of engine/ops/fields.h, from a table that lb_check_case_fields has passed. */
void lb_lua_params(lua_State *L, int table, const lb_op *op, lb_params *params);
/* Sets the table's own terms, and then those that its `outputs` has for this one of the case's. */
void lb_lua_terms(lua_State *L, int table, const lb_case *c, int output, lb_terms *terms);
/* As lb_check_fields, but the terms are allowed too, and with `params` the op's fields. */
void lb_check_case_fields(lua_State *L, int table, const char *what, const char *const *names,
                          bool params, int positions);
void lb_read_call(lua_State *L, int table, lb_case *c);

#define LB_FILE_OPTIONS "column", "format"
lb_file_choice lb_read_file_options(lua_State *L, int table, const char *path);

#endif
