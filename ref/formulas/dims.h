/* In a formula over rows or matrices, the value of each step is a matrix. One that has a single row
 * or column broadcasts. With no `@`, transpose or causal, the rows are all the leading axes. */
#ifndef LB_REF_FORMULAS_DIMS_H
#define LB_REF_FORMULAS_DIMS_H

#include "ref/formulas/names.h"
#include "ref/formulas/program.h"

typedef struct {
    int64_t rows, cols;
} lb_dims;

/* Takes the dims of the inputs, and gives those of every step. Fails if two do not fit. */
bool lb_find_dims(const lb_program *program, const lb_dims *input, lb_dims *dims, lb_error *error);

/* What a program does with its inputs, apart from derivatives over rows. Each set has a bit for an
 * input. */
typedef struct {
    bool has_matrices, has_product; /* the second is prod */
    bool adds, is_causal;           /* it has a sum; it reads the number of a row */
    bool mixes_rows;    /* only from lb_find_uses: it works along the first input's first axis */
    unsigned scores;    /* it takes a softmax of something that they are in */
    unsigned logits;    /* it takes a softmax of them */
    unsigned positions; /* each is a position in a row, as a target is */
    unsigned weights;   /* they are not the first, and are in no sum or the like */
    unsigned seeds;     /* each is the gradient of an output, and counts for none of the above */
    int first;          /* of the other inputs */
} lb_uses;

lb_uses lb_uses_of(const lb_program *program);

/* The dims of each step, of which each is 1 or else stands for some length. */
bool lb_infer_dims(const lb_program *program, lb_dims *dims, lb_error *error);

/* Empty for a formula that works element by element. */
bool lb_infer_signature(const lb_program *program, int inputs, int outputs,
                        lb_signature_text *signature, lb_error *error);

/* The letters of an operand's own axes in a signature, of which it returns the number. */
int lb_own_axes(const char *signature, int operand, char letters[2]);

#endif
