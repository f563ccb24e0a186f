#include "ref/tensors/blas.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "core/array.h"

enum { LANES = 16, FEW_LINES = 4 /* with fewer, the BLAS spends its time on copying */ };

LB_VECTORIZED(void, plain_dots, (m, n, k, a, b, pitch, out), int m, int n, int k, const double *a,
              const double *b, int pitch, double *out) {
    for (int i = 0; i < m; i++, a += pitch)
        for (int j = 0; j < n; j++) {
            const double *x = a, *y = b + (size_t)j * pitch;
            double part[LANES] = {0}, sum = 0;
            for (; x + LANES <= a + k; x += LANES, y += LANES)
                for (int lane = 0; lane < LANES; lane++)
                    part[lane] += x[lane] * y[lane];
            for (; x < a + k; x++, y++)
                sum += *x * *y;
            for (int lane = 0; lane < LANES; lane++)
                sum += part[lane];
            *out++ = sum;
        }
}

/* An installed tree may be moved, so the path starts at the program. A build has it alongside. */
static lb_dots_function *find_module(void) {
    char program[PATH_MAX] = "", path[PATH_MAX + sizeof LB_MODULES + sizeof LB_BLAS_MODULE];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return plain_dots;
    *strrchr(program, '/') = '\0';
    const char *folders[] = {".", LB_MODULES};
    for (size_t i = 0; i < LB_COUNT(folders); i++) {
        snprintf(path, sizeof path, "%s/%s/%s", program, folders[i], LB_BLAS_MODULE);
        void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        void *function = module ? dlsym(module, "lb_openblas_dots") : NULL;
        if (function)
            return (lb_dots_function *)function;
    }
    return plain_dots;
}

void lb_dots(int m, int n, int k, const double *a, const double *b, int pitch, double *out) {
    static lb_dots_function *found;
    bool is_thin = m < FEW_LINES || n < FEW_LINES;
    if (!is_thin && !found)
        found = find_module();
    (is_thin ? plain_dots : found)(m, n, k, a, b, pitch, out);
}
