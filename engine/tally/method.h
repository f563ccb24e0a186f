/* The vendor's methods of comparison, which judge a tensor as a whole. docs/tables.md defines them.
 *
 * They decide only the verdict. Errors in ULP are measured as ever, and a result `fails` if it is
 * one that its method counts against the kernel. */
#ifndef LB_ENGINE_TALLY_METHOD_H
#define LB_ENGINE_TALLY_METHOD_H

#include "engine/plan/budget.h"
#include "engine/tally/sum.h"

/* What a method keeps of a row. It merges exactly, as the tally does. */
typedef struct {
    uint64_t pairs;     /* in which both are finite */
    uint64_t unmatched; /* a NaN or an infinity, against something else */
    uint64_t outside;   /* finite pairs past the method's limit for one element */
    lb_sum rels;
    double most_rel, most_abs, cap; /* the cap is that of the element with `most_abs` */
} lb_method_tally;

/* One result's part in that. */
typedef struct {
    bool unmatched, finite, outside;
    double rel, abs, cap;
} lb_method_finding;

/* `distance` is |got - exact|, or NaN if that was not measured. */
lb_method_finding lb_method_assess(const lb_budget *budget, lb_type type, lb_value got,
                                   lb_value want, double distance);

void lb_method_add(lb_method_tally *tally, const lb_method_finding *finding, uint64_t times);
void lb_method_merge(lb_method_tally *into, const lb_method_tally *from);

typedef enum {
    LB_METHOD_HOLDS,
    LB_METHOD_UNMATCHED,
    LB_METHOD_LARGEST,
    LB_METHOD_MEAN,
    LB_METHOD_SHARE,
    LB_METHOD_CAP
} lb_method_fault;

/* The first way in which `count` results fall short of the method. */
lb_method_fault lb_method_fault_of(const lb_budget *budget, lb_type type,
                                   const lb_method_tally *tally, uint64_t count);
void lb_method_describe(const lb_budget *budget, lb_type type, const lb_method_tally *tally,
                        uint64_t count, char *text, size_t size);

#endif
