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

/* Flips the bits in which `value` differs from the fill. Returns whether all were that value. */
LB_VECTORIZED(bool, exchange, (value, array, size, count), uint64_t value, void *array, size_t size,
              size_t count) {
    LB_BY_WIDTH(size, element, {
        element differ = 0;
        for (size_t i = 0; i < count; i++) {
            element other = ((element *)array)[i] ^ (element)value;
            differ |= other;
            ((element *)array)[i] = other ^ (element)FILL_WORD;
        }
        return !differ;
    });
}

bool lb_refill_if_constant(void *array, size_t size, size_t count) {
    uint64_t value = lb_load_bits(array, size, 0);
    if (value != lb_load_bits(array, size, count - 1) || holds_fill(array, size, 1))
        return false;
    bool constant = exchange(value, array, size, count);
    if (!constant)
        exchange(value, array, size, count);
    return constant;
}

void lb_tile(void *out, size_t bytes, const void *pattern, size_t period, size_t skipped) {
    for (size_t done = 0, now; done < bytes; done += now, skipped = 0) {
        now = bytes - done < period - skipped ? bytes - done : period - skipped;
        memcpy((char *)out + done, (const char *)pattern + skipped, now);
    }
}

bool lb_is_tiled(const void *array, size_t bytes, const void *pattern, size_t period,
                 size_t skipped) {
    for (size_t done = 0, now; done < bytes; done += now, skipped = 0) {
        now = bytes - done < period - skipped ? bytes - done : period - skipped;
        if (memcmp((const char *)array + done, (const char *)pattern + skipped, now) != 0)
            return false;
    }
    return true;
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
