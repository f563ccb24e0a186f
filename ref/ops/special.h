/* The special functions that formulas are built on. Each has a series and a domain, and is no op of
 * its own: ref/formulas/library.c extends it to all inputs. */
#ifndef LB_REF_OPS_SPECIAL_H
#define LB_REF_OPS_SPECIAL_H

#include "ref/exact/reference.h"

extern const lb_reference lb_ref_lgamma, lb_ref_digamma; /* for x > 0 */
extern const lb_reference lb_ref_erfcx;                  /* exp(x^2) erfc(x) */
extern const lb_reference lb_ref_i0e;                    /* exp(-x) I0(x), for x > 0 */
extern const lb_reference lb_ref_i0_of_square;           /* I0(2 sqrt(x)), for x > -1 */

/* The derivatives of those whose slopes have no closed form, or only one that cancels. */
enum { LB_MOST_ORDER = 16 };
#define LB_EACH_ORDER(ROW, f)                                                                      \
    ROW(f, 1)                                                                                      \
    ROW(f, 2)                                                                                      \
    ROW(f, 3)                                                                                      \
    ROW(f, 4)                                                                                      \
    ROW(f, 5)                                                                                      \
    ROW(f, 6)                                                                                      \
    ROW(f, 7)                                                                                      \
    ROW(f, 8) ROW(f, 9) ROW(f, 10) ROW(f, 11) ROW(f, 12) ROW(f, 13) ROW(f, 14) ROW(f, 15) ROW(f, 16)

typedef struct {
    lb_reference reference;
    lb_series_function *of;
    int order;
} lb_order;

extern const lb_order lb_orders_of_digamma[LB_MOST_ORDER], lb_orders_of_erfcx[LB_MOST_ORDER],
    lb_orders_of_i0e[LB_MOST_ORDER], lb_orders_of_i0_of_square[LB_MOST_ORDER];

#endif
