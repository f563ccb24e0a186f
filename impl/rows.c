#include "impl/rows.h"

#include <string.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static int64_t extent_from_end(const lb_tensor *tensor, int place) {
    return place < tensor->rank ? tensor->shape[tensor->rank - 1 - place] : 1;
}

bool lb_result_shape(const lb_tensor *a, const lb_tensor *b, lb_shape *shape) {
    shape->rank = a->rank > b->rank ? a->rank : b->rank;
    for (int place = 0; place < shape->rank; place++) {
        int64_t x = extent_from_end(a, place), y = extent_from_end(b, place);
        if (x != y && x != 1 && y != 1)
            return false;
        shape->extent[shape->rank - 1 - place] = x == 1 ? y : x;
    }
    return lb_shape_count(shape) >= 0;
}

typedef struct {
    size_t extent;
    bool stored[2];
} merged_axis;

/* Innermost first, without extents of 1; returns how many. A single element has one axis. */
static int merge(merged_axis *axes, const lb_tensor *a, const lb_tensor *b, const lb_shape *shape) {
    int rank = 0;
    axes[0] = (merged_axis){1, {true, true}};
    for (int place = 0; place < shape->rank; place++) {
        merged_axis next = {(size_t)shape->extent[shape->rank - 1 - place],
                            {extent_from_end(a, place) > 1, extent_from_end(b, place) > 1}};
        if (rank > 0 && memcmp(next.stored, axes[rank - 1].stored, sizeof next.stored) == 0)
            axes[rank - 1].extent *= next.extent;
        else if (next.extent > 1)
            axes[rank++] = next;
    }
    return rank > 0 ? rank : 1;
}

void lb_rows_of(lb_div_rows *rows, const lb_tensor *a, const lb_tensor *b, const lb_shape *shape) {
    merged_axis axes[LB_MAX_RANK];
    int rank = merge(axes, a, b, shape);
    *rows = (lb_div_rows){.type = a->type,
                          .count = (size_t)lb_shape_count(shape) / axes[0].extent,
                          .length = axes[0].extent,
                          .at = {a->data, b->data},
                          .rank = rank - 1};
    for (int x = 0; x < 2; x++) {
        rows->stored[x] = rows->whole[x] = axes[0].stored[x];
        size_t block = lb_types[a->type].size * (rows->stored[x] ? rows->length : 1);
        size_t last_row = 0; /* its offset in the block of the axes so far */
        for (int i = 1; i < rank; i++) {
            size_t stride = axes[i].stored[x] ? block : 0;
            rows->axes[i - 1].extent = axes[i].extent;
            rows->axes[i - 1].jump[x] = (ptrdiff_t)stride - (ptrdiff_t)last_row;
            rows->whole[x] &= axes[i].stored[x];
            last_row += stride * (axes[i].extent - 1);
            block += stride * (axes[i].extent - 1);
        }
    }
}

/* Moves from the first row to this one. */
static void seek(lb_div_rows *rows, size_t row) {
    ptrdiff_t last_row[2] = {0, 0};
    for (lb_outer_axis *axis = rows->axes; axis < rows->axes + rows->rank; axis++) {
        axis->index = row % axis->extent;
        row /= axis->extent;
        for (int x = 0; x < 2; x++) {
            ptrdiff_t stride = axis->jump[x] + last_row[x];
            rows->at[x] += stride * (ptrdiff_t)axis->index;
            last_row[x] += stride * (ptrdiff_t)(axis->extent - 1);
        }
    }
}

/* Writes whole 16-byte blocks, so up to 15 bytes too many. */
static void repeat(char *to, const char *element, size_t size, size_t count) {
    uint64_t block[2] = {0};
    memcpy(block, element, size);
    if (size < 8)
        block[0] *= UINT64_MAX / (UINT64_MAX >> (64 - 8 * size));
    block[1] = block[size == 16];
    for (size_t at = 0; at < count * size; at += sizeof block)
        memcpy(to + at, block, sizeof block);
}

/* Runs `count` elements as one row, from a column of the current row on. An operand that is not
 * whole is laid out in a buffer; fewer than LB_LEAST_ROW elements are padded there. */
static bool run_joined(lb_rows_loop *loop, char *dst, lb_div_rows *rows, size_t column,
                       size_t count) {
    _Alignas(64) char tiles[2][LB_TILE_BYTES + 64];
    size_t size = lb_types[rows->type].size;
    bool padded = count < LB_LEAST_ROW;
    lb_div_rows joined = {.type = rows->type,
                          .count = 1,
                          .length = padded ? LB_LEAST_ROW : count,
                          .stored = {true, true}};
    for (int x = 0; x < 2; x++) {
        joined.at[x] = rows->whole[x] && !padded ? rows->at[x] + column * size : tiles[x];
        if (padded)
            memset(tiles[x], 0x3f, LB_LEAST_ROW * size); /* an ordinary number in every type */
    }
    for (size_t done = 0, run; done < count; done += run, column = 0) {
        run = least(rows->length - column, count - done);
        for (int x = 0; x < 2; x++) {
            if (!rows->stored[x])
                repeat(tiles[x] + done * size, rows->at[x], size, run);
            else if (joined.at[x] == tiles[x])
                memcpy(tiles[x] + done * size, rows->at[x] + column * size, run * size);
        }
        lb_next_row(rows, rows->at);
    }
    if (!padded || !dst)
        return loop(dst, &joined);
    bool going = loop(tiles[0], &joined);
    memcpy(dst, tiles[0], count * size);
    return going;
}

bool lb_run_rows(lb_rows_loop *loop, char *dst, const lb_div_rows *rows, size_t first, size_t end) {
    size_t size = lb_types[rows->type].size;
    for (size_t count; first < end; first += count) {
        lb_div_rows part = *rows;
        seek(&part, first / rows->length);
        size_t column = first % rows->length;
        char *to = dst ? dst + first * size : NULL;
        part.length = least(rows->length - column, end - first);
        if (part.length < LB_LEAST_ROW) {
            count = rows->length < LB_LEAST_ROW ? least(end - first, LB_TILE_BYTES / size)
                                                : part.length;
            part.length = rows->length;
            if (!run_joined(loop, to, &part, column, count))
                return false;
            continue;
        }
        part.count = column == 0 ? (end - first) / part.length : 1;
        count = part.count * part.length;
        for (int x = 0; x < 2; x++)
            part.at[x] += part.stored[x] ? column * size : 0;
        if (!loop(to, &part))
            return false;
    }
    return true;
}
