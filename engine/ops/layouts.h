/* The hooks of the layouts' entry. Its case gives the matrix, in either direction. */
#ifndef LB_ENGINE_OPS_LAYOUTS_H
#define LB_ENGINE_OPS_LAYOUTS_H

#include "engine/ops/hooks.h"
#include "ref/ops/layout.h"

lb_shapes_hook lb_layout_shapes;
lb_reverse_hook lb_layout_reverse;
lb_truth_hook lb_layout_truth;

enum { LB_EXAMPLE_ROWS = 20, LB_EXAMPLE_COLS = 20, LB_EXAMPLE_C0 = 8 };

/* A small matrix in a pattern, for the layout chart. */
lb_tiling lb_layout_example(lb_pattern pattern);

#endif
