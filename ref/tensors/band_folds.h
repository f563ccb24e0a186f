/* The bands of sums, products and maxima along a row. */
#ifndef LB_REF_TENSORS_BAND_FOLDS_H
#define LB_REF_TENSORS_BAND_FOLDS_H

#include "ref/tensors/widths.h"

/* As in an lb_algebra. */
void lb_band_fold(lb_step_kind kind, lb_fold *fold, lb_run run, size_t count);
bool lb_band_fold_products(lb_fold *fold, lb_run a, lb_run b, size_t count); /* in plain doubles */
lb_estimate lb_band_finish(const lb_arithmetic *arithmetic, lb_step_kind kind, const lb_fold *fold);

/* The elements of a panel along a row. The kernel may have rounded each factor by a share. */
void lb_band_of_product(const lb_arithmetic *arithmetic, const double share[2],
                        const lb_panel *panel, lb_spot at, lb_run run, size_t count);

#endif
