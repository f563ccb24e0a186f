/* With its sign in the direction of rounding, a right result's error is at least 0 and under 1. So
 * the floor of an error is its steps. The oracle is asked where an error is too near to a whole
 * number, as that of an exact root is. */
#include "engine/bulk/cubic_steps.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "ref/exact/record.h"
#include "ref/screens/directed.h"

enum { BIAS = 1024, POINT = 20 }; /* of errors in fixed point */
enum { MOST_ASKED = 32 };         /* blocks have sharper answers for more */

/* An error times `toward`, plus `nudge`, has the floor that is wanted. */
typedef struct {
    double toward, nudge;
} reading;

/* Errors that are each a hair from a whole number, on a known side, are moved clear of it. */
static reading reading_of(const lb_judge *judge, const lb_piece *piece) {
    double toward = lb_rounds_outward(judge->params->rounding, piece->cubic.base >> 31) ? 1 : -1;
    lb_reading hair = {piece->offset, piece->offset}; /* a line knows its side */
    if (piece->offset == 0 && !lb_find_hair(&piece->cubic, piece->count, &hair))
        return (reading){toward, 0};
    return (reading){toward, toward * ((hair.high < 0) - (hair.low > 0)) / 4};
}

/* The radius must be under half of the last place. `doubt` marks errors within that place of a
 * whole number. */
LB_VECTORIZED(void, find_floors, (found, by, floors, doubt), const lb_cubic_errors *restrict found,
              reading by, int16_t *restrict floors, uint8_t *restrict doubt) {
    const double scale = by.toward * (1 << POINT), shift = (BIAS + by.nudge) * (1 << POINT) + 1;
    for (size_t i = 0, count = found->count; i < count; i++) {
        int32_t fixed = (int32_t)(found->error[i] * scale + shift);
        floors[i] = (int16_t)((fixed >> POINT) - BIAS);
        doubt[i] = (fixed & ((1 << POINT) - 2)) == 0;
    }
}

LB_VECTORIZED(void, sum_up, (steps, count, counts), lb_cubic_steps *restrict steps, size_t count,
              lb_counts *restrict counts) {
    int16_t least = INT16_MAX, most = INT16_MIN;
    uint16_t wrong = 0, negative = 0;
    for (size_t i = 0; i < count; i++) {
        int16_t its = steps->each[i];
        least = (int16_t)(its < least ? its : least);
        most = (int16_t)(its > most ? its : most);
        wrong += its != 0;
        negative += its < 0;
    }
    steps->least = least, steps->most = most;
    counts->misrounded = wrong, counts->wrong_side = negative;
}

/* False if the oracle cannot tell. */
static bool ask(const lb_judge *judge, const lb_piece_results *results, reading by, size_t index,
                int16_t *steps) {
    lb_value in[LB_MAX_INPUTS] = {lb_real(results->piece->first + index)};
    lb_answer answer;
    if (!lb_oracle_ask(judge->oracle, in, &answer, &(lb_error){""}) || answer.sideless)
        return false;
    int64_t apart = (int64_t)(lb_load_bits(results->got, 4, index) - answer.want.part[0]);
    *steps = (int16_t)(by.toward > 0 ? apart : -apart);
    return true;
}

static bool find_each(const lb_judge *judge, const lb_piece_results *results,
                      lb_cubic_errors *found, reading by, lb_cubic_steps *steps) {
    uint8_t doubt[LB_MOST_PIECE];
    if (!(found->radius < 0.5 / (1 << POINT)))
        return false;
    lb_fill_cubic_errors(&results->piece->cubic, results->got, found);
    find_floors(found, by, steps->each, doubt);
    size_t asked = 0;
    for (uint8_t *at = doubt; (at = memchr(at, 1, found->count - (size_t)(at - doubt))); at++) {
        size_t i = (size_t)(at - doubt);
        double it = found->error[i] * by.toward;
        if (fabs(it - rint(it)) > found->radius)
            steps->each[i] = (int16_t)floor(it);
        else if (++asked > MOST_ASKED || !ask(judge, results, by, i, &steps->each[i]))
            return false;
    }
    return true;
}

bool lb_count_cubic_steps(const lb_judge *judge, const lb_piece_results *results,
                          lb_cubic_errors *found, lb_cubic_steps *steps, lb_counts *counts,
                          lb_error *error) {
    const reading by = reading_of(judge, results->piece);
    const double a = found->low * by.toward + by.nudge, b = found->high * by.toward + by.nudge;
    steps->least = (int)floor(lb_smaller(a, b) - found->radius);
    steps->most = (int)floor(lb_larger(a, b) + found->radius);
    counts->misrounded = steps->least ? found->count : 0;
    counts->wrong_side = steps->least < 0 ? found->count : 0;
    steps->are_known = steps->least == steps->most;
    if (!steps->are_known && (steps->are_known = find_each(judge, results, found, by, steps)))
        sum_up(steps, found->count, counts);
    counts->max_steps = (uint64_t)(-steps->least > steps->most ? -steps->least : steps->most);
    const size_t i = results->audited;
    int16_t exact;
    return !steps->are_known || i >= found->count || !ask(judge, results, by, i, &exact) ||
           exact == (steps->least == steps->most ? steps->least : steps->each[i]) ||
           lb_audit_fails(judge->oracle, &(lb_value){{results->piece->first + i}}, error);
}

LB_VECTORIZED(void, mask, (in, steps, count, out), const double *restrict in,
              const int16_t *restrict steps, size_t count, double *restrict out) {
    for (size_t i = 0; i < count; i++)
        out[i] = lb_double_of((lb_bits_of(in[i]) | lb_bits_of(DBL_MIN) * (in[i] == 0)) &
                              -(uint64_t)(steps[i] != 0));
}

void lb_keep_wrong_errors(const lb_cubic_errors *found, const lb_cubic_steps *steps,
                          lb_cubic_errors *out) {
    mask(found->error, steps->each, found->count, out->error);
    out->has_each = true;
    out->count = found->count;
    out->radius = found->radius;
    out->low = lb_smaller(found->low, 0);
    out->high = lb_larger(found->high, 0);
    out->most = found->most;
}
