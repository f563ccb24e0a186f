/* Judges the results to a piece in one pass over them, with no arrays of answers.
 *
 * It takes the usual pieces only. One that holds a result to be listed, or a count that is in
 * doubt, is left to block.c, and nothing of it is added to the tally. */
#ifndef LB_ENGINE_BULK_PIECE_H
#define LB_ENGINE_BULK_PIECE_H

#include "engine/judge/judge.h"

/* False if the piece's inputs lie in more than one stretch. */
bool lb_piece_stretch(const lb_judge *judge, const lb_piece *piece, size_t *stretch);

/* Sets `judged`. `scratch` is overwritten. Pieces must come in the order of their positions. */
bool lb_judge_piece(const lb_judge *judge, const lb_piece_results *results, lb_truth *scratch,
                    bool *judged, lb_error *error);

#endif
