/* The decimal numbers in which errors are defined. Every oracle must arrive at the same ones. */
#ifndef LB_REF_EXACT_FIGURES_H
#define LB_REF_EXACT_FIGURES_H

#include <stdint.h>

/* An error in ULP, to six decimals or nine significant digits, whichever is coarser. It counts
 * such numbers from zero up, so it compares as they do, and it reaches far beyond a double. */
typedef int64_t lb_ulps;

/* digits * 10^(decade - 6): from decade 1 on, `digits` has exactly nine. */
lb_ulps lb_ulps_of(int64_t digits, int decade);

/* The nearest, computed to about 2^-58: so an enclosure with more slack than that, whose ends
 * give the same figure, proves it. */
lb_ulps lb_ulps_near(long double error);
/* The largest figure that is within a budget as the user typed it. */
lb_ulps lb_ulps_within(double budget);
/* An error below this has a figure of at most `ulps`. */
long double lb_ulps_ceiling(lb_ulps ulps);

typedef struct {
    char text[32];
} lb_ulps_text;

lb_ulps_text lb_format_ulps(lb_ulps ulps);
/* Where errors start to round to the next figure, exactly. At that tie, an even figure stays. */
lb_ulps_text lb_format_ulps_edge(lb_ulps ulps);

/* To twelve significant digits and then to six, ties to even. The first step makes a value at a
 * tie, such as 2^-10, as easy to decide from an enclosure as any other. */
long double lb_six_digits(long double x);

#endif
