/* The entries of the ops over rows and matrices, made from ref/formulas/row_ops.h. */
#ifndef LB_ENGINE_OPS_ROWS_H
#define LB_ENGINE_OPS_ROWS_H

#include "ref/formulas/row_ops.h"
#include "ref/tensors/extents.h"

enum { LB_MAX_WORK_LOG2 = 40 }; /* multiply-adds in one call */

/* Sets the outputs' shapes, or fails with the op, its signature, the shapes and the cause. */
bool lb_shapes_over_rows(const char *name, const lb_params *params, lb_shape shape[LB_OPERANDS],
                         lb_error *error);

/* Whether the axes that the op works along are the last of so many, or blocks lie along them. Then
 * positions are indices. */
bool lb_works_along_last(const lb_params *params, int rank);

const char *lb_attention_formula(const lb_params *params);

/* What an entry has beyond its line of the catalogue. Each starts with a comma. */
#define LB_MORE_cross_entropy , .operand[1].usual = "i64"
#define LB_MORE_attention , .fields = "is_causal", .formula_for = lb_attention_formula

#define LB_AFTER_FIRST(first, ...) __VA_ARGS__
#define LB_MORE(more) LB_AFTER_FIRST(more, )

#define LB_NAMES_1(a) .operand[0].name = #a
#define LB_NAMES_2(a, b) LB_NAMES_1(a), .operand[1].name = #b
#define LB_NAMES_3(a, b, c) LB_NAMES_2(a, b), .operand[2].name = #c

#define LB_GIVES_FLOAT .operand[0].types = LB_FLOATS
#define LB_GIVES_NUMBER .operand[0].types = LB_REAL_TYPES
#define LB_GIVES_TRUTH LB_GIVES_NUMBER, .operand[LB_OUT].usual = "bool"
#define LB_GIVES_POSITION LB_GIVES_NUMBER, .operand[LB_OUT].usual = "i64"

#define LB_ROW_ENTRY(op, count, names, its_signature, result, its_parameter, usual, ...)           \
    {.name = #op,                                                                                  \
     .inputs = (count),                                                                            \
     .outputs = 1,                                                                                 \
     .signature = (its_signature),                                                                 \
     .formula = #names " -> " #op #names,                                                          \
     .parameter = (its_parameter),                                                                 \
     .constant = (usual),                                                                          \
     LB_NAMES_##count names,                                                                       \
     LB_GIVES_##result,                                                                            \
     LB_MORE(LB_MORE_##op)},

#define LB_ROW_ENTRIES                                                                             \
    LB_ROW_OPS(LB_ROW_ENTRY) {                                                                     \
        .name = "attention", .inputs = 4, .outputs = 1,                                            \
        .signature = "(l,d),(s,d),(s,e),(l,s)->(l,e)",                                             \
        .formula = "(q, k, v, mask) -> stored(softmax(scores(q, k) + mask)) @ v",                  \
        .parameter = "scale", .broadcasts = 1 << 3, LB_NAMES_3(q, k, v),                           \
        .operand[3].name = "mask", LB_GIVES_FLOAT LB_MORE_attention                                \
    }

#endif
