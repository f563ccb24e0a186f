#include "ref/tensors/total.h"

LB_INLINE void add(double *head, double *rest, double *lost, double term) {
    *lost += fabs(lb_add_to(rest, lb_add_to(head, term)));
}

LB_VECTORIZED(void, add_rounds, (total, terms, rounds), lb_total *total, const double *terms,
              size_t rounds) {
    double head[LB_WAYS] = {0}, rest[LB_WAYS] = {0}, lost[LB_WAYS] = {0}, size[LB_WAYS] = {0};
    for (const double *end = terms + rounds * LB_WAYS; terms < end; terms += LB_WAYS) {
#pragma GCC unroll 1
        for (size_t i = 0; i < LB_WAYS; i++) {
            add(&head[i], &rest[i], &lost[i], terms[i]);
            size[i] += fabs(terms[i]);
        }
    }
    for (size_t i = 0; i < LB_WAYS; i++) {
        add(&total->head, &total->rest, &total->lost, head[i]);
        total->lost += fabs(lb_add_to(&total->rest, rest[i])) + lost[i];
        total->size += size[i];
    }
}

void lb_add_up(lb_total *total, const double *terms, size_t count) {
    size_t rounds = count < (size_t)2 * LB_WAYS ? 0 : count / LB_WAYS;
    if (rounds)
        add_rounds(total, terms, rounds);
    for (size_t i = rounds * LB_WAYS; i < count; i++) {
        add(&total->head, &total->rest, &total->lost, terms[i]);
        total->size += fabs(terms[i]);
    }
}
