#include "engine/run/search.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "engine/inputs/gen_search.h"
#include "engine/run/narrow.h"
#include "ref/formulas/syntax.h"
#include "ref/ops/twins.h"

/* Each round varies the worst inputs so far, and draws some new ones. The last rounds stay closer
 * to the very worst. A niche is a part of a binade of each input; only its worst is varied, so one
 * bad place cannot crowd out the others. */
enum { ROUNDS = 48, LEAST_ROUND = 32, MOST_ROUND = 1 << 16, NICHES = 1 << 12, MOST_BORDERS = 64 };

/* Among some millions of neighbouring doubles, each rounding error in a kernel is close to a linear
 * function of the input, modulo 1. So if those errors add up at a, b and c, they tend to at
 * a + b - c. A colony breeds its members so, and finds in 10^5 calls about the worst of its 2^24
 * inputs. Colonies come last, each near one of the worst inputs. */
enum { COLONY_BITS = 24, MEMBERS = 64, BROOD = 2000, BROODS = 48, TRIED = 1 << 18 };
#define COLONIES_SHARE 0.65

typedef struct {
    uint64_t rank[LB_MAX_INPUTS], got;
    double score; /* 0 in an empty niche */
} find;

typedef struct {
    lb_runner *runner;
    const lb_case *c; /* the row's */
    size_t row, span;
    lb_judge judge;
    lb_answers *answers;
    const lb_twin *twin;
    uint64_t position, state;
    void *in[LB_MAX_INPUTS]; /* of a round */
    find niche[NICHES], best[NICHES];
    size_t best_count;
    /* Under a spec: the worst of each region, which is always kept, and the numbers in its
     * conditions, near which a narrow region lies. */
    find of_region[LB_MAX_REGIONS + 1];
    bool in_region[LB_MAX_REGIONS + 1];
    long double border[MOST_BORDERS];
    size_t borders;
    find member[MEMBERS + BROOD];
    size_t members;
    bool in_colony;
    uint64_t tried[TRIED]; /* hashes of inputs, since a colony often breeds one again */
} search;

/* Whether errors in ULP compare as they are. */
static bool has_one_scale(const lb_budget *budget) {
    return !budget->has_regions && !(budget->uses & (1U << LB_ABSOLUTE | 1U << LB_RELATIVE));
}

/* A failure outranks all that passes, and a special every error. Under a spec, an error counts as a
 * share of its bound. */
static double score_of(const lb_judge *judge, const lb_finding *finding) {
    const lb_distance *d = &finding->distance;
    if (finding->allowed || !(finding->measured || finding->sample.fails))
        return 0;
    lb_site at = lb_rough_site(d->size, d->unit ? d->unit : 1);
    double bound = has_one_scale(judge->budget)
                       ? 1
                       : lb_loosest_bound(judge->budget, &finding->place, &at).high;
    double share = log2((double)fminl(1 + d->error / (bound > 0 ? bound : 1), 1e300L));
    return finding->sample.fails ? 1024 + (finding->measured ? share : 1024) : share;
}

static void offer(search *s, const lb_finding *finding) {
    const lb_case *c = s->c;
    find it = {.got = finding->sample.got.part[0], .score = score_of(&s->judge, finding)};
    int region = finding->place.region;
    uint64_t niche = (uint64_t)region;
    for (int k = 0; k < c->op->inputs; k++) {
        const lb_type_info *type = &lb_types[c->params.in[k]];
        const lb_gen *gen = c->input[k].gen;
        int width = 64 - __builtin_clzll((gen->high - gen->low) | 1),
            parts = c->op->inputs == 1 ? 5 : 2;
        int shift = type->kind == LB_FLOAT && type->fraction_bits < width - 4 ? type->fraction_bits
                                                                              : width - 4;
        it.rank[k] = lb_rank(type, finding->sample.in[k].part[0]);
        niche = lb_hash(niche, it.rank[k] >> (shift > parts ? shift - parts : 0));
    }
    if (it.score > s->niche[niche % NICHES].score)
        s->niche[niche % NICHES] = it;
    if (!has_one_scale(s->judge.budget) && !finding->allowed &&
        (!s->in_region[region] || it.score > s->of_region[region].score)) {
        s->of_region[region] = it;
        s->in_region[region] = true;
    }
    if (s->in_colony)
        s->member[s->members++] = it;
}

static int by_falling_score(const void *a, const void *b) {
    const find *x = a, *y = b;
    return x->score != y->score ? (x->score < y->score) - (x->score > y->score)
                                : memcmp(x->rank, y->rank, sizeof x->rank);
}

