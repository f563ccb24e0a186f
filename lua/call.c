/* A case's `call` field. */
#include "lua/module.h"

enum { MOST_MISALIGNMENT = 63 };

/* Finds a setting for each operand in a table, by name or as a list in the order inputs, outputs.
 */
static void by_operand(lua_State *L, int table, const char *what, const lb_case *c,
                       int at[LB_OPERANDS]) {
    lb_check_fields(L, table, what, lb_operand_names, c->op->inputs + c->op->outputs);
    for (int i = 0; i < LB_OPERANDS; i++) {
        at[i] = lb_named(L, table, lb_operand_names[i]);
        bool exists = lb_op_has_operand(c->op, i);
        if (at[i] && !exists)
            lb_raise(L, "%s has no %s", c->op->name, lb_operand_names[i]);
        if (!at[i] && exists)
            at[i] = lb_item(L, table, (size_t)(i < LB_OUT ? i : c->op->inputs + i - LB_OUT) + 1);
    }
}

static void read_placement(lua_State *L, int table, const lb_case *c, lb_placement *placement) {
    const int64_t most = (int64_t)1 << LB_MAX_TENSOR_LOG2;
    int at;
    if ((at = lb_named(L, table, "in_place")))
        placement->in_place = lb_to_flag(L, at, "in_place");
    if ((at = lb_named(L, table, "overlap"))) {
        placement->overlap = lua_isboolean(L, at) ? lua_toboolean(L, at)
                                                  : lb_to_integer(L, at, "overlap", -most, most);
        if (placement->overlap && placement->in_place)
            lb_raise(L, "give in_place or overlap, not both");
        placement->in_place |= placement->overlap == 0 && !lua_isboolean(L, at);
    }
    if ((at = lb_named(L, table, "misalign"))) {
        int each[LB_OPERANDS];
        for (int i = 0; i < LB_OPERANDS; i++)
            each[i] = at;
        if (lua_istable(L, at))
            by_operand(L, at, "misalign", c, each);
        for (int i = 0; i < LB_OPERANDS; i++)
            placement->misalign[i] =
                each[i] ? (uint8_t)lb_to_integer(L, each[i], "misalign", 0, MOST_MISALIGNMENT) : 0;
        if (placement->in_place || placement->overlap)
            placement->misalign[LB_OUT] = placement->misalign[0];
    }
    if ((at = lb_named(L, table, "null"))) {
        int operand = lua_isboolean(L, at) ? 0 : lb_to_choice(L, at, "null", lb_operand_names);
        if (!lb_op_has_operand(c->op, operand))
            lb_raise(L, "%s has no %s", c->op->name, lb_operand_names[operand]);
        placement->null[operand] = lua_toboolean(L, at);
    }
}

void lb_read_call(lua_State *L, int table, lb_case *c) {
    static const char *const names[] = {"count", "in_place", "overlap",   "misalign",
                                        "null",  "types",    "out_shape", NULL};
    lb_call_fields *fields = lb_new(L, 1, sizeof *fields);
    c->call = fields;
    lb_check_fields(L, table, "call", names, 0);
    lb_loader_of(L)->subject = "call";
    read_placement(L, table, c, &fields->placement);
    int at;
    if ((fields->has_count = (at = lb_named(L, table, "count"))))
        fields->count = lb_to_integer(L, at, "count", INT64_MIN, INT64_MAX);
    if ((at = lb_named(L, table, "out_shape")))
        fields->out_shape = lb_to_shape(L, at, "out_shape");
    if ((at = lb_named(L, table, "types"))) {
        int each[LB_OPERANDS];
        by_operand(L, at, "types", c, each);
        for (int i = 0; i < LB_OPERANDS; i++)
            if ((fields->has_type[i] = each[i]))
                fields->type[i] = lb_to_type(L, each[i], "types");
    }
    lb_loader_of(L)->subject = NULL;
}
