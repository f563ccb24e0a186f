#include "engine/results/suggestion.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/plural.h"
#include "engine/judge/regions.h"
#include "engine/plan/models.h"
#include "engine/results/advice.h"
#include "engine/results/zones.h"

#define ADD(text, ...) lb_append(text, sizeof(text), __VA_ARGS__)
#define ADD_PART(text, gap, ...) (ADD(text, "%s", *(text) ? gap : ""), ADD(text, __VA_ARGS__))
#define warn(it, ...) ADD_PART((it)->out->caveats, "; ", __VA_ARGS__)
/* For why there are no terms. */
#define refuse(it, ...) (*(it)->out->caveats = '\0', warn(it, __VA_ARGS__), false)

typedef struct {
    const lb_result *result;
    const lb_case *c;
    const lb_tally *tally;
    lb_budget budget;
    lb_suggestion *out;
    bool is_plain; /* one bound in ULP, by which a search goes just as it does with none */

    bool may_be_loose; /* a bound rests on a result that no clause was tried on */
    uint32_t needy;    /* the kinds that need a clause */
    uint32_t chosen;   /* of the offers */
    lb_contract contract;
    lb_ulps floor; /* of every bound: what results outside the cells need */
    char fields[200], spec[2 * LB_MAX_SPEC], words[LB_MAX_SPEC];
} draft;

/* The largest error that no clause excuses among these inputs, or next to them. */
static lb_ulps error_around(const lb_tally *tally, const lb_reach *x) {
    lb_peak most = {0}, below = {.x = -INFINITY}, above = {.x = INFINITY};
    for (size_t i = 0; i < tally->stretch_count; i++) {
        const lb_peak *it = &tally->stretches[i].review.rest;
        if (it->is_there && it->x < x->low)
            below = it->x > below.x ? *it : below;
        else if (it->is_there && it->x > x->high)
            above = it->x < above.x ? *it : above;
        else
            lb_offer_peak(&most, it);
    }
    lb_offer_peak(&most, &below);
    lb_offer_peak(&most, &above);
    return most.error;
}

/* Results that are nearly right, or no worse than their neighbours, need only a bound. A clause
 * would hide more. */
static bool needs_clause(const draft *it, const lb_excusable *kind) {
    return kind->results &&
           (kind->special || kind->flagged || it->budget.by_band ||
            lb_is_truth(&lb_types[it->c->params.to]) || !lb_op_computes(it->c->op) ||
            lb_ulps_ceiling(kind->worst.error) >
                2 * fmaxl(1, lb_ulps_ceiling(error_around(it->tally, &kind->x))));
}

/* What some more offers would excuse. Those that leave no input unjudged come first. */
static double gain_of(const draft *it, uint32_t more) {
    const lb_review_tally *review = &it->tally->review;
    double gain = 0, weight = more & (more - 1) ? 0x1p-80 : 1;
    bool frees = false;
    for (const lb_excusable *kind = review->kind; kind < review->kind + review->count; kind++) {
        frees |= kind->by.free & more;
        if (it->needy >> (kind - review->kind) & 1 && !lb_is_excused(kind, it->chosen) &&
            lb_is_excused(kind, it->chosen | more))
            gain += (double)kind->results;
    }
    return gain * weight * (frees ? 0x1p-160 : 1);
}

