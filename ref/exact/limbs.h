/* The memory of the references' numbers. */
#ifndef LB_REF_EXACT_LIMBS_H
#define LB_REF_EXACT_LIMBS_H

/* From now on, the private GMP and MPFR keep a few freed blocks to use again. */
void lb_recycle_limbs(void);

#endif
