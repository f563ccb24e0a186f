/* The vendor's ways to compare a result with its golden, and their figures. */
#ifndef LB_ENGINE_OPS_METHODS_H
#define LB_ENGINE_OPS_METHODS_H

#include "core/type.h"

typedef enum { LB_CLOSE_METHOD, LB_MIX_TOLERANCE, LB_STAT_REL_ERR } lb_method;
extern const char *const lb_method_names[]; /* ends with a null */

typedef struct {
    double rtol, atol, share;
} lb_tolerance;

typedef struct {
    lb_tolerance tolerance;
    double cap;      /* on the largest difference, under mix_tolerance */
    double mean_rel; /* of stat_rel_err */
} lb_method_figures;

/* For results of a real type. */
lb_method_figures lb_method_figures_of(lb_method method, lb_type type);

#endif
