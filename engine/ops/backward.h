/* The entries of the backward ops, made from those of their forward ops. */
#ifndef LB_ENGINE_OPS_BACKWARD_H
#define LB_ENGINE_OPS_BACKWARD_H

#include "ref/formulas/catalogue.h"

/* An activation's backward op is the gradient of its output, times its derivative. */
#define LB_BACKWARD(op, count, family, op_axis, parameter, usual, ...)                             \
    LB_BACKWARD_##family(op, count, parameter, usual)
#define LB_BACKWARD_FUNCTION(...)
#define LB_BACKWARD_ARITHMETIC(...)
#define LB_BACKWARD_QUOTIENT(...)
#define LB_BACKWARD_REMAINDER(...)
#define LB_BACKWARD_ACTIVATION(op, count, its_parameter, usual)                                    \
    {.name = #op "_backward",                                                                      \
     .inputs = 1 + (count),                                                                        \
     .outputs = (count),                                                                           \
     LB_GRADIENTS_##count(#op),                                                                    \
     .points = lb_formula_points,                                                                  \
     .has_limits = true,                                                                           \
     .parameter = (its_parameter),                                                                 \
     .constant = (usual)},
#define LB_GRADIENTS_1(op)                                                                         \
    .formula = "(grad, x) -> grad*d(" op "(x), x)",                                                \
    .operand = {                                                                                   \
        {.name = "grad", .types = LB_FLOATS}, {.name = "x"}, [LB_OUT] = {.derived = 1 << 1}}
#define LB_GRADIENTS_2(op)                                                                         \
    .formula = "(grad, x, y) -> grad*d(" op "(x, y), x), grad*d(" op "(x, y), y)",                 \
    .operand = {{.name = "grad", .types = LB_FLOATS},                                              \
                {.name = "x"},                                                                     \
                {.name = "y"},                                                                     \
                [LB_OUT] = {.name = "dx", .derived = 1 << 1},                                      \
                {.name = "dy", .derived = 1 << 2}}

#define LB_BACKWARD_ENTRIES LB_DEFINED_OPS(LB_BACKWARD) LB_BACKWARD_ACTIVATION(tanh, 1, NULL, NULL)

#endif
