#include "ref/formulas/dims.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* While a signature is inferred, a size from 2 on is a variable, and `same` has the one that it has
 * been found to equal. For real sizes that is null. */
enum { VARIABLES = 2 + 2 * LB_MAX_INPUTS };

static int64_t root(const int64_t *same, int64_t size) {
    while (same && same[size])
        size = same[size];
    return size;
}

static bool equate(int64_t *same, int64_t a, int64_t b) {
    a = root(same, a), b = root(same, b);
    if (a == b || !same || a == 1 || b == 1)
        return a == b;
    same[a > b ? a : b] = a > b ? b : a;
    return true;
}

static bool broadcast(int64_t *same, int64_t *size, int64_t other) {
    *size = *size == 1 ? other : *size;
    return other == 1 || equate(same, *size, other);
}

static bool fail_for(const int64_t *same, const char *what, lb_dims a, lb_dims b, lb_error *error) {
    if (same)
        return lb_fail(error, "@ has a matrix on one side, and on the other a value that has been "
                              "summed along the axis that they share, or a number");
    return lb_fail(error,
                   "the formula %s %" PRId64 "x%" PRId64 " and %" PRId64 "x%" PRId64
                   ", which do not fit",
                   what, a.rows, a.cols, b.rows, b.cols);
}

static bool find(const lb_program *program, const lb_dims *input, int64_t *same, lb_dims *dims,
                 lb_error *error) {
    for (int i = 0; i < program->count; i++) {
        const lb_step *step = &program->step[i];
        lb_dims it = step->kind == LB_STEP_INPUT ? input[step->input]
                     : step->operands            ? dims[step->operand[0]]
                                                 : (lb_dims){1, 1};
        for (int k = 1; k < step->operands; k++) {
            lb_dims a = it, b = dims[step->operand[k]];
            if (step->kind == LB_STEP_MATMUL) {
                it.cols = b.cols;
                if (!equate(same, a.cols, b.rows))
                    return fail_for(same, "multiplies matrices of", a, b, error);
            } else if (!broadcast(same, &it.rows, b.rows) || !broadcast(same, &it.cols, b.cols)) {
                return fail_for(same, "combines rows and columns of", a, b, error);
            }
        }
        bool is_scalar = step->kind == LB_STEP_COUNT || step->kind == LB_STEP_EPSILON;
        if (step->kind == LB_STEP_TRANSPOSE)
            it = (lb_dims){it.cols, it.rows};
        if (is_scalar || step->kind == LB_STEP_COLUMN)
            it.rows = 1;
        if (is_scalar || step->kind == LB_STEP_ROW || lb_is_reduction(step->kind))
            it.cols = 1;
        dims[i] = it;
    }
    return true;
}

bool lb_find_dims(const lb_program *program, const lb_dims *input, lb_dims *dims, lb_error *error) {
    return find(program, input, NULL, dims, error);
}

static unsigned bit_if_input(const lb_step *step) {
    return step->kind == LB_STEP_INPUT ? step->reads : 0;
}

lb_uses lb_uses_of(const lb_program *program) {
    lb_uses it = {0};
    for (int i = LB_MAX_INPUTS - 1; i >= 0; i--) {
        it.seeds |= (unsigned)!!program->seeded[i] << i;
        it.first = program->seeded[i] ? it.first : i;
    }
    unsigned summed = it.seeds | 1U << it.first;
    for (const lb_step *step = program->step; step < program->step + program->count; step++) {
        const lb_step *a = &program->step[step->operand[0]], *b = &program->step[step->operand[1]];
        if (step->is_backward || lb_is_across(a) || (lb_is_across(step) && a->is_backward))
            continue;
        it.has_matrices |= step->kind == LB_STEP_MATMUL ||
                           (step->kind == LB_STEP_TRANSPOSE && !lb_is_across(step)) ||
                           step->kind == LB_STEP_ROW;
        it.has_product |= step->kind == LB_STEP_PROD;
        it.adds |= step->kind == LB_STEP_SUM || step->kind == LB_STEP_MEAN_SUM ||
                   step->kind == LB_STEP_CUMSUM || step->kind == LB_STEP_MATMUL;
        it.is_causal |= step->kind == LB_STEP_ROW;
        it.scores |= step->kind == LB_STEP_SHIFT ? a->reads : 0;
        it.logits |= step->kind == LB_STEP_SHIFT ? bit_if_input(a) : 0;
        it.positions |=
            step->kind == LB_STEP_EQUAL && a->kind == LB_STEP_COLUMN ? bit_if_input(b) : 0;
        if (lb_is_over_rows(step->kind) && !(lb_is_across(step) && a->kind == LB_STEP_SUM &&
                                             lb_is_across(&program->step[*a->operand])))
            summed |= a->reads | (step->kind == LB_STEP_MATMUL ? b->reads : 0);
    }
    it.weights = ~summed & (LB_READS_ROWS - 1);
    return it;
}