static uint64_t choose_clauses(draft *it) {
    const lb_offers offers = lb_offers_for(it->result, &it->budget);
    const lb_review_tally *review = &it->tally->review;
    for (int i = 0; i < review->count; i++)
        it->needy |= (uint32_t)needs_clause(it, &review->kind[i]) << i;
    for (uint32_t best = 1; best && it->needy; it->chosen |= best) {
        double most = best = 0;
        for (int i = 0; i < offers.count; i++)
            for (int k = i; k < offers.count; k++) {
                uint32_t more = 1U << i | 1U << k;
                if (gain_of(it, more) > most &&
                    lb_clauses_agree(it->contract | lb_clauses_among(&offers, it->chosen | more)))
                    most = gain_of(it, best = more);
            }
    }
    for (uint32_t left = it->chosen; left; left &= left - 1) { /* a later one may do its work */
        it->chosen &= ~(left & -left);
        it->chosen |= gain_of(it, left & -left) > 0 ? left & -left : 0;
    }
    it->contract |= lb_clauses_among(&offers, it->chosen);
    uint64_t excused = 0;
    uint32_t frees = 0;
    for (const lb_excusable *kind = review->kind; kind < review->kind + review->count; kind++)
        if (lb_is_excused(kind, it->chosen)) {
            excused += kind->failed;
            frees |= kind->by.free & it->chosen;
            if (kind->leans > it->floor && !lb_is_excused(kind, it->chosen & ~kind->by.leaning))
                it->floor = kind->leans;
        }
    if (frees)
        warn(it, "under %s, some inputs may have any result, however wrong",
             lb_list_clauses(lb_clauses_among(&offers, frees), " and ").text);
    return excused;
}

static bool suggest_band(draft *it) {
    const lb_terms *terms = &it->result->row->terms;
    lb_terms usual = {0};
    lb_model model = {terms->accumulate, .compute = terms->compute};
    lb_fill_band_terms(&usual, &it->c->params);
    lb_contract own = it->contract;
    uint64_t failed = it->tally->count.failed;
    if (failed && (!lb_is_reviewed(it->tally) || choose_clauses(it) < failed)) {
        it->contract = own;
        *it->out->caveats = '\0';
        if (!it->result->evidence || !lb_find_model(it->result, &model))
            return refuse(it, "no clause and no narrower arithmetic explains its failures");
    }
    if (terms->has_accumulate && model.accumulate != usual.accumulate)
        ADD_PART(it->fields, " ", "accumulate=%s", lb_format_precision(model.accumulate).text);
    if (terms->has_compute && model.compute != usual.compute)
        ADD_PART(it->fields, " ", "compute=%s", lb_format_precision(model.compute).text);
    if (terms->has_depth && terms->depth != usual.depth)
        ADD_PART(it->fields, " ", "depth=%lld", (long long)terms->depth);
    if (*it->fields && !failed)
        warn(it, "no finer arithmetic was tried than it claims");
    return true;
}

static void list_cells(const draft *it, lb_cells *cells, lb_reach *specials, int *count) {
    const lb_tally *tally = it->tally;
    const bool has_tiny = it->c->params.in[0] == LB_F64;
    lb_axis axis;
    lb_axis_make(it->c->op->axis, lb_op_has_fine_axis(it->c->op), &axis);
    cells->count = *count = 0;
    for (size_t index = 0; index < LB_MAX_STRETCHES; index++) {
        if (!tally->slot[index])
            continue;
        const lb_stretch *stretch = &tally->stretches[tally->slot[index] - 1];
        const lb_stretch_review *its = &stretch->review;
        lb_cell cell = {.peak = its->rest,
                        .is_wrong = stretch->misrounded > its->excusable,
                        .max_abs = its->max_abs,
                        .max_size = its->rest.size};
        lb_axis_bounds(&axis, index, &cell.low, &cell.high);
        for (int i = 0; i < tally->review.count && its->excusable; i++) {
            const lb_excusable *kind = &tally->review.kind[i];
            if (lb_is_excused(kind, it->chosen) || !kind->worst.is_there ||
                (!kind->x.has_nan && (kind->x.low > cell.high || kind->x.high < cell.low)))
                continue;
            lb_peak peak = kind->worst;
            peak.x = stretch->review.rest.is_there
                         ? its->rest.x
                         : (double)lb_to_real(lb_part_of(it->c->params.in[0]),
                                              stretch->worst.in[0].part[0]);
            lb_offer_peak(&cell.peak, &peak);
            cell.is_wrong = true;
        }
        if (its->specials.has_numbers)
            specials[(*count)++] = its->specials;
        bool has_zero = cell.low == 0 || cell.high == 0; /* no condition tells the zeros apart */
        if (has_zero)
            cell.low = -(cell.high = has_tiny ? fmax(-cell.low, cell.high) : 0);
        if (has_zero && cells->count && cells->item[cells->count - 1].low == cell.low)
            lb_join_cells(&cells->item[cells->count - 1], &cell);
        else if (cell.peak.is_there)
            cells->item[cells->count++] = cell;
    }
}

