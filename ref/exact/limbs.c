/* MPFR allocates and frees dozens of small numbers for one value of a function.
 *
 * Every block comes from GMP's own allocator, at the size that was asked for. So numbers made
 * earlier can be freed here, and a sanitizer still sees a leak, an overrun or a second free. */
#include "ref/exact/limbs.h"

#include <gmp.h>

#ifdef LB_SANITIZED
#include <sanitizer/asan_interface.h>
#define HIDE(block, size) (*(volatile char *)(block) = 0, __asan_poison_memory_region(block, size))
#define SHOW(block, size) __asan_unpoison_memory_region(block, size)
#else
#define HIDE(block, size) (void)0
#define SHOW(block, size) (void)0
#endif

enum { SHELVES = 64, DEPTH = 31 };

typedef struct {
    size_t count;
    void *block[DEPTH];
} shelf;

static void *(*plain_allocate)(size_t size);
static void (*plain_free)(void *block, size_t size);

/* There is one for each small number of limbs. References run in one thread, so it has no lock. */
static shelf *shelf_for(size_t size) {
    static shelf shelves[SHELVES];
    size_t index = size / sizeof(mp_limb_t) - 1;
    return size % sizeof(mp_limb_t) == 0 && index < SHELVES ? &shelves[index] : NULL;
}

static void *take(size_t size) {
    shelf *from = shelf_for(size);
    if (!from || !from->count)
        return plain_allocate(size);
    void *block = from->block[--from->count];
    from->block[from->count] = NULL; /* or a leak of it would go unseen */
    SHOW(block, size);
    return block;
}

static void give_back(void *block, size_t size) {
    shelf *to = shelf_for(size);
    if (to && to->count < DEPTH) {
        HIDE(block, size);
        to->block[to->count++] = block;
    } else {
        plain_free(block, size);
    }
}

void lb_recycle_limbs(void) {
    if (plain_allocate)
        return;
    mp_get_memory_functions(&plain_allocate, NULL, &plain_free);
    mp_set_memory_functions(take, NULL, give_back);
}
