/* A case's `inputs` field: gives its generators the case's type, and builds the engine's. */
#include "engine/inputs/gen_search.h"
#include "lua/generator.h"
#include "ref/exact/parse.h"

/* A Lua integer holds 64 bits, and wraps, so a negative one is a 64-bit type's upper half. */
static uint64_t to_bits(lua_State *L, int index, const lb_type_info *type) {
    int exact;
    uint64_t bits = (uint64_t)lua_tointegerx(L, index, &exact);
    if (!exact || bits > type->all_ones)
        lb_raise(L, "%s is not a bit pattern of %s", luaL_tolstring(L, index, NULL), type->name);
    return bits;
}

static uint64_t to_part(lua_State *L, int index, const lb_type_info *type, bool as_bits) {
    lb_error error;
    uint64_t bits;
    if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = lua_tostring(L, index);
        if (strlen(text) != lua_rawlen(L, index) ||
            (as_bits && (strncasecmp(text, "0x", 2) != 0 || strpbrk(text, ".pP"))))
            lb_raise(L, "\"%.100s\" is not %s", text,
                     as_bits ? "bits, as in \"0x3c00\"" : "a number");
        lb_require(L, lb_parse_value(type, text, &bits, &error), &error);
        return bits;
    }
    if (lua_isboolean(L, index) && lb_is_truth(type) && !as_bits)
        return (uint64_t)lua_toboolean(L, index);
    if (lua_type(L, index) != LUA_TNUMBER)
        lb_raise(L, "a value must be a number or a string, not %s", luaL_typename(L, index));
    if (as_bits)
        return to_bits(L, index, type);
    long double x =
        lua_isinteger(L, index) ? (long double)lua_tointeger(L, index) : lua_tonumber(L, index);
    lb_require(L, lb_convert_number(type, x, &bits, &error), &error);
    return bits;
}

static uint64_t part_at(lua_State *L, int list, size_t position, lb_type type, bool as_bits) {
    lua_rawgeti(L, list, (lua_Integer)position);
    uint64_t bits = to_part(L, lua_gettop(L), lb_part_of(type), as_bits);
    lua_pop(L, 1);
    return bits;
}

static lb_value value_at(lua_State *L, int list, size_t position, lb_type type, bool as_bits) {
    bool pair = lua_rawgeti(L, list, (lua_Integer)position) == LUA_TTABLE &&
                lb_types[type].kind == LB_COMPLEX;
    int item = lua_gettop(L);
    if (pair && lb_to_list(L, item, "a complex value") != 2)
        lb_raise(L, "a complex value is {re, im}");
    lb_value value = lb_real(part_at(L, pair ? item : list, pair ? 1 : position, type, as_bits));
    if (pair)
        value.part[1] = part_at(L, item, 2, type, as_bits);
    lua_pop(L, 1);
    return value;
}

static const lb_gen *build_leaf(lua_State *L, const generator *g, int list, lb_gen_source *source,
                                lb_error *error) {
    lb_type type = source->type;
    bool as_bits = g->kind == BITS || g->kind == BIT_RANGE;
    if (g->kind == VALUES || g->kind == BITS || g->kind == FN) {
        lb_value *values = lua_newuserdatauv(L, g->items * sizeof *values, 0);
        for (size_t i = 0; i < g->items; i++)
            values[i] = value_at(L, list, i + 1, type, as_bits);
        return lb_gen_values(source, values, g->items, error);
    }
    if (g->kind == FROM_FILE) {
        const char *path = lb_suite_path(L, lb_to_text(L, lb_item(L, list, 1), "the path"));
        int options = lb_item(L, list, 2);
        lb_check_fields(L, options, "the options", (const char *[]){LB_FILE_OPTIONS, NULL}, 0);
        const lb_array_file *file =
            lb_open_input(source, lb_read_file_options(L, options, path), error);
        return file ? lb_gen_file(source, file, NULL, error) : NULL;
    }
    if (lb_types[type].kind == LB_COMPLEX &&
        (g->kind == ALL || g->kind == BIT_RANGE || g->kind == RANGE || g->kind == AROUND))
        lb_raise(L, "complex values have no order; use gen.uniform, gen.edges or gen.values");
    uint64_t end[2] = {0, lb_types[type].all_ones};
    for (size_t i = 0; i < g->items; i++)
        end[i] = part_at(L, list, i + 1, type, as_bits);
    switch (g->kind) {
    case RANGE:
        return lb_gen_range(source, end[0], end[1], error);
    case EDGES:
        return lb_gen_edges(source, error);
    case AROUND:
        return lb_gen_around(source, end[0], g->n, error);
    case UNIFORM:
        return lb_gen_uniform(source, end[0], end[1], g->n, error);
    case RANDOM_BITS:
        return lb_gen_random_bits(source, g->n, error);
    case PER_BINADE:
        return lb_gen_per_binade(source, g->n, error);
    case TIES:
        return lb_gen_ties(source, g->n, error);
    default:
        return lb_gen_bit_range(source, end[0], end[1], error);
    }
}

