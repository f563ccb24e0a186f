/* lb.case: from a table to a checked case of the plan. */
#include "engine/plan/complete.h"
#include "lua/module.h"

enum { CASE = 1 }; /* the table's place on the stack */

static int required(lua_State *L, const char *name) {
    int at = lb_named(L, CASE, name);
    if (!at)
        lb_raise(L, "the field \"%s\" is missing", name);
    return at;
}

int lb_lua_case(lua_State *L) {
    static const char *const names[] = {"name",    "op",   "kernel", "inputs",
                                        "outputs", "call", "level",  NULL};
    lb_loader *loader = lb_enter(L, NULL);
    lb_error error;
    int at;
    if (!lua_istable(L, CASE) || lua_gettop(L) != 1)
        lb_raise(L, "lb.case takes one table");
    lb_case c = {.suite = loader->suite, .where = lb_keep(L, lb_push_where(L))};
    if ((at = lb_named(L, CASE, "name"))) {
        c.name = lb_to_text(L, at, "name");
        if (strlen(c.name) > LB_MAX_NAME)
            lb_raise(L, "the name is past the limit of %d bytes", LB_MAX_NAME);
    }
    loader->case_name = c.name;
    lb_check_case_fields(L, CASE, "the case", names, true, 0);
    required(L, "name");
    lb_require(
        L, lb_op_find(&loader->plan->arena, lb_to_text(L, required(L, "op"), "op"), &c.op, &error),
        &error);
    lb_lua_params(L, CASE, c.op, &c.params);
    c.op = lb_op_with(c.op, c.params.inputs);
    if ((at = lb_named(L, CASE, "level")))
        c.nightly = lb_to_choice(L, at, "level", (const char *[]){"quick", "nightly", NULL});
    if ((at = lb_named(L, CASE, "call")))
        lb_read_call(L, at, &c);
    if (c.op->outputs > 1)
        c.output_terms = lb_new(L, (size_t)c.op->outputs, sizeof *c.output_terms);
    for (int i = 0; i < c.op->outputs; i++)
        lb_lua_terms(L, CASE, &c, i, lb_terms_for(&c, i));
    lb_read_kernels(L, lb_named(L, CASE, "kernel"), &c);
    if (!lb_op_has_families(c.op) || lb_named(L, CASE, "inputs"))
        lb_read_inputs(L, required(L, "inputs"), &c);
    lb_require(L, lb_case_complete(loader->plan, &c, &error), &error);
    lb_require(L, lb_plan_add(loader->plan, &c, &error), &error);
    return 0;
}
