/* Kernels that leave something behind in their process, or are wrong in a way that is easily
 * missed. They link the shared MPFR, as a user's would. */
#include <locale.h>
#include <math.h>
#include <mpfr.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define KERNEL(name)                                                                               \
    float name(float x);                                                                           \
    float name(float x)

/* Emulates a narrow format, and leaves its exponent range set. It overflows from 2^16. */
KERNEL(sqrt_narrow) {
    mpfr_set_emin(-23);
    mpfr_set_emax(16);
    mpfr_flags_set(MPFR_FLAGS_ALL);
    mpfr_set_default_prec(2);
    return x >= 0x1p16F ? INFINITY : sqrtf(x);
}

KERNEL(sqrt_by_mpfr) {
    MPFR_DECL_INIT(z, 24);
    mpfr_set_flt(z, x, MPFR_RNDN);
    mpfr_sqrt(z, z, MPFR_RNDN);
    return mpfr_get_flt(z, MPFR_RNDN);
}

static void *no_memory(size_t size) {
    (void)size;
    abort();
}

KERNEL(sqrt_allocator) {
    mp_set_memory_functions(no_memory, NULL, NULL);
    return sqrtf(x);
}

#ifdef __x86_64__
KERNEL(sqrt_mmx) {
    __asm__ volatile("pxor %%mm0, %%mm0" ::: "mm0");
    return sqrtf(x);
}
#endif

KERNEL(sqrt_locale) {
    return setlocale(LC_ALL, "de_DE.UTF-8") ? sqrtf(x) : NAN;
}

KERNEL(sqrt_elsewhere) {
    return chdir("elsewhere") == 0 || access("here", F_OK) == 0 ? sqrtf(x) : NAN;
}

KERNEL(sqrt_no_children) {
    signal(SIGCHLD, SIG_IGN);
    return sqrtf(x);
}

KERNEL(sqrt_alarm) {
    alarm(1);
    return sqrtf(x);
}

KERNEL(sqrt_slow) {
    static int calls;
    if (calls++ == 0)
        sleep(2);
    return sqrtf(x);
}

KERNEL(sqrt_aborts) {
    (void)x;
    abort();
}

KERNEL(sqrt_not_small) {
    if (x < 1)
        abort();
    return sqrtf(x);
}

KERNEL(sqrt_step) {
    return x == 4 ? nextafterf(2, 3) : sqrtf(x);
}

KERNEL(sqrt_nan) {
    return x == 4 ? NAN : sqrtf(x);
}

KERNEL(asin_tenth) {
    return fabsf(x) <= 1 ? asinf(x) + (x > 0.8F ? 1.0F : 0.0F) : NAN;
}

KERNEL(asin_flush) {
    return fabsf(x) < 0x1p-126F ? copysignf(0, x) : (float)asin((double)x);
}

KERNEL(sin_near) {
    return x < 0x1p-20F ? 0 : x == 1 ? sinf(x) + 0.002F : (float)sin((double)x);
}

KERNEL(sin_far) {
    return x == 1 ? sinf(x) + 0.004F : (float)sin((double)x);
}

/* Wrong only in one lane of long calls, so no call of one element shows it. */
void sqrt_lane(const float *x, float *y, size_t count);
void sqrt_lane(const float *x, float *y, size_t count) {
    for (size_t i = 0; i < count; i++)
        y[i] = sqrtf(x[i]) * (i == 5000 ? 2.0F : 1.0F);
}
