#include "engine/bulk/census.h"

#include <math.h>

typedef struct {
    uint64_t differ, want_nan, want_infinite, max_steps;
    bool odd; /* a result is not finite, or a zero with the wrong sign */
} comparison;

LB_VECTORIZED(comparison, compare, (type, got_array, want_array, count), const lb_type_info *type,
              const void *got_array, const void *want_array, size_t count) {
    LB_BY_WIDTH(type->size, element, {
        const element *got = got_array, *want = want_array;
        const element sign = (element)type->sign, infinity = (element)type->infinity;
        typeof(got[0] + 0) differ = 0, nans = 0, infinite = 0, odd = 0;
        element most = 0;
        for (size_t i = 0; i < count && type->kind == LB_FLOAT; i++) {
            element given = got[i] & ~sign, wanted = want[i] & ~sign,
                    apart = given > wanted ? given - wanted : wanted - given;
            element steps = (got[i] ^ want[i]) & sign ? given + wanted : apart;
            differ += (got[i] != want[i]) & ((given <= infinity) | (wanted <= infinity));
            nans += wanted > infinity;
            infinite += wanted == infinity;
            odd |= (given >= infinity) | ((got[i] != want[i]) & (steps == 0));
            most = steps > most ? steps : most;
        }
        for (size_t i = 0; i < count && type->kind != LB_FLOAT; i++) {
            element given = got[i] ^ sign, wanted = want[i] ^ sign,
                    steps = given > wanted ? given - wanted : wanted - given;
            differ += given != wanted;
            most = steps > most ? steps : most;
        }
        return ((comparison){differ, nans, infinite, most, odd != 0});
    });
}

/* All ones or all zeros, as an `element`. Compilers vectorize masks where they give up on tests. */
#define MASK(condition) ((element)(0 - (element)(condition)))
#define PICK(mask, yes, no) ((element)(((mask) & (yes)) | (~(mask) & (no))))

/* What judge.c's compare and excuses.c decide, for real types and finite inputs. */
LB_VECTORIZED(void, classify, (judge, block, state, out), const lb_judge *judge,
              const lb_block *block, uint8_t *restrict state, lb_census *out) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_contract clauses = judge->budget->clauses;
    const size_t count = block->count;
    const uint8_t *restrict mark = block->truth->mark;
    const double *restrict offset = block->truth->offset;
    enum { BELOW = 1, NOT_FINITE = 2 }; /* the exact value, beside an infinite or normal `want` */
    uint8_t side[LB_BLOCK];
    memset(side, NOT_FINITE, count);
    for (size_t i = 0, end = judge->rule ? 0 : count; i < end; i++)
        side[i] = (uint8_t)lb_bits_of((offset[i] < 0 ? BELOW : 0.0) +
                                      (isnan(offset[i]) ? NOT_FINITE : 0.0) + 0x1p52);
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (void *)block->truth->want;
        const element *restrict nearest = lb_nearest_in(judge, block->truth);
        const element sign = (element)type->sign, infinity = (element)type->infinity;
        const element rule = MASK(judge->rule),
                      any_nonfinite = MASK((clauses & LB_ANY_NONFINITE) != 0);
        const element any_overflow = MASK((clauses & LB_ANY_OVERFLOW) != 0),
                      saturates = MASK((clauses & LB_OVERFLOW_LARGEST) != 0);
        const element normal = clauses & LB_FLUSH_OUTPUTS ? (element)lb_least_normal(type) : 0;
        const element sign_that_counts = clauses & LB_ANY_ZERO_SIGN ? 0 : sign;
        const element one_zero = MASK(judge->derived != 0);
        const element lenient = clauses & LB_RANGE_CLAUSES ? LB_OUT_OF_RANGE : LB_IN_DOUBT;
        element most = 0;
        for (size_t i = 0, end = type->kind == LB_FLOAT ? count : 0; i < end; i++) {
            element given = got[i] & ~sign, wanted = want[i] & ~sign, flipped = got[i] ^ want[i];
            element floor_of_exact = (nearest[i] & ~sign) - (side[i] & BELOW),
                    given_nan = MASK(given > infinity);
            element wanted_nan = MASK(wanted > infinity), same_sign = MASK((flipped & sign) == 0);
            element differ = MASK(flipped != 0) & ~(given_nan & wanted_nan) &
                             ~(one_zero & MASK((given | wanted) == 0));
            element special = given_nan | wanted_nan | MASK(floor_of_exact >= infinity) |
                              MASK((given | wanted) == 0);
            element zeroed = MASK(given == 0) & MASK((flipped & sign_that_counts) == 0) &
                             (MASK(wanted == 0) | MASK(floor_of_exact < normal));
            element beyond = MASK(wanted == infinity) | MASK(floor_of_exact >= infinity);
            element nonfinite =
                wanted_nan | (MASK(wanted == infinity) & MASK(side[i] == NOT_FINITE));
            element overflows = PICK(rule, MASK(mark[i] == LB_OUT_OF_RANGE), beyond & ~nonfinite);
            element free = (nonfinite & ~overflows & any_nonfinite) | (overflows & any_overflow);
            element excused = free | zeroed |
                              (MASK(mark[i] == lenient) & MASK(given == infinity) & same_sign) |
                              (overflows & saturates & MASK(given == infinity - 1) & same_sign);
            element right = PICK(nonfinite | (beyond & MASK(wanted != infinity)), LB_UNMEASURED,
                                 MASK(wanted == infinity) & LB_OVERFLOWED);
            element wrong =
                PICK(excused, PICK(free, LB_FREE, LB_ALLOWED), PICK(special, LB_SPECIAL, LB_WRONG));
            element steps =
                PICK(same_sign, PICK(MASK(given > wanted), given - wanted, wanted - given),
                     given + wanted);
            steps &= differ & ~excused & ~special;
            most = steps > most ? steps : most;
            state[i] = (uint8_t)PICK(differ, wrong, right);
        }
        for (size_t i = 0, end = type->kind == LB_FLOAT ? 0 : count; i < end; i++) {
            element given = got[i] ^ sign, wanted = want[i] ^ sign;
            element excused = MASK(mark[i] == lenient), refused = MASK(mark[i] == LB_REFUSED);
            element steps =
                PICK(MASK(given > wanted), given - wanted, wanted - given) & ~excused & ~refused;
            most = steps > most ? steps : most;
            state[i] = (uint8_t)PICK(refused, LB_IGNORED,
                                     MASK(given != wanted) & PICK(excused, LB_FREE, LB_WRONG));
        }
        out->max_steps = most;
    });
    for (int kind = 0; kind < LB_STATE_COUNT; kind++) {
        uint16_t found = 0;
        for (size_t i = 0; i < count; i++)
            found += state[i] == (uint8_t)kind;
        out->count[kind] = found;
    }
}

