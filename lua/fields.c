/* Hands the fields of engine/ops/fields.h to their parsers as text, once their Lua types are right.
 */
#include <inttypes.h>

#include "core/names.h"
#include "lua/module.h"

enum { MOST_NAMES = 64 };

typedef struct {
    lua_State *L;
    int table;
    bool skips_budget;
} place;

/* { flush = "inputs" } is the clause flush=inputs. */
static const char *clauses_of(lua_State *L, int table, const char *what) {
    const char *text = "";
    lb_check_fields(L, table, what, lb_clause_keys(), 0);
    for (const char *const *key = lb_clause_keys(); *key; key++) {
        int at = lb_named(L, table, *key);
        const char *word = at ? lb_to_text(L, at, *key) : NULL;
        if (word && strpbrk(word, ", "))
            lb_raise(L, "%s must be one word, not \"%s\"", *key, word);
        text = word ? lua_pushfstring(L, "%s %s=%s", text, *key, word) : text;
    }
    return text;
}

static const char *bound_of(lua_State *L, int at, const char *what) {
    if (lua_type(L, at) == LUA_TNUMBER)
        return lb_keep(L, lb_format_exactly(lua_tonumber(L, at)).text);
    const char *text = lb_to_text(L, at, what);
    if (strpbrk(text, ";|"))
        lb_raise(L, "%s has a \"%c\", which no bound or condition has; write \"or\", or abs(x)",
                 what, *strpbrk(text, ";|"));
    return text;
}

static const char *regions_of(lua_State *L, int list, const char *what) {
    char text[2 * LB_MAX_SPEC] = "";
    size_t count = lb_to_list(L, list, what);
    if (count == 0)
        lb_raise(L, "%s has no region", what);
    for (size_t i = 1; i <= count; i++) {
        int region = lb_item(L, list, i);
        lb_check_fields(L, region, "a region", lb_region_keys, 0);
        for (int k = 0; k < LB_REGION_KEYS; k++) {
            const char *key =
                lb_region_keys[(k + LB_WHERE) % LB_REGION_KEYS]; /* `where` reads best first */
            int at = lb_named(L, region, key);
            if (at)
                lb_add_to_region(text, sizeof text, key,
                                 !lua_isboolean(L, at)  ? bound_of(L, at, key)
                                 : lua_toboolean(L, at) ? "true"
                                                        : "false");
        }
        if (i < count || lua_gettop(L) == region)
            lb_end_region(text, sizeof text);
        lua_settop(L, region - 1);
    }
    return lb_keep(L, text);
}

/* A table of the user's own is found from the suite's folder. */
static const char *standard_of(lua_State *L, int at) {
    const char *name = lb_to_text(L, at, "standard");
    return strpbrk(name, "./") ? lb_suite_path(L, name) : name;
}

static const char *names_of(lua_State *L, int list, const char *what) {
    const char *text = "";
    for (size_t i = 1, count = lb_to_list(L, list, what); i <= count; i++)
        text = lua_pushfstring(L, "%s%s%s", text, i > 1 ? "," : "",
                               lb_to_text(L, lb_item(L, list, i), what));
    return text;
}

static const char *axes_of(lua_State *L, int at, const char *what) {
    const char *text = "";
    bool is_list = lua_istable(L, at);
    size_t count = is_list ? lb_to_list(L, at, what) : 1;
    if (count == 0 || count > LB_MAX_AXES)
        lb_raise(L, "%s must list from 1 to %d axes", what, LB_MAX_AXES);
    for (size_t i = 1; i <= count; i++)
        text = lua_pushfstring(L, "%s%s%I", text, i > 1 ? "," : "",
                               (lua_Integer)lb_to_integer(L, is_list ? lb_item(L, at, i) : at, what,
                                                          -LB_MAX_RANK, LB_MAX_RANK - 1));
    return text;
}

/* A number whose text is exact. */
static const char *exact_of(lua_State *L, int at, const char *what) {
    if (lua_type(L, at) == LUA_TSTRING)
        return lb_to_text(L, at, what);
    lb_expect(L, at, LUA_TNUMBER, what, "a number");
    return lua_isinteger(L, at) ? luaL_tolstring(L, at, NULL)
                                : lua_pushstring(L, lb_format_exactly(lua_tonumber(L, at)).text);
}

