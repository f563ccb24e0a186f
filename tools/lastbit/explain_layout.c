/* lastbit explain layout: where the elements of a matrix go. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ref/ops/layout.h"
#include "tools/lastbit/explain.h"

enum { MOST_SHOWN = 40 }; /* rows or columns in the table of offsets */

/* Whole numbers with `between` between them. */
static bool read_numbers(const char *text, char between, lb_shape *out) {
    for (out->rank = 0; out->rank < LB_MAX_RANK;) {
        char *end;
        errno = 0;
        out->extent[out->rank++] = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || errno || *end != between)
            return isdigit((unsigned char)*text) && !errno && !*end;
        text = end + 1;
    }
    return false;
}

static void print_nested(const char *title, int64_t axes[2][2], bool flat) {
    if (flat)
        printf("%-9s (%" PRId64 ", %" PRId64 ")\n", title, axes[0][1], axes[1][1]);
    else
        printf("%-9s ((%" PRId64 ", %" PRId64 "), (%" PRId64 ", %" PRId64 "))\n", title, axes[0][0],
               axes[0][1], axes[1][0], axes[1][1]);
}

static void print_offsets(const lb_layout *layout) {
    int64_t rows = layout->rows < MOST_SHOWN ? layout->rows : MOST_SHOWN;
    int64_t cols = layout->cols < MOST_SHOWN ? layout->cols : MOST_SHOWN;
    int width = 0;
    for (int64_t row = 0; row < rows; row++) {
        int last = snprintf(NULL, 0, " %" PRId64, lb_layout_offset(layout, row, cols - 1));
        width = last > width ? last : width;
    }
    printf("offsets%s:\n",
           rows < layout->rows || cols < layout->cols ? " of the top left corner" : "");
    for (int64_t row = 0; row < rows; row++)
        for (int64_t col = 0; col < cols; col++)
            printf("%*" PRId64 "%s", width, lb_layout_offset(layout, row, col),
                   col + 1 == cols ? "\n" : "");
}

/* `index` is row-major in the whole tensor. */
static void print_element(const lb_layout *layout, const lb_shape *shape, const lb_params *params,
                          int64_t index) {
    int64_t area = layout->rows * layout->cols;
    int64_t offset = index / area * lb_layout_capacity(layout) +
                     lb_layout_offset(layout, index % area / layout->cols, index % layout->cols);
    for (int axis = 0; axis < shape->rank; axis++)
        printf("%s%" PRId64, axis ? ", " : "(",
               index / lb_extent_product(shape->rank - axis - 1, shape->extent + axis + 1) %
                   shape->extent[axis]);
    printf(") is at offset %" PRId64 ", byte %" PRId64 "%s\n", offset,
           params->packed ? offset / 2 : offset * (int64_t)lb_types[layout->type].size,
           !params->packed ? ""
           : offset % 2    ? ", high half"
                           : ", low half");
}

/* -1 unless the text is an index for each axis. */
static int64_t read_index(const char *text, const lb_shape *shape) {
    lb_shape at;
    int64_t index = read_numbers(text, ',', &at) && at.rank == shape->rank ? 0 : -1;
    for (int axis = 0; index >= 0 && axis < shape->rank; axis++)
        index = at.extent[axis] < shape->extent[axis]
                    ? index * shape->extent[axis] + at.extent[axis]
                    : -1;
    return index;
}

/* A position, as reports give it, is an index into the output. */
static bool print_position(const char *text, const lb_params *params, const lb_shape *shape,
                           const lb_tiling *tiling, const lb_layout *layout, lb_error *error) {
    bool unpack = params->direction == LB_UNPACK;
    int64_t count = unpack ? lb_shape_count(shape) : lb_tiling_capacity(tiling);
    uint64_t position;
    if (count == 0)
        return lb_fail(error, "an empty matrix has no positions");
    if (!lb_flag_integer("--position", text, 0, (uint64_t)count - 1, &position, error))
        return false;
    int64_t source = unpack ? (int64_t)position : lb_tiling_source(tiling, (int64_t)position);
    if (source < 0)
        printf("offset %" PRIu64 " is padding, and must be zero\n", position);
    else
        print_element(layout, shape, params, source);
    return true;
}

bool lb_explain_layout(const lb_options *options, const lb_params *params, lb_error *error) {
    lb_shape shape;
    size_t word = 1;
    const char *text = options->shapes[0]           ? options->shapes[0]
                       : word < options->word_count ? options->words[word++]
                                                    : "";
    if (!read_numbers(text, 'x', &shape) || shape.rank < 2)
        return lb_fail(error, "explain layout needs the matrix's shape, as in --shape 17x31");
    lb_tiling tiling;
    lb_layout layout;
    if (!lb_tiling_make(params, &shape, &tiling, error))
        return lb_fail_in(error, "invalid layout");
    if (lb_layout_make(&layout, params->pattern, params->in[0], tiling.rows, tiling.cols,
                       params->c0))
        return lb_fail(error, "invalid layout");
    if (shape.rank > 2)
        printf("batch     %" PRId64 " of %" PRId64 "x%" PRId64 ", with a capacity of %" PRId64
               " in all. Each has:\n",
               tiling.matrices, tiling.rows, tiling.cols, lb_tiling_capacity(&tiling));
    print_nested("shape", layout.shape, params->pattern <= LB_DN);
    print_nested("stride", layout.stride, params->pattern <= LB_DN);
    if (params->pattern == LB_SWIZZLE_128X4)
        puts("rows      row r of a tile counts as 4 (r mod 32) + r div 32");
    printf("size      %" PRId64 "\ncapacity  %" PRId64 "\ncosize    %" PRId64 "\n",
           lb_layout_size(&layout), lb_layout_capacity(&layout), lb_layout_cosize(&layout));
    if (word == options->word_count && !options->position && lb_layout_size(&layout) > 0)
        print_offsets(&layout);
    for (; word < options->word_count; word++) {
        int64_t index = read_index(options->words[word], &shape);
        if (index < 0)
            return lb_fail(error, "\"%s\" is not %s", options->words[word],
                           shape.rank == 2 ? "ROW,COL inside the matrix"
                                           : "an index for each axis of the tensor");
        print_element(&layout, &shape, params, index);
    }
    return !options->position ||
           print_position(options->position, params, &shape, &tiling, &layout, error);
}
