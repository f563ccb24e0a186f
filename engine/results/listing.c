#include "engine/results/listing.h"

static void list(lb_listing *listing, const lb_sample *it) {
    for (size_t i = 0; i < listing->count; i++)
        if (memcmp(listing->item[i]->in, it->in, sizeof it->in) == 0 &&
            lb_same_bits(listing->item[i]->got, it->got))
            return;
    listing->item[listing->count++] = it;
}

/* Those that fail, or else those that pass, among its first `most`. */
static void list_some(lb_listing *listing, const lb_sample_list *from, bool failing, size_t most) {
    for (size_t i = 0; i < from->count && i < most; i++)
        if (from->item[i].fails == failing)
            list(listing, &from->item[i]);
}

static lb_sample worst_of(const lb_range *range) {
    const lb_failure *it = &range->worst;
    return (lb_sample){it->position,
                       {lb_real(it->in[0]), lb_real(it->in[1])},
                       lb_real(it->got),
                       lb_real(it->want),
                       it->error,
                       it->misrounded,
                       it->special,
                       .fails = true,
                       .zero_sign = range->fault == LB_ZERO_SIGN_FAULT};
}

/* The largest error leads, and the others follow by their ranks. */
static void list_measured_worsts(lb_listing *listing) {
    const lb_sample *largest = NULL, *end = listing->worst + listing->range_count;
    for (const lb_sample *it = listing->worst; it < end; it++)
        if (!it->special && (!largest || lb_sample_outranks(it, largest)))
            largest = it;
    if (largest)
        list(listing, largest);
    for (const lb_sample *it = listing->worst; it < end; it++)
        if (!it->special)
            list(listing, it);
}

static const lb_sample *guilty_in(const lb_listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        if (listing->item[i]->fails && listing->item[i]->special && !listing->item[i]->zero_sign)
            return listing->item[i];
    return listing->count && listing->item[0]->fails ? listing->item[0] : NULL;
}

void lb_result_listing(const lb_result *result, lb_listing *listing) {
    const lb_tally *tally = result->tally;
    const lb_misfit *misfit = lb_result_misfit(result);
    const lb_sample *first = misfit                    ? &misfit->sample
                             : tally->band.has_failure ? &tally->band.failure
                                                       : NULL;
    listing->count = first != NULL;
    listing->item[0] = first;
    listing->range_count = lb_result_ranges(result, listing->range);
    for (size_t i = 0; i < listing->range_count; i++)
        listing->worst[listing->range[i].rank] = worst_of(&listing->range[i]);
    list_measured_worsts(listing);
    list_some(listing, &tally->worst, true, 1);
    list_some(listing, &tally->failures, true, !listing->range_count && listing->count == !!first);
    list_some(listing, &tally->specials, true, 1);
    for (size_t i = 0; i < listing->range_count; i++)
        list(listing, &listing->worst[i]);
    list_some(listing, &tally->zeros, true, 1);

    size_t leading = listing->count;
    list_some(listing, &tally->worst, true, LB_LISTED);
    for (size_t i = 0; i < tally->failures.count && listing->count + 1 < leading + LB_LISTED; i++)
        list(listing, &tally->failures.item[i]);
    for (int failing = 1; failing >= 0; failing--) {
        list_some(listing, &tally->specials, failing, LB_LISTED);
        list_some(listing, &tally->zeros, failing, LB_LISTED);
    }
    list_some(listing, &tally->worst, false, LB_LISTED);
    listing->guilty = first ? (first->fails ? first : NULL) : guilty_in(listing);
}

const char *lb_fault_name_of(const lb_result *result, const lb_sample *sample) {
    const lb_case *c = result->c;
    lb_type to = lb_judged_params(c->op, &c->params).to;
    if (sample->zero_sign)
        return lb_fault_names[LB_ZERO_SIGN_FAULT];
    lb_fault fault = lb_fault_of(lb_part_of(to), sample->got.part[0], sample->want.part[0]);
    return sample->misrounded && !sample->undecided && lb_part_count(to) == 1 &&
                   lb_op_computes(c->op) && fault != LB_ZERO_SIGN_FAULT
               ? lb_fault_names[fault]
               : "";
}