static const char *parameters_of(lua_State *L, int table, const char *what) {
    const char *text = NULL;
    lb_expect(L, table, LUA_TTABLE, what, "a table such as { lr = 1e-3 }");
    lua_pushnil(L);
    for (int key = lua_gettop(L); lua_next(L, table); lua_settop(L, key)) {
        lb_expect(L, key, LUA_TSTRING, "a key of params", "a name, as in { lr = 1e-3 }");
        const char *name = lb_to_text(L, key, what), *value = exact_of(L, key + 1, name);
        if (strpbrk(name, " =") || strchr(value, ' '))
            lb_raise(L, "%s needs a name and a number, not \"%s\" and \"%s\"", what, name, value);
        text = lb_keep(L, lua_pushfstring(L, "%s %s=%s", text ? text : "", name, value));
    }
    return text;
}

static const char *layouts_of(lua_State *L, int table, const char *what) {
    const char *text = NULL;
    lb_expect(L, table, LUA_TTABLE, what, "a table such as { a = \"nz\", out = \"nz:16\" }");
    lua_pushnil(L);
    for (int key = lua_gettop(L); lua_next(L, table); lua_settop(L, key)) {
        lb_expect(L, key, LUA_TSTRING, "a key of layouts",
                  "an operand's name, as in { a = \"nz\" }");
        lb_expect(L, key + 1, LUA_TSTRING, "a layout",
                  "a pattern such as \"nz\", or \"nz:16\" with its C0");
        text = lb_keep(L, lua_pushfstring(L, "%s%s%s=%s", text ? text : "", text ? "," : "",
                                          lb_to_text(L, key, what), lb_to_text(L, key + 1, what)));
    }
    return text;
}

static const char *lengths_of(lua_State *L, int at, const char *what) {
    char text[2 * LB_MAX_NAME] = "";
    bool is_list = lua_istable(L, at);
    size_t count = is_list ? lb_to_list(L, at, what) : 1;
    if (count == 0)
        lb_raise(L, "%s lists no length", what);
    for (size_t i = 1; i <= count; i++, lua_pop(L, is_list))
        lb_append(
            text, sizeof text, "%s%" PRId64, i > 1 ? "," : "",
            lb_to_integer(L, is_list ? lb_item(L, at, i) : at, what, 1, 1 << LB_MAX_TENSOR_LOG2));
    return lua_pushstring(L, text);
}

/* In the order of the keys' names, so that the text is the same in every run. */
static const char *sizes_of(lua_State *L, int table, const char *what) {
    char text[2 * LB_MAX_NAME] = "", letters[26][2] = {""};
    const char *keys[26 + 2] = {"lead"};
    for (int i = 0; i < 26; i++) {
        *letters[i] = (char)('a' + i);
        keys[i + 1] = letters[i];
    }
    lb_expect(L, table, LUA_TTABLE, what, "a table such as { k = { 64, 4096 }, n = 16 }");
    lb_check_fields(L, table, what, keys, 0);
    for (const char *const *key = keys; *key; key++) {
        int top = lua_gettop(L), at = lb_named(L, table, *key);
        const char *name = lua_pushfstring(L, "%s: %s", what, *key);
        if (at)
            lb_append(text, sizeof text, "%s=%s ", *key,
                      key == keys ? lb_format_shape(lb_to_shape(L, at, name)).text
                                  : lengths_of(L, at, name));
        lua_settop(L, top);
    }
    return lb_keep(L, text);
}

/* A member that its group's table lacks is 0. */
static int member_of(lua_State *L, int group, const lb_field *field) {
    const char *names[MOST_NAMES] = {NULL};
    size_t count = 0;
    for (const lb_field *it = lb_term_fields; it->name; it++)
        if (it->group == field->group)
            names[count++] = it->name;
    lb_check_fields(L, group, field->group, names, 0);
    if (!lb_named(L, group, field->name))
        lua_pushinteger(L, 0);
    return lua_gettop(L);
}

