#include "engine/bulk/piece.h"

#include "engine/bulk/cubic.h"
#include "engine/judge/answers.h"
#include "engine/judge/doubt.h"
#include "engine/judge/review.h"
#include "engine/judge/slopes.h"

LB_VECTORIZED(bool, follow_stairs, (stairs, got, size, count), lb_stairs stairs, const void *got,
              size_t size, size_t count) {
    LB_BY_WIDTH(size, element, {
        const element base = (element)stairs.base, flip = (element)stairs.flip;
        element differ = 0;
        int32_t number = stairs.start;
        for (size_t i = 0; i < count; i++, number += stairs.direction) {
            element step = (element)((element)lb_stairs_quotient(&stairs, number) << stairs.left);
            differ |= ((const element *)got)[i] ^ flip ^ (element)(base + step);
        }
        return !differ;
    });
}

/* Whether every result has the same finding as the first, but for its inputs. */
static bool are_alike(const lb_judge *judge, const lb_piece_results *results) {
    const lb_piece *piece = results->piece;
    size_t size = lb_types[judge->out_type].size;
    if (piece->form == LB_STAIRS)
        return follow_stairs(piece->stairs, results->got, size, piece->count);
    return results->constant || lb_array_is_constant(results->got, size, piece->count);
}

/* Whether the first finding may be counted for all. The results differ from the exact value by the
 * same steps and a hair, so they have one weight under a constant bound in those. */
static bool stands_for_all(const lb_judge *judge, const lb_finding *finding) {
    const unsigned by_size = 1U << LB_ABSOLUTE | 1U << LB_RELATIVE | LB_USES_TOLERANCE;
    const lb_budget *budget = judge->budget;
    const lb_tally *tally = judge->tally;
    const lb_sample *sample = &finding->sample;
    if (!sample->misrounded && sample->error == 0)
        return true;
    if (sample->misrounded && budget->sizes_vary &&
        (finding->excused_by || (budget->clauses & LB_PAST_LARGEST && sample->special)))
        return false;
    if (finding->allowed || sample->special)
        return finding->allowed || !lb_lists_special(tally, sample->zero_sign);
    return (judge->rule || judge->directed) &&
           !(sample->misrounded &&
             (budget->sizes_vary || (!judge->rule && budget->uses & by_size))) &&
           (!sample->fails || tally->failures.count == LB_LISTED) &&
           (sample->error == 0 || (tally->worst.count == LB_LISTED &&
                                   !lb_sample_outranks(sample, &tally->worst.item[LB_LISTED - 1])));
}

/* Whether a clause may judge some of the inputs in a way of their own. */
static bool may_excuse_inputs(const lb_judge *judge, const lb_piece *piece) {
    unsigned classes = lb_classes_between(&lb_types[judge->in_type[0]], piece->first,
                                          piece->first + (uint32_t)piece->count - 1);
    return classes & judge->shortcuts.inputs &&
           (classes & (classes - 1) || classes == LB_SUBNORMAL);
}

bool lb_piece_stretch(const lb_judge *judge, const lb_piece *piece, size_t *stretch) {
    const uint32_t ends[] = {piece->first, piece->first + (uint32_t)piece->count - 1};
    double x[2];
    lb_array_to_doubles(judge->in_type[0], ends, 2, x);
    *stretch = lb_axis_stretch(judge->axis, x[0]);
    return *stretch == lb_axis_stretch(judge->axis, x[1]);
}

bool lb_judge_piece(const lb_judge *judge, const lb_piece_results *results, lb_truth *scratch,
                    bool *judged, lb_error *error) {
    const lb_piece *piece = results->piece;
    lb_place place;
    *judged = false;
    if (!lb_regions_locate_bits(judge->regions, piece->first, piece->first + piece->count - 1,
                                &place))
        return true;
    if (!place.any && piece->form == LB_CONSTANT &&
        !lb_is_void(judge, (const void *[]){&piece->first}, piece->constant.want, &place.any,
                    error))
        return false;
    if ((*judged = place.any))
        lb_judge_add(judge, &(lb_finding){.allowed = true, .free = true, .place = place}, 0,
                     piece->count);
    if (*judged || piece->form == LB_NO_FORMULA || may_excuse_inputs(judge, piece) ||
        !judge->shortcuts.for_right)
        return true;
    if (piece->form == LB_CUBIC)
        return lb_judge_cubic(judge, results, &place, judged, error);
    lb_piece line;
    lb_piece_results as_cubic = *results;
    as_cubic.piece = &line;
    bool is_cubic = judge->directed && lb_line_as_cubic(piece, &line);
    if (!are_alike(judge, results))
        return !is_cubic || lb_judge_cubic(judge, &as_cubic, &place, judged, error);
    if (!lb_answer_piece(judge->params, piece, scratch) ||
        lb_is_left_in_doubt(judge, scratch, 0,
                            lb_load_bits(results->got, lb_types[judge->out_type].size, 0)))
        return true;
    lb_block first = {results->position, 1,       {&piece->first},
                      results->got,      scratch, .place = &place};
    lb_finding finding;
    if (!lb_judge_assess(judge, &first, 0, &finding, error))
        return false;
    /* In a directed mode stairs may be wrong. They are then alike only within their binade, and a
     * range would need the bits of each. */
    if (piece->form == LB_STAIRS && finding.sample.misrounded &&
        (finding.sample.fails || !is_cubic))
        return true;
    int kind = lb_kind_of_finding(judge, &first, 0, &finding);
    lb_finding last = finding;
    first.in[0] = &(uint32_t){piece->first + (uint32_t)piece->count - 1};
    const lb_type_info *type = &lb_types[judge->out_type];
    bool by_value = lb_is_small(type) ||
                    judge->shortcuts.wants & lb_class_of(type, finding.sample.want.part[0]);
    if (finding.sample.misrounded && by_value && !lb_judge_assess(judge, &first, 0, &last, error))
        return false;
    /* One clause must allow both ends, and so all between them. */
    bool same_clause =
        finding.excused_by & last.excused_by || !(finding.excused_by | last.excused_by);
    *judged = same_clause && finding.sample.special == last.sample.special &&
              (!finding.sample.misrounded || judge->shortcuts.for_constants) &&
              stands_for_all(judge, &finding) &&
              kind == lb_kind_of_finding(judge, &first, 0, &last);
    if (*judged && finding.sample.misrounded)
        lb_review(judge, &finding, kind, results->stretch, piece->count);
    if (*judged)
        lb_judge_add(judge, &finding, results->stretch, piece->count);
    return true;
}
