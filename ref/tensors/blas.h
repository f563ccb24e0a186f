/* The references' own BLAS.
 *
 * A module holds a copy of OpenBLAS and exports one function, so a kernel that is OpenBLAS neither
 * replaces it nor is replaced by it. Within the program, which reads its own file in every run,
 * that copy would be five sixths of the bytes. The first product that gains from the module loads
 * it. A program that was copied without it uses a plain loop, which is only slower. */
#ifndef LB_REF_TENSORS_BLAS_H
#define LB_REF_TENSORS_BLAS_H

/* out[i * n + j] is the sum of a[i * pitch + t] * b[j * pitch + t] for t < k, in any order. */
typedef void lb_dots_function(int m, int n, int k, const double *a, const double *b, int pitch,
                              double *out);

lb_dots_function lb_dots;
lb_dots_function lb_openblas_dots; /* the module's */

#endif
