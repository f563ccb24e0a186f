/* The work is done in 16-byte vectors, which every instruction set has. */
#include "impl/layouts/copy_block.h"

#include <stdint.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { VECTOR = 16, SMALL_STEP = 512, ROWS_AHEAD = 4 };

typedef uint8_t bytes __attribute__((vector_size(VECTOR)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (bytes){__VA_ARGS__})
#endif

/* Byte i of the elements a0 b0 a1 b1 ..., of `size` bytes each, starting from byte `from`. */
#define ZIPPED(size, from, i)                                                                      \
    ((from) + (i) / (2 * (size)) * (size) + (i) % (size) + (i) / (size) % 2 * VECTOR)
#define FOUR(size, from, i)                                                                        \
    ZIPPED(size, from, i), ZIPPED(size, from, (i) + 1), ZIPPED(size, from, (i) + 2),               \
        ZIPPED(size, from, (i) + 3)
#define ZIP(a, b, size, from)                                                                      \
    SHUFFLE(a, b, FOUR(size, from, 0), FOUR(size, from, 4), FOUR(size, from, 8),                   \
            FOUR(size, from, 12))
#define ZIP_BY_SIZE(a, b, size, from)                                                              \
    ((size) == 1   ? ZIP(a, b, 1, from)                                                            \
     : (size) == 2 ? ZIP(a, b, 2, from)                                                            \
     : (size) == 4 ? ZIP(a, b, 4, from)                                                            \
                   : ZIP(a, b, 8, from))

/* A square of n = 16 / size rows. Zipping its two halves log2(n) times transposes it. */
ALWAYS_INLINE void transpose(char *to, size_t to_step, const char *from, size_t from_step,
                             size_t size) {
    size_t n = VECTOR / size;
    bytes row[VECTOR], next[VECTOR];
#pragma GCC unroll 16
    for (size_t i = 0; i < n; i++)
        memcpy(&row[i], from + i * from_step, VECTOR);
#pragma GCC unroll 4
    for (size_t round = 1; round < n; round *= 2) {
#pragma GCC unroll 8
        for (size_t i = 0; i < n / 2; i++) {
            next[2 * i] = ZIP_BY_SIZE(row[i], row[i + n / 2], size, 0);
            next[2 * i + 1] = ZIP_BY_SIZE(row[i], row[i + n / 2], size, 8);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < n; i++)
            row[i] = next[i];
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < n; i++)
        memcpy(to + i * to_step, &row[i], VECTOR);
}

static char *element(lb_grid g, size_t row, size_t col) {
    return g.at + row * g.down + col * g.across;
}

ALWAYS_INLINE void copy_block_of(lb_grid to, lb_grid from, size_t rows, size_t cols, size_t size) {
    size_t n = VECTOR / size, vector_rows = 0, vector_cols = cols - cols % n;
    if (to.across == size && from.across == size) {
        for (; vector_rows < rows; vector_rows++)
            for (size_t col = 0; col < vector_cols; col += n)
                memcpy(element(to, vector_rows, col), element(from, vector_rows, col), VECTOR);
    } else if ((to.down == size && from.across == size) ||
               (to.across == size && from.down == size)) {
        size_t to_step = to.down + to.across - size, from_step = from.down + from.across - size;
        for (; vector_rows + n <= rows; vector_rows += n)
            for (size_t col = 0; col < vector_cols; col += n)
                transpose(element(to, vector_rows, col), to_step, element(from, vector_rows, col),
                          from_step, size);
    }
    for (size_t row = vector_cols == cols ? vector_rows : 0; row < rows; row++)
        for (size_t col = row < vector_rows ? vector_cols : 0; col < cols; col++)
            memcpy(element(to, row, col), element(from, row, col), size);
}

static void copy_directly(lb_grid to, lb_grid from, size_t rows, size_t cols, size_t size) {
    if (size == 1)
        copy_block_of(to, from, rows, cols, 1);
    else if (size == 2)
        copy_block_of(to, from, rows, cols, 2);
    else if (size == 4)
        copy_block_of(to, from, rows, cols, 4);
    else
        copy_block_of(to, from, rows, cols, 8);
}

/* Rows that lie a power of two apart share a few cache sets, so a line that is written in parts is
 * lost between them. This transposes rows of `from` into a buffer, and writes whole lines. */
static void transpose_through_buffer(lb_grid to, lb_grid from, size_t rows, size_t cols,
                                     size_t size) {
    _Alignas(LB_CACHE_LINE) char lines[LB_BLOCK_SIDE][LB_BLOCK_BYTES + LB_CACHE_LINE];
    size_t band = VECTOR / size;
    for (size_t row = 0; row < rows; row += band) {
        for (size_t next = row + band; next < row + 2 * band && next < rows; next++)
            lb_prefetch(element(from, next, 0), cols * size);
        copy_directly((lb_grid){(char *)lines + row * size, size, sizeof lines[0]},
                      (lb_grid){element(from, row, 0), from.down, size},
                      rows - row < band ? rows - row : band, cols, size);
    }
    for (size_t col = 0; col < cols; col++) {
        if (col + ROWS_AHEAD < cols)
            lb_prefetch(element(to, 0, col + ROWS_AHEAD), rows * size);
        memcpy(element(to, 0, col), lines[col], rows * size);
    }
}

static lb_grid flipped(lb_grid g) {
    return (lb_grid){g.at, g.across, g.down};
}

void lb_copy_block(lb_grid to, lb_grid from, size_t rows, size_t cols, size_t size) {
    bool fits = rows <= lb_block_side(size) && cols <= lb_block_side(size);
    if (fits && to.down == size && from.across == size && to.across > SMALL_STEP)
        transpose_through_buffer(to, from, rows, cols, size);
    else if (fits && to.across == size && from.down == size && from.across > SMALL_STEP)
        transpose_through_buffer(flipped(to), flipped(from), cols, rows, size);
    else
        copy_directly(to, from, rows, cols, size);
}

/* Of two vectors, zipping four times is the reverse of zipping once. */
void lb_zip_rows(char *pairs, char *row, size_t down, size_t count, bool zip) {
    size_t at = 0;
    for (bytes a, b; at + VECTOR <= count; at += VECTOR) {
        char *rows[] = {row + at, row + down + at},
             *zipped[] = {pairs + 2 * at, pairs + 2 * at + VECTOR};
        memcpy(&a, (zip ? rows : zipped)[0], VECTOR);
        memcpy(&b, (zip ? rows : zipped)[1], VECTOR);
        for (int times = zip ? 1 : 4; times > 0; times--) {
            bytes first = ZIP(a, b, 1, 0);
            b = ZIP(a, b, 1, 8);
            a = first;
        }
        memcpy((zip ? zipped : rows)[0], &a, VECTOR);
        memcpy((zip ? zipped : rows)[1], &b, VECTOR);
    }
    for (size_t i = 2 * at; i < 2 * count; i++) {
        char *plain = row + i % 2 * down + i / 2;
        *(zip ? pairs + i : plain) = *(zip ? plain : pairs + i);
    }
}
