/* Where the results of a one-input op fail, and in what way.
 *
 * Failing inputs of one kind that agree but for their last `shift` bits make up a span. The shift
 * is the least at which the spans fit, so it does not depend on the order in which failures come.
 */
#ifndef LB_ENGINE_TALLY_RANGES_H
#define LB_ENGINE_TALLY_RANGES_H

#include "engine/inputs/gen.h"

typedef enum {
    LB_NAN_FAULT,
    LB_NUMBER_FAULT,
    LB_INF_FAULT,
    LB_FINITE_FAULT,
    LB_ZERO_FAULT,
    LB_SIGN_FAULT,
    LB_ERROR_FAULT,
    LB_FLAG_FAULT
} lb_fault;

extern const char *const lb_fault_names[]; /* ends with a null */

/* Of a real result that is wrong. */
lb_fault lb_fault_of(const lb_type_info *type, uint64_t got, uint64_t want);

enum { LB_MAX_SPANS = 128, LB_MAX_RANGES = 32 };

/* Its ends are in the order of values, in which NaNs come last. */
typedef struct {
    uint64_t low, high, failed;
    uint64_t below, through; /* the case's inputs that are less than `low`; at most `high` */
    lb_fault fault;
} lb_span;

/* A zeroed one is empty. */
typedef struct {
    int shift, count;
    lb_span span[LB_MAX_SPANS]; /* by their faults, and then by their ends */
} lb_ranges;

/* Adds `count` failing inputs, whose bits count up from `first` and have one sign. */
void lb_ranges_add(lb_ranges *ranges, const lb_type_info *type, lb_fault fault, uint64_t first,
                   uint64_t count);
/* The last of the bits from `first` up that are sure to share its span. */
uint64_t lb_ranges_reach(const lb_ranges *ranges, const lb_type_info *type, uint64_t first);
/* Adds `failed` inputs from `first` to `last`, which both fail, and are within that reach. */
void lb_ranges_add_some(lb_ranges *ranges, const lb_type_info *type, lb_fault fault, uint64_t first,
                        uint64_t last, uint64_t failed);
void lb_ranges_merge(lb_ranges *into, const lb_type_info *type, const lb_ranges *from);

/* Sets each span's `below` and `through`, from the first `count` inputs of a generator. */
void lb_ranges_count(lb_ranges *ranges, const lb_gen *gen, uint64_t count);

typedef struct {
    lb_fault fault;
    uint64_t low, high;      /* as bits */
    uint64_t failed, inputs; /* the second is 0 if the spans were not counted */
} lb_range;

/* Joins the spans into the ranges of a report, from the least input up. Returns their number. */
size_t lb_ranges_list(const lb_ranges *ranges, const lb_type_info *type,
                      lb_range out[LB_MAX_RANGES]);

#endif
