#include "engine/ops/contract.h"

#include "core/names.h"

/* What may be true of a case. A clause applies where all that it needs is. */
enum {
    FLOAT_INPUT = 1 << 0,
    FLOAT_RESULT = 1 << 1,
    NONFINITE = 1 << 2, /* an input or the result can be */
    INTEGER_RESULT = 1 << 3,
    MARKS_OVERFLOW = 1 << 4,
    PADS = 1 << 5,
    LIMITS = 1 << 6,
    FLAGS = 1 << 7,
    FLUSHES = 1 << 8,
    MEASURED = 1 << 9, /* it approximates, in a real type that has the ends of IEEE 754's */
    TO_WHOLE = 1 << 10,
    TWO_INPUTS = 1 << 11
};

static const struct {
    const char *text;
    unsigned needs;
} clauses[] = {{"flush=inputs", FLOAT_INPUT},
               {"flush=outputs", FLOAT_RESULT},
               {"zero_sign=any", FLOAT_RESULT},
               {"overflow=inf", MARKS_OVERFLOW},
               {"invalid_int=any", INTEGER_RESULT},
               {"padding=any", PADS},
               {"position=any", 0},
               {"limit=nan", LIMITS | FLOAT_INPUT | FLOAT_RESULT},
               {"nonfinite=any", NONFINITE},
               {"overflow=any", FLOAT_RESULT},
               {"flags=spurious_underflow", FLAGS},
               {"input_zero_sign=any", FLOAT_INPUT},
               {"flushed_sign=any", FLUSHES},
               {"near_subnormal=zero", MEASURED},
               {"near_largest=overflow", MEASURED},
               {"past_largest=bounded", MEASURED},
               {"halves=either", TO_WHOLE},
               {"two_subnormals=either", TWO_INPUTS | MEASURED}};

enum { CLAUSES = LB_COUNT(clauses), BITS = 64 };
_Static_assert(LB_EITHER_SUBNORMAL == 1 << (CLAUSES - 1), "each clause has an entry");

/* The text of each bit; "" for one that is unused. Then comes the one that stands for two. */
static void list_names(const char *names[BITS + 2]) {
    const char *const *choice = lb_choice_names;
    for (int bit = 0; bit < BITS; bit++)
        names[bit] = bit < CLAUSES                       ? clauses[bit].text
                     : bit >= LB_FIRST_CHOICE && *choice ? *choice++
                                                         : "";
    names[BITS] = "flush=both";
    names[BITS + 1] = NULL;
}

const char *const *lb_clause_keys(void) {
    static char texts[BITS][24];
    static const char *keys[BITS + 1];
    const char *names[BITS + 2];
    list_names(names);
    for (size_t i = 0, count = 0, end = *keys ? 0 : BITS; i < end; i++) {
        lb_append(texts[i], sizeof *texts, "%.*s", (int)strcspn(names[i], "="), names[i]);
        if (*texts[i] && lb_name_index(texts[i], keys) < 0)
            keys[count++] = texts[i];
    }
    return keys;
}

lb_contract_text lb_format_contract(lb_contract contract) {
    lb_contract_text out = {""};
    const char *names[BITS + 2];
    list_names(names);
    for (int bit = 0; bit < BITS; bit++)
        if (contract >> bit & 1)
            lb_append(out.text, sizeof out.text, "%s%s", *out.text ? " " : "", names[bit]);
    return out;
}

bool lb_parse_contract(const char *text, lb_contract *contract, lb_error *error) {
    const char *names[BITS + 2];
    list_names(names);
    for (; *(text += strspn(text, ", ")); text += strcspn(text, ", ")) {
        char clause[64] = "";
        int index;
        lb_append(clause, sizeof clause, "%.*s", (int)strcspn(text, ", "), text);
        if (!lb_name_find("clause", clause, names, &index, error))
            return false;
        *contract |= index == BITS ? LB_FLUSH_INPUTS | LB_FLUSH_OUTPUTS : (lb_contract)1 << index;
    }
    return true;
}

static unsigned facts_of(lb_contract contract, const lb_op *op, const lb_params *params) {
    const lb_type_info *to = lb_part_of(params->to);
    bool approximates = lb_op_approximates(op, params), floats = to->kind == LB_FLOAT;
    unsigned facts = floats ? FLOAT_RESULT | NONFINITE : lb_is_truth(to) ? 0 : INTEGER_RESULT;
    if (floats && !lb_saturates(params) && !(approximates && to->traits & LB_HAS_INFINITY))
        facts |= MARKS_OVERFLOW;
    for (int i = 0; i < op->inputs; i++)
        facts |= lb_part_of(params->in[i])->kind == LB_FLOAT ? FLOAT_INPUT : 0;
    if (lb_op_has_band(op)) /* the rest are about the inputs of one result, or its bounds */
        return facts;
    facts |= facts & FLOAT_INPUT ? NONFINITE : 0;
    if (approximates && floats && !lb_is_small(to) && lb_part_count(params->to) == 1)
        facts |= MEASURED;
    return facts | (op->has_limits ? LIMITS : 0) | (op->rounds_to_whole ? TO_WHOLE : 0) |
           (op->inputs == 2 ? TWO_INPUTS : 0) |
           (contract & (LB_FLUSH_INPUTS | LB_FLUSH_OUTPUTS) && facts & NONFINITE ? FLUSHES : 0);
}

lb_contract lb_clauses_that_apply(lb_contract contract, const lb_op *op, const lb_params *params,
                                  bool flags) {
    if (lb_op_has_referee(op))
        return contract & (LB_FLUSH_INPUTS | LB_FLUSH_OUTPUTS | LB_ANY_NONFINITE);
    bool computes = lb_op_computes(op);
    unsigned facts = !computes ? PADS : facts_of(contract, op, params) | (flags ? FLAGS : 0);
    lb_contract apply = !computes ? 0 : (lb_contract)lb_choices_for(params) << LB_FIRST_CHOICE;
    apply |= facts & FLOAT_RESULT ? LB_OVERFLOW_LARGEST : 0;
    for (int bit = 0; bit < CLAUSES; bit++)
        apply |= (lb_contract) !(clauses[bit].needs & ~facts) << bit;
    return contract & apply &
           ~(lb_contract)(lb_op_has_band(op) ? LB_ANY_ZERO_SIGN | LB_ANY_INPUT_ZERO_SIGN : 0);
}

/* It leaves out those that only refine a standard, or are about calls. With a band, flush=inputs
 * takes a second one, which a judge has only if it was started so. */
int lb_offer_clauses(lb_contract contract, const lb_op *op, const lb_params *params, bool flags,
                     lb_contract *offers, int most) {
    const lb_contract withheld = LB_ANY_FLUSHED_SIGN | LB_NEAR_LARGEST | LB_PAST_LARGEST |
                                 LB_ANY_POSITION | (lb_op_has_band(op) ? LB_FLUSH_INPUTS : 0);
    lb_contract left = lb_clauses_that_apply(~(contract | withheld), op, params, flags);
    int count = 0;
    for (; left && count < most; left &= left - 1)
        offers[count++] = left & -left;
    return count;
}

bool lb_clauses_agree(lb_contract contract) {
    const char *names[BITS + 2];
    list_names(names);
    contract &= ~(lb_contract)LB_FLUSH_INPUTS;
    for (int bit = 0; bit < BITS; bit++)
        for (int other = 0; other < bit && contract >> bit & 1; other++)
            if (contract >> other & 1 &&
                strncmp(names[bit], names[other], strcspn(names[bit], "=") + 1) == 0)
                return false;
    return true;
}
