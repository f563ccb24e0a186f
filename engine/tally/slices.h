/* The grades of the slices of a stretch. By them a later run is told from this one much more finely
 * than by the stretches, and at less cost, since a grade needs no digits from the oracle. */
#ifndef LB_ENGINE_TALLY_SLICES_H
#define LB_ENGINE_TALLY_SLICES_H

#include "engine/tally/tally.h"

enum { LB_RIGHT_STEP = 4, LB_LAST_GRADE = LB_ZERO_BIN - LB_RIGHT_STEP }; /* that of half an ULP */

/* The greater of `grade` and that of an error, which must be known to lie in one bin. Its figure is
 * over an edge when the error, less half the figure's last digit, is. */
static inline uint8_t lb_raise_grade(uint8_t grade, double size) {
    size -= size < 1000 ? 5e-7 : 5e-6;
    if (size > lb_bin_edges[LB_ZERO_BIN - 1])
        return LB_LAST_GRADE;
    while (grade < LB_LAST_GRADE && size > lb_bin_edges[LB_RIGHT_STEP + grade])
        grade++;
    return grade;
}

static inline uint8_t lb_slice_grade(lb_ulps figure) {
    return figure <= 500000 ? 0 : (uint8_t)(lb_bin_of(figure, false) - LB_ZERO_BIN - LB_RIGHT_STEP);
}

/* The plain axis of magnitudes uses under half of the stretches. Those of a second input, which
 * have only grades, lie in the rest: this bit of their index is flipped. */
enum { LB_OF_Y = LB_AXIS_STEPS / 2 };

/* Results in one stretch, whose inputs' bits count up. */
typedef struct {
    lb_type type;
    uint64_t first;
    size_t count;
    uint8_t grade;        /* the highest of theirs, */
    const double *errors; /* and of each if this is null */
} lb_graded_run;

void lb_grade_run(const lb_axis *axis, lb_stretch *stretch, const lb_graded_run *run);

/* Results with any inputs. */
typedef struct {
    lb_type type;
    const void *in;
    lb_bit_range range; /* of those */
    size_t count;
    const double *errors;
    double most; /* the largest size of these */
    bool is_y;
} lb_graded_block;

void lb_grade_block(const lb_axis *axis, lb_tally *tally, const lb_graded_block *block);

static inline uint8_t *lb_grade_at(const lb_axis *axis, lb_tally *tally, double x, bool is_y) {
    size_t index = lb_axis_stretch(axis, x);
    return &lb_tally_stretch(tally, is_y ? index ^ LB_OF_Y : index)
                ->grade[lb_axis_slice(axis, index, x)];
}

#endif
