#include "engine/judge/suspects.h"

#include <math.h>

bool lb_may_be_excused(const lb_judge *judge, unsigned inputs, unsigned got, unsigned want,
                       bool marked) {
    const unsigned not_finite = LB_INFINITE | LB_SIGNALLING_NAN | LB_QUIET_NAN;
    return marked || inputs & (LB_NOUGHT | LB_SUBNORMAL | not_finite) || want & not_finite ||
           (want & LB_TOP_BINADE &&
            (judge->directed || judge->budget->clauses & LB_NEAR_LARGEST)) ||
           (got & LB_NOUGHT && want & (LB_NOUGHT | LB_SUBNORMAL | LB_LEAST_BINADE)) ||
           judge->goes_by_value;
}

unsigned lb_classes_of(lb_type type, lb_value value) {
    return lb_part_count(type) == 2 ? LB_EVERY_CLASS : lb_class_of(&lb_types[type], value.part[0]);
}

unsigned lb_classes_of_inputs(const lb_judge *judge, const lb_value *in) {
    unsigned classes = 0;
    for (int i = 0; i < judge->inputs; i++)
        classes |= lb_classes_of(judge->in_type[i], in[i]);
    return classes;
}

double lb_first_part(lb_type type, lb_value value) {
    double x;
    lb_array_to_doubles(lb_types[type].part, value.part, 1, &x);
    return x;
}

bool lb_is_suspect(const lb_judge *judge, const lb_value *in, lb_value got, lb_value want,
                   const uint8_t *mark) {
    return lb_may_be_excused(judge, lb_classes_of_inputs(judge, in),
                             lb_classes_of(judge->out_type, got),
                             lb_classes_of(judge->out_type, want),
                             mark ? *mark == LB_OUT_OF_RANGE
                                  : judge->rule || lb_types[judge->out_type].kind == LB_INTEGER);
}

bool lb_is_tried(const lb_judge *judge, const lb_sample *sample) {
    return sample->fails || sample->special ||
           (sample->misrounded && !judge->band &&
            lb_classes_of(judge->out_type, sample->got) == LB_NOUGHT);
}

void lb_raise_peak(const lb_judge *judge, lb_peak *peak, const lb_finding *finding) {
    const lb_sample *it = &finding->sample;
    if (!lb_tops_peak(peak, it->error, it->position))
        return;
    *peak = (lb_peak){true,
                      it->misrounded && !lb_is_tried(judge, it) &&
                          lb_is_suspect(judge, it->in, it->got, it->want, NULL),
                      it->error,
                      it->position,
                      lb_first_part(judge->in_type[0], it->in[0]),
                      fabs(lb_first_part(judge->out_type, it->want))};
}