/* Letters go to the variables as they first appear. */
static void write_operand(lb_dims dims, const int64_t *same, const char **letters, char *named,
                          lb_signature_text *out) {
    const int64_t sizes[] = {root(same, dims.rows), root(same, dims.cols)};
    lb_append(out->text, sizeof out->text, "(");
    for (int i = 0; i < 2; i++) {
        if (sizes[i] == 1)
            continue;
        if (!named[sizes[i]])
            named[sizes[i]] = *(*letters)++;
        lb_append(out->text, sizeof out->text, "%s%c", i && sizes[0] != 1 ? "," : "",
                  named[sizes[i]]);
    }
    lb_append(out->text, sizeof out->text, ")");
}

/* An output's gradient has the dims of that output, so the steps up to there go first. */
static bool infer(const lb_program *program, lb_dims *input, int64_t *same, lb_dims *dims,
                  lb_error *error) {
    lb_uses uses = lb_uses_of(program);
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        input[i] =
            (lb_dims){!uses.has_matrices || (uses.weights | uses.seeds) >> i & 1 ? 1 : 2 + 2 * i,
                      (uses.positions | uses.seeds) >> i & 1 ? 1
                      : uses.has_matrices                    ? 3 + 2 * i
                                                             : 2};
    for (lb_program start = {.step = program->step}; start.count++ < program->count;) {
        if (uses.has_matrices && lb_is_across(&program->step[start.count - 1]))
            return lb_fail(error,
                           "batch_sum is for rows; a matrix has transpose(sum(transpose(a)))");
        for (int i = 0; i < LB_MAX_INPUTS; i++) {
            if (program->seeded[i] != start.count)
                continue;
            if (!find(&start, input, same, dims, error))
                return false;
            input[i] = dims[start.count - 1];
        }
    }
    return find(program, input, same, dims, error);
}

bool lb_infer_dims(const lb_program *program, lb_dims *dims, lb_error *error) {
    return infer(program, (lb_dims[LB_MAX_INPUTS]){{0}}, (int64_t[VARIABLES]){0}, dims, error);
}

bool lb_infer_signature(const lb_program *program, int inputs, int outputs,
                        lb_signature_text *signature, lb_error *error) {
    unsigned reads = 0;
    for (int i = 0; i < outputs; i++)
        reads |= program->step[program->output[i]].reads;
    if (!(reads & LB_READS_ROWS))
        return true;
    lb_uses uses = lb_uses_of(program);
    lb_dims input[LB_MAX_INPUTS], *dims = calloc((size_t)program->count, sizeof *dims);
    int64_t same[VARIABLES] = {0};
    bool ok = dims ? infer(program, input, same, dims, error) : lb_out_of_memory(error);
    const char *letters = uses.has_matrices ? "mknpqrstuvwxyzab" : "n";
    char named[VARIABLES] = "";
    for (int i = 0; ok && i < inputs + outputs; i++) {
        lb_append(signature->text, sizeof signature->text, "%s", i == inputs ? "->" : i ? "," : "");
        write_operand(i < inputs ? input[i] : dims[program->output[i - inputs]], same, &letters,
                      named, signature);
    }
    free(dims);
    return ok;
}

int lb_own_axes(const char *signature, int operand, char letters[2]) {
    const char *at = strchr(operand < LB_OUT ? signature : strstr(signature, "->"), '(');
    for (int i = operand < LB_OUT ? operand : operand - LB_OUT; i > 0; i--)
        at = strchr(at + 1, '(');
    int count = (int)strcspn(at, ")") / 2; /* a letter and its comma take two characters */
    for (int i = 0; i < count && i < 2; i++)
        letters[i] = at[1 + 2 * i];
    return count;
}
