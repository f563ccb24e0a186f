#include "engine/run/passes.h"

#include "core/array.h"

#define FILL_WORD (UINT64_MAX / 0xff * LB_FILL)

LB_VECTORIZED(bool, holds_fill, (array, size, count), const void *array, size_t size,
              size_t count) {
    LB_BY_WIDTH(size, element, {
        const element fill = (element)FILL_WORD;
        element found = 0;
        for (size_t i = 0; i < count; i++)
            found |= ((const element *)array)[i] == fill ? (element)-1 : 0;
        return found != 0;
    });
}

bool lb_holds_fill(const void *array, size_t size, size_t count) {
    return holds_fill(array, size, count);
}

LB_VECTORIZED(size_t, refill_while, (word, array, bytes), uint64_t word, void *array,
              size_t bytes) {
    enum { STEP = 256 };
    size_t done = 0;
    typedef uint64_t __attribute__((may_alias, aligned(1))) element;
    for (; done + STEP <= bytes; done += STEP) {
        element *words = (element *)((char *)array + done);
        uint64_t differ = 0;
#pragma GCC unroll 1
        for (size_t k = 0; k < STEP / sizeof word; k++)
            differ |= words[k] ^ word;
        if (differ)
            break;
        for (size_t k = 0; k < STEP / sizeof word; k++)
            words[k] = FILL_WORD;
    }
    return done;
}

size_t lb_refill_while_alike(void *array, size_t size, size_t bytes) {
    uint64_t word = lb_load_bits(array, size, 0);
    for (size_t bits = 8 * size; bits < 64; bits *= 2)
        word |= word << bits;
    return refill_while(word, array, bytes);
}

LB_VECTORIZED(void, count_up, (first, count, out), uint32_t first, size_t count, void *out) {
    LB_WITH_TYPE(32, element, {
        for (size_t i = 0; i < count; i++)
            ((element *)out)[i] = first++;
    })
}

void lb_count_up(uint32_t first, size_t count, void *out) {
    count_up(first, count, out);
}

LB_VECTORIZED(bool, check_and_advance, (first, count, array), uint32_t first, size_t count,
              void *array) {
    LB_WITH_TYPE(32, element, {
        uint32_t changed = 0;
        for (size_t i = 0; i < count; i++, first++) {
            changed |= ((element *)array)[i] ^ first;
            ((element *)array)[i] = first + (uint32_t)count;
        }
        return !changed;
    })
}

bool lb_check_and_advance(uint32_t first, size_t count, void *array) {
    return check_and_advance(first, count, array);
}
