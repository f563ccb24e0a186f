/* Complex division for the operands that the vector loops pass on. */
#ifndef LB_IMPL_DIV_COMPLEX_H
#define LB_IMPL_DIV_COMPLEX_H

/* quotient = a / b, each as a real and an imaginary part. Takes any values. */
void lb_divide_complex(double quotient[2], const double a[2], const double b[2]);

#endif
