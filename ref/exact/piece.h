/* A piece: consecutive 32-bit input patterns whose answers a screen states in one formula, so that
 * the judge needs no arrays of them. */
#ifndef LB_REF_EXACT_PIECE_H
#define LB_REF_EXACT_PIECE_H

#include "ref/exact/answer.h"

enum { LB_MOST_PIECE = 4 * LB_BLOCK, LB_CUBIC_GRAIN = 32 };

/* A whole number that goes up or down by one from each input to the next, rounded and put in its
 * place in the result. */
typedef struct {
    int32_t start, direction;
    int32_t bias, tie; /* added before bits are dropped; `tie` only to a quotient that is odd */
    int right, left;   /* the bits dropped, and the place of the quotient's lowest bit */
    uint64_t base, flip;
} lb_stairs;

LB_INLINE int32_t lb_stairs_quotient(const lb_stairs *stairs, int32_t number) {
    return (number + stairs->bias + (number >> stairs->right & stairs->tie)) >> stairs->right;
}

/* Bits above the type's width are to be ignored. */
static inline uint64_t lb_stairs_want(const lb_stairs *stairs, size_t index) {
    int64_t quotient =
        lb_stairs_quotient(stairs, stairs->start + stairs->direction * (int32_t)index);
    return (stairs->base + ((uint64_t)quotient << stairs->left)) ^ stairs->flip;
}

/* f32 results of one sign and one ULP, `unit`. With s = index - count / 2, |z| / unit is within
 * `radius` of head + tail, and between `least` and `most`. The head, head[0] + head[1] s, is exact
 * in doubles, and the radius covers the tail's rounding by Horner's rule.
 *
 * Its grid runs from `bottom` to `top`, and holds z strictly inside. On it, the float with the bits
 * base + n is n units from zero. The piece's count is a multiple of LB_CUBIC_GRAIN. */
typedef struct {
    double head[2], tail[4], radius;
    double least, most, unit, bottom, top;
    uint32_t base;
} lb_cubic;

LB_INLINE double lb_cubic_tail(const lb_cubic *cubic, double s) {
    return ((cubic->tail[3] * s + cubic->tail[2]) * s + cubic->tail[1]) * s + cubic->tail[0];
}

LB_INLINE double lb_cubic_rel_floor(const lb_cubic *cubic) {
    return (double)LB_REL_FLOOR / cubic->unit;
}

/* One answer for all, as in lb_truth. */
typedef struct {
    uint64_t want;
    lb_mark mark;
} lb_constant;

typedef struct {
    uint32_t first; /* the bits of the first input */
    size_t count;
    enum { LB_NO_FORMULA, LB_CONSTANT, LB_STAIRS, LB_CUBIC } form;
    double offset, radius; /* of the first two forms, in which the nearest result has error 0 */
    union {
        lb_constant constant;
        lb_stairs stairs;
        lb_cubic cubic;
    };
} lb_piece;

/* Writes the answer to one input as the first of a block. False if the formula does not prove it.
 */
bool lb_piece_record(const lb_piece *piece, lb_type to, size_t index, lb_truth *truth);

/* The same piece as a cubic, which keeps its `offset`. False unless it is f32 stairs with a hair on
 * a known side, and reaches neither end of their binade. */
bool lb_line_as_cubic(const lb_piece *line, lb_piece *out);

#endif
