/* Reads Lua values strictly, with errors that name the file, the line and the cause. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/names.h"
#include "io/utf8.h"
#include "lua/module.h"

lb_loader *lb_loader_of(lua_State *L) {
    return *(lb_loader **)lua_getextraspace(L);
}

lb_loader *lb_enter(lua_State *L, const char *subject) {
    lb_loader *loader = lb_loader_of(L);
    loader->where = loader->case_name = NULL;
    loader->subject = subject;
    return loader;
}

const char *lb_push_where(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++)
        if (lua_getinfo(L, "Sl", &frame) && frame.currentline > 0 && frame.source[0] == '@')
            return lua_pushfstring(L, "%s:%d", frame.source + 1, frame.currentline);
    return lua_pushstring(L, lb_loader_of(L)->suite);
}

void lb_raise(lua_State *L, const char *format, ...) {
    const lb_loader *loader = lb_loader_of(L);
    lb_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    if (loader->subject)
        lb_error_prefix(&error, "%s", loader->subject);
    if (loader->case_name)
        lb_error_prefix(&error, "case \"%s\"", loader->case_name);
    luaL_checkstack(L, 2, NULL);
    lua_pushfstring(L, "%s: %s", loader->where ? loader->where : lb_push_where(L), error.message);
    lua_error(L);
    abort(); /* lua_error does not return */
}

void lb_require(lua_State *L, bool ok, const lb_error *error) {
    if (!ok)
        lb_raise(L, "%s", error->message);
}

void *lb_new(lua_State *L, size_t count, size_t size) {
    void *memory = lb_arena_alloc(&lb_loader_of(L)->plan->arena, count, size);
    if (!memory)
        lb_raise(L, "out of memory");
    return memory;
}

const char *lb_keep(lua_State *L, const char *text) {
    return memcpy(lb_new(L, strlen(text) + 1, 1), text, strlen(text));
}

void *lb_new_object(lua_State *L, const char *kind, size_t size, int values) {
    void *object = memset(lua_newuserdatauv(L, size, values), 0, size);
    luaL_newmetatable(L, kind);
    lua_setmetatable(L, -2);
    return object;
}

void lb_expect(lua_State *L, int index, int type, const char *what, const char *wanted) {
    if (lua_type(L, index) != type)
        lb_raise(L, "%s must be %s, not %s%s", what, wanted, lua_isnoneornil(L, index) ? "" : "a ",
                 lua_isnone(L, index) ? "missing" : luaL_typename(L, index));
}

const char *lb_to_text(lua_State *L, int index, const char *what) {
    lb_expect(L, index, LUA_TSTRING, what, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (length == 0 || length != strlen(text))
        lb_raise(L, "%s may not be empty or hold a zero byte", what);
    lb_error error;
    lb_require(L, lb_check_utf8(what, text, &error), &error);
    return lb_keep(L, text);
}

bool lb_to_flag(lua_State *L, int index, const char *what) {
    lb_expect(L, index, LUA_TBOOLEAN, what, "true or false");
    return lua_toboolean(L, index);
}

int64_t lb_to_integer(lua_State *L, int index, const char *what, int64_t least, int64_t most) {
    lb_expect(L, index, LUA_TNUMBER, what, "a whole number");
    int exact;
    int64_t x = lua_tointegerx(L, index, &exact);
    if (exact && x >= least && x <= most)
        return x;
    if (lua_tonumber(L, index) >= (double)most)
        lb_raise(L, "%s is %s, past the limit of %" PRId64, what, luaL_tolstring(L, index, NULL),
                 most);
    lb_raise(L, "%s must be a whole number of at least %" PRId64 ", not %s", what, least,
             luaL_tolstring(L, index, NULL));
}

int lb_to_choice(lua_State *L, int index, const char *what, const char *const *names) {
    lb_error error;
    int choice;
    lb_require(L, lb_name_find(what, lb_to_text(L, index, what), names, &choice, &error), &error);
    return choice;
}

lb_type lb_to_type(lua_State *L, int index, const char *what) {
    lb_error error;
    lb_type type;
    lb_require(L, lb_type_find(lb_to_text(L, index, what), &type, &error), &error);
    return type;
}

size_t lb_to_list(lua_State *L, int index, const char *what) {
    lb_expect(L, index, LUA_TTABLE, what, "a list");
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        count++;
    for (size_t i = 1; i <= count; i++, lua_pop(L, 1))
        if (lua_rawgeti(L, index, (lua_Integer)i) == LUA_TNIL)
            lb_raise(L, "%s must be a plain list, but has no item %zu (a nil, or a named field?)",
                     what, i);
    return count;
}

const lb_shape *lb_to_shape(lua_State *L, int index, const char *what) {
    size_t rank = lb_to_list(L, index, what);
    if (rank > LB_MAX_RANK)
        lb_raise(L, "%s has rank %zu, past the limit of %d", what, rank, LB_MAX_RANK);
    lb_shape shape = {.rank = (int)rank};
    for (size_t axis = 0; axis < rank; axis++, lua_pop(L, 1))
        shape.extent[axis] =
            lb_to_integer(L, lb_item(L, index, axis + 1), "an extent", 0, INT64_MAX);
    if ((uint64_t)lb_shape_count(&shape) > (uint64_t)1 << LB_MAX_TENSOR_LOG2)
        lb_raise(L, "%s %s is past the limit of 2^%d elements in a tensor", what,
                 lb_format_shape(&shape).text, LB_MAX_TENSOR_LOG2);
    const lb_shape *kept;
    lb_error error;
    lb_require(L, lb_keep_shape(lb_loader_of(L)->plan, shape, &kept, &error), &error);
    return kept;
}

/* Of several unknown fields it names the first in the alphabet, so the message does not vary. */
void lb_check_fields(lua_State *L, int index, const char *what, const char *const *names,
                     int positions) {
    lb_expect(L, index, LUA_TTABLE, what, "a table");
    const char *unknown = NULL;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            const char *key = lua_tostring(L, -2);
            if (lb_name_index(key, names) < 0 && (!unknown || strcmp(key, unknown) < 0))
                unknown = key;
        } else if (lua_tointeger(L, -2) < 1 || lua_tointeger(L, -2) > positions) {
            lb_raise(L, "%s has a value with no field name, at [%s]", what,
                     luaL_tolstring(L, -2, NULL));
        }
    }
    lb_error error;
    int ignored;
    lb_require(L, !unknown || lb_name_find("field", unknown, names, &ignored, &error), &error);
}

static int index_unless_nil(lua_State *L, int type) {
    if (type != LUA_TNIL)
        return lua_gettop(L);
    lua_pop(L, 1);
    return 0;
}

int lb_named(lua_State *L, int table, const char *name) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return index_unless_nil(L, lua_getfield(L, table, name));
}

int lb_item(lua_State *L, int table, size_t position) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return index_unless_nil(L, lua_geti(L, table, (lua_Integer)position));
}
