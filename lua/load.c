/* Runs a suite in a Lua state of its own, with the module `lastbit` in it. */
#include <limits.h>
#include <lualib.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/names.h"
#include "lua/module.h"

const char *lb_lua_version(void) {
    return &LUA_RELEASE[strlen("Lua ")];
}

/* Of several -D for one key, the last counts. */
static const char *defined_value(lua_State *L) {
    const lb_loader *loader = lb_loader_of(L);
    const char *key = lb_to_text(L, 1, "the key"), *value = NULL;
    lua_settop(L, 2);
    for (size_t i = 0; i < loader->define_count; i++) {
        if (strcmp(loader->defines[i].key, key) == 0) {
            loader->defines[i].used = true;
            value = loader->defines[i].value;
        }
    }
    return value;
}

static int param(lua_State *L) {
    static const char *const truths[] = {"false", "true", "0", "1", "no", "yes", NULL};
    lb_enter(L, "lb.param");
    const char *value = defined_value(L), *wanted = NULL;
    if (!value)
        return 1;
    if (lua_isboolean(L, 2)) {
        wanted = lb_name_index(value, truths) < 0 ? "true or false" : NULL;
        lua_pushboolean(L, lb_name_index(value, truths) % 2);
    } else if (lua_type(L, 2) != LUA_TNUMBER) {
        lua_pushstring(L, value);
    } else if (!lua_stringtonumber(L, value)) {
        wanted = "a number";
    } else if (lua_isinteger(L, 2)) {
        int exact;
        lua_pushinteger(L, lua_tointegerx(L, -1, &exact));
        wanted = exact ? NULL : "a whole number (a default of 1.0 allows fractions)";
    } else {
        lua_pushnumber(L, lua_tonumber(L, -1));
    }
    if (wanted)
        lb_raise(L, "-D %s=%s: the value must be %s, as its default is", lua_tostring(L, 1), value,
                 wanted);
    return 1;
}

/* A bare name that is not in the working folder stays bare, for the system's search. */
static int path_param(lua_State *L) {
    lb_enter(L, "lb.path_param");
    const char *value = defined_value(L);
    char folder[PATH_MAX];
    if (!value)
        return 1;
    if (*value == '/' || (!strchr(value, '/') && access(value, F_OK) != 0))
        lua_pushstring(L, value);
    else if (getcwd(folder, sizeof folder))
        lua_pushfstring(L, "%s/%s", folder, value);
    else
        lb_raise(L, "cannot find the working folder");
    return 1;
}

static int unknown_member(lua_State *L) {
    const char *names[32] = {NULL}, *owner = lua_tostring(L, lua_upvalueindex(1));
    size_t count = 0;
    lb_enter(L, owner);
    for (lua_pushnil(L); count + 1 < LB_COUNT(names) && lua_next(L, 1); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            names[count++] = lua_tostring(L, -2);
    return lb_to_choice(L, 2, "function", names);
}

/* Makes a misspelt member of the table on the stack an error that names the nearest. */
static void guard_members(lua_State *L, const char *owner) {
    lua_newtable(L);
    lua_pushstring(L, owner);
    lua_pushcclosure(L, unknown_member, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static int open_module(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"case", lb_lua_case},     {"tensor", lb_lua_tensor},   {"symbol", lb_lua_symbol},
        {"plugin", lb_lua_plugin}, {"command", lb_lua_command}, {"dump", lb_lua_dump},
        {"param", param},          {"path_param", path_param},  {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushstring(L, lb_loader_of(L)->plan->nightly ? "nightly" : "quick");
    lua_setfield(L, -2, "level");
    lb_push_generators(L);
    guard_members(L, "gen");
    lua_setfield(L, -2, "gen");
    guard_members(L, "lb");
    return 1;
}

static int refuse_exit(lua_State *L) {
    lb_enter(L, NULL);
    lb_raise(L, "a suite may not call os.exit, which would end the run with no verdict");
}

/* Lua cuts a long path short in its messages. The source of this function has the whole one. */
static void restore_path(lua_State *L, lua_Debug *function) {
    if (*function->source == '@' && strcmp(function->short_src, function->source + 1) != 0)
        luaL_gsub(L, lua_tostring(L, -1), function->short_src, function->source + 1);
}

/* lb_raise names its own place. Lua names one in a string, unless the suite told it not to. */
static int place_message(lua_State *L) {
    lua_Debug frame;
    if (lua_type(L, 1) != LUA_TSTRING) {
        const char *where = lb_push_where(L);
        lua_pushfstring(L, "%s: %s", where, luaL_tolstring(L, 1, NULL));
        return 1;
    }
    for (int level = 0; lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame); level++) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        restore_path(L, &frame);
    }
    return 1;
}

static int run_suite(lua_State *L) {
    const lb_loader *loader = lb_loader_of(L);
    const char *path = lua_touserdata(L, 1);
    luaL_openlibs(L);
    luaL_requiref(L, "lastbit", open_module, 0);
    lua_getglobal(L, "os");
    lua_pushcfunction(L, refuse_exit);
    lua_setfield(L, -2, "exit");
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "path");
    lua_pushfstring(L, "%s/?.lua;%s", loader->folder, lua_tostring(L, -1));
    lua_setfield(L, -3, "path");
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, (lua_Integer)loader->plan->seed);
    lua_call(L, 1, 0);

    if (luaL_loadfilex(L, path, "t") != LUA_OK) {
        lua_Debug empty; /* a function from the same place shows how Lua spells that */
        int message = lua_gettop(L);
        luaL_loadbuffer(L, "", 0, lua_pushfstring(L, "@%s", path));
        lua_pushvalue(L, -1);
        lua_getinfo(L, ">S", &empty);
        lua_pushvalue(L, message);
        restore_path(L, &empty);
        return lua_error(L);
    }
    lua_pushcfunction(L, place_message);
    lua_insert(L, -2);
    return lua_pcall(L, 0, 0, -2) == LUA_OK ? 0 : lua_error(L);
}

bool lb_load_suite(lb_plan *plan, const char *path, const char *suite, lb_define *defines,
                   size_t define_count, lb_error *error) {
    const char *slash = strrchr(path, '/');
    lb_loader loader = {
        .plan = plan,
        .suite = suite,
        .folder = slash ? lb_arena_print(&plan->arena, "%.*s", (int)(slash - path), path) : ".",
        .defines = defines,
        .define_count = define_count};
    lua_State *L = loader.folder ? luaL_newstate() : NULL;
    if (!L)
        return lb_out_of_memory(error);
    *(lb_loader **)lua_getextraspace(L) = &loader;
    size_t first = plan->count;
    lua_pushcfunction(L, run_suite);
    lua_pushlightuserdata(L, (void *)path);
    bool loaded = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!loaded)
        lb_error_set(error, "%s", lua_tostring(L, -1));
    lua_close(L);
    return loaded && lb_plan_order(plan, first, error);
}
