#include "engine/results/diagnosis.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/results/words.h"

#define COUNT(n) lb_format_count(n).text

const lb_evidence *lb_result_evidence(const lb_result *result) {
    bool fails = result->verdict == LB_FAIL || result->verdict == LB_KNOWN;
    return fails && result->tally->stop == LB_RUNNING ? result->evidence : NULL;
}

static void say_spread(lb_clause *out, lb_spread it, uint32_t extent, const char *noun) {
    uint32_t count = lb_spread_count(it);
    const char *end = it.first == 0 ? "first" : it.last + 1 == extent ? "last" : NULL;
    if (it.step == 2)
        LB_SAY(out, "every other %s (%" PRIu32 ", %" PRIu32, noun, it.first, it.first + it.step);
    else if (it.step > 2)
        LB_SAY(out, "one %s in %s (%" PRIu32 ", %" PRIu32, noun, COUNT(it.step), it.first,
               it.first + it.step);
    else if (end && count == 1)
        LB_SAY(out, "the %s %s", end, noun);
    else if (end)
        LB_SAY(out, "the %s %s %ss", end, COUNT(count), noun);
    else if (count == 1)
        LB_SAY(out, "%s %" PRIu32, noun, it.first);
    else
        LB_SAY(out, "%ss %" PRIu32 " to %" PRIu32, noun, it.first, it.last);
    if (it.step > 1)
        LB_SAY(out, "%s)", count > 2 ? ", ..." : "");
}

lb_clause lb_describe_map(const lb_map *map) {
    static const char *const nouns[] = {"leading item", "row", "column"};
    lb_failure_pattern it = lb_pattern_of(map);
    lb_clause out = {""};
    uint32_t all =
        map->extent[LB_MAP_ITEMS] * map->extent[LB_MAP_ROWS] * map->extent[LB_MAP_COLUMNS];
    if (all > 1 && !it.clarity && all - map->failed <= all / 100)
        LB_SAY(&out, "%s",
               map->failed < all ? "99% or more of the results fail" : "every result fails");
    for (int axis = LB_MAP_COLUMNS; it.clarity && axis >= 0; axis--) {
        if (!it.narrows[axis])
            continue;
        LB_SAY(&out, "%s",
               *out.text    ? " of "
               : it.is_full ? "the failures are "
                            : "the failures all lie in ");
        say_spread(&out, it.spread[axis], map->extent[axis], nouns[axis]);
    }
    return out;
}

/* The calls that have one set of sizes. An export has a group for each. */
typedef struct {
    const char *sizes;
    bool fails;
    size_t next;
} sizing;

static bool next_sizing(const lb_calls *calls, const lb_evidence *evidence, sizing *it) {
    if (it->next == calls->count)
        return false;
    *it = (sizing){calls->group[it->next].sizes, .next = it->next};
    for (; it->next < calls->count && strcmp(calls->group[it->next].sizes, it->sizes) == 0;
         it->next++)
        it->fails |= evidence->groups[it->next / 8] >> it->next % 8 & 1;
    return true;
}

#define EACH_SIZING(it) for (sizing it = {0}; next_sizing(calls, evidence, &(it));)

static uint64_t length_in(const char *sizes, char letter) {
    for (const char *at = sizes; (at = strchr(at, letter)); at++)
        if (at[1] == '=' && (at == sizes || at[-1] == ' '))
            return strtoull(at + 2, NULL, 10);
    return 0;
}

/* Lengths below the least that fails may pass, since a kernel may have another path for those
 * that fill no tile. The tile is then no longer than that length. */
static void say_lengths(lb_clause *out, const lb_calls *calls, const lb_evidence *evidence,
                        char letter) {
    uint64_t least = UINT64_MAX, passing = 0, roundest = 0;
    EACH_SIZING (it) {
        uint64_t length = length_in(it.sizes, letter);
        if (it.fails) {
            least = length < least ? length : least;
            roundest = (length & -length) > roundest ? length & -length : roundest;
        }
    }
    bool shorter_passes = false;
    EACH_SIZING (it)
        if (!it.fails && length_in(it.sizes, letter) >= least)
            passing |= length_in(it.sizes, letter);
        else
            shorter_passes |= !it.fails;
    uint64_t tile = passing & -passing; /* the largest power of two that divides them all */
    if (!least || (tile && tile <= roundest))
        return;
    while (shorter_passes && tile > least && tile / 2 > roundest)
        tile /= 2;
    LB_SAY(out, "%s%c is ", *out->text ? ", which is also where " : "it fails only where ", letter);
    LB_SAY(out, tile ? "no multiple of %s" : "%s or more", COUNT(tile ? tile : least));
}

