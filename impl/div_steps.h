/* Takes a function of one step, a vector or so of elements, along the rows of a division. */
#ifndef LB_IMPL_DIV_STEPS_H
#define LB_IMPL_DIV_STEPS_H

#include "core/simd/lanes.h"
#include "impl/loops.h"

enum { LB_STEP_BYTES = 2 * LB_VECTOR_BYTES }; /* at most */

/* Reads its operands before it writes. */
typedef void lb_step(char *dst, const char *a, const char *b);

/* An operand along a row. `moves` is all ones, or 0 if every step reads the same bytes. */
typedef struct {
    const char *at;
    size_t moves;
} lb_row;

/* Fills a step's bytes with one element. */
LB_INLINE void lb_repeat(char *to, const char *element, size_t size, size_t span) {
    uint64_t parts[2] = {0};
    memcpy(parts, element, size);
    vi32 all = size == 1   ? (vi32)((vu8){0} + (uint8_t)parts[0])
               : size == 2 ? (vi32)((vu16){0} + (uint16_t)parts[0])
               : size == 4 ? (vi32)((vu32){0} + (uint32_t)parts[0])
                           : (vi32)((vu64){0} + parts[0]);
    if (size == 16)
        all = (vi32)lb_pair_firsts((vf64)all, (vf64)((vu64){0} + parts[1]));
    for (size_t at = 0; at < span; at += LB_VECTOR_BYTES)
        lb_store32(to + at, all);
}

LB_INLINE lb_row lb_row_of(const char *at, bool stored, char buffer[LB_STEP_BYTES], size_t size,
                           size_t span) {
    if (stored)
        return (lb_row){at, SIZE_MAX};
    lb_repeat(buffer, at, size, span);
    return (lb_row){buffer, 0};
}

/* `span` and `end` are the bytes of a step and of the row. The last step ends with the row, so it
 * may overlap the one before. It is computed first, since the result may replace an operand. */
LB_INLINE void lb_step_row(lb_step *step, size_t span, char *dst, lb_row a, lb_row b, size_t end) {
    char result[LB_STEP_BYTES];
    size_t last = end - span;
    step(result, a.at + (last & a.moves), b.at + (last & b.moves));
#pragma GCC unroll 1
    for (size_t at = 0; at < last; at += span)
        step(dst + at, a.at + (at & a.moves), b.at + (at & b.moves));
    memcpy(dst + last, result, span);
}

LB_INLINE void lb_step_rows_as(lb_step *step, size_t lanes, size_t size, char *dst,
                               lb_div_rows *rows, bool a_stored, bool b_stored) {
    _Alignas(LB_VECTOR_BYTES) char buffer[LB_STEP_BYTES]; /* at most one operand repeats */
    const char *at[2] = {rows->at[0], rows->at[1]};
    size_t span = lanes * size, end = rows->length * size;
    for (size_t left = rows->count; left > 0; left--, dst += end) {
        lb_step_row(step, span, dst, lb_row_of(at[0], a_stored, buffer, size, span),
                    lb_row_of(at[1], b_stored, buffer, size, span), end);
        lb_next_row(rows, at);
    }
}

/* A loop for each form of row, so that a repeated element stays in registers. */
LB_INLINE void lb_step_rows(lb_step *step, size_t lanes, size_t size, char *dst,
                            lb_div_rows *rows) {
    if (!rows->stored[0])
        lb_step_rows_as(step, lanes, size, dst, rows, false, true);
    else if (!rows->stored[1])
        lb_step_rows_as(step, lanes, size, dst, rows, true, false);
    else
        lb_step_rows_as(step, lanes, size, dst, rows, true, true);
}

#endif
