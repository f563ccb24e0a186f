#include "core/simd/isa.h"

#include <stdatomic.h>
#include <stddef.h>

const char *const lb_isa_names[] = {"generic", "avx2", "avx512", "neon", NULL};

static atomic_int current = -1;

bool lb_isa_available(lb_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case LB_AVX2: /* every CPU with these two also has F16C */
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case LB_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case LB_NEON:
        return true;
#endif
    default:
        return isa == LB_GENERIC;
    }
}

lb_isa lb_isa_current(void) {
    int isa = atomic_load_explicit(&current, memory_order_relaxed);
    if (isa < 0) {
        for (isa = LB_ISA_COUNT - 1; !lb_isa_available((lb_isa)isa); isa--)
            continue;
        lb_isa_set((lb_isa)isa);
    }
    return (lb_isa)isa;
}

void lb_isa_set(lb_isa isa) {
    atomic_store_explicit(&current, (int)isa, memory_order_relaxed);
}
