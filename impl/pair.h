/* Numbers as the sum of two doubles, good to about 2^-102, for the kernels' rare paths. */
#ifndef LB_IMPL_PAIR_H
#define LB_IMPL_PAIR_H

#include <math.h>

typedef struct {
    double head, tail; /* head is the sum, rounded */
} lb_pair;

/* Exact. */
static inline lb_pair lb_sum(double a, double b) {
    double head = a + b, b_share = head - a;
    return (lb_pair){head, (a - (head - b_share)) + (b - b_share)};
}

/* Exact, short of underflow. */
static inline lb_pair lb_product(double a, double b) {
    double head = a * b;
    return (lb_pair){head, fma(a, b, -head)};
}

/* Keeps its relative accuracy when the heads cancel. */
static inline lb_pair lb_pair_add(lb_pair a, lb_pair b) {
    lb_pair heads = lb_sum(a.head, b.head), tails = lb_sum(a.tail, b.tail);
    lb_pair most = lb_sum(heads.head, heads.tail + tails.head);
    return lb_sum(most.head, most.tail + tails.tail);
}

static inline lb_pair lb_pair_sub(lb_pair a, lb_pair b) {
    return lb_pair_add(a, (lb_pair){-b.head, -b.tail});
}

static inline lb_pair lb_pair_mul(lb_pair a, lb_pair b) {
    lb_pair heads = lb_product(a.head, b.head);
    return lb_sum(heads.head, heads.tail + (a.head * b.tail + a.tail * b.head));
}

static inline lb_pair lb_pair_div(lb_pair a, lb_pair b) {
    double head = a.head / b.head;
    return lb_sum(head, lb_pair_sub(a, lb_pair_mul((lb_pair){head, 0}, b)).head / b.head);
}

#endif