/* The row's own regions of `any` were not judged, so they stay. */
static void say_own_holes(const draft *it, char *text, size_t size) {
    const lb_region *region = it->budget.region;
    for (int i = 0; i < it->budget.count; i++) {
        if (!region[i].any || !it->tally->region[i].count.inputs)
            continue;
        const char *gap = *text ? " or " : "";
        for (int k = 0; k <= i; k++)
            if (region[k].where && (k == i || !region[k].any || !region[i].where)) {
                lb_append(text, size,
                          k < i ? "%snot (%s)"
                          : i   ? "%s(%s)"
                                : "%s%s",
                          gap, region[k].where);
                gap = " and ";
            }
    }
}

/* With several inputs it is a box, and the cells keep all their results. */
static void say_specials(const draft *it, lb_cells *cells, lb_reach *reaches, int count, char *text,
                         size_t size) {
    const lb_reach *all = it->tally->review.specials;
    const int inputs = it->c->op->inputs;
    const int kept = cells->count;
    const size_t before = strlen(text);
    const char *gap = *text ? " or " : "";
    for (int i = 0; i < inputs; i++) {
        lb_reach its = all[i];
        cells->count = inputs > 1 ? 0 : kept;
        if (inputs > 1 && its.has_nan && its.low == -INFINITY && its.high == INFINITY)
            continue;
        lb_condition where =
            lb_cover_reaches(inputs > 1 ? &its : reaches, inputs > 1 ? its.has_numbers : count,
                             its.has_nan, it->c->params.in[i], lb_input_name(it->c, i).text, cells);
        lb_append(text, size, inputs > 1 && strstr(where.text, " or ") ? "%s(%s)" : "%s%s", gap,
                  where.text);
        gap = " and ";
    }
    if (inputs > 1) /* with no condition, it takes them all */
        cells->count = strlen(text) > before ? kept : 0;
}

/* The least number of so many digits that is above x. */
static lb_value_text round_up(long double x, int digits) {
    lb_value_text out;
    snprintf(out.text, sizeof out.text, "%.*Le", digits - 1, x);
    long double shown = strtold(out.text, NULL);
    if (shown <= x)
        shown += powl(10, (int)strtol(strchr(out.text, 'e') + 1, NULL, 10) + 1 - digits);
    snprintf(out.text, sizeof out.text, "%.*Lg", shown >= 1 && shown < 1e6 ? 6 : digits, shown);
    return out;
}

/* A figure stands for errors a hair above it, unless a rule defines the op. */
static lb_value_text bound_for(const draft *it, lb_ulps error) {
    long double most = lb_ulps_ceiling(error);
    if (!lb_op_approximates(it->c->op, &it->c->params) && error % 1000000 == 0 && most < 1000)
        most = floorl(most) - 1e-9L;
    return round_up(fmaxl(most, it->budget.direction ? 1 - 1e-9L : 0.1L), 3);
}

static bool is_real(const lb_case *c) {
    return lb_part_count(c->params.in[0]) + lb_part_count(c->params.to) == 2;
}

/* Where results cancel, a bound in ULP would let the larger ones be far more wrong than any is. An
 * infinite result, which keeps no max_abs, is at least 1 off. */
static bool suits_abs(const draft *it, const lb_cell *cell) {
    const lb_type_info *type = &lb_types[it->c->params.to];
    long double error = lb_ulps_ceiling(cell->peak.error);
    return !it->is_plain && is_real(it->c) && type->kind == LB_FLOAT && error >= 16 &&
           cell->max_abs < 1 && cell->max_abs > 1e-100 &&
           8 * cell->max_abs < ldexpl(error * cell->max_size, -type->fraction_bits);
}

