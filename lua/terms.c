/* A case's budget, contract and status, and its `call` field. */
#include "lua/module.h"

enum { MOST_MISALIGNMENT = 63 };

static const char *const operand_names[] = {"in0", "in1", "out", NULL};

/* Whether a clause is there; it has one legal word. */
static bool clause(lua_State *L, int table, const char *name, const char *word) {
    int at = lb_field(L, table, name);
    return at && lb_to_choice(L, at, name, (const char *[]){word, NULL}) == 0;
}

static lb_contract read_contract(lua_State *L, int table) {
    static const char *const names[] = {"flush",   "zero_sign", "overflow", "invalid_int",
                                        "padding", "position",  NULL};
    enum { INPUTS, OUTPUTS, BOTH };
    lb_check_fields(L, table, "contract", names, 0);
    int at = lb_field(L, table, "flush");
    int flush =
        at ? lb_to_choice(L, at, "flush", (const char *[]){"inputs", "outputs", "both", NULL}) : -1;
    return (lb_contract){.flush_inputs = flush == INPUTS || flush == BOTH,
                         .flush_outputs = flush == OUTPUTS || flush == BOTH,
                         .zero_sign = clause(L, table, "zero_sign", "any"),
                         .overflow = clause(L, table, "overflow", "inf"),
                         .invalid_int = clause(L, table, "invalid_int", "any"),
                         .padding = clause(L, table, "padding", "any"),
                         .position = clause(L, table, "position", "any")};
}

static double amount_or_zero(lua_State *L, int table, const char *name) {
    int at = lb_field(L, table, name);
    return at ? lb_to_amount(L, at, name) : 0;
}

static lb_tolerance read_tolerance(lua_State *L, int table) {
    lb_check_fields(L, table, "tolerance", (const char *[]){"rtol", "atol", "share", NULL}, 0);
    lb_tolerance tolerance = {amount_or_zero(L, table, "rtol"), amount_or_zero(L, table, "atol"),
                              amount_or_zero(L, table, "share")};
    if (tolerance.share > 1)
        lb_raise(L, "share is a fraction from 0 to 1, not %g", tolerance.share);
    return tolerance;
}

/* Sets the fields that the table has, and leaves the others. */
void lb_read_terms(lua_State *L, int table, lb_terms *terms) {
    int at;
    if ((at = lb_field(L, table, "max_ulp"))) {
        terms->has_max_ulp = true;
        terms->max_ulp = lb_to_amount(L, at, "max_ulp");
    }
    if ((at = lb_field(L, table, "tolerance"))) {
        terms->has_tolerance = true;
        terms->tolerance = read_tolerance(L, at);
    }
    if ((at = lb_field(L, table, "contract")))
        terms->contract = read_contract(L, at);
    if ((at = lb_field(L, table, "status"))) {
        terms->has_status = true;
        terms->status = (lb_status)lb_to_choice(L, at, "status", lb_status_names);
    }
    if ((at = lb_field(L, table, "known")))
        terms->known = lb_to_text(L, at, "known");
    if (terms->known && strlen(terms->known) > LB_MAX_NAME)
        lb_raise(L, "known is past the limit of %d bytes", LB_MAX_NAME);
    if ((at = lb_field(L, table, "known_count"))) {
        terms->has_known_count = true;
        terms->known_count = (uint64_t)lb_to_integer(L, at, "known_count", 1, INT64_MAX);
    }
    if ((at = lb_field(L, table, "known_max_ulp"))) {
        terms->has_known_max_ulp = true;
        terms->known_max_ulp = lb_to_amount(L, at, "known_max_ulp");
    }
    if ((at = lb_field(L, table, "known_special"))) {
        terms->has_known_special = true;
        terms->known_special = (uint64_t)lb_to_integer(L, at, "known_special", 0, INT64_MAX);
    }
}

/* Finds a setting for each operand in a table, by name or as a list in the order inputs, output. */
static void by_operand(lua_State *L, int table, const char *what, const lb_case *c,
                       int at[LB_OPERANDS]) {
    lb_check_fields(L, table, what, operand_names, c->op->inputs + 1);
    for (int i = 0; i < LB_OPERANDS; i++) {
        at[i] = lb_field(L, table, operand_names[i]);
        bool exists = i == LB_OUT || i < c->op->inputs;
        if (at[i] && !exists)
            lb_raise(L, "%s has no %s", c->op->name, operand_names[i]);
        if (!at[i] && exists)
            at[i] = lb_item(L, table, (size_t)(i == LB_OUT ? c->op->inputs : i) + 1);
    }
}

static void read_placement(lua_State *L, int table, lb_case *c) {
    lb_placement *placement = &c->fields.placement;
    const int64_t most = (int64_t)1 << LB_MAX_TENSOR_LOG2;
    int at;
    if ((at = lb_field(L, table, "in_place")))
        placement->in_place = lb_to_flag(L, at, "in_place");
    if ((at = lb_field(L, table, "overlap"))) {
        placement->overlap = lua_isboolean(L, at) ? lua_toboolean(L, at)
                                                  : lb_to_integer(L, at, "overlap", -most, most);
        if (placement->overlap && placement->in_place)
            lb_raise(L, "give in_place or overlap, not both");
        placement->in_place |= placement->overlap == 0 && !lua_isboolean(L, at);
    }
    if ((at = lb_field(L, table, "misalign"))) {
        int each[LB_OPERANDS] = {at, at, at};
        if (lua_istable(L, at))
            by_operand(L, at, "misalign", c, each);
        for (int i = 0; i < LB_OPERANDS; i++)
            placement->misalign[i] =
                each[i] ? (size_t)lb_to_integer(L, each[i], "misalign", 0, MOST_MISALIGNMENT) : 0;
        if (placement->in_place || placement->overlap)
            placement->misalign[LB_OUT] = placement->misalign[0];
    }
    if ((at = lb_field(L, table, "null"))) {
        int operand = lua_isboolean(L, at) ? 0 : lb_to_choice(L, at, "null", operand_names);
        if (operand != LB_OUT && operand >= c->op->inputs)
            lb_raise(L, "%s has no %s", c->op->name, operand_names[operand]);
        placement->null[operand] = lua_toboolean(L, at);
    }
}

void lb_read_call(lua_State *L, int table, lb_case *c) {
    static const char *const names[] = {"count", "in_place", "overlap",   "misalign",
                                        "null",  "types",    "out_shape", NULL};
    lb_call_fields *fields = &c->fields;
    lb_check_fields(L, table, "call", names, 0);
    lb_loader_of(L)->subject = "call";
    read_placement(L, table, c);
    int at;
    if ((fields->has_count = (at = lb_field(L, table, "count"))))
        fields->count = lb_to_integer(L, at, "count", INT64_MIN, INT64_MAX);
    if ((at = lb_field(L, table, "out_shape")))
        fields->out_shape = lb_to_shape(L, at, "out_shape");
    if ((at = lb_field(L, table, "types"))) {
        int each[LB_OPERANDS];
        by_operand(L, at, "types", c, each);
        for (int i = 0; i < LB_OPERANDS; i++)
            if ((fields->has_type[i] = each[i]))
                fields->type[i] = lb_to_type(L, each[i], "types");
    }
    lb_loader_of(L)->subject = NULL;
}
