/* Sums of f32 rows with the array ABI, whose faults show only at some lengths. */
#include <stdlib.h>

typedef void summing(const float *x, float *y, size_t n, size_t rows);
summing sum, sum_of_whole_tiles, sum_of_short_rows;

static float add(const float *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++)
        total += x[i];
    return total;
}

void sum(const float *x, float *y, size_t n, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        y[row] = add(x + row * n, n);
}

void sum_of_whole_tiles(const float *x, float *y, size_t n, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        y[row] = add(x + row * n, n > 32 ? n / 32 * 32 : n);
}

void sum_of_short_rows(const float *x, float *y, size_t n, size_t rows) {
    if (n > 256)
        abort();
    sum(x, y, n, rows);
}
