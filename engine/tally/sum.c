#include "engine/tally/sum.h"

#include <math.h>
#include <stdint.h>

enum { PLACE_BITS = 64, PLACE_OF_ONE = 300 }; /* every long double gets a positive place */

static int exponent_of(int place) {
    return (place - PLACE_OF_ONE) * PLACE_BITS;
}

static void add_place(lb_sum *sum, int place, unsigned __int128 digits) {
    if (digits == 0)
        return;
    for (int i = LB_SUM_PLACES - 1, rise = place - sum->top; i >= 0 && rise > 0; i--)
        sum->place[i] = i >= rise ? sum->place[i - rise] : 0;
    sum->top = place > sum->top ? place : sum->top;
    if (sum->top - place < LB_SUM_PLACES)
        sum->place[sum->top - place] += digits;
}

void lb_sum_merge(lb_sum *into, const lb_sum *from) {
    for (int i = 0; i < LB_SUM_PLACES; i++)
        add_place(into, from->top - i, from->place[i]);
    for (long double rest = from->pending; rest > 0;) {
        int place = (ilogbl(rest) + PLACE_OF_ONE * PLACE_BITS) / PLACE_BITS;
        uint64_t digits = (uint64_t)ldexpl(rest, -exponent_of(place));
        add_place(into, place, digits);
        rest -= ldexpl((long double)digits, exponent_of(place));
    }
}

long double lb_sum_value(const lb_sum *sum) {
    long double value = sum->pending;
    for (int i = LB_SUM_PLACES - 1; i >= 0; i--)
        value += ldexpl((long double)sum->place[i], exponent_of(sum->top - i));
    return value;
}
