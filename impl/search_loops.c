/* Searches for the integers that have no quotient. Elements of any size are fields of 64-bit lanes:
 * the sum of a field's low bits and all ones carries into its top bit unless they are all zero. */
#include "impl/div_steps.h"

enum { BYTES_BETWEEN_TESTS = 4096 };

/* A value of `size` bytes, in every field. */
LB_INLINE uint64_t in_each(uint64_t bits, size_t size) {
    return UINT64_MAX / (UINT64_MAX >> (64 - 8 * size)) * bits;
}

/* Sets the top bit of each field that is not zero; `low` has all the other bits. */
LB_INLINE vu64 nonzero(vu64 x, uint64_t low) {
    return x | ((x & low) + low);
}

LB_INLINE bool any_top_clear(vu64 x, uint64_t low) {
    return lb_any((vi32)(x | low) != -1);
}

bool LB_FOR_ISA(lb_contains)(const char *src, size_t count, size_t size, uint64_t bits) {
    uint64_t low = ~in_each((uint64_t)1 << (8 * size - 1), size), pattern = in_each(bits, size);
    size_t at = 0, end = count * size;
    while (end - at >= LB_VECTOR_BYTES) {
        size_t stop = end - at < BYTES_BETWEEN_TESTS ? end : at + BYTES_BETWEEN_TESTS;
        vu64 differs = ~(vu64){0};
        for (; at + LB_VECTOR_BYTES <= stop; at += LB_VECTOR_BYTES)
            differs &= nonzero((vu64)lb_load32(src + at) ^ pattern, low);
        if (any_top_clear(differs, low))
            return true;
    }
    for (; at < end; at += size)
        if (memcmp(src + at, &bits, size) == 0)
            return true;
    return false;
}

LB_INLINE bool quotients_fit(lb_div_rows *rows, size_t size) {
    _Alignas(LB_VECTOR_BYTES) char buffer[LB_STEP_BYTES];
    uint64_t least = in_each((uint64_t)1 << (8 * size - 1), size);
    size_t end = rows->length * size, last = end - LB_VECTOR_BYTES;
    vu64 differs = ~(vu64){0};
    for (size_t left = rows->count; left > 0; left--) {
        lb_row a = lb_row_of(rows->at[0], rows->stored[0], buffer, size, LB_VECTOR_BYTES);
        lb_row b = lb_row_of(rows->at[1], rows->stored[1], buffer, size, LB_VECTOR_BYTES);
        for (size_t next = 0; next < end; next += LB_VECTOR_BYTES) {
            size_t at = next < last ? next : last;
            vu64 x = (vu64)lb_load32(a.at + (at & a.moves));
            vu64 y = (vu64)lb_load32(b.at + (at & b.moves));
            differs &= nonzero((x ^ least) | ~y, ~least);
        }
        lb_next_row(rows, rows->at);
    }
    return !any_top_clear(differs, ~least);
}

bool LB_FOR_ISA(lb_quotients_fit)(char *dst, lb_div_rows *rows) {
    (void)dst;
    return rows->type == LB_I8    ? quotients_fit(rows, 1)
           : rows->type == LB_I16 ? quotients_fit(rows, 2)
           : rows->type == LB_I32 ? quotients_fit(rows, 4)
                                  : quotients_fit(rows, 8);
}