/* No max_ulp passes a zero where the mode rounds away from zero. */
static long double abs_for_lost_zeros(const draft *it, const lb_cell *cell, long double ulps) {
    const lb_type_info *type = &lb_types[it->c->params.to];
    if (!it->budget.direction || !it->tally->count.wrong_side || !is_real(it->c) ||
        !it->tally->review.has_zeros)
        return 0;
    return ulps < ldexpl(1, type->fraction_bits) ? ulps * lb_size_of(type, 1) : cell->max_abs;
}

/* `where` is empty for the rest. */
static void add_region(draft *it, const char *where, const lb_cell *cell, bool by_abs) {
    const lb_type_info *type = lb_part_of(it->c->params.to);
    lb_ulps error =
        by_abs || !cell->is_wrong || it->floor > cell->peak.error ? it->floor : cell->peak.error;
    it->may_be_loose |= cell->peak.may_be_excused;
    bool by_ulps = error || (cell->is_wrong && !by_abs);
    lb_value_text ulps = bound_for(it, error);
    long double abs = by_abs    ? lb_six_digits(cell->max_abs)
                      : by_ulps ? abs_for_lost_zeros(it, cell, strtold(ulps.text, NULL))
                                : 0;
    bool is_alone = !*where && !*it->spec && error < lb_ulps_near(1e300L);
    if (*it->spec && (*where || by_ulps || abs))
        lb_end_region(it->spec, sizeof it->spec);
    if (*where)
        lb_add_to_region(it->spec, sizeof it->spec, "where", where);
    ADD(it->words, "%s", !*it->words ? "" : *where ? ", " : ", and ");
    const struct {
        const char *key, *before, *after;
        bool is_there;
        lb_value_text size;
    } bounds[] = {
        {"max_ulp", "", " ULP", by_ulps, ulps},
        {"max_abs", by_ulps ? " or max_abs=" : "max_abs=", "", abs > 0, round_up(abs, 2)}};
    for (size_t i = 0; i < LB_COUNT(bounds); i++) {
        if (!bounds[i].is_there)
            continue;
        ADD(it->words, "%s%s%s", bounds[i].before, bounds[i].size.text, bounds[i].after);
        if (is_alone)
            ADD_PART(it->fields, " ", "%s=%s", bounds[i].key, bounds[i].size.text);
        else
            lb_add_to_region(it->spec, sizeof it->spec, bounds[i].key, bounds[i].size.text);
    }
    ADD(it->words, "%s%s%s", by_ulps || abs ? "" : "the right result",
        *where                                    ? " where "
        : *it->spec && strstr(it->spec, "where=") ? " elsewhere"
                                                  : "",
        where);
    if (by_ulps && type->kind == LB_FLOAT && !strstr(it->out->caveats, "no right digit") &&
        lb_ulps_ceiling(error) > ldexpl(1, type->fraction_bits))
        warn(it, "a bound of over 2^%d ULP passes results with no right digit",
             type->fraction_bits);
}

/* A NaN lies in the cell of zero. Only a named function of one input surely has no error there. */
static void add_zones(draft *it, lb_cells *cells) {
    const lb_case *c = it->c;
    const lb_type_info *from = &lb_types[c->params.in[0]];
    bool may_cut =
        is_real(c) && lb_op_is_elementwise(c->op) && (from->kind == LB_FLOAT || from->size < 8);
    bool may_measure_nan =
        from->kind == LB_FLOAT &&
        (c->op->inputs > 1 || lb_types[c->params.to].kind != LB_FLOAT ||
         lb_is_small(&lb_types[c->params.to]) || c->op != lb_op_named(c->op->name));
    const int most = may_cut ? LB_MOST_ZONES - (*it->spec != '\0') : 0;
    lb_zones zones = lb_find_zones(cells, it->is_plain ? 0 : most);
    for (int i = 0; i < zones.count; i++) {
        const lb_cell *all = &zones.zone[i].all;
        lb_value_text name = lb_input_name(c, 0);
        bool by_abs = suits_abs(it, all);
        lb_condition where = lb_zone_condition(cells, &zones, i, name.text, !by_abs);
        if (may_measure_nan && all->low <= 0 && all->high >= 0)
            ADD(where.text, " or %s != %s", name.text, name.text);
        add_region(it, where.text, all, by_abs);
    }
    add_region(it, "", &zones.rest, !zones.count && suits_abs(it, &zones.rest));
    if (it->is_plain && lb_find_zones(cells, most).count)
        warn(it, "a search gets one bound, and a sweep would get tighter ones by regions");
}

