/* Cuts the values of an input into a few intervals, with ends that a person would write. */
#ifndef LB_ENGINE_RESULTS_ZONES_H
#define LB_ENGINE_RESULTS_ZONES_H

#include "engine/tally/tally.h"

/* A stretch that has measured results. Of its ends, the one nearer to zero belongs to it. */
typedef struct {
    double low, high;
    lb_peak peak;
    bool is_wrong; /* somewhere */
    double max_abs, max_size;
} lb_cell;

/* In rising order. */
typedef struct {
    int count;
    lb_cell item[LB_MAX_STRETCHES];
} lb_cells;

/* It widens `into` to hold the other's results too. */
void lb_join_cells(lb_cell *into, const lb_cell *from);

typedef struct {
    char text[400];
} lb_condition;

enum { LB_MOST_ZONES = 3 };

/* The cells with far larger errors than the others, whose results are in `rest`. */
typedef struct {
    bool by_size; /* its cells go by the size of the input, and not by its value */
    int count;
    struct lb_zone {
        int first, last;
        lb_cell all;
    } zone[LB_MOST_ZONES];
    lb_cell rest;
} lb_zones;

/* It may fold the cells by size. There must be at least one. */
lb_zones lb_find_zones(lb_cells *cells, int most);
/* If `loosely`, it may take in some results of the cells beside it, but not the rest's worst. */
lb_condition lb_zone_condition(const lb_cells *cells, const lb_zones *zones, int index,
                               const char *name, bool loosely);

/* A condition that holds in all the reaches, which are in rising order, and for NaN if `has_nan`.
 * It overwrites them. A cell that would lose its worst result is taken in whole, and removed. */
lb_condition lb_cover_reaches(lb_reach *reaches, int count, bool has_nan, lb_type type,
                              const char *name, lb_cells *cells);

#endif