/* Points error messages at the generator, and pushes its list. */
static int visit(lua_State *L, int index, const generator *g) {
    lb_loader *loader = lb_loader_of(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getiuservalue(L, index, 2);
    loader->where = lua_tostring(L, -1);
    loader->subject = g->name;
    lua_getiuservalue(L, index, 1);
    return lua_gettop(L);
}

/* Builds one generator for each of `count` operands. With several, their values belong together. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static void build(lua_State *L, int index, lb_gen_source *sources, int count, const lb_gen **out) {
    const generator *g = lua_touserdata(L, index);
    int top = lua_gettop(L), list = visit(L, index, g);
    lb_error error;
    if (g->kind == CROSS && (count == 1 || g->items != (size_t)count))
        lb_raise(
            L, "it must be the whole input of an op that takes several, with a generator for each");
    if (g->kind == FAMILIES)
        lb_raise(L,
                 lb_op_has_families(sources->op)
                     ? "it must be the whole input of a case, since it makes all of %s's inputs"
                     : "it is for an op over rows or matrices, and %s is none",
                 sources->op->name);
    if (g->kind == SEARCH) {
        lb_limits limits[LB_MAX_INPUTS];
        if (count != sources->op->inputs)
            lb_raise(L,
                     "it must be the whole input of a case, since it chooses all the op's inputs");
        for (int k = 0; k < count && g->items; k++)
            limits[k] = (lb_limits){part_at(L, list, 1, sources[k].type, false),
                                    part_at(L, list, 2, sources[k].type, false)};
        lb_require(L, lb_gen_search(sources, g->n, g->items ? limits : NULL, out, &error), &error);
        lua_settop(L, top);
        return;
    }
    bool crosses = g->kind == CROSS || (g->kind == EDGES && count > 1);
    if (count > 1 && !crosses && g->kind != CONCAT && g->kind != TIES && g->kind != UNIFORM &&
        g->kind != RANDOM_BITS)
        lb_raise(L,
                 "%s takes %s: a list of %d generators, gen.cross, gen.edges, gen.ties, "
                 "gen.uniform, gen.random_bits or gen.search",
                 sources->op->name, count == 2 ? "pairs" : "several inputs", count);

    const lb_gen **parts = NULL; /* operand by operand */
    if (g->kind == CONCAT || g->kind == CROSS) {
        parts = lb_new(L, (size_t)count * g->items, sizeof(const lb_gen *));
        for (size_t i = 0; i < g->items; i++, lua_pop(L, 1)) {
            const lb_gen *built[LB_MAX_INPUTS];
            int each = g->kind == CROSS ? 1 : count;
            build(L, lb_item(L, list, i + 1), g->kind == CROSS ? &sources[i] : sources, each,
                  built);
            for (int k = 0; k < each; k++)
                parts[(size_t)k * g->items + i] = built[k];
        }
        visit(L, index, g);
    }
    for (int k = 0; k < count; k++) {
        if (g->kind == CROSS)
            out[k] = parts[k];
        else if (g->kind == CONCAT)
            out[k] = lb_gen_concat(&sources[k], parts + (size_t)k * g->items, g->items, &error);
        else
            out[k] = build_leaf(L, g, list, &sources[k], &error);
        lb_require(L, out[k], &error);
    }
    lb_require(L,
               !crosses || (g->kind == CROSS ? lb_gen_cross : lb_gen_combine)(sources, out, &error),
               &error);
    lua_settop(L, top);
}

static void read_operand(lua_State *L, int index, lb_gen_source *source, lb_case *c) {
    lb_input *input = &c->input[source->operand];
    const generator *g = lb_to_generator(L, index, "an input");
    bool is_tensor = g->kind == TENSOR;
    c->has_tensor |= is_tensor;
    input->shape = is_tensor ? g->shape : NULL;
    build(L, is_tensor ? lb_item(L, visit(L, index, g), 1) : index, source, 1, &input->gen);
    if (!is_tensor || lb_shape_count(g->shape) == 0)
        return;
    lb_error error;
    lb_require(
        L,
        !input->gen->file ||
            lb_array_expect(input->gen->file, (uint64_t)lb_shape_count(g->shape), g->shape, &error),
        &error);
    input->gen = lb_gen_spread(source, input->gen, 1, (uint64_t)lb_shape_count(g->shape), &error);
    lb_require(L, input->gen, &error);
}

void lb_read_inputs(lua_State *L, int index, lb_case *c) {
    lb_loader *loader = lb_loader_of(L);
    int count = c->op->inputs;
    if (lb_op_has_families(c->op) && !lua_istable(L, index) &&
        lb_to_generator(L, index, "inputs")->kind == FAMILIES)
        return;
    lb_gen_source *sources = lb_case_sources(loader->plan, c);
    if (!sources)
        lb_raise(L, "out of memory");
    if (lua_istable(L, index)) {
        size_t given = lb_to_list(L, index, "inputs");
        lb_error error;
        if (lb_op_with(c->op, (int)given) != c->op)
            lb_require(L, lb_op_check_inputs(c->op, given, "inputs", &error), &error);
        if (given != (size_t)count)
            lb_raise(L, "inputs of %s must be %s", c->op->name,
                     count == 1 ? "a generator, such as gen.values {...}"
                                : "a list with one for each input");
        for (int i = 0; i < count; i++)
            read_operand(L, lb_item(L, index, (size_t)i + 1), &sources[i], c);
    } else if (count == 1) {
        read_operand(L, index, sources, c);
    } else {
        const lb_gen *each[LB_MAX_INPUTS];
        lb_to_generator(L, index, "inputs");
        build(L, index, sources, count, each);
        for (int i = 0; i < count; i++)
            c->input[i].gen = each[i];
    }
    loader->where = loader->subject = NULL;
}