/* Whether a result is known to lie outside the spec's region of `any`. */
static bool leaves_a_result(const draft *it) {
    const lb_terms terms = {.has_spec = true, .spec = it->spec};
    lb_regions *regions = lb_regions_new(&terms, it->c->op, &it->c->params);
    bool leaves = false;
    for (size_t i = 0; regions && !leaves && i < it->tally->stretch_count; i++) {
        const lb_stretch *stretch = &it->tally->stretches[i];
        leaves = stretch->has_worst && stretch->count > stretch->review.excusable &&
                 !lb_regions_take_any(regions, stretch->worst.in);
    }
    lb_regions_free(regions);
    return leaves;
}

static bool suggest_bounds(draft *it, uint64_t specials) {
    const lb_case *c = it->c;
    lb_cells cells;
    lb_reach reaches[LB_MAX_STRETCHES];
    char hole[LB_MAX_SPEC] = "";
    int count;
    list_cells(it, &cells, reaches, &count);
    say_own_holes(it, hole, sizeof hole);
    if (*hole)
        warn(it, "the inputs that its own terms leave unjudged stay so");
    if (specials) {
        say_specials(it, &cells, reaches, count, hole, sizeof hole);
        warn(it,
             "no bound or clause excuses %s special result%s, such as NaN for a number, so the "
             "region of `any` hides that fault and judges nothing",
             lb_format_count(specials).text, lb_plural(specials));
    }
    if (*hole || specials) {
        ADD(it->spec, "where=%s | any=true", hole);
        ADD(it->words, "no bound where %s", hole);
        if (!cells.count || !leaves_a_result(it))
            return refuse(it, "no terms would pass it and still judge a result");
    }
    if (cells.count)
        add_zones(it, &cells);
    else
        add_region(it, "", &(lb_cell){0}, false);
    bool is_wrong = *it->fields || strstr(it->spec, "max_");
    if (is_wrong && (!lb_op_computes(c->op) || lb_is_truth(&lb_types[c->params.to])))
        return refuse(it, "its results are right or wrong, so no bound excuses them");
    return (strlen(it->spec) < LB_MAX_SPEC - 1 && (is_real(c) || !*it->spec)) ||
           refuse(it, "the terms that it keeps cannot be written as a spec");
}

static bool suggest_for_values(draft *it) {
    const lb_tally *tally = it->tally;
    const lb_counts *count = &tally->count;
    const lb_review_tally *review = &tally->review;
    const lb_misfit *misfit = &tally->repeats.misfit;
    if (!lb_is_reviewed(tally))
        return refuse(it, "its failures are of too many kinds to say what it keeps");
    if (it->budget.clauses & LB_ANY_POSITION && it->c->count <= LB_SMALL_CASE)
        return refuse(it, "under position=any its results vary, so their worst is not known");
    it->floor =
        tally->repeats.worst_other > review->leans ? tally->repeats.worst_other : review->leans;
    if (*misfit->call) {
        it->floor = misfit->sample.error > it->floor ? misfit->sample.error : it->floor;
        warn(it, "its results vary with the call, and other calls may be worse");
    }
    uint64_t excused = choose_clauses(it), specials = count->special, flagged = tally->flagged;
    bool judges = count->inputs - count->allowed > count->misrounded || count->failed > excused;
    for (const lb_excusable *kind = review->kind; kind < review->kind + review->count; kind++) {
        if (!lb_is_excused(kind, it->chosen) && kind->special)
            return refuse(it, "the clauses that it needs do not go together");
        specials -= kind->special;
        flagged -= lb_is_excused(kind, it->chosen) ? kind->flagged : 0;
    }
    for (size_t i = 0; i < tally->stretch_count; i++)
        judges |= tally->stretches[i].review.rest.is_there &&
                  !tally->stretches[i].review.rest.may_be_excused;
    if (flagged)
        return refuse(it, "no terms excuse its wrong exception flags");
    if (review->leans == LB_UNBOUNDED)
        return refuse(it, "a clause excuses results by the bounds, so those cannot be narrowed");
    if (count->inputs && !judges && (it->chosen || count->inputs == count->allowed))
        return refuse(it, "no terms would pass it and still judge a result");
    if (specials && !(is_real(it->c) && lb_op_is_elementwise(it->c->op)))
        return refuse(it, "no terms excuse its special results, such as NaN for a number");
    return !(count->misrounded || count->free || it->floor) || suggest_bounds(it, specials);
}

