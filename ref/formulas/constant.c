#include "ref/formulas/constant.h"

#include <stdlib.h>

#include "ref/exact/parse.h"
#include "ref/formulas/evaluator.h"
#include "ref/formulas/operations.h"
#include "ref/formulas/parser.h"

typedef enum { UNDECIDED, ROUNDED, UNFIT } outcome;

/* It is decided once both ends of its enclosure round alike. */
static outcome round_at(lb_evaluator *evaluator, mpfr_prec_t precision, const lb_type_info *type,
                        const char *text, uint64_t *bits, lb_error *error) {
    lb_frame frame = {precision, 1, NULL};
    lb_enclosure z;
    uint64_t high;
    LB_NUMBER(value);
    lb_evaluator_restart(evaluator, frame);
    lb_number_unscale(&frame, &value, lb_evaluate(evaluator, evaluator->program->result));
    mpfr_inits2(precision, z.low, z.high, (mpfr_ptr)NULL);
    outcome found = UNDECIDED;
    if (lb_number_enclose(&value, precision / 2, &z)) {
        bool low_fits = lb_convert_real(type, z.low, text, bits, error),
             high_fits = lb_convert_real(type, z.high, text, &high, error);
        found = !low_fits && !high_fits                  ? UNFIT
                : low_fits && high_fits && *bits == high ? ROUNDED
                                                         : UNDECIDED;
    }
    mpfr_clears(z.low, z.high, (mpfr_ptr)NULL);
    return found;
}

static bool round_program(const lb_program *program, const lb_type_info *type, const char *text,
                          uint64_t *bits, lb_error *error) {
    lb_evaluator evaluator;
    outcome found = UNDECIDED;
    bool ok = lb_evaluator_start(&evaluator, program) || lb_out_of_memory(error);
    for (mpfr_prec_t at = LB_FIRST_PRECISION; ok && found == UNDECIDED && at <= LB_LAST_PRECISION;
         at *= 2)
        found = round_at(&evaluator, at, type, text, bits, error);
    lb_evaluator_end(&evaluator);
    if (ok && found == UNDECIDED)
        return lb_fail(error, "the rounding of %.100s cannot be decided; write it as a number",
                       text);
    return found == ROUNDED;
}

bool lb_parse_constant(const lb_type_info *type, const char *text, uint64_t *bits,
                       lb_error *error) {
    char *end;
    if (lb_parse_value(type, text, bits, error))
        return true;
    (void)strtold(text, &end);
    if (!*end) /* it is a number, which does not suit */
        return false;
    lb_program program = {0};
    bool ok = (lb_parse_term(text, false, NULL, &program, error) ||
               lb_fail_in(error, "\"%.100s\" is not a number, nor a formula", text)) &&
              (!program.step[program.result].reads ||
               lb_fail(error, "\"%.100s\" is not a number, nor a formula of constants", text)) &&
              round_program(&program, type, text, bits, error);
    lb_program_free(&program);
    return ok;
}
