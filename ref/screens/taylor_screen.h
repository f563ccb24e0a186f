/* The screen for smooth functions in f32.
 *
 * The inputs are cut into cells, eight to a binade. A cell is examined when an input first falls in
 * it. It is flat if one answer serves all its inputs: NaN, an overflow, or a result whose error
 * counts as 0. Otherwise it gets a model (taylor_model.c, wave_model.c). One that has none is
 * halved, down to a few inputs that go to MPFR. What a cell gets depends on the cell alone, so no
 * result depends on the order of the work. */
#ifndef LB_REF_SCREENS_TAYLOR_SCREEN_H
#define LB_REF_SCREENS_TAYLOR_SCREEN_H

#include "ref/exact/reference.h"

lb_screen_function lb_taylor_screen;
lb_piece_function lb_taylor_describe;
bool lb_taylor_serves(const lb_params *params, uint64_t count);
void lb_cells_free(void *cells);

/* The fields of a reference that give it this screen. */
#define LB_TAYLOR_SCREENED                                                                         \
    .inputs = 1, .screen_serves = lb_taylor_serves, .screen = lb_taylor_screen,                    \
    .describe = lb_taylor_describe, .forget = lb_cells_free

#endif
