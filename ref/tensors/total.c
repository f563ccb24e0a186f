#include "ref/tensors/total.h"

enum { WAYS = 8 };

LB_INLINE void add(double *head, double *rest, double *rests, double term) {
    lb_estimate sum = lb_sum_of_heads((lb_estimate){.head = *head}, (lb_estimate){.head = term});
    *head = sum.head;
    *rest += sum.tail.low;
    *rests += fabs(sum.tail.low);
}

LB_VECTORIZED(void, add_rounds, (total, terms, rounds), lb_total *total, const double *terms,
              size_t rounds) {
    double head[WAYS] = {0}, rest[WAYS] = {0}, rests[WAYS] = {0}, size[WAYS] = {0};
    for (const double *end = terms + rounds * WAYS; terms < end; terms += WAYS) {
#pragma GCC unroll 1
        for (size_t i = 0; i < WAYS; i++) {
            add(&head[i], &rest[i], &rests[i], terms[i]);
            size[i] += fabs(terms[i]);
        }
    }
    for (size_t i = 0; i < WAYS; i++) {
        add(&total->head, &total->rest, &total->rests, head[i]);
        total->rest += rest[i];
        total->rests += rests[i];
        total->size += size[i];
    }
    total->depth += (double)(rounds + (size_t)2 * WAYS);
}

void lb_add_up(lb_total *total, const double *terms, size_t count) {
    size_t rounds = count < (size_t)2 * WAYS ? 0 : count / WAYS;
    if (rounds)
        add_rounds(total, terms, rounds);
    for (size_t i = rounds * WAYS; i < count; i++) {
        add(&total->head, &total->rest, &total->rests, terms[i]);
        total->size += fabs(terms[i]);
        total->depth++;
    }
}