static const char *text_of(const lb_field_source *source, const lb_field *field) {
    lua_State *L = ((const place *)source->context)->L;
    int at = lb_named(L, ((const place *)source->context)->table, lb_field_key(field));
    if (!at || (field->uses & LB_BUDGET && ((const place *)source->context)->skips_budget))
        return NULL;
    at = field->group ? member_of(L, at, field) : at;
    if (field->kind == LB_CLAUSES)
        return clauses_of(L, at, field->name);
    if (field->kind == LB_BOUND)
        return bound_of(L, at, field->name);
    if (field->kind == LB_REGION_LIST)
        return regions_of(L, at, field->name);
    if (strcmp(field->name, "standard") == 0)
        return standard_of(L, at);
    if (field->kind == LB_SWITCH || field->choices == lb_truth_names)
        return lb_to_flag(L, at, field->name) ? "true" : "false";
    if ((field->kind == LB_INPUT_TYPES || field->kind == LB_OUTPUT_TYPES) && lua_istable(L, at))
        return names_of(L, at, field->name);
    if (field->kind == LB_NAME_LIST && lua_istable(L, at))
        return lb_keep(L, names_of(L, at, field->name));
    if (field->kind == LB_SIZE_LISTS)
        return sizes_of(L, at, field->name);
    if (field->kind == LB_PARAMETERS)
        return parameters_of(L, at, field->name);
    if (field->kind == LB_LAYOUT_LIST)
        return layouts_of(L, at, field->name);
    if (field->kind == LB_AXIS_LIST)
        return axes_of(L, at, field->name);
    if (field->kind == LB_BLOCKING && lua_type(L, at) != LUA_TSTRING)
        return lengths_of(L, at, field->name);
    if (field->kind == LB_EXACT || field->kind == LB_PRECISION)
        return exact_of(L, at, field->name);
    if (field->kind != LB_WHOLE && field->kind != LB_AMOUNT)
        return lb_to_text(L, at, field->name);
    lb_expect(L, at, LUA_TNUMBER, field->name, "a number");
    return lua_pushstring(L, lb_format_amount(lua_tonumber(L, at)).text);
}

void lb_lua_params(lua_State *L, int table, const lb_op *op, lb_params *params) {
    lb_error error;
    lb_require(L,
               lb_read_params(&(lb_field_source){text_of, &(place){L, table, false}, ""}, op,
                              params, &error),
               &error);
}

static void read_terms(place from, lb_terms *terms) {
    lb_error error;
    lb_require(from.L, lb_read_terms(&(lb_field_source){text_of, &from, ""}, terms, &error),
               &error);
}

/* An output without a name has its position, which may be a number or a string. */
static int terms_of_output(lua_State *L, int table, const lb_op *op, int output) {
    int found = lua_gettop(L) + 1, key = found + 1;
    lb_expect(L, table, LUA_TTABLE, "outputs", "a table such as { v1 = { max_ulp = 4 } }");
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
        lb_error error;
        int named;
        const char *name = luaL_tolstring(L, key, NULL);
        lb_require(L, lb_op_find_output(op, name, &named, &error), &error);
        lb_check_case_fields(L, key + 1, lua_pushfstring(L, "outputs: %s", name),
                             (const char *[]){NULL}, false, 0);
        if (named == output && !lua_isnil(L, found))
            lb_raise(L, "outputs has %s twice", name);
        if (named == output)
            lua_copy(L, key + 1, found);
    }
    return lua_isnil(L, found) ? 0 : found;
}

void lb_lua_terms(lua_State *L, int table, const lb_case *c, int output, lb_terms *terms) {
    read_terms((place){L, table, !lb_shares_budget(&c->params, output)}, terms);
    int at = lb_named(L, table, "outputs");
    if (at && (at = terms_of_output(L, at, c->op, output)))
        read_terms((place){L, at, false}, terms);
}

void lb_check_case_fields(lua_State *L, int table, const char *what, const char *const *names,
                          bool params, int positions) {
    const char *all[MOST_NAMES] = {NULL};
    size_t count = 0;
    for (; names[count]; count++)
        all[count] = names[count];
    for (const lb_field *field = lb_param_fields; params && field->name; field++)
        all[count++] = field->name;
    for (const lb_field *field = lb_term_fields; field->name; field++)
        if (lb_name_index(lb_field_key(field), all) < 0)
            all[count++] = lb_field_key(field);
    lb_check_fields(L, table, what, all, positions);
}
