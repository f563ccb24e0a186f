/* Gathers the evidence of a row that has a band, a chunk at a time, from what its judge marks. */
#ifndef LB_ENGINE_JUDGE_WITNESS_H
#define LB_ENGINE_JUDGE_WITNESS_H

#include "engine/judge/fates.h"
#include "engine/tally/evidence.h"

typedef struct lb_witness lb_witness;

/* `c` is the row's case, or that of its call in hand. Null if memory runs out. */
lb_witness *lb_witness_new(const lb_case *c, const lb_terms *terms, lb_judge *judge,
                           lb_tensors *tensors);
void lb_witness_free(lb_witness *witness);

void lb_witness_start_chunk(lb_witness *witness);
/* Once the block has been judged. */
bool lb_witness_block(lb_witness *witness, const lb_block *block, const lb_weighed *room,
                      lb_error *error);
/* Once the chunk has. `results` is the whole output, and may be null. `may_be_clearest` is about
 * its map. */
bool lb_witness_end_chunk(lb_witness *witness, const lb_call *call, const void *results,
                          bool may_be_clearest, lb_error *error);

/* Of the last chunk. Null if that has none, or the witness is null. */
const lb_evidence *lb_witness_evidence(const lb_witness *witness);

#endif
