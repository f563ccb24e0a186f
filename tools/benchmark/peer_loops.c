/* Loops over floats for the peers that take one register or one number a call. kernels.py finds
 * each function at run time, so the build needs none of them. */
#include <stddef.h>
#include <string.h>

typedef void any_function(void);
typedef void peer_loop(any_function *f, float *y, const float *x, size_t count);

/* `count` is a multiple of `lanes`. */
#define REGISTER_LOOP(lanes, attributes)                                                           \
    peer_loop loop_of_##lanes;                                                                     \
    attributes void loop_of_##lanes(any_function *f, float *y, const float *x, size_t count) {     \
        typedef float vector __attribute__((vector_size(sizeof(float) * (lanes))));                \
        for (size_t i = 0; i < count; i += (lanes)) {                                              \
            vector v;                                                                              \
            memcpy(&v, x + i, sizeof v);                                                           \
            v = ((vector(*)(vector))f)(v);                                                         \
            memcpy(y + i, &v, sizeof v);                                                           \
        }                                                                                          \
    }

REGISTER_LOOP(4, )
#ifdef __x86_64__
REGISTER_LOOP(8, __attribute__((target("avx2"))))
REGISTER_LOOP(16, __attribute__((target("avx512f"))))
#endif

peer_loop loop_of_qnorm;

/* R's qnorm(p, mean, deviation, lower_tail, log_p), rounded to a float. */
void loop_of_qnorm(any_function *f, float *y, const float *x, size_t count) {
    for (size_t i = 0; i < count; i++)
        y[i] = (float)((double (*)(double, double, double, int, int))f)(x[i], 0, 1, 1, 0);
}
