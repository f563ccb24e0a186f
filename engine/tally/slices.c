#include "engine/tally/slices.h"

#include <math.h>

#include "ref/exact/answer.h"

static double value_of(lb_type type, uint64_t bits) {
    double x;
    lb_array_to_doubles(type, &bits, 1, &x);
    return x;
}

LB_VECTORIZED(double, largest_size, (errors, count), const double *errors, size_t count) {
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t size = (int64_t)lb_bits_of(fabs(errors[i]));
        most = size > most ? size : most;
    }
    return lb_double_of((uint64_t)most);
}

static size_t slice_in(const lb_axis *axis, const lb_stretch *stretch, const lb_graded_run *run,
                       size_t index) {
    return lb_axis_slice(axis, stretch->index, value_of(run->type, run->first + index));
}

/* Most runs lie in one slice, so their end is tried first. */
void lb_grade_run(const lb_axis *axis, lb_stretch *stretch, const lb_graded_run *run) {
    for (size_t done = 0, end; run->grade && done < run->count; done = end) {
        size_t slice = slice_in(axis, stretch, run, done), past = run->count + 1;
        end = done + 1;
        for (size_t tried = run->count; end + 1 < past; tried = (end + past) / 2)
            *(slice_in(axis, stretch, run, tried - 1) == slice ? &end : &past) = tried;
        uint8_t *grade = &stretch->grade[slice];
        if (run->grade > *grade)
            *grade = run->errors && end - done < run->count
                         ? lb_raise_grade(*grade, largest_size(run->errors + done, end - done))
                         : run->grade;
    }
}

void lb_grade_block(const lb_axis *axis, lb_tally *tally, const lb_graded_block *block) {
    const lb_type_info *type = &lb_types[block->type];
    const lb_bit_range range = block->range;
    if (!lb_is_small(type) && lb_same_sign(type, range.least, range.most) &&
        !lb_is_nan(type, range.most)) {
        uint8_t *grade = lb_grade_at(axis, tally, value_of(block->type, range.least), block->is_y);
        if (grade == lb_grade_at(axis, tally, value_of(block->type, range.most), block->is_y)) {
            *grade = lb_raise_grade(*grade, block->most);
            return;
        }
    }
    double x[LB_BLOCK];
    lb_array_to_doubles(block->type, block->in, block->count, x);
    for (size_t i = 0; i < block->count; i++) {
        if (fabs(block->errors[i]) <= 0.5)
            continue;
        uint8_t *grade = lb_grade_at(axis, tally, x[i], block->is_y);
        *grade = lb_raise_grade(*grade, fabs(block->errors[i]));
    }
}
