#include "engine/bulk/aside.h"

/* `usual` has a bit for each fate that the loops take. */
LB_VECTORIZED(void, mark_unusual, (type, block, usual, rest, marks), const lb_type_info *type,
              const lb_block *block, unsigned usual, void *rest, uint8_t *restrict marks) {
    const uint8_t *restrict fate = block->fates, *restrict mark = block->truth->mark;
    const size_t count = block->count;
    const uint8_t out = usual >> LB_OUT_OF_BAND & 1, wide = usual >> LB_IN_WIDE_BAND & 1;
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (void *)block->truth->want;
        element *restrict kept = rest;
        const bool is_float = type->kind == LB_FLOAT;
        const element size = is_float ? (element)~type->sign : (element)~0,
                      largest = is_float ? (element)type->largest : (element)~0;
        for (size_t i = 0; i < count; i++) {
            element given = got[i] & size, wanted = want[i] & size;
            kept[i] = (element)(given | wanted) ? got[i] : want[i];
            marks[i] = (uint8_t)((kept[i] != want[i]) & ((given > largest) | (wanted > largest) |
                                                         (mark[i] == LB_SIDELESS)));
        }
    });
    for (size_t i = 0; i < count; i++)
        marks[i] |= (mark[i] == LB_IN_DOUBT) |
                    (((fate[i] == LB_IN_BAND) | ((fate[i] == LB_OUT_OF_BAND) & out) |
                      ((fate[i] == LB_IN_WIDE_BAND) & wide)) ^
                     1);
}

/* The first failures of a chunk are set aside too, since they must be listed. */
void lb_set_aside(const lb_judge *judge, const lb_block *block, lb_aside *aside) {
    const lb_type_info *type = &lb_types[judge->out_type];
    unsigned usual = !judge->budget->by_band ? 1U << LB_OUT_OF_BAND | 1U << LB_IN_WIDE_BAND
                     : judge->tally->failures.count == LB_LISTED ? 1U << LB_OUT_OF_BAND
                                                                 : 0;
    uint8_t marks[LB_BLOCK];
    mark_unusual(type, block, usual, aside->got, marks);
    aside->rest = *block;
    aside->rest.got = aside->got;
    aside->count = 0;
    for (const uint8_t *at = marks; (at = memchr(at, 1, block->count - (size_t)(at - marks)));
         at++) {
        size_t i = aside->index[aside->count++] = (uint16_t)(at - marks);
        lb_store_bits(aside->got, type->size, i, lb_load_bits(block->truth->want, type->size, i));
    }
}

void lb_count_aside(const lb_judge *judge, const lb_aside *aside, uint8_t *state,
                    lb_census *census) {
    for (const uint16_t *it = aside->index; it < aside->index + aside->count; it++) {
        census->count[state[*it]]--;
        state[*it] = lb_fate_allows(judge, aside->rest.fates[*it]) ? LB_ALLOWED : LB_IGNORED;
        census->count[state[*it]]++;
    }
}
