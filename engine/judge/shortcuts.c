#include "engine/judge/shortcuts.h"

unsigned lb_class_of(const lb_type_info *type, uint64_t bits) {
    uint64_t size = lb_magnitude(type, bits), normal = lb_least_normal(type);
    if (type->kind != LB_FLOAT)
        return LB_MIDDLING;
    if (size >= type->infinity)
        return size == type->infinity         ? LB_INFINITE
               : lb_is_signalling(type, bits) ? LB_SIGNALLING_NAN
                                              : LB_QUIET_NAN;
    return size == 0                        ? LB_NOUGHT
           : size < normal                  ? LB_SUBNORMAL
           : size < 2 * normal              ? LB_LEAST_BINADE
           : size < type->infinity - normal ? LB_MIDDLING
                                            : LB_TOP_BINADE;
}

unsigned lb_classes_between(const lb_type_info *type, uint64_t first, uint64_t last) {
    if (type->kind == LB_FLOAT && (lb_is_small(type) || !lb_same_sign(type, first, last)))
        return LB_EVERY_CLASS;
    return 2 * lb_class_of(type, last) - lb_class_of(type, first);
}

bool lb_has_class(lb_type id, const void *array, size_t count, unsigned classes,
                  const uint8_t *among) {
    const lb_type_info *type = &lb_types[id];
    if (!classes)
        return false;
    lb_bit_range range = lb_array_range(id, array, count);
    count = classes & lb_classes_between(type, range.least, range.most) ? count : 0;
    for (size_t i = 0; i < count; i++)
        if ((!among || among[i]) && classes & lb_class_of(type, lb_load_bits(array, type->size, i)))
            return true;
    return false;
}

#define SCALE(name) (1U << LB_##name)
#define NOT_FINITE (LB_INFINITE | LB_SIGNALLING_NAN | LB_QUIET_NAN)

enum {
    CUBICS_KNOW = SCALE(IN_ULPS) | SCALE(IN_GAPS) | SCALE(IN_STEPS) | SCALE(ABSOLUTE) |
                  SCALE(RELATIVE) | LB_USES_TOLERANCE | LB_USES_DIRECTION,
    BLOCKS_KNOW = CUBICS_KNOW | SCALE(BESIDE) | SCALE(INWARD) | LB_USES_FLAGS,
    /* A right result adds only a count to what these methods keep. */
    KNOWN_WHEN_RIGHT =
        BLOCKS_KNOW | LB_USES_METHOD << LB_CLOSE_METHOD | LB_USES_METHOD << LB_STAT_REL_ERR
};

/* The census applies those with no classes, or they concern no value. */
static const struct {
    lb_contract clauses;
    unsigned inputs, wants;
} known[] = {{LB_FLUSH_OUTPUTS | LB_ANY_ZERO_SIGN | LB_RANGE_CLAUSES | LB_ANY_OVERFLOW |
                  LB_OVERFLOW_LARGEST | LB_ANY_POSITION | LB_SPURIOUS_UNDERFLOW,
              0, 0},
             {LB_FLUSH_INPUTS | LB_EITHER_SUBNORMAL, .inputs = LB_SUBNORMAL},
             {LB_ANY_INPUT_ZERO_SIGN, .inputs = LB_NOUGHT},
             {LB_ANY_NONFINITE, .inputs = NOT_FINITE},
             {LB_LIMIT_NAN, .inputs = LB_INFINITE},
             {LB_ANY_FLUSHED_SIGN, .wants = LB_NOUGHT | LB_SUBNORMAL | LB_LEAST_BINADE},
             {LB_NEAR_SUBNORMAL, .wants = LB_LEAST_BINADE},
             {LB_NEAR_LARGEST, .wants = LB_TOP_BINADE},
             {LB_PAST_LARGEST, .wants = LB_TOP_BINADE | LB_INFINITE},
             /* The choices for small floats. Only a piece takes those, by judging both its ends. */
             {~(lb_contract)0 << LB_FIRST_CHOICE, 0, 0}};

lb_shortcuts lb_shortcuts_for(const lb_budget *budget) {
    lb_shortcuts it = {.for_right = !(budget->uses & ~KNOWN_WHEN_RIGHT)};
    lb_contract unknown = budget->clauses;
    for (size_t i = 0; i < LB_COUNT(known); i++) {
        it.inputs |= budget->clauses & known[i].clauses ? known[i].inputs : 0;
        it.wants |= budget->clauses & known[i].clauses ? known[i].wants : 0;
        unknown &= ~known[i].clauses;
    }
    it.for_constants = !unknown;
    it.for_blocks = !unknown && !(budget->uses & ~BLOCKS_KNOW);
    /* They weigh steps by the error, which tells them only to nearest. */
    it.for_cubics = !unknown && !(budget->uses & ~CUBICS_KNOW) &&
                    !(budget->direction && budget->uses & SCALE(IN_STEPS));
    return it;
}