static lb_clause describe_sizes(const lb_calls *calls, const lb_evidence *evidence) {
    lb_clause out = {""};
    size_t count[2] = {0};
    bool goes_by_lead = true;
    EACH_SIZING (it) {
        count[it.fails]++;
        goes_by_lead &= it.fails == (strstr(it.sizes, "lead=") != NULL);
    }
    if (count[true] < 2 || !count[false] || goes_by_lead) {
        LB_SAY(&out, "%s",
               !count[false]      ? (count[true] > 1 ? "it fails at every size" : "")
               : count[true] == 1 ? "it fails at no other size"
                                  : "it fails only where there are leading axes");
        return out;
    }
    for (int letter = 'a'; letter <= 'z'; letter++)
        if (length_in(calls->group->sizes, (char)letter))
            say_lengths(&out, calls, evidence, (char)letter);
    return out;
}

lb_clause lb_describe_failing_calls(const lb_case *c, const lb_evidence *evidence) {
    if (c->calls->count > LB_MOST_GROUPS)
        return (lb_clause){""};
    lb_clause out = describe_sizes(c->calls, evidence);
    unsigned tried = 0, left = evidence->families;
    for (size_t i = 0; i < c->calls->count; i++)
        tried |= c->calls->group[i].families;
    if (3 * __builtin_popcount(left) > __builtin_popcount(tried))
        return out;
    LB_SAY(&out, "%s only in the famil%s", *out.text ? ", and" : "it fails",
           left & (left - 1) ? "ies" : "y");
    for (const char *gap = " "; left; gap = left & (left - 1) ? ", " : " and ") {
        LB_SAY(&out, "%s%s", gap, lb_families_of(c->op)->names[__builtin_ctz(left)]);
        left &= left - 1;
    }
    return out;
}

/* Rounding to nearest in a type keeps to the band of one more bit, so that does not hide it. */
static bool hides(const lb_model *finer, const lb_model *it) {
    return finer != it && lb_is_as_fine(&finer->arithmetic, &it->arithmetic) &&
           !(it->accumulate >= 0 && finer->accumulate == -it->arithmetic.accumulate.bits - 1 &&
             finer->compute == it->compute);
}

static void say_model(lb_clause *out, const lb_terms *given, const lb_model *it) {
    bool sums = it->accumulate != given->accumulate, computes = it->compute != given->compute;
    lb_value_text name = lb_format_precision(sums ? it->accumulate : it->compute);
    LB_SAY(out, "%s as if %s%s%s in %s%s (", *out->text ? ", or" : "it would pass",
           computes ? "computed" : "", computes && sums ? " and " : "", sums ? "summed" : "",
           name.text, sums && it->accumulate < 0 ? " bits" : "");
    if (computes)
        LB_SAY(out, "compute=%s%s", name.text, sums ? ", " : ")");
    if (sums)
        LB_SAY(out, "accumulate=%s)", name.text);
}

/* Leaves those that hold every result, and that no finer one hides. */
static void find_models(const lb_result *result, lb_models *shown) {
    const lb_model_sets found = result->evidence->models;
    lb_models models;
    lb_list_models(&result->row->terms, &result->c->params, &models);
    shown->count = 0;
    for (int i = 0; i < models.count; i++) {
        bool shows = (found.fitting & ~found.refuted) >> i & 1;
        for (int k = 0; k < models.count; k++)
            shows &= found.refuted >> k & 1 || !hides(&models.item[k], &models.item[i]);
        if (shows)
            shown->item[shown->count++] = models.item[i];
    }
}

lb_clause lb_describe_models(const lb_result *result) {
    enum { MOST_NAMED = 2 };
    lb_clause out = {""};
    lb_models models;
    find_models(result, &models);
    for (int i = 0; i < models.count && i < MOST_NAMED; i++)
        say_model(&out, &result->row->terms, &models.item[i]);
    return out;
}

bool lb_find_model(const lb_result *result, lb_model *model) {
    lb_models models;
    find_models(result, &models);
    if (models.count)
        *model = *models.item;
    return models.count;
}
