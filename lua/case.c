/* lb.case: from a table to a checked case of the plan. */
#include "lua/module.h"

enum { CASE = 1 }; /* the table's place on the stack */

static int required(lua_State *L, const char *name) {
    int at = lb_field(L, CASE, name);
    if (!at)
        lb_raise(L, "the field \"%s\" is missing", name);
    return at;
}

/* A field that only some ops take. */
static int op_field(lua_State *L, const lb_op *op, unsigned group, const char *name) {
    int at = lb_field(L, CASE, name);
    if (at && !(op->fields & group))
        lb_raise(L, "%s has no field \"%s\"", op->name, name);
    return at;
}

static lb_params read_params(lua_State *L, const lb_op *op) {
    lb_params params = {.type = lb_to_type(L, required(L, "type"), "type"), .mode = op->mode};
    int at;
    params.to = params.type;
    if (op_field(L, op, LB_CAST_FIELDS, "to") || op->fields & LB_CAST_FIELDS)
        params.to = lb_to_type(L, required(L, "to"), "to");
    if ((at = op_field(L, op, LB_CAST_FIELDS, "mode")))
        params.mode = (lb_mode)lb_to_choice(L, at, "mode", lb_mode_names);
    if ((at = op_field(L, op, LB_CAST_FIELDS, "sat")))
        params.sat = lb_to_flag(L, at, "sat");
    if (op_field(L, op, LB_LAYOUT_FIELDS, "pattern") || op->fields & LB_LAYOUT_FIELDS)
        params.pattern =
            (lb_pattern)lb_to_choice(L, required(L, "pattern"), "pattern", lb_pattern_names);
    if ((at = op_field(L, op, LB_LAYOUT_FIELDS, "c0")))
        params.c0 = lb_to_integer(L, at, "c0", 1, 1 << 16);
    if ((at = op_field(L, op, LB_LAYOUT_FIELDS, "direction")))
        params.unpack = lb_to_choice(L, at, "direction", lb_direction_names);
    return params;
}

int lb_lua_case(lua_State *L) {
    static const char *const names[] = {"name",      "op",   "type",  "kernel",      "inputs",
                                        "to",        "mode", "sat",   "pattern",     "c0",
                                        "direction", "call", "level", LB_TERM_NAMES, NULL};
    lb_loader *loader = lb_enter(L, NULL);
    lb_error error;
    int at;
    if (!lua_istable(L, CASE) || lua_gettop(L) != 1)
        lb_raise(L, "lb.case takes one table");
    lb_case c = {.suite = loader->suite, .where = lb_keep(L, lb_push_where(L))};
    if ((at = lb_field(L, CASE, "name"))) {
        c.name = lb_to_text(L, at, "name");
        if (strlen(c.name) > LB_MAX_NAME)
            lb_raise(L, "the name is past the limit of %d bytes", LB_MAX_NAME);
    }
    loader->case_name = c.name;
    lb_check_fields(L, CASE, "the case", names, 0);
    required(L, "name");
    lb_require(L, lb_op_find(lb_to_text(L, required(L, "op"), "op"), &c.op, &error), &error);
    c.params = read_params(L, c.op);
    if ((at = lb_field(L, CASE, "level")))
        c.nightly = lb_to_choice(L, at, "level", (const char *[]){"quick", "nightly", NULL});
    if ((c.has_call = (at = lb_field(L, CASE, "call"))))
        lb_read_call(L, at, &c);
    lb_read_terms(L, CASE, &c.terms);
    lb_read_kernels(L, lb_field(L, CASE, "kernel"), &c);
    lb_read_inputs(L, required(L, "inputs"), &c);
    lb_require(L, lb_case_complete(loader->plan, &c, &error), &error);
    lb_require(L, lb_open_dumps(&loader->plan->arena, &c, &error), &error);
    lb_require(L, lb_plan_add(loader->plan, &c, &error), &error);
    return 0;
}
