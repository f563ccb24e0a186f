/* The default inputs of the ops on block-scaled formats. docs/blocks.md says what each family is
 * for. block_families.c has the quantizers', and scaled_families.c those that have scales. */
#ifndef LB_ENGINE_INPUTS_BLOCK_FAMILIES_H
#define LB_ENGINE_INPUTS_BLOCK_FAMILIES_H

#include "engine/inputs/families.h"
#include "ref/blocks/tiles.h"

extern const lb_families lb_quantizer_families, lb_dequantizer_families, lb_scaled_product_families;

/* The rest is between the two files. */

/* The blocks that were given, or else the usual ones. */
lb_blocking lb_blocking_of(const lb_params *params);

/* Lengths that leave the last block short. */
enum { LB_SHORT_LENGTHS = 3 };
int64_t lb_short_length(const lb_params *params, int64_t block, int which);

/* How many blocks of that many elements a family needs; 0 if it has none. */
typedef int64_t lb_blocks_wanted(const lb_params *params, int family, int64_t size, bool are_whole);

/* The calls of an op whose first input is cut into blocks. One of its families has short ones. */
bool lb_list_block_sizings(const lb_params *params, const lb_sizes *sizes, int families,
                           int is_short, lb_blocks_wanted *wanted, lb_sizing_taker *take,
                           void *context, lb_error *error);

/* The tensor's scale D. */
uint64_t lb_draw_tensor_scale(uint64_t key);

#endif
