/* As copy_block.h, for 4-bit elements that lie two in a byte. */
#ifndef LB_IMPL_LAYOUTS_COPY_NIBBLES_H
#define LB_IMPL_LAYOUTS_COPY_NIBBLES_H

#include <stddef.h>

/* Element (row, col) is half number first + row * down + col * across, counting from `bytes`. */
typedef struct {
    char *bytes;
    size_t first, down, across;
} lb_nibble_grid;

/* The other half of a byte is kept. */
void lb_copy_nibbles(lb_nibble_grid to, lb_nibble_grid from, size_t rows, size_t cols);

#endif
