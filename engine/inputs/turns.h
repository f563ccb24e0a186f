/* The calls of a case that is many. Their results and chunks are numbered through them all. The
 * list keeps only a line for each set of shapes. */
#ifndef LB_ENGINE_INPUTS_TURNS_H
#define LB_ENGINE_INPUTS_TURNS_H

#include "engine/inputs/gen.h"

/* Calls that follow each other, one for each family, and share their shapes. */
typedef struct {
    const char *sizes, *shapes; /* the second has each operand's, with a space after it */
    unsigned families, part;
    uint64_t cut, each[LB_MEASURES]; /* of one call */
} lb_call_group;

typedef struct {
    const lb_families *families;
    lb_call_group *group;
    size_t count;
    uint64_t seed, total[LB_MEASURES];
    const lb_gen *(*given)[LB_MAX_INPUTS]; /* for each call, if files have its inputs; else null */
} lb_calls;

/* Null for an op whose default inputs are not families. */
const lb_families *lb_families_of(const lb_op *op);

/* The call that has this result, position, chunk or number. Past the end, it is the last. */
lb_turn lb_find_turn(const lb_calls *calls, lb_measure_of_calls measure, uint64_t at);

typedef struct {
    char text[64 + sizeof(lb_sizing){0}.words];
} lb_turn_text;

/* "the family sparse with n=33 lead=27". */
lb_turn_text lb_describe_turn(const lb_turn *turn);

#endif
