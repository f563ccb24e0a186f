/* A generator as a suite holds it: generators.c records it, and inputs.c builds it for a case. */
#ifndef LB_LUA_GENERATOR_H
#define LB_LUA_GENERATOR_H

#include "lua/module.h"

typedef enum {
    VALUES,
    BITS,
    ALL,
    BIT_RANGE,
    RANGE,
    EDGES,
    AROUND,
    UNIFORM,
    RANDOM_BITS,
    PER_BINADE,
    TIES,
    FAMILIES,
    SEARCH,
    FN,
    FROM_FILE,
    CONCAT,
    CROSS,
    TENSOR
} kind;

/* Its user values are the list of its values or generators, and where it was made. */
typedef struct {
    kind kind;
    const char *name;
    uint64_t n;
    size_t items, depth, parts;
    const lb_shape *shape;
} generator;

generator *lb_to_generator(lua_State *L, int index, const char *what);

#endif
