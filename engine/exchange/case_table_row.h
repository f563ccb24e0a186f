/* One line of a case table, while it is read. */
#ifndef LB_ENGINE_EXCHANGE_CASE_TABLE_ROW_H
#define LB_ENGINE_EXCHANGE_CASE_TABLE_ROW_H

#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "engine/plan/plan.h"
#include "io/csv.h"
#include "io/literal.h"

/* What a failure to read a line costs. */
typedef enum {
    LB_DAMAGED, /* the table is refused */
    LB_BEYOND,  /* the line is sound, but lastbit cannot judge it: it is skipped */
    LB_BAD_DUMP /* its row is an error */
} lb_line_fault;

typedef struct {
    lb_plan *plan;
    const lb_table *table;
    size_t row;
    lb_arena scratch;
    lb_error *error;
    lb_line_fault fault;
} lb_table_row;

/* Each returns false. The first is for when the error already holds the reason. */
static inline bool lb_row_skipped(lb_table_row *r) {
    r->fault = LB_BEYOND;
    return false;
}

#define lb_row_skips(r, ...) (lb_fail((r)->error, __VA_ARGS__) || lb_row_skipped(r))

static inline bool lb_row_cell(lb_table_row *r, const char *column, lb_literal *out) {
    return lb_literal_parse(&r->scratch, lb_table_cell(r->table, r->row, column), out, r->error) ||
           lb_fail_in(r->error, "%s", column);
}

static inline bool lb_cell_is_given(const char *cell) {
    return cell[strspn(cell, "()[]{}, ")] && strcmp(cell, "None") != 0;
}

/* Item i, where a single item serves for all. */
static inline const lb_literal *lb_item_or_all(const lb_literal *list, size_t i) {
    return list->text         ? list
           : list->count == 1 ? list->items
           : i < list->count  ? &list->items[i]
                              : NULL;
}

static inline bool lb_row_number(lb_table_row *r, const char *column, const lb_literal *literal,
                                 long double *x) {
    char *end = NULL;
    if (lb_literal_is(literal, "True") || lb_literal_is(literal, "False"))
        return *x = lb_literal_is(literal, "True"), true;
    if (literal->text && lb_has_stray_zero(literal->text))
        return lb_fail(r->error, "%s: " LB_STRAY_ZERO, column, literal->text);
    if (literal->text)
        *x = strtold(literal->text, &end);
    return (end && end > literal->text && !*end) ||
           lb_fail(r->error, "%s: \"%.40s\" is not a number", column,
                   end ? literal->text : "(...)");
}

#endif
