#include "engine/tally/review.h"

#include <math.h>

void lb_reach_merge(lb_reach *into, const lb_reach *from) {
    into->has_nan |= from->has_nan;
    if (!from->has_numbers)
        return;
    lb_reach_to(into, from->low);
    lb_reach_to(into, from->high);
}

void lb_stretch_review_merge(lb_stretch_review *into, const lb_stretch_review *from) {
    lb_offer_peak(&into->rest, &from->rest);
    into->excusable += from->excusable;
    into->max_abs = fmax(into->max_abs, from->max_abs);
    lb_reach_merge(&into->specials, &from->specials);
}

int lb_find_kind(lb_review_tally *tally, const lb_excuses *by) {
    for (int i = 0; i < tally->count; i++)
        if (memcmp(&tally->kind[i].by, by, sizeof *by) == 0)
            return i;
    if (tally->count == LB_MOST_KINDS)
        return -1;
    tally->kind[tally->count].by = *by;
    return tally->count++;
}

void lb_review_merge(lb_review_tally *into, const lb_review_tally *from) {
    into->seen += from->seen;
    into->is_rough |= from->is_rough;
    into->is_lost |= from->is_lost;
    into->has_zeros |= from->has_zeros;
    into->leans = from->leans > into->leans ? from->leans : into->leans;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        lb_reach_merge(&into->specials[i], &from->specials[i]);
    for (const lb_excusable *it = from->kind; it < from->kind + from->count; it++) {
        int index = lb_find_kind(into, &it->by);
        if ((into->is_lost |= index < 0))
            return;
        lb_excusable *ours = &into->kind[index];
        ours->results += it->results;
        ours->failed += it->failed;
        ours->special += it->special;
        ours->flagged += it->flagged;
        ours->leans = it->leans > ours->leans ? it->leans : ours->leans;
        lb_offer_peak(&ours->worst, &it->worst);
        lb_reach_merge(&ours->x, &it->x);
    }
}
