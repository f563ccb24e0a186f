#include "ref/tensors/total.h"

enum { WAYS = 8 };

/* Returns what it rounds away. */
LB_INLINE double add_to(double *sum, double term) {
    lb_estimate it = lb_sum_of_heads((lb_estimate){.head = *sum}, (lb_estimate){.head = term});
    *sum = it.head;
    return it.tail.low;
}

LB_INLINE void add(double *head, double *rest, double *lost, double term) {
    *lost += fabs(add_to(rest, add_to(head, term)));
}

LB_VECTORIZED(void, add_rounds, (total, terms, rounds), lb_total *total, const double *terms,
              size_t rounds) {
    double head[WAYS] = {0}, rest[WAYS] = {0}, lost[WAYS] = {0}, size[WAYS] = {0};
    for (const double *end = terms + rounds * WAYS; terms < end; terms += WAYS) {
#pragma GCC unroll 1
        for (size_t i = 0; i < WAYS; i++) {
            add(&head[i], &rest[i], &lost[i], terms[i]);
            size[i] += fabs(terms[i]);
        }
    }
    for (size_t i = 0; i < WAYS; i++) {
        add(&total->head, &total->rest, &total->lost, head[i]);
        total->lost += fabs(add_to(&total->rest, rest[i])) + lost[i];
        total->size += size[i];
    }
}

void lb_add_up(lb_total *total, const double *terms, size_t count) {
    size_t rounds = count < (size_t)2 * WAYS ? 0 : count / WAYS;
    if (rounds)
        add_rounds(total, terms, rounds);
    for (size_t i = rounds * WAYS; i < count; i++) {
        add(&total->head, &total->rest, &total->lost, terms[i]);
        total->size += fabs(terms[i]);
    }
}
