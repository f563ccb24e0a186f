/* lb.gen and lb.tensor. A generator only records its arguments: they become bits when a case gives
 * them a type, so one generator can serve many cases. */
#include "core/plural.h"
#include "lua/generator.h"

#define GENERATOR "lastbit generator"
#define MOST_COUNT ((int64_t)1 << LB_MAX_INPUTS_LOG2)

enum { MOST_DEPTH = 1000, MOST_PARTS = 1 << 20, MOST_CALLS = 1 << 24 };

/* Arguments: l a list of values, v a value, n a count, f a function, g a generator, s a shape. */
static const struct {
    const char *name, *arguments;
} kinds[] = {
    [VALUES] = {"gen.values", "l"},
    [BITS] = {"gen.bits", "l"},
    [ALL] = {"gen.all", ""},
    [BIT_RANGE] = {"gen.bit_range", "vv"},
    [RANGE] = {"gen.range", "vv"},
    [EDGES] = {"gen.edges", ""},
    [AROUND] = {"gen.around", "vn"},
    [UNIFORM] = {"gen.uniform", "vvn"},
    [RANDOM_BITS] = {"gen.random_bits", "n"},
    [PER_BINADE] = {"gen.per_binade", "n"},
    [TIES] = {"gen.ties", "n"},
    [FAMILIES] = {"gen.families", ""},
    [SEARCH] = {"gen.search", "n"}, /* and perhaps two values */
    [FN] = {"gen.fn", "nf"},
    [FROM_FILE] = {"gen.file", "vv"}, /* a path, and perhaps { column = name } */
    [CONCAT] = {"gen.concat", NULL},  /* these two take any number of generators */
    [CROSS] = {"gen.cross", NULL},
    [TENSOR] = {"lb.tensor", "sg"},
};

generator *lb_to_generator(lua_State *L, int index, const char *what) {
    generator *g = luaL_testudata(L, index, GENERATOR);
    if (!g)
        lb_raise(L, "%s must be a generator, such as gen.values {...}, not %s", what,
                 luaL_typename(L, index));
    return g;
}

static void append(lua_State *L, generator *g, int list, int index) {
    lua_pushvalue(L, index);
    lua_rawseti(L, list, (lua_Integer)++g->items);
}

static void take_argument(lua_State *L, generator *g, int list, int index, char code) {
    if (code == 'n') {
        g->n = (uint64_t)lb_to_integer(L, index, "n", 0, g->kind == FN ? MOST_CALLS : MOST_COUNT);
    } else if (code == 's') {
        g->shape = lb_to_shape(L, index, "the shape");
    } else if (code == 'l') {
        for (size_t i = 1, count = lb_to_list(L, index, "its argument"); i <= count; i++) {
            append(L, g, list, lb_item(L, index, i));
            lua_pop(L, 1);
        }
    } else if (code == 'f') {
        for (uint64_t i = 1; i <= g->n; i++) {
            lua_pushvalue(L, index);
            lua_pushinteger(L, (lua_Integer)i);
            lua_call(L, 1, 1);
            lua_rawseti(L, list, (lua_Integer)++g->items);
        }
    } else if (lua_isnil(L, index)) {
        lb_raise(L, "argument %d is nil", index);
    } else {
        append(L, g, list, index);
    }
    if (code != 'g')
        return;
    const generator *part = lb_to_generator(L, index, "each argument");
    if (part->kind == TENSOR)
        lb_raise(L, "a tensor cannot stand inside a generator or another tensor");
    if (part->kind == SEARCH)
        lb_raise(L, "gen.search must be the whole input of a case");
    g->depth = part->depth >= g->depth ? part->depth + 1 : g->depth;
    g->parts += part->parts + 1;
    if (g->depth > MOST_DEPTH || g->parts > MOST_PARTS)
        lb_raise(L, "past the limit of %d parts, or of %d levels, in a generator", MOST_PARTS,
                 MOST_DEPTH);
}

static int make(lua_State *L, kind which) {
    const char *codes = kinds[which].arguments;
    if (which == FROM_FILE && lua_gettop(L) == 1)
        lua_newtable(L);
    int given = lua_gettop(L);
    codes = which == SEARCH && given > 1 ? "nvv" : codes;
    lb_enter(L, kinds[which].name);
    if (codes && (size_t)given != strlen(codes))
        lb_raise(L, "it takes %zu argument%s, not %d", strlen(codes), lb_plural(strlen(codes)),
                 given);
    generator *g = lb_new_object(L, GENERATOR, sizeof *g, 2);
    g->kind = which;
    g->name = kinds[which].name;
    lua_newtable(L);
    for (int i = 1; i <= given; i++)
        take_argument(L, g, given + 2, i, (codes ? codes : "g")[codes ? i - 1 : 0]);
    lua_setiuservalue(L, given + 1, 1);
    lb_push_where(L);
    lua_setiuservalue(L, given + 1, 2);
    return 1;
}

static int make_generator(lua_State *L) {
    return make(L, (kind)lua_tointeger(L, lua_upvalueindex(1)));
}

int lb_lua_tensor(lua_State *L) {
    return make(L, TENSOR);
}

void lb_push_generators(lua_State *L) {
    lua_newtable(L);
    for (int which = 0; which < TENSOR; which++) {
        lua_pushinteger(L, which);
        lua_pushcclosure(L, make_generator, 1);
        lua_setfield(L, -2, kinds[which].name + strlen("gen."));
    }
}
