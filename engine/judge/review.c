#include "engine/judge/review.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "engine/judge/distance.h"
#include "engine/judge/doubt.h"
#include "engine/judge/judge.h"

/* A chunk may judge so many results again, unless a rule makes that cheap and it bears fruit. That
 * covers any chunk of a case of up to a million inputs, and results that are alike count as one. */
enum { MOST_TRIED = 4096, CHEAP = 1024, REMEMBERED = 64 };

/* All that the clauses see of a typical result. */
typedef struct {
    uint64_t in[LB_MAX_INPUTS], got, facts;
} likeness;

struct lb_reviewer {
    int count;
    lb_contract offer[LB_MOST_OFFERS];
    uint32_t likely; /* the offers that allowed the last result */
    lb_budget budget;
    struct {
        likeness key;
        int kind;
    } seen[REMEMBERED];
};

bool lb_judge_start_review(lb_judge *judge, const lb_op *op) {
    lb_reviewer *it = judge->reviewer = malloc(sizeof *it);
    if (!it)
        return false;
    judge->goes_by_value = op->rounds_to_whole || lb_is_small(&lb_types[judge->out_type]) ||
                           lb_part_count(judge->out_type) + lb_part_count(*judge->in_type) > 2;
    it->likely = 0;
    it->count = lb_offer_clauses(judge->budget->clauses, op, judge->params,
                                 judge->budget->uses & LB_USES_FLAGS, it->offer, LB_MOST_OFFERS);
    it->budget = *judge->budget; /* it points into the judge's */
    return true;
}

typedef struct {
    const lb_judge *judge;
    const lb_block *block;
    size_t index;
    lb_finding last;
    lb_excuses by;
    lb_ulps leans;
    bool is_rough, in_doubt;
} trial;

static bool allows(trial *t, uint32_t offers) {
    lb_reviewer *it = t->judge->reviewer;
    it->budget.clauses = t->judge->budget->clauses;
    for (uint32_t left = offers; left; left &= left - 1)
        it->budget.clauses |= it->offer[__builtin_ctz(left)];
    lb_judge again = *t->judge;
    again.budget = &it->budget;
    return offers &&
           !(t->in_doubt |=
             !lb_judge_assess(&again, t->block, t->index, &t->last, &(lb_error){""})) &&
           t->last.allowed;
}

/* The same for one or two, which are then noted. An excuse that no bound could keep is left out. */
static bool excuses(trial *t, uint32_t offers) {
    if (!allows(t, offers))
        return false;
    if (t->last.leans == LB_UNBOUNDED) {
        t->is_rough = true;
        return false;
    }
    t->by.free |= t->last.free ? offers : 0;
    t->by.leaning |= t->last.leans ? offers : 0;
    t->leans = t->last.leans > t->leans ? t->last.leans : t->leans;
    return true;
}

static uint32_t try_each(trial *t, uint32_t offers) {
    uint32_t found = 0;
    for (; offers; offers &= offers - 1)
        found |= excuses(t, offers & -offers) ? offers & -offers : 0;
    return found;
}

/* More clauses never allow less, so one trial clears all those that play no part. */
static bool find_excuses(trial *t) {
    lb_reviewer *it = t->judge->reviewer;
    const uint32_t all = (1U << it->count) - 1;
    if (!allows(t, all))
        return false;
    uint32_t alone = try_each(t, it->likely), in_pairs = 0;
    if (!alone || allows(t, all & ~alone)) {
        alone |= try_each(t, all & ~it->likely);
        in_pairs = allows(t, all & ~alone) ? all & ~alone : 0;
    }
    bool found = alone;
    it->likely = alone;
    for (int i = 0; i < it->count; i++) {
        t->by.with[i] |= alone >> i & 1 ? all : alone;
        for (int k = 0; k < i && in_pairs >> i & 1; k++)
            if (in_pairs >> k & 1 && excuses(t, 1U << i | 1U << k)) {
                t->by.with[i] |= 1U << k;
                t->by.with[k] |= 1U << i;
                found = true;
            }
    }
    return found;
}

static uint64_t class_and_sign(const lb_type_info *type, uint64_t bits) {
    return lb_class_of(type, bits) << 1 | lb_is_negative(type, bits);
}

/* False unless the result is typical. A flushed input counts by its sign, and then the others by
 * their bits. The clauses that reach as far as a bound, or that go by a value, leave none typical.
 */
static bool find_likeness(const lb_judge *judge, const lb_block *block, size_t index,
                          const lb_value *in, uint64_t got, likeness *key) {
    const lb_type_info *type = &lb_types[judge->out_type];
    lb_answer answer = lb_answer_in(judge, block->truth, index);
    unsigned want = lb_class_of(type, answer.want.part[0]),
             inputs = lb_classes_of_inputs(judge, in);
    int subnormals = 0;
    for (int i = 0; i < judge->inputs; i++) {
        const lb_type_info *its = &lb_types[judge->in_type[i]];
        bool is_subnormal = lb_is_subnormal(its, in[i].part[0]);
        bool by_bits = inputs & (LB_NOUGHT | LB_SUBNORMAL) && !is_subnormal;
        key->in[i] = by_bits ? in[i].part[0] : class_and_sign(its, in[i].part[0]);
        key->facts = key->facts << 1 | by_bits;
        subnormals += is_subnormal;
    }
    key->got = got;
    key->facts = key->facts << 9 | class_and_sign(type, answer.want.part[0]);
    key->facts = key->facts << 8 | answer.mark << 4 | answer.finite << 3 | answer.beyond[0] << 2 |
                 answer.overflows << 1 | answer.tiny[0];
    key->facts =
        key->facts << 16 | block->place->region << 8 | (block->fates ? block->fates[index] : 0);
    return !(want & (judge->shortcuts.wants | LB_LEAST_BINADE)) &&
           (subnormals < 2 || !lb_is_subnormal(type, got)) && !judge->budget->sizes_vary;
}