/* Whether every result has the right bits, and is finite. */
static bool is_plainly_right(const lb_type_info *type, const lb_block *block) {
    if (memcmp(block->got, block->truth->want, block->count * type->size) != 0)
        return false;
    if (type->kind != LB_FLOAT)
        return true;
    lb_bit_range range = lb_array_range(type->part, block->got, block->count);
    return lb_same_sign(type, range.least, range.most) && lb_is_finite(type, range.most);
}

static bool has_one_answer(const lb_judge *judge, const lb_block *block) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const lb_truth *truth = block->truth;
    return truth->flat ||
           ((judge->rule || lb_is_nan(type, lb_load_bits(truth->want, type->size, 0))) &&
            lb_array_is_constant(truth->want, type->size, block->count) &&
            lb_array_is_constant(truth->mark, 1, block->count));
}

bool lb_take_census(const lb_judge *judge, const lb_block *block, uint8_t *state, lb_census *out) {
    const lb_type_info *type = &lb_types[judge->out_type];
    size_t count = block->count;
    const lb_truth *truth = block->truth;
    *out = (lb_census){.max_steps = 0};
    if (has_one_answer(judge, block) &&
        lb_array_is_constant(block->got, type->size, count)) { /* one result stands for all */
        lb_block one = *block;
        one.count = 1;
        classify(judge, &one, state, out);
        out->count[state[0]] = count;
        memset(state, state[0], count);
        return true;
    }
    comparison found = {0};
    if (!is_plainly_right(type, block))
        found = compare(type, block->got, truth->want, count);
    uint64_t without_z = found.want_nan + (judge->rule ? found.want_infinite : 0);
    bool excusable =
        judge->budget->clauses & (LB_RANGE_CLAUSES | LB_FLUSH_OUTPUTS | LB_ANY_OVERFLOW);
    if (without_z == count && !found.differ) {
        out->count[LB_UNMEASURED] = count;
        return false;
    }
    if (found.odd || found.want_nan || found.want_infinite || (found.differ && excusable) ||
        judge->directed || memchr(block->truth->mark, LB_REFUSED, count)) {
        classify(judge, block, state, out);
        return true;
    }
    out->count[LB_WRONG] = found.differ;
    out->count[LB_RIGHT] = count - found.differ;
    out->max_steps = found.max_steps;
    return false;
}
