/* The right answers to a block: from the screen where it can prove them, from MPFR elsewhere, and
 * with a sample of the screen's answers audited against MPFR. */
#ifndef LB_ENGINE_JUDGE_ANSWERS_H
#define LB_ENGINE_JUDGE_ANSWERS_H

#include "engine/judge/judge.h"
#include "ref/estimates/strips.h"

typedef struct {
    uint64_t seed;
    bool mpfr_only; /* no screens */
    bool scouting;  /* for a search, whose answers no report shows: no audits */
} lb_oracle_options;

typedef struct {
    lb_truth truth; /* of the block in hand */
    const lb_case *c;
    lb_oracle_options options;
    bool screened;
    lb_oracle *oracle, *nearest;  /* the second rounds to nearest, and may be the first */
    lb_oracle *screen;            /* has the screen of lb_op_screen, and may be the second */
    lb_tensors *tensors;          /* of an op that has a band. They own the oracle. */
    lb_strips *strips;            /* null unless they serve the case */
    struct lb_remembered *memory; /* MPFR's answers to a function's narrow inputs */
    uint64_t first, count;        /* of the chunk in hand, which the caller sets */
} lb_answers;

/* False if memory runs out. End them in any case. */
bool lb_answers_start(lb_answers *answers, const lb_case *c, const lb_oracle_options *options);
void lb_answers_end(lb_answers *answers);

/* Fills the truth for a block's inputs, and points the block at it, if the case uses one. It
 * may leave some marked LB_IN_DOUBT, with no answer, for whoever needs them to ask the oracle. */
bool lb_find_truth(lb_answers *answers, lb_block *block, lb_error *error);

/* The same for an op that has a band, whose tensors have been bound. The truth is filled in any
 * case, and the block gets its `want` as the input. */
bool lb_find_tensor_truth(lb_answers *answers, lb_block *block, lb_error *error);

/* Whether inputs that count up can be answered in pieces. If so, lb_find_piece is lb_describe with
 * the audit, for the piece at a position. `audited` is as in lb_piece_results. */
bool lb_answers_have_pieces(const lb_answers *answers);
bool lb_find_piece(lb_answers *answers, uint64_t position, lb_piece *piece, size_t *audited,
                   lb_error *error);

/* The audit of the strips of a block that `taken` has bits for, and whose results passed as right.
 */
bool lb_audit_strips(lb_answers *answers, const lb_block *block, uint32_t taken, lb_error *error);

/* Writes the answer to the first input of a piece into the truth. False if it is not proved. */
bool lb_answer_piece(const lb_params *params, const lb_piece *piece, lb_truth *truth);

/* Whether MPFR must be asked about each of a million inputs or more. */
bool lb_case_is_slow(const lb_case *c);

#endif
