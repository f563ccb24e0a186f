/* The errors of f32 results against a piece's cubic, with their sums and extremes. */
#ifndef LB_ENGINE_BULK_CUBIC_ERRORS_H
#define LB_ENGINE_BULK_CUBIC_ERRORS_H

#include "ref/estimates/gauge.h"
#include "ref/exact/piece.h"

/* In ULP. An error is |got| - |exact|, and is right to within `radius`. */
typedef struct {
    _Alignas(64) double error[LB_MOST_PIECE];
    bool has_each; /* `error` is filled in */
    size_t count;
    double radius, low, high, most; /* the least error, the greatest, and the greatest size */
    double sum, squares, rels, most_rel;
} lb_cubic_errors;

/* False if a result may be off the cubic's grid, or errs by `limit` or more. */
bool lb_measure_cubic(const lb_cubic *cubic, const void *got, size_t count, double limit,
                      lb_cubic_errors *out);
void lb_fill_cubic_errors(const lb_cubic *cubic, const void *got, lb_cubic_errors *found);

/* Where the head is whole, each error is a whole number less the tail. True if so, and the tail is
 * under a quarter. `hair` then encloses it. */
bool lb_find_hair(const lb_cubic *cubic, size_t count, lb_reading *hair);

#endif
