/* What the fast paths know of budgets. Whatever is not listed goes to judge.c, so a new term or
 * clause is slow at first, and never ignored. */
#ifndef LB_ENGINE_JUDGE_SHORTCUTS_H
#define LB_ENGINE_JUDGE_SHORTCUTS_H

#include "engine/plan/budget.h"

/* The classes of a float's values, from the least magnitude up. All integers are LB_MIDDLING. */
enum {
    LB_NOUGHT = 1 << 0,
    LB_SUBNORMAL = 1 << 1,
    LB_LEAST_BINADE = 1 << 2,
    LB_MIDDLING = 1 << 3,
    LB_TOP_BINADE = 1 << 4,
    LB_INFINITE = 1 << 5,
    LB_SIGNALLING_NAN = 1 << 6,
    LB_QUIET_NAN = 1 << 7,
    LB_EVERY_CLASS = (1 << 8) - 1
};

unsigned lb_class_of(const lb_type_info *type, uint64_t bits);
/* Of all the bits from `first` to `last`, and perhaps more. */
unsigned lb_classes_between(const lb_type_info *type, uint64_t first, uint64_t last);
/* Whether an element is of one of the classes. With `among`, only those count that it marks. */
bool lb_has_class(lb_type type, const void *array, size_t count, unsigned classes,
                  const uint8_t *among);

typedef struct {
    bool for_right;                             /* blocks and pieces may take right results */
    bool for_blocks, for_constants, for_cubics; /* each may take wrong ones too */
    /* A clause that they do not apply may excuse a wrong result for an input of these classes, or a
     * failing one for such a `want`. */
    unsigned inputs, wants;
} lb_shortcuts;

lb_shortcuts lb_shortcuts_for(const lb_budget *budget);

#endif
