/* The module of ref/tensors/blas.h. */
#include "ref/tensors/blas.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

/* The linker makes this OpenBLAS's getenv. The user's settings are meant for the kernel, and a
 * build with threads must start none. Only the choice of code for the CPU gets through. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((visibility("hidden"))) const char *__wrap_getenv(const char *name);
const char *__wrap_getenv(const char *name) {
    return strcmp(name, "OPENBLAS_NUM_THREADS") == 0 ? "1"
           : strcmp(name, "OPENBLAS_CORETYPE") == 0  ? secure_getenv(name)
                                                     : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void lb_openblas_dots(int m, int n, int k, const double *a, const double *b, int pitch,
                      double *out) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, m, n, k, 1, a, pitch, b, pitch, 0, out, n);
}
