#include "impl/layouts/copy_nibbles.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "impl/layouts/copy_block.h"

enum { SIDE = LB_BLOCK_SIDE, VECTOR = 16 };

typedef uint8_t bytes __attribute__((vector_size(VECTOR)));

static size_t place(lb_nibble_grid g, size_t row, size_t col) {
    return g.first + row * g.down + col * g.across;
}

static void copy_singly(lb_nibble_grid to, lb_nibble_grid from, size_t rows, size_t cols) {
    for (size_t row = 0; row < rows; row++) {
        for (size_t col = 0; col < cols; col++) {
            size_t source = place(from, row, col), target = place(to, row, col);
            unsigned value = (uint8_t)from.bytes[source / 2] >> source % 2 * 4 & 0xfU;
            uint8_t *byte = (uint8_t *)to.bytes + target / 2;
            *byte = (uint8_t)(target % 2 ? (*byte & 0xfU) | value << 4 : (*byte & 0xf0U) | value);
        }
    }
}

/* Two bytes of neighbouring rows are a square of four values. Each square is transposed here, and
 * the squares then move as bytes do. `from` runs along its rows and `to` down its columns. */
static void transpose(lb_nibble_grid to, lb_nibble_grid from, size_t rows, size_t cols) {
    _Alignas(LB_CACHE_LINE) uint8_t halves[2][SIDE / 2][SIDE / 2];
    for (size_t pair = 0; pair < rows / 2; pair++) {
        const uint8_t *upper = (const uint8_t *)from.bytes + place(from, 2 * pair, 0) / 2;
        const uint8_t *lower = upper + from.down / 2;
        size_t at = 0;
        for (bytes a, b; at + VECTOR <= cols / 2; at += VECTOR) {
            memcpy(&a, upper + at, VECTOR);
            memcpy(&b, lower + at, VECTOR);
            memcpy(&halves[0][pair][at], &(bytes[]){(a & 0xf) | b << 4}, VECTOR);
            memcpy(&halves[1][pair][at], &(bytes[]){a >> 4 | (b & 0xf0)}, VECTOR);
        }
        for (; at < cols / 2; at++) {
            halves[0][pair][at] = (uint8_t)((upper[at] & 0xf) | lower[at] << 4);
            halves[1][pair][at] = (uint8_t)(upper[at] >> 4 | (lower[at] & 0xf0));
        }
    }
    for (size_t odd = 0; odd < 2; odd++)
        lb_copy_block((lb_grid){to.bytes + place(to, 0, odd) / 2, 1, to.across},
                      (lb_grid){(char *)halves[odd], SIDE / 2, 1}, rows / 2, cols / 2, 1);
}

static lb_nibble_grid flipped(lb_nibble_grid g) {
    return (lb_nibble_grid){g.bytes, g.first, g.across, g.down};
}

static bool can_transpose(lb_nibble_grid to, lb_nibble_grid from, size_t rows, size_t cols) {
    return from.across == 1 && to.down == 1 && rows <= SIDE && cols <= SIDE &&
           (from.first | from.down | to.first | to.across | rows | cols) % 2 == 0;
}

void lb_copy_nibbles(lb_nibble_grid to, lb_nibble_grid from, size_t rows, size_t cols) {
    if (can_transpose(to, from, rows, cols))
        transpose(to, from, rows, cols);
    else if (can_transpose(flipped(to), flipped(from), cols, rows))
        transpose(flipped(to), flipped(from), cols, rows);
    else
        copy_singly(to, from, rows, cols);
}