static void rank_niches(search *s) {
    s->best_count = 0;
    for (size_t i = 0; i < NICHES; i++)
        if (s->niche[i].score > 0)
            s->best[s->best_count++] = s->niche[i];
    qsort(s->best, s->best_count, sizeof *s->best, by_falling_score);
}

static void find_borders(search *s) {
    const lb_budget *budget = s->judge.budget;
    for (const lb_region *region = budget->region; region < budget->region + budget->count;
         region++)
        if (region->where)
            s->borders += lb_formula_numbers(s->judge.params, region->where, s->border + s->borders,
                                             MOST_BORDERS - s->borders);
}

static uint64_t draw_new(search *s, const lb_gen *gen) {
    const lb_type_info *type = &lb_types[gen->type];
    if (!s->borders || type->kind != LB_FLOAT || lb_draw_below(&s->state, 8))
        return lb_search_draw(gen, &s->state);
    double x = (double)s->border[lb_draw_below(&s->state, s->borders)];
    uint64_t bits = lb_nearest_float(type, lb_draw(&s->state) & 1 ? x : -x),
             rank = lb_rank(type, bits);
    if (lb_is_nan(type, bits) || rank < gen->low || rank > gen->high)
        return lb_search_draw(gen, &s->state);
    return lb_draw_below(&s->state, 8) ? lb_search_vary(gen, rank, &s->state) : rank;
}

/* At first the edges stand in for the worst inputs. `left` is the share of the calls still to come.
 */
static void breed(search *s, size_t count, double left) {
    const lb_case *c = s->c;
    uint64_t slots = LB_ISLANDS * lb_chunk_size(c), breadth = 3 + (uint64_t)(8 * left);
    for (size_t i = 0; i < count; i++) {
        bool is_new = (double)lb_draw_below(&s->state, 100) < 5 + 60 * left * left;
        uint64_t edge = slots + lb_draw_below(&s->state, c->count - slots),
                 among = (uint64_t)2 << lb_draw_below(&s->state, breadth);
        const find *parent = &s->best[lb_draw_below(
            &s->state, among < s->best_count ? among : s->best_count + !s->best_count)];
        uint64_t varied = 1 + lb_draw_below(&s->state, (1U << c->op->inputs) - 1);
        for (int k = 0; k < c->op->inputs; k++) {
            const lb_gen *gen = c->input[k].gen;
            const lb_type_info *type = &lb_types[gen->type];
            uint64_t rank = parent->rank[k], bits = 0;
            if (!s->best_count) {
                lb_gen_fill(gen, edge, 1, &bits);
                rank = lb_is_nan(type, bits) ? gen->high : lb_rank(type, bits);
            }
            rank = is_new            ? draw_new(s, gen)
                   : varied >> k & 1 ? lb_search_vary(gen, rank, &s->state)
                                     : rank;
            lb_store_bits(s->in[k], type->size, i, lb_unrank(type, rank));
        }
    }
}

static bool score(search *s, const void *const *in, const void *got, size_t count,
                  lb_error *error) {
    const lb_case *c = s->c;
    lb_answers *answers = s->answers;
    for (size_t first = 0; first < count; first += LB_BLOCK) {
        lb_block block = {.position = s->position,
                          .count = count - first < LB_BLOCK ? count - first : LB_BLOCK,
                          .got = (const char *)got + first * lb_types[c->params.to].size};
        block.raised = s->runner->raised[s->row] ? s->runner->raised[s->row] + first : NULL;
        lb_inputs_from(c, in, first, block.in);
        if (s->twin)
            lb_twin_guess(s->twin, block.in, block.count, &answers->truth);
        block.truth = s->twin ? &answers->truth : NULL;
        if (!s->twin && !lb_find_truth(answers, &block, error))
            return false;
        for (size_t i = 0; i < block.count; i++) {
            lb_finding finding;
            if (!lb_judge_assess(&s->judge, &block, i, &finding, error))
                return false;
            offer(s, &finding);
        }
    }
    return true;
}

static bool try_round(search *s, size_t count, lb_error *error) {
    lb_runner *runner = s->runner;
    for (size_t first = 0, now; first < count && lb_row_runs(runner, s->row); first += now) {
        const void *in[LB_MAX_INPUTS];
        now = count - first < s->span ? count - first : s->span;
        lb_inputs_from(runner->c, (const void *const *)s->in, first, in);
        lb_call call = lb_vector_call(s->c, in, now);
        const void *got = lb_call_row(runner, s->row, &call, s->position);
        if (lb_has_died(runner->tally[s->row]))
            lb_narrow_program(runner, s->row, in, now);
        if (got && !score(s, in, got, now, error))
            return false;
    }
    return true;
}