/* The row's clauses stay if they may have excused something, or helped an offer to. */
static bool suggest(draft *it) {
    const lb_terms *terms = &it->result->row->terms;
    const lb_tally *tally = it->tally;
    const lb_contract unseen = LB_ANY_POSITION | LB_ANY_PADDING | LB_SPURIOUS_UNDERFLOW;
    if (!lb_budget_of(terms, it->c->op, &it->c->params, &it->budget, &(lb_error){""}))
        return false;
    if (*tally->broken.text || lb_result_misfit(it->result))
        return refuse(it, "a call is broken, and no bound excuses that");
    it->contract = terms->contract & (terms->has_standard ? 0 : unseen);
    if (tally->count.allowed || tally->repeats.others || tally->review.count || terms->flags)
        it->contract |= terms->contract & it->budget.clauses;
    return it->budget.by_band || lb_op_has_referee(it->c->op) ? suggest_band(it)
                                                              : suggest_for_values(it);
}

static void say_what_it_keeps(const lb_result *result, lb_suggestion *out) {
    const lb_case *c = result->c;
    lb_suggestion unused = {.caveats = ""};
    draft it = {result, c, result->tally, .out = &unused};
    if (!suggest(&it) || it.budget.by_band || !(*it.words || it.chosen))
        return;
    ADD_PART(out->advice, "; ", "%s", c->covers_all || c->covers_run ? "" : "on this sample, ");
    if (it.contract)
        ADD(out->advice, "with %s, ", lb_list_clauses(it.contract, " and ").text);
    ADD(out->advice, "it keeps %s", *it.words ? it.words : "the right result");
}

lb_suggestion lb_suggest(const lb_result *result) {
    lb_suggestion out;
    const lb_case *c = result->c;
    draft it = {result, c, result->tally, .out = &out, .is_plain = c->search_calls};
    *out.terms = *out.caveats = *out.advice = '\0';
    if (result->tally->stop != LB_RUNNING || result->verdict == LB_SKIP ||
        result->verdict > LB_FAIL)
        return out;
    if (result->verdict == LB_FAIL) {
        ADD(out.advice, "%s", lb_describe_excuses(result).text);
        say_what_it_keeps(result, &out);
    }
    if (!suggest(&it))
        return out;
    if (it.contract)
        ADD(out.terms, "contract=%s", lb_list_clauses(it.contract, ",").text);
    if (*it.fields)
        ADD_PART(out.terms, " ", "%s", it.fields);
    if (*it.spec)
        ADD_PART(out.terms, " ", "spec=%s", it.spec);
    ADD(out.terms, "%s", *out.terms ? "" : LB_NO_TERMS);
    if (it.chosen && (it.may_be_loose || result->tally->review.is_rough))
        warn(&it, "not every result was tried with the clauses, so tighter bounds may do");
    if (!c->covers_all)
        warn(&it, "%s",
             c->covers_run ? "this holds only in the range that was swept"
                           : "this is only a sample, so other inputs may be worse");
    if (c->search_calls && (it.chosen || *it.spec))
        warn(&it, "a search goes by the terms, so under these it may find worse");
    return out;
}
