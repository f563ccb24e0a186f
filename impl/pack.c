/* Pack and unpack, from shape and stride alone, for both families.
 *
 * The matrix is cut into blocks in which both sides step evenly. A block is then a copy of rows or
 * a transpose, done in 16-byte vectors, which every instruction set has. */
#include <string.h>

#include "impl/call.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { VECTOR = 16, BLOCK_ROWS = 64, BLOCK_BYTES = 512 };

typedef uint8_t bytes __attribute__((vector_size(VECTOR)));

/* Bytes from one element to the next, down and across. */
typedef struct {
    char *at;
    size_t down, across;
} grid;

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

static char *element(grid g, size_t row, size_t col) {
    return g.at + row * g.down + col * g.across;
}

ALWAYS_INLINE void copy_block_of(grid to, grid from, size_t rows, size_t cols, size_t size) {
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

static void copy_block(grid to, grid from, size_t rows, size_t cols, size_t size) {
    if (size == 1)
        copy_block_of(to, from, rows, cols, 1);
    else if (size == 2)
        copy_block_of(to, from, rows, cols, 2);
    else if (size == 4)
        copy_block_of(to, from, rows, cols, 4);
    else
        copy_block_of(to, from, rows, cols, 8);
}

/* How far an axis steps evenly from a multiple of that length, and by how many elements. */
typedef struct {
    size_t length, step;
} even_run;

static even_run run_of(const lb_layout *layout, int axis, size_t longest) {
    const int64_t *shape = layout->shape[axis], *stride = layout->stride[axis];
    if (shape[0] == 1)
        return (even_run){longest, (size_t)stride[1]};
    bool seamless = shape[0] * stride[0] == stride[1];
    return (even_run){seamless ? longest : (size_t)shape[0], (size_t)stride[0]};
}

static void move(char *packed, char *matrix, const lb_layout *layout, bool pack) {
    size_t size = lb_types[layout->type].size;
    size_t rows = (size_t)layout->rows, cols = (size_t)layout->cols;
    even_run down = run_of(layout, 0, BLOCK_ROWS), across = run_of(layout, 1, BLOCK_BYTES / size);
    for (size_t row = 0; row < rows && cols > 0; row += down.length) {
        for (size_t col = 0; col < cols; col += across.length) {
            size_t offset = (size_t)lb_layout_offset(layout, (int64_t)row, (int64_t)col);
            grid tiled = {packed + offset * size, down.step * size, across.step * size};
            grid plain = {matrix + (row * cols + col) * size, cols * size, size};
            copy_block(pack ? tiled : plain, pack ? plain : tiled,
                       rows - row < down.length ? rows - row : down.length,
                       cols - col < across.length ? cols - col : across.length, size);
        }
    }
}

static bool acceptable(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                       const lb_layout *layout) {
    if (!lb_usual_family(family) || !layout || !lb_tensor_usable(packed) ||
        !lb_tensor_usable(matrix))
        return false;
    int64_t capacity = lb_layout_capacity(layout);
    return packed->type == layout->type && matrix->type == layout->type &&
           lb_tensor_has_shape(matrix, 2, (int64_t[]){layout->rows, layout->cols}) &&
           lb_tensor_count(packed) == capacity &&
           !lb_tensors_overlap(packed, capacity, matrix, lb_tensor_count(matrix));
}

lb_status lb_pack(lb_family family, const lb_tensor *packed, const lb_tensor *matrix,
                  const lb_layout *layout) {
    if (!acceptable(family, packed, matrix, layout))
        return LB_INVALID;
    if (lb_tensor_count(packed) > lb_tensor_count(matrix))
        memset(packed->data, 0, (size_t)lb_tensor_count(packed) * lb_types[layout->type].size);
    move(packed->data, matrix->data, layout, true);
    return LB_OK;
}

lb_status lb_unpack(lb_family family, const lb_tensor *matrix, const lb_tensor *packed,
                    const lb_layout *layout) {
    if (!acceptable(family, packed, matrix, layout))
        return LB_INVALID;
    move(packed->data, matrix->data, layout, false);
    return LB_OK;
}