/* Each island tries its part of the simple inputs. Those that do badly are varied as any are. */
static bool try_simple(search *s, size_t room, uint64_t *calls, lb_error *error) {
    const lb_case *c = s->c;
    uint64_t island = s->position / lb_chunk_size(c),
             each = lb_search_simple(c->input[0].gen)->count / LB_ISLANDS;
    *calls -= each;
    for (uint64_t done = 0, now; done < each; done += now) {
        now = each - done < room ? each - done : room;
        for (int k = 0; k < c->op->inputs; k++)
            lb_gen_fill(lb_search_simple(c->input[k].gen), island * each + done, now, s->in[k]);
        if (!try_round(s, now, error))
            return false;
    }
    return true;
}

/* Up to 2^bits to either side. */
static uint64_t stray(search *s, uint64_t rank, int bits) {
    return rank + (lb_draw(&s->state) & lb_low_bits(bits + 1)) - ((uint64_t)1 << bits);
}

/* The first broods are random, as is one whose parents give nothing new. */
static void breed_in_colony(search *s, const find *centre, bool is_young) {
    enum { PATIENCE = 16 };
    const lb_case *c = s->c;
    for (size_t i = 0, tries = 0; i < BROOD; tries++) {
        const find *parent[3];
        uint64_t hash = 0;
        for (size_t k = 0; k < LB_COUNT(parent); k++)
            parent[k] = &s->member[lb_draw_below(&s->state, s->members + !s->members)];
        for (int k = 0; k < c->op->inputs; k++) {
            const lb_gen *gen = c->input[k].gen;
            uint64_t rank = is_young || tries >= PATIENCE
                                ? stray(s, centre->rank[k], COLONY_BITS - 1)
                                : parent[0]->rank[k] + parent[1]->rank[k] - parent[2]->rank[k];
            rank = rank >= gen->low && rank <= gen->high ? rank : lb_search_draw(gen, &s->state);
            hash = lb_hash(hash, rank);
            lb_store_bits(s->in[k], lb_types[gen->type].size, i,
                          lb_unrank(&lb_types[gen->type], rank));
        }
        if (s->tried[hash % TRIED] != hash || tries >= PATIENCE)
            i++, tries = 0;
        s->tried[hash % TRIED] = hash;
    }
}

static bool grow_colony(search *s, lb_error *error) {
    enum { YOUNG_BROODS = 2, MOST_STRAY = 18 };
    find centre = s->best[s->best_count > 1 && !lb_draw_below(&s->state, 4)];
    for (int k = 0; k < s->c->op->inputs; k++)
        centre.rank[k] =
            stray(s, centre.rank[k], COLONY_BITS + lb_draw_between(&s->state, 1, MOST_STRAY));
    s->members = 0;
    s->in_colony = true;
    for (int brood = 0; brood < BROODS; brood++) {
        breed_in_colony(s, &centre, brood < YOUNG_BROODS);
        if (!try_round(s, BROOD, error))
            return false;
        qsort(s->member, s->members, sizeof *s->member, by_falling_score);
        s->members = s->members < MEMBERS ? s->members : MEMBERS;
    }
    rank_niches(s);
    return true;
}

/* A narrower type has too few inputs over which its errors are so regular. */
static uint64_t count_colonies(const lb_case *c, uint64_t calls) {
    for (int k = 0; k < c->op->inputs; k++)
        if (c->params.in[k] != LB_F64)
            return 0;
    return (uint64_t)(COLONIES_SHARE * (double)calls / (BROOD * BROODS));
}

static void fill_slot(const search *s, const find *it) {
    lb_runner *runner = s->runner;
    const lb_case *c = s->c;
    if (runner->seen_count == lb_chunk_size(c))
        return;
    for (int k = 0; k < c->op->inputs; k++) {
        const lb_type_info *type = &lb_types[c->params.in[k]];
        lb_store_bits(runner->found[k], type->size, runner->seen_count,
                      lb_unrank(type, it->rank[k]));
    }
    lb_store_bits(runner->seen, lb_types[c->params.to].size, runner->seen_count++, it->got);
}

static bool is_regions_worst(const search *s, const find *it) {
    for (size_t region = 0; region < LB_COUNT(s->of_region); region++)
        if (s->in_region[region] &&
            memcmp(s->of_region[region].rank, it->rank, sizeof it->rank) == 0)
            return true;
    return false;
}

