/* One call of a kernel, whatever kind of kernel it is. */
#ifndef LB_ENGINE_OPS_CALL_H
#define LB_ENGINE_OPS_CALL_H

#include "engine/ops/families.h"
#include "io/file.h"

typedef struct {
    void *data;
    lb_type type;
    lb_shape shape;
    bool packed;   /* only between the watch and a kernel that shares its buffers */
    size_t period; /* only for the watch: if not 0, `data` has this even count, which goes round */
    int64_t capacity; /* if not 0, `data` is in the operand's layout, and has so many elements */
} lb_operand;

/* What a kernel and its watch know of a call that is no part of the case's counts. */
typedef struct {
    unsigned number;    /* as a replay gives it; 0 for a plain call */
    const char *words;  /* for people; may be null or empty */
    const char *layout; /* how a served function gets some of its inputs; may be null */
    unsigned inputs;    /* a bit for each of those, or for the one that is broadcast */
    bool is_among_few;  /* a kernel for which each shape is costly gets it too */
    double grace;       /* seconds that it may take beyond the timeout, for its length */
} lb_repeat_kind;

typedef struct {
    const struct lb_op *op;
    lb_params params;
    lb_operand operand[LB_OPERANDS];
    int64_t count;     /* elements to compute, of the first output: see lb_results_in */
    int output;        /* of the row that makes it. A recording gives only that one. */
    uint64_t position; /* of the first of them, in the case */
    uint8_t *raised;   /* if set, each element gets a call of its own, whose flags go here */
    lb_path *scratch;  /* a folder for the caller to remove; the kernel makes it if it is "" */
    const lb_repeat_kind *repeat; /* null for one of the case's own calls */
    const lb_turn *turn;          /* null unless the case is many calls */
} lb_call;

/* Where a call's buffers go. Zeroed, they are distinct and 64-byte aligned. */
typedef struct {
    bool in_place;   /* the first output is the first input */
    int64_t overlap; /* it starts this many elements after the first input */
    uint8_t misalign[LB_OPERANDS];
    bool null[LB_OPERANDS];
} lb_placement;

/* Those that its first `count` elements take. */
static inline size_t lb_leading_bytes(const lb_operand *operand, size_t count) {
    return operand->packed ? (count + 1) / 2 : count * lb_types[operand->type].size;
}

/* The elements of `data`, with any padding. */
static inline size_t lb_stored_count(const lb_operand *operand) {
    return (size_t)(operand->capacity ? operand->capacity : lb_shape_count(&operand->shape));
}

static inline size_t lb_operand_bytes(const lb_operand *operand) {
    return lb_leading_bytes(operand, lb_stored_count(operand));
}

#endif
