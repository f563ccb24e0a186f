/* Prints the nanoseconds that each operation on a column of estimates takes for one lane. */
#include <stdio.h>

#include "core/clock.h"
#include "core/random.h"
#include "ref/estimates/expansions.h"
#include "ref/estimates/settle.h"
#include "ref/ops/functions.h"

enum { COLUMNS = 8, CALLS = 1000, ROUNDS = 15 };
#define ALL (~(lb_lane_set)0)

static lb_column logits[COLUMNS], terms[COLUMNS], sums, out;
static lb_settled settled;

/* The best round counts. */
#define TIME(call)                                                                                 \
    do {                                                                                           \
        double best = INFINITY;                                                                    \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            double start = lb_cpu_seconds();                                                       \
            for (int n = 0, k = 0; n < CALLS; k = ++n % COLUMNS)                                   \
                (call);                                                                            \
            best = fmin(best, (lb_cpu_seconds() - start) * 1e9 / (CALLS * LB_LANES));              \
        }                                                                                          \
        printf(" %7.2f", best);                                                                    \
    } while (0)

/* The steps of a softmax, on logits from `least` to 0 of which a share are masked. */
static void time_softmax(const char *name, double least, double masked, lb_expansions *exp) {
    uint64_t seed = 1;
    for (int k = 0; k < COLUMNS; k++) {
        for (size_t i = 0; i < LB_LANES; i++) {
            double share = (double)lb_draw(&seed) * 0x1p-64;
            logits[k].head[i] = share < masked ? -INFINITY : least * (1 - share);
            lb_set_lane(&sums, i, (lb_estimate){1.7, {0x1p-55, 0x1.00001p-55}});
        }
        lb_column_apply(exp, &terms[k], &logits[k], ALL);
    }
    sums.tails = true;
    printf("%-18s", name);
    TIME(lb_column_apply(exp, &out, &logits[k], ALL));
    TIME(lb_column_add(&out, &terms[k], &terms[COLUMNS - 1 - k], ALL));
    TIME(lb_column_mul(&out, &terms[k], &sums, ALL));
    TIME(lb_column_div(&out, &terms[k], &sums, ALL));
    TIME(lb_settle_floats(LB_F32, &terms[k], ALL, &settled));
    TIME(lb_settle_floats(LB_F64, &terms[k], ALL, &settled));
    printf("\n");
}

int main(void) {
    lb_expansions *exp = lb_expansions_new(&lb_ref_exp, true);
    if (!exp)
        return 1;
    printf("%-18s %7s %7s %7s %7s %7s %7s\n", "ns a lane", "exp", "add", "mul", "div", "to f32",
           "to f64");
    time_softmax("-30 to 0", -30, 0, exp);
    time_softmax("half of them -inf", -30, 0.5, exp);
    time_softmax("-30,000 to 0", -30000, 0, exp);
    lb_expansions_free(exp);
    return 0;
}
