#include "ref/screens/cast_piece.h"

#include "ref/screens/cast_screen.h"

enum { FEW_RESULTS = 4, MOST_DROPPED = 28 };

typedef struct {
    const lb_params *params;
    bool integral;
} cast;

static void answer_two(cast op, uint32_t a, uint32_t b, lb_constant *out) {
    lb_truth truth;
    lb_cast_answers(op.params, op.integral, (uint32_t[]){a, b}, 2, &truth);
    for (size_t i = 0; i < 2; i++)
        out[i] = (lb_constant){.want = lb_load_bits(truth.want, lb_types[op.params->to].size, i),
                               .mark = truth.mark[i]};
}

static bool are_equal(const lb_constant *two) {
    return two[0].want == two[1].want && two[0].mark == two[1].mark;
}

/* How many inputs have the first one's answer, given that the last has not. The NaN that e8m0
 * gives for 0 does not come back within a piece. */
static size_t count_alike(cast op, const lb_piece *piece) {
    uint32_t alike = 0;
    for (uint32_t other = (uint32_t)piece->count - 1; other - alike > 1;) {
        uint32_t middle = (alike + other) / 2;
        lb_constant two[2];
        answer_two(op, piece->first, piece->first + middle, two);
        *(are_equal(two) ? &alike : &other) = middle;
    }
    return alike + 1;
}

/* The exponent of the last place that the result of a non-zero input has. */
static int last_place(const lb_type_info *to, lb_split input) {
    int binade = 63 - __builtin_clzll(input.significand) + input.exponent;
    return lb_last_place(to, binade);
}

static void set_rounding(lb_stairs *stairs, lb_mode mode, bool negative) {
    int32_t dropped = (1 << stairs->right) - 1;
    bool away = mode == (negative ? LB_FLOOR : LB_CEIL);
    stairs->tie = mode == LB_RINT && dropped;
    stairs->bias = away               ? dropped
                   : mode == LB_RINT  ? dropped / 2
                   : mode == LB_ROUND ? (dropped + 1) / 2
                                      : 0;
}

static bool find_stairs(cast op, const lb_constant *ends, lb_piece *piece) {
    const lb_type_info *from = &lb_types[op.params->in[0]], *to = &lb_types[op.params->to];
    uint32_t last = piece->first + (uint32_t)piece->count - 1;
    lb_split a = lb_split_magnitude(from, piece->first), b = lb_split_magnitude(from, last);
    lb_mode mode = lb_plain_mode(op.params->mode);
    if (mode == LB_ODD || ends[0].mark != LB_PLAIN || ends[1].mark != LB_PLAIN ||
        !lb_is_finite(from, last) || !a.significand || !b.significand || a.exponent != b.exponent ||
        last_place(to, a) != last_place(to, b))
        return false;
    int place = last_place(to, a);
    int kept = op.integral && place < 0 ? 0 : place; /* the lowest bit that may be set */
    kept = kept > a.exponent ? kept : a.exponent;
    bool negative = lb_is_negative(from, last);
    lb_stairs *stairs = &piece->stairs;
    *stairs = (lb_stairs){.direction = b.significand > a.significand ? 1 : -1,
                          .right = kept - a.exponent,
                          .left = kept - place,
                          .flip = negative && to->kind != LB_FLOAT ? UINT64_MAX : 0};
    if (stairs->right > MOST_DROPPED || stairs->left >= 8 * (int)to->size)
        return false;
    set_rounding(stairs, mode, negative);
    /* Higher bits only move the stairs, which `base` does. */
    stairs->start = (int32_t)(a.significand % ((uint64_t)2 << stairs->right));
    stairs->base = (ends[0].want ^ stairs->flip) - (lb_stairs_want(stairs, 0) ^ stairs->flip);
    return (lb_stairs_want(stairs, piece->count - 1) & to->all_ones) == ends[1].want;
}

static void describe(cast op, lb_piece *piece) {
    const lb_type_info *from = &lb_types[op.params->in[0]];
    uint32_t last = piece->first + (uint32_t)piece->count - 1;
    if (op.params->to == LB_F64 || !lb_same_sign(from, piece->first, last) ||
        lb_is_nan(from, piece->first) != lb_is_nan(from, last))
        return;
    lb_constant ends[2];
    answer_two(op, piece->first, last, ends);
    const lb_type_info *to = &lb_types[op.params->to];
    if (lb_is_small(to) || lb_steps_between(to, ends[0].want, ends[1].want) <= FEW_RESULTS) {
        piece->count = are_equal(ends) ? piece->count : count_alike(op, piece);
        piece->form = LB_CONSTANT;
        piece->constant = ends[0];
    } else if (find_stairs(op, ends, piece)) {
        piece->form = LB_STAIRS;
    }
}

bool lb_describe_cast(lb_oracle *oracle, lb_piece *piece, lb_error *error) {
    (void)error;
    describe((cast){&oracle->params, false}, piece);
    return true;
}

bool lb_describe_rounding(lb_oracle *oracle, lb_piece *piece, lb_error *error) {
    (void)error;
    describe((cast){&oracle->params, true}, piece);
    return true;
}
