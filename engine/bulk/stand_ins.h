/* Judges, beside a row's kernel, what a kernel that does no work would give: zeros, or an input.
 * One drops out as soon as it has surely failed, which is nearly always at once. It stays in only
 * if it has been judged on every input of every chunk, so jobs and shards change nothing. */
#ifndef LB_ENGINE_BULK_STAND_INS_H
#define LB_ENGINE_BULK_STAND_INS_H

#include "engine/judge/judge.h"

/* A zeroed one has none in. */
typedef struct {
    unsigned in; /* a bit for each of LB_STAND_INS */
    uint64_t most_failures;
    lb_tally *tally[LB_STAND_INS];
} lb_stand_ins;

/* `c` is the row's case. It tries some inputs from all over it, so that a sweep does not pay for a
 * part where a stand-in passes. */
void lb_stand_ins_start(lb_stand_ins *it, const lb_case *c, const lb_terms *terms,
                        const lb_judge *judge);
void lb_stand_ins_end(lb_stand_ins *it);

/* Gives some of them a block that the row's judge has had. */
void lb_try_stand_ins(lb_stand_ins *it, unsigned some, const lb_judge *judge,
                      const lb_block *block);
/* The same for a piece, whose `got` are its inputs. Returns those that must have it in blocks. */
unsigned lb_try_stand_ins_on_piece(lb_stand_ins *it, const lb_judge *judge,
                                   lb_piece_results results, lb_truth *scratch);

#endif
