#include "engine/judge/doubt.h"

/* On any side of `want`, that value is right with error 0. A NaN is wrong on any side, and only
 * among the tiny values could a clause that excuses it depend on one. */
bool lb_is_left_in_doubt(const lb_judge *judge, const lb_truth *truth, size_t index, uint64_t got) {
    const lb_type_info *type = &lb_types[judge->out_type];
    if (truth->mark[index] != LB_SIDELESS)
        return truth->mark[index] == LB_IN_DOUBT;
    uint64_t want = lb_load_bits(truth->want, type->size, index);
    return got != want &&
           !(lb_is_nan(type, got) && lb_magnitude(type, want) > lb_least_normal(type));
}

bool lb_block_has_doubt(const lb_judge *judge, const lb_block *block) {
    const lb_truth *truth = block->truth;
    size_t size = lb_types[judge->out_type].size;
    if (memchr(truth->mark, LB_IN_DOUBT, block->count))
        return true;
    if (!memchr(truth->mark, LB_SIDELESS, block->count))
        return false;
    for (size_t i = 0; i < block->count; i++)
        if (lb_is_left_in_doubt(judge, truth, i, lb_load_bits(block->got, size, i)))
            return true;
    return false;
}
