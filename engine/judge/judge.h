/* The judge compares a kernel's results with the right ones, and keeps the tally.
 *
 * judge.c takes one result at a time, and is the definition. engine/bulk/block.c does the same for
 * a whole block in vector loops, and hands to judge.c whatever it cannot prove or must record.
 * engine/bulk/piece.c does it for a piece, and leaves to block.c whatever it cannot. */
#ifndef LB_ENGINE_JUDGE_JUDGE_H
#define LB_ENGINE_JUDGE_JUDGE_H

#include "engine/judge/finding.h"

/* Judges one result, and leaves the tally alone. */
bool lb_judge_assess(const lb_judge *judge, const lb_block *block, size_t index,
                     lb_finding *finding, lb_error *error);
/* Adds a finding to the tally. It may stand for the next results too, if none of
 * them would be listed, and their inputs count up within its stretch and region. */
void lb_judge_add(const lb_judge *judge, const lb_finding *finding, size_t stretch_index,
                  uint64_t times);
/* For a measured result that has been counted: updates the maxima and the worst inputs. */
bool lb_judge_rank(const lb_judge *judge, const lb_block *block, size_t index, lb_error *error);

/* Its index on the axis. */
size_t lb_judge_stretch(const lb_judge *judge, lb_value first_input);

/* False if memory runs out. End it in any case. */
bool lb_judge_start(lb_judge *judge, const lb_case *c, const lb_terms *terms, lb_oracle *oracle,
                    const lb_axis *axis, lb_tally *tally);
void lb_judge_end(lb_judge *judge);

#endif
