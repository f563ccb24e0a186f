/* The library's two process-wide settings. */
#include <stdatomic.h>
#include <string.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "core/simd/isa.h"
#include "impl/call.h"

static atomic_int thread_limit;

const char *lb_isa_name(void) {
    return lb_isa_names[lb_isa_current()];
}

lb_status lb_isa_select(const char *name) {
    for (int isa = 0; name && isa < LB_ISA_COUNT; isa++) {
        if (strcmp(name, lb_isa_names[isa]) == 0 && lb_isa_available((lb_isa)isa)) {
            lb_isa_set((lb_isa)isa);
            return LB_OK;
        }
    }
    return LB_INVALID;
}

void lb_set_threads(int threads) {
    atomic_store(&thread_limit, threads);
}

int lb_thread_count(void) {
#ifdef _OPENMP
    int limit = atomic_load(&thread_limit);
    return limit > 0 ? limit : omp_get_max_threads();
#else
    return 1;
#endif
}
