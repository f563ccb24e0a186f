/* The few f32 elements of a block that need another method. When they are scattered, nearly every
 * batch would need both methods, so they are set aside and computed together. */
#ifndef LB_IMPL_LEFTOVERS_H
#define LB_IMPL_LEFTOVERS_H

#include "impl/batch.h"

enum { LB_LEFTOVER_BLOCK = 2048, LB_BATCH_LANES = LB_BATCH * LB_LANES };

_Static_assert(LB_BATCH_LANES <= 64, "a word has a bit for each lane of a batch");

/* Replaces some vectors of inputs by their results. */
typedef void lb_in_place(char *values);

typedef struct {
    float values[LB_LEFTOVER_BLOCK + LB_BATCH_LANES];
    uint16_t places[LB_LEFTOVER_BLOCK + LB_BATCH_LANES];
} lb_leftovers;

LB_INLINE size_t lb_block_length(size_t first, size_t count) {
    return count - first < LB_LEFTOVER_BLOCK ? count - first : LB_LEFTOVER_BLOCK;
}

/* The lanes of a mask, as bits of the word for a batch in which it is this vector. */
LB_INLINE uint64_t lb_lanes_of(lb_mask mask, int vector) {
    return (uint64_t)lb_chosen_bits(mask) << (vector * LB_LANES);
}

LB_INLINE uint64_t lb_other_lanes(uint64_t lanes) {
    return lanes ^ UINT64_MAX >> (64 - LB_BATCH_LANES);
}

/* Adds these lanes of the batch at `first` to `count` leftovers, and returns the new count. No CPU
 * can predict how many there are, so they are copied in groups, of a size that is seldom passed. */
LB_INLINE size_t lb_set_aside(lb_leftovers *left, size_t count, const char *block, size_t first,
                              uint64_t lanes, int group) {
    const uint64_t last = (uint64_t)1 << (LB_BATCH_LANES - 1);
    size_t end = count + (size_t)__builtin_popcountll(lanes);
#pragma GCC unroll 1
    do {
        LB_UNROLLED (i, group) {
            size_t place = first + (size_t)__builtin_ctzll(lanes | last);
            left->places[count] = (uint16_t)place;
            memcpy(&left->values[count++], block + place * sizeof(float), sizeof(float));
            lanes &= lanes - 1;
        }
    } while (count < end);
    return end;
}

/* Writes their results to their places in a block. `method` takes n vectors, up to a batch, and the
 * first leftover pads the last of them. */
LB_INLINE void lb_finish_leftovers(lb_in_place *method, int n, lb_leftovers *left, size_t count,
                                   char *block) {
    if (count == 0)
        return;
    LB_UNROLLED (i, n)
        lb_store32(left->values + count + i * LB_LANES, (vi32)lb_splat(left->values[0]));
#pragma GCC unroll 1
    for (size_t first = 0; first < count; first += (size_t)n * LB_LANES)
        method((char *)&left->values[first]);
    for (size_t i = 0; i < count; i++)
        memcpy(block + left->places[i] * sizeof(float), &left->values[i], sizeof(float));
}

#endif