/* The very worst comes first, since a short search has few slots. Those that are left over keep
 * their random inputs. */
static void fill_slots(const search *s) {
    const lb_case *c = s->c;
    for (int k = 0; k < c->op->inputs; k++)
        lb_gen_fill(c->input[k].gen, s->position, lb_chunk_size(c), s->runner->found[k]);
    s->runner->seen_count = 0;
    if (s->best_count)
        fill_slot(s, s->best);
    for (size_t region = 0; region < LB_COUNT(s->of_region); region++)
        if (s->in_region[region] &&
            (!s->best_count || by_falling_score(&s->of_region[region], s->best)))
            fill_slot(s, &s->of_region[region]);
    for (size_t i = 1; i < s->best_count; i++)
        if (!is_regions_worst(s, &s->best[i]))
            fill_slot(s, &s->best[i]);
}

bool lb_search(lb_runner *runner, size_t row, uint64_t position, size_t span, lb_error *error) {
    const lb_case *c = lb_case_of_row(runner, row);
    uint64_t calls = (c->search_calls - c->count) / LB_ISLANDS, colonies = count_colonies(c, calls);
    calls -= colonies * BROOD * BROODS;
    uint64_t round = calls / ROUNDS;
    round = round < LEAST_ROUND ? LEAST_ROUND : round < MOST_ROUND ? round : MOST_ROUND;
    size_t room = round > BROOD ? round : BROOD;
    search *s = calloc(1, sizeof *s);
    uint64_t *inputs = malloc((size_t)c->op->inputs * room * sizeof *inputs);
    bool ok = (s && inputs) || lb_out_of_memory(error);
    if (ok) {
        s->runner = runner, s->c = c, s->row = row, s->span = span;
        s->answers = &runner->scout[c->params.output];
        s->judge = runner->judge[row];
        s->judge.oracle = s->answers->oracle;
        s->judge.rough = true;
        s->judge.exact = false;
        /* A twin cannot tell an overflow from a pole, or an underflow from a zero. */
        s->twin = c->op == lb_op_named(c->op->name) && !c->params.rounding &&
                          !(s->judge.budget->uses & LB_USES_FLAGS)
                      ? lb_twin_of(c->op->name, &c->params)
                      : NULL;
        s->position = position - position % lb_chunk_size(c);
        s->state = lb_hash(c->input[0].gen->start, s->position);
        find_borders(s);
        for (int k = 0; k < c->op->inputs; k++)
            s->in[k] = inputs + (size_t)k * room;
    }
    ok = ok && try_simple(s, room, &calls, error);
    for (uint64_t done = 0, now; ok && done < calls && lb_row_runs(runner, row); done += now) {
        now = calls - done < round ? calls - done : round;
        breed(s, now, 1 - (double)done / (double)calls);
        ok = try_round(s, now, error);
        rank_niches(s);
    }
    for (; ok && colonies && lb_row_runs(runner, row); colonies--)
        ok = grow_colony(s, error);
    if (ok) {
        rank_niches(s);
        fill_slots(s);
    }
    free(inputs);
    free(s);
    return ok;
}

bool lb_take_worse(lb_runner *runner, size_t row, const lb_block *span, const void **got,
                   lb_error *error) {
    const lb_case *c = lb_case_of_row(runner, row);
    size_t size = lb_types[c->params.to].size, first = span->position % lb_chunk_size(c);
    char *worse = (char *)runner->seen + first * size;
    for (size_t i = 0; i < span->count; i++) {
        const void *results[] = {worse + i * size, (const char *)*got + i * size};
        double scores[] = {0, 0};
        bool differ = first + i < runner->seen_count && memcmp(results[0], results[1], size) != 0;
        for (size_t k = 0; differ && k < LB_COUNT(results); k++) {
            lb_block one = {.position = span->position + i, .count = 1, .got = results[k]};
            lb_finding finding;
            lb_inputs_from(c, span->in, i, one.in);
            if (!lb_judge_assess(&runner->judge[row], &one, 0, &finding, error))
                return false;
            scores[k] = score_of(&runner->judge[row], &finding);
        }
        if (scores[1] >= scores[0])
            memcpy(worse + i * size, results[1], size);
    }
    *got = worse;
    return true;
}

void lb_probe_search(lb_runner *runner, size_t row, uint64_t position) {
    lb_tally_clear(runner->tally[row]);
    lb_search(runner, row, position, 1, &(lb_error){""}); /* one that cannot run finds nothing */
}
