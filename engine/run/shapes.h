/* The kinds of call that a case's repeats make, and the calls of each kind, which have numbers. */
#ifndef LB_ENGINE_RUN_SHAPES_H
#define LB_ENGINE_RUN_SHAPES_H

#include "engine/plan/case.h"

enum {
    LB_LONGEST_TAIL = 67, /* the bytes of the widest vector, and some more */
    LB_MOST_VALUES = 251  /* in a call of several axes. It is a prime, so no stride divides it. */
};

/* What is done to the ordinary values, to meet those on which a tail's code may differ. */
typedef enum { LB_UNTWISTED, LB_TO_HALVES, LB_TO_EQUALS, LB_TO_RARE } lb_twist;

typedef struct {
    lb_repeat_kind kind;
    const char *family; /* "a transposed input" */
    char words[100];    /* "a transposed divisor of shape 7x35"; empty for a flat call */
    bool is_made;       /* on this kernel */
    size_t first;       /* of the values, for the call's first element */
    lb_twist twist;
    int rare, turn;  /* a rare value fills this input. After the last turn, all inputs are rare. */
    lb_shape result; /* and each input's shape, unless `varies` says otherwise */
    const lb_shape *varies[LB_MAX_INPUTS]; /* an input is broadcast from this; may be null */
} lb_repeat;

/* The repeat with this number, from 1. False if there are not so many. */
bool lb_find_repeat(const lb_case *c, const lb_kernel *kernel, unsigned number, lb_repeat *repeat);

/* Which element of an input belongs to an element of the result. */
size_t lb_repeat_source(const lb_repeat *repeat, int input, size_t element);

#endif
