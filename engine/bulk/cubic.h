/* Judges f32 results against a piece's cubic. The extremes of their errors settle most counts; the
 * rest take a pass of their own. */
#ifndef LB_ENGINE_BULK_CUBIC_H
#define LB_ENGINE_BULK_CUBIC_H

#include "engine/judge/judge.h"

/* Leaves `judged` and the tally's figures unchanged if a count is in doubt, or a result may be
 * listed. */
bool lb_judge_cubic(const lb_judge *judge, const lb_piece_results *results, const lb_place *place,
                    bool *judged, lb_error *error);

#endif
