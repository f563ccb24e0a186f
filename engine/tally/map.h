/* Where the failures of one call lie in its output, which is seen as leading items of rows and
 * columns. A map's size does not depend on the output's, and maps of one call merge exactly. */
#ifndef LB_ENGINE_TALLY_MAP_H
#define LB_ENGINE_TALLY_MAP_H

#include "core/tensor.h"

enum { LB_MAP_ITEMS, LB_MAP_ROWS, LB_MAP_COLUMNS, LB_MAP_AXES };
enum { LB_MAP_SIDE = 64 };

/* The fewest evenly spaced indices that hold all the failures. One index has the step 0. */
typedef struct {
    uint32_t first, last, step;
} lb_spread;

/* A zeroed one is empty. */
typedef struct {
    uint64_t call; /* the position of its first result in the case */
    uint32_t extent[LB_MAP_AXES], failed;
    uint32_t height, width; /* of a cell. The items' rows follow each other down the map. */
    lb_spread spread[LB_MAP_AXES];
    uint32_t cell[LB_MAP_SIDE][LB_MAP_SIDE];
} lb_map;

/* Unless `has_columns`, each result stands for a row, as a sum does. */
void lb_map_start(lb_map *map, uint64_t call, const lb_shape *shape, bool has_columns);
/* The index is that of an element of the output. */
void lb_map_add(lb_map *map, uint32_t index);
/* Keeps the earlier call, and adds up the parts of one. */
void lb_map_merge(lb_map *into, const lb_map *from);

static inline uint32_t lb_spread_count(lb_spread it) {
    return it.step ? (it.last - it.first) / it.step + 1 : 1;
}

/* A box that holds all the failures. */
typedef struct {
    lb_spread spread[LB_MAP_AXES];
    bool narrows[LB_MAP_AXES]; /* it leaves out some of that axis */
    bool is_full;              /* every result in it fails */
    unsigned clarity;          /* how well it shows a fault; 0 if it narrows nothing */
} lb_failure_pattern;

/* It narrows an axis only where chance would hardly do so. */
lb_failure_pattern lb_pattern_of(const lb_map *map);

#endif
