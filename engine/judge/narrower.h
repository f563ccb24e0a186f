/* Weighs the failures of a row in the bands of narrower models. */
#ifndef LB_ENGINE_JUDGE_NARROWER_H
#define LB_ENGINE_JUDGE_NARROWER_H

#include "engine/judge/finding.h"
#include "engine/plan/models.h"
#include "engine/tally/evidence.h"

typedef struct {
    lb_tensors *tensors;
    lb_models models;
    lb_band *band[LB_MAX_MODELS]; /* while it is needed */
    lb_model_sets found;          /* in every block so far */
} lb_narrower;

/* `fails` marks the block's failures. Its truth must be the last that the tensors gave. */
bool lb_try_narrower(lb_narrower *it, const lb_block *block, const lb_truth *truth,
                     const uint8_t *fails, lb_error *error);
void lb_narrower_end(lb_narrower *it);

#endif
