/* How a case is cut into chunks and calls, and how chunks are dealt to shards. */
#ifndef LB_ENGINE_PLAN_CHUNKS_H
#define LB_ENGINE_PLAN_CHUNKS_H

#include "engine/plan/case.h"

enum { LB_SMALL_CASE = 4096 }; /* the most inputs of a case that gets strict repeats */

/* The most elements in one call of a case that streams its inputs. */
size_t lb_span_size(const lb_case *c);
/* The most in any of its calls. */
size_t lb_longest_call(const lb_case *c);
/* How many results of a case that is one call make a chunk: whole slices along its leading axes. */
uint64_t lb_cut_call(const lb_case *c);
/* Chunks are cut by a case's size and its span alone, so they are the same in every run. */
uint64_t lb_chunk_size(const lb_case *c); /* not for a case of many calls */
uint64_t lb_chunk_count(const lb_case *c);
uint64_t lb_chunk_start(const lb_case *c, uint64_t chunk);
uint64_t lb_chunk_at(const lb_case *c, uint64_t position);
uint64_t lb_chunk_inputs(const lb_case *c, uint64_t chunk);

/* Whether a row of a case that streams its inputs gets repeats. They are the case's last chunk,
 * which has no inputs. So whatever stops a row in its own calls comes before what they find. */
bool lb_row_repeats(const lb_row *row);
/* Whether it is up to the field `repeats`, and not settled by the case or the kernel. */
bool lb_can_repeat(const lb_case *c, const lb_row *row);

/* Whether the input at this position is one that a search chooses. */
bool lb_is_searched(const lb_case *c, uint64_t position);

/* A count of 0 stands for a run that is not split. */
typedef struct {
    uint64_t index, count;
} lb_shard;

/* The chunks of a case that fall to one shard: first, first + step, and so on. */
typedef struct {
    uint64_t first, step;
} lb_share;

/* Deals chunks to the shards in turn, like cards, so that a slow part of the inputs is shared too.
 * Chunks of like size have a turn of their own, or one shard might get all the large ones. */
typedef struct {
    lb_shard shard;
    uint64_t dealt[64];
} lb_dealer;

/* Takes each case of a plan, in order. */
lb_share lb_deal(lb_dealer *dealer, const lb_case *c);

#endif
