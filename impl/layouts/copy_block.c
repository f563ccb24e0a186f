/* The work is done in 16-byte vectors, which every instruction set has. */
#include "impl/layouts/copy_block.h"

#include <stdint.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { VECTOR = 16, SMALL_STEP = 512, ROWS_AHEAD = 4, STRIP_BYTES = 2 * LB_CACHE_LINE };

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
 * lost between them. This transposes a strip of `from` into a buffer, and writes whole lines. The
 * strip after it is fetched meanwhile, as far as the second cache. */
ALWAYS_INLINE void transpose_strip(char *buffer, lb_grid to, lb_grid from, size_t rows, size_t cols,
                                   size_t size) {
    size_t n = VECTOR / size, step = LB_BLOCK_HEIGHT * size + LB_CACHE_LINE;
    size_t whole = cols * size == STRIP_BYTES ? rows - rows % n : 0;
    for (size_t row = 0; row < whole; row += n) {
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIP_BYTES / VECTOR; i++) {
            for (size_t line = i * n / 4; line < (i + 1) * n / 4; line++)
                __builtin_prefetch(element(from, row + line % n, cols) + line / n * LB_CACHE_LINE,
                                   0, 2);
            transpose(buffer + i * n * step + row * size, step, element(from, row, i * n),
                      from.down, size);
        }
    }
    copy_directly((lb_grid){buffer + whole * size, size, step},
                  (lb_grid){element(from, whole, 0), from.down, size}, rows - whole, cols, size);
    for (size_t col = 0; col < cols; col++) {
        lb_prefetch(element(to, 0, col + ROWS_AHEAD), rows * size);
        memcpy(element(to, 0, col), buffer + col * step, rows * size);
    }
}

static void transpose_through_buffer(lb_grid to, lb_grid from, size_t rows, size_t cols,
                                     size_t size) {
    _Alignas(LB_CACHE_LINE) char buffer[STRIP_BYTES * (LB_BLOCK_HEIGHT + LB_CACHE_LINE)];
    for (size_t col = 0, strip = STRIP_BYTES / size; col < cols; col += strip) {
        lb_grid target = {element(to, 0, col), to.down, to.across};
        lb_grid source = {element(from, 0, col), from.down, from.across};
        size_t now = cols - col < strip ? cols - col : strip;
        if (size == 1)
            transpose_strip(buffer, target, source, rows, now, 1);
        else if (size == 2)
            transpose_strip(buffer, target, source, rows, now, 2);
        else if (size == 4)
            transpose_strip(buffer, target, source, rows, now, 4);
        else
            transpose_strip(buffer, target, source, rows, now, 8);
    }
}

static lb_grid flipped(lb_grid g) {
    return (lb_grid){g.at, g.across, g.down};
}

void lb_copy_block(lb_grid to, lb_grid from, size_t rows, size_t cols, size_t size) {
    bool fits = rows <= LB_BLOCK_HEIGHT && cols <= LB_BLOCK_HEIGHT;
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
