#include "engine/ops/methods.h"

const char *const lb_method_names[] = {"close", "mix_tolerance", "stat_rel_err", NULL};

/* The last serves every other type. */
static const struct {
    lb_type type;
    double close; /* both the relative tolerance and the share */
    double rtol, atol, cap, mean_rel;
} figures[] = {{LB_F16, 1e-3, 0x1p-9, 0x1p-9, 0.1, 0x1p-10},
               {LB_BF16, 1e-3, 0x1p-6, 0x1p-6, 1, 0x1p-7},
               {LB_E4M3FN, 1e-4, 0x1p-10, 0x1p-16, 0.01, 0x1p-3},
               {LB_E5M2, 1e-4, 0x1p-10, 0x1p-16, 0.01, 0x1p-2},
               {LB_F32, 1e-4, 0x1p-10, 0x1p-16, 0.01, 0x1p-13}};

lb_method_figures lb_method_figures_of(lb_method method, lb_type type) {
    size_t i = 0;
    while (i + 1 < LB_COUNT(figures) && figures[i].type != type)
        i++;
    const lb_tolerance tolerances[] = {{figures[i].close, 1e-8, figures[i].close},
                                       {figures[i].rtol, figures[i].atol, 0.01},
                                       {0, 0, 0}};
    return (lb_method_figures){tolerances[method], figures[i].cap, figures[i].mean_rel};
}
