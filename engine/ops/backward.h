/* The entries of the backward ops, made from those of their forward ops. */
#ifndef LB_ENGINE_OPS_BACKWARD_H
#define LB_ENGINE_OPS_BACKWARD_H

#include "engine/ops/rows.h"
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

/* Those of the ops over rows that are listed here. Their inputs after the first are weights. */
#define LB_ROW_BACKWARD(op, count, names, signature, result, parameter, usual, ...)                \
    LB_SECOND(LB_LISTED_##op, LB_NO_ENTRY, )(op, count, names, parameter, usual)
#define LB_LISTED_softmax , LB_ROW_BACKWARD_ENTRY
#define LB_LISTED_log_softmax , LB_ROW_BACKWARD_ENTRY
#define LB_LISTED_rms_norm , LB_ROW_BACKWARD_ENTRY
#define LB_LISTED_layer_norm , LB_ROW_BACKWARD_ENTRY
#define LB_NO_ENTRY(...)
#define LB_SECOND(...) LB_SECOND_OF(__VA_ARGS__)
#define LB_SECOND_OF(first, second, ...) second
#define LB_ROW_BACKWARD_ENTRY(op, count, names, its_parameter, usual)                              \
    {.name = #op "_backward",                                                                      \
     .inputs = 1 + (count),                                                                        \
     .outputs = (count),                                                                           \
     .parameter = (its_parameter),                                                                 \
     .constant = (usual),                                                                          \
     LB_ROW_GRADIENTS_##count("d(grad*" #op #names)},
#define LB_ROW_GRADIENTS_1(d)                                                                      \
    .signature = "(n),(n)->(n)", .formula = "(grad, x) -> " d ", x)",                              \
    .operand = {{.name = "grad", .types = LB_FLOATS}, {.name = "x"}}
#define LB_ROW_GRADIENTS_2(d)                                                                      \
    .signature = "(n),(n),(n)->(n),(n)",                                                           \
    .formula = "(grad, x, w) -> " d ", x), batch_sum(" d ", w))",                                  \
    .operand = {{.name = "grad", .types = LB_FLOATS},                                              \
                {.name = "x"},                                                                     \
                {.name = "w"},                                                                     \
                [LB_OUT] = {.name = "dx"},                                                         \
                {.name = "dw"}}
#define LB_ROW_GRADIENTS_3(d)                                                                      \
    .signature = "(n),(n),(n),(n)->(n),(n),(n)",                                                   \
    .formula = "(grad, x, w, b) -> " d ", x), batch_sum(" d ", w)), batch_sum(" d ", b))",         \
    .operand = {{.name = "grad", .types = LB_FLOATS},                                              \
                {.name = "x"},                                                                     \
                {.name = "w"},                                                                     \
                {.name = "b"},                                                                     \
                [LB_OUT] = {.name = "dx"},                                                         \
                {.name = "dw"},                                                                    \
                {.name = "db"}}

#define LB_BACKWARD_ENTRIES                                                                        \
    LB_ROW_OPS(LB_ROW_BACKWARD)                                                                    \
    LB_DEFINED_OPS(LB_BACKWARD) LB_BACKWARD_ACTIVATION(tanh, 1, NULL, NULL)

#endif
