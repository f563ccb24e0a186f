#include "ref/exact/kinks.h"

#include "ref/exact/reference.h"

void lb_oracle_lean(lb_oracle *oracle, unsigned lefts) {
    oracle->lefts = lefts;
}

bool lb_oracle_find_kink(lb_oracle *oracle, const lb_value *in, unsigned derived, lb_kink *kink,
                         lb_error *error) {
    const lb_type_info *type = &lb_types[oracle->params.to];
    lb_answer answer;
    *kink = (lb_kink){0};
    do {
        if (!lb_oracle_ask(oracle, in, &answer, error)) {
            oracle->lefts = 0;
            return false;
        }
        uint64_t want = answer.want.part[0];
        kink->has_nan |= lb_is_nan(type, want);
        for (int end = 0; end < 2; end++) {
            long double it = lb_to_real(type, want), known = lb_to_real(type, kink->want[end]);
            if (!oracle->lefts || (end ? it > known : it < known)) {
                kink->want[end] = want;
                kink->lefts[end] = oracle->lefts;
            }
        }
    } while ((oracle->lefts = (oracle->lefts - derived) & derived)); /* the next subset */
    return true;
}