static int try_clauses(const lb_judge *judge, const lb_block *block, size_t index) {
    lb_tally *tally = judge->tally;
    lb_review_tally *review = &tally->review;
    if (review->effort >= MOST_TRIED * CHEAP) {
        review->is_rough = true;
        return -1;
    }
    trial t = {judge, block, .index = index};
    unsigned sharpened = tally->sharpened;
    tally->sharpened = UINT_MAX / 2; /* no figure of a trial is worth a row's oracle */
    bool found = find_excuses(&t) && !t.in_doubt;
    tally->sharpened = sharpened;
    int kind = found ? lb_find_kind(review, &t.by) : -1;
    review->effort += found && judge->rule ? 1 : CHEAP;
    review->is_rough |= t.is_rough || t.in_doubt || (found && kind < 0);
    if (kind >= 0 && t.leans > review->kind[kind].leans)
        review->kind[kind].leans = t.leans;
    return kind;
}

int lb_kind_of(const lb_judge *judge, const lb_block *block, size_t index, lb_value want,
               bool fails, bool *is_typical) {
    lb_reviewer *it = judge->reviewer;
    lb_value in[LB_MAX_INPUTS] = {0}, got = lb_load(judge->out_type, block->got, index);
    likeness key = {.facts = 2 | fails};
    for (int i = 0; i < judge->inputs; i++)
        in[i] = lb_load(judge->in_type[i], block->in[i], index);
    *is_typical = false;
    if (!it->count)
        return -1;
    bool is_known = block->truth && !lb_is_left_in_doubt(judge, block->truth, index, got.part[0]);
    if (!block->raised &&
        !lb_is_suspect(judge, in, got, want, is_known ? &block->truth->mark[index] : NULL))
        return -1;
    if (!judge->tally->review.effort)
        memset(it->seen, 0, sizeof it->seen);
    *is_typical =
        is_known && block->place && !block->raised && !judge->goes_by_value &&
        (fails || judge->inputs == 1 || !(lb_classes_of_inputs(judge, in) & LB_SUBNORMAL)) &&
        find_likeness(judge, block, index, in, got.part[0], &key);
    if (!*is_typical)
        return try_clauses(judge, block, index);
    uint64_t hash = lb_hash(key.got ^ key.facts << 20, key.in[0] + 31 * key.in[1]) % REMEMBERED;
    if (memcmp(&it->seen[hash].key, &key, sizeof key) != 0) {
        it->seen[hash].kind = try_clauses(judge, block, index);
        it->seen[hash].key = key;
    }
    return it->seen[hash].kind;
}

int lb_kind_of_finding(const lb_judge *judge, const lb_block *block, size_t index,
                       const lb_finding *finding) {
    const lb_sample *it = &finding->sample;
    return judge->reviewer && !finding->allowed && lb_is_tried(judge, it)
               ? lb_kind_of(judge, block, index, it->want, it->fails, &(bool){0})
               : -1;
}

static void note_special(const lb_judge *judge, size_t stretch, const double *x) {
    if (!isnan(*x))
        lb_reach_to(&lb_tally_stretch(judge->tally, stretch)->review.specials, *x);
    for (int i = 0; i < judge->inputs; i++)
        lb_reach_to(&judge->tally->review.specials[i], x[i]);
}

void lb_review_excusable(const lb_judge *judge, int kind, size_t stretch, const lb_counts *counts) {
    lb_excusable *it = &judge->tally->review.kind[kind];
    it->results += counts->inputs;
    it->failed += counts->failed;
    it->special += counts->special;
    if (counts->measured)
        lb_tally_stretch(judge->tally, stretch)->review.excusable += counts->measured;
}

void lb_review(const lb_judge *judge, const lb_finding *finding, int kind, size_t stretch,
               uint64_t times) {
    lb_tally *tally = judge->tally;
    lb_review_tally *review = &tally->review;
    const lb_sample *sample = &finding->sample;
    if (finding->allowed) {
        review->leans = finding->leans > review->leans ? finding->leans : review->leans;
        return;
    }
    review->has_zeros |= sample->misrounded && finding->measured &&
                         lb_classes_of(judge->out_type, sample->got) == LB_NOUGHT;
    review->seen += (sample->fails + sample->special) * times;
    if (finding->measured && review->count)
        lb_raise_peak(judge,
                      kind < 0 ? &lb_tally_stretch(tally, stretch)->review.rest
                               : &review->kind[kind].worst,
                      finding);
    for (int end = 0; end < 2 && (kind >= 0 || sample->special); end++) {
        double x[LB_MAX_INPUTS] = {0};
        for (int i = 0; i < judge->inputs; i++)
            x[i] = lb_first_part(judge->in_type[i],
                                 lb_real(sample->in[i].part[0] + end * (times - 1)));
        if (kind < 0)
            note_special(judge, stretch, x);
        else
            lb_reach_to(&review->kind[kind].x, *x);
    }
    if (kind < 0)
        return;
    lb_review_excusable(judge, kind, stretch,
                        &(lb_counts){times, .failed = sample->fails * times,
                                     .special = sample->special * times,
                                     .measured = finding->measured * times});
    review->kind[kind].flagged += (sample->missing | sample->spurious) != 0;
}
