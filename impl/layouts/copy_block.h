/* Copies a block of elements between two grids: as rows, or as a transpose. */
#ifndef LB_IMPL_LAYOUTS_COPY_BLOCK_H
#define LB_IMPL_LAYOUTS_COPY_BLOCK_H

#include <stdbool.h>
#include <stddef.h>

enum { LB_CACHE_LINE = 64, LB_BLOCK_SIDE = 128, LB_BLOCK_BYTES = 256, LB_BLOCK_HEIGHT = 256 };

/* Bytes from one element to the next, down and across. */
typedef struct {
    char *at;
    size_t down, across;
} lb_grid;

/* The longest side of a block whose steps are large. A transpose does better with
 * LB_BLOCK_HEIGHT rows of its source. */
static inline size_t lb_block_side(size_t size) {
    return size == 1 ? LB_BLOCK_SIDE : LB_BLOCK_BYTES / size;
}

static inline void lb_prefetch(const char *start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += LB_CACHE_LINE)
        __builtin_prefetch(start + at);
}

/* Elements have 1, 2, 4 or 8 bytes. */
void lb_copy_block(lb_grid to, lb_grid from, size_t rows, size_t cols, size_t size);

/* Interleaves `count` bytes of a row and of the one `down` bytes on; or the reverse. */
void lb_zip_rows(char *pairs, char *row, size_t down, size_t count, bool zip);

#endif
