/* erfinv, which MPFR lacks, and Ndtri(p) = sqrt(2) erfinv(2p - 1).
 *
 * |erfinv(x)| is the root u of erf(u) = |x|. The host's libm only suggests where to look. The proof
 * is the interval Newton method: for any interval U with midpoint m, if
 * N = m + (|x| - erf(m)) / erf'(U) lies inside U, then the root is in N. One step, so one erf call,
 * takes a 60-bit guess to about 110 bits. */
#ifndef LB_REF_OPS_ERFINV_H
#define LB_REF_OPS_ERFINV_H

#include "ref/exact/answer.h"

extern const lb_reference lb_ref_erfinv, lb_ref_ndtri;

#endif
