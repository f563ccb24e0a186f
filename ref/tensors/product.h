/* A product of two stored matrices, from a BLAS. Every product that the BLAS is asked for is exact,
 * so nothing here depends on its order of summation. */
#ifndef LB_REF_TENSORS_PRODUCT_H
#define LB_REF_TENSORS_PRODUCT_H

#include "core/type.h"

/* Of any real type. The strides count elements. */
typedef struct {
    lb_type type;
    const void *data;
    int64_t row_stride, col_stride;
} lb_matrix;

/* What is known of a row of the first matrix, or of a column of the second. An integer of over 53
 * bits counts as lb_array_to_doubles has it. Only f64 can be too large, small or long. */
typedef struct {
    int64_t count;      /* of its elements that are not 0 */
    double least, most; /* of their sizes; both 0 if there is none */
    bool whole;         /* they are all whole numbers */
    bool left_out; /* one is not finite, or is too large, small or long: its results mean nothing */
} lb_line;

/* The caller gives room for m by n elements, row by row, and for m rows and n columns. */
typedef struct {
    double *head, *low, *high; /* the exact value as an lb_estimate, which need not be tidy */
    double *size;              /* at least the sum of the terms' sizes, and barely more */
    lb_line *row, *col;
} lb_product;

/* For an m by k and a k by n matrix, with m and n above 0. An estimate has about 100 bits of its
 * largest partial sum, which is enough for any type, and is exact if its terms span no more.
 * An exact 0 is +0. False if memory runs out. */
bool lb_multiply(lb_matrix a, lb_matrix b, int64_t m, int64_t k, int64_t n, const lb_product *out);

#endif
