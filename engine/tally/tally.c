#include "engine/tally/tally.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Each is 1, 1.25, 1.5 or 1.75 times a power of two, which histogram.c relies on. */
const double lb_bin_edges[LB_ZERO_BIN] = {0,   0.125, 0.25, 0.375, 0.5,  0.625, 0.75, 0.875, 1,
                                          1.5, 2,     3,    4,     6,    8,     16,   32,    64,
                                          128, 256,   512,  1024,  2048, 4096,  8192};

size_t lb_bin_of(lb_ulps error, bool below) {
    size_t step = 0;
    for (; step < LB_ZERO_BIN; step++) {
        double edge = lb_bin_edges[step];
        if (error <= (edge < 1000 ? (lb_ulps)(edge * 1e6) : lb_ulps_of((int64_t)(edge * 1e5), 1)))
            break;
    }
    return below ? LB_ZERO_BIN - step : LB_ZERO_BIN + step;
}

size_t lb_tally_bytes(size_t stretch_count) {
    return sizeof(lb_tally) + stretch_count * sizeof(lb_stretch);
}

lb_tally *lb_tally_new(void) {
    lb_tally *tally = malloc(lb_tally_bytes(LB_MAX_STRETCHES));
    if (tally)
        lb_tally_clear(tally);
    return tally;
}

void lb_tally_clear(lb_tally *tally) {
    memset(tally, 0, sizeof *tally);
}

enum { WORD = 8, LONG = 0x80 };
_Static_assert(sizeof(lb_tally) % WORD == 0 && sizeof(lb_stretch) % WORD == 0, "whole words");

/* Each entry is a count of zero words, a mask of the next word's bytes that are not zero, and those
 * bytes. A long count has a high byte first, with the bit LONG. With a mask of 0 there is no next
 * word, and with a count of 0 too the list ends. Returns the number of bytes, and writes them
 * unless `out` is null. */
static size_t pack(const lb_tally *tally, uint8_t *out) {
    const uint8_t *at = (const uint8_t *)tally, *end = at + lb_tally_bytes(tally->stretch_count);
    size_t used = 0;
    for (bool more = true; more;) {
        uint8_t entry[3 + WORD] = {0};
        size_t zeros = 0, length = 0;
        for (; at < end && zeros < INT16_MAX && !lb_load_bits(at, WORD, 0); at += WORD)
            zeros++;
        if (zeros >= LONG)
            entry[length++] = (uint8_t)(LONG | zeros >> 8);
        entry[length++] = (uint8_t)zeros;
        uint8_t *mask = &entry[length++];
        if (at < end && lb_load_bits(at, WORD, 0))
            for (int i = 0; i < WORD; i++, at++) {
                *mask |= (uint8_t)((*at != 0) << i);
                entry[length] = *at;
                length += *at != 0;
            }
        if (out)
            memcpy(out + used, entry, length);
        used += length;
        more = zeros || *mask;
    }
    return used;
}

void *lb_tally_pack(const lb_tally *tally) {
    uint8_t *packed = malloc(pack(tally, NULL));
    if (packed)
        pack(tally, packed);
    return packed;
}

void lb_tally_unpack(const void *packed, lb_tally *tally) {
    uint8_t *out = (uint8_t *)tally;
    for (const uint8_t *at = packed; at[0] || at[1];) {
        size_t zeros = *at++;
        if (zeros & LONG)
            zeros = (zeros - LONG) << 8 | *at++;
        unsigned mask = *at++;
        out = (uint8_t *)memset(out, 0, zeros * WORD) + zeros * WORD;
        for (int i = 0; mask && i < WORD; i++)
            *out++ = mask >> i & 1 ? *at++ : 0;
    }
}

lb_stretch *lb_tally_stretch(lb_tally *tally, size_t index) {
    if (!tally->slot[index]) {
        memset(&tally->stretches[tally->stretch_count], 0, sizeof(lb_stretch));
        tally->stretches[tally->stretch_count].index = (uint16_t)index;
        tally->slot[index] = (uint16_t)++tally->stretch_count;
    }
    return &tally->stretches[tally->slot[index] - 1];
}

void lb_stretch_merge(lb_stretch *restrict into, const lb_stretch *restrict from) {
    into->count += from->count;
    into->misrounded += from->misrounded;
    lb_sum_merge(&into->errors, &from->errors);
    lb_stretch_review_merge(&into->review, &from->review);
    if (from->has_worst)
        lb_offer_worst(&into->worst, &into->has_worst, &from->worst);
    for (size_t i = 0; i < LB_SLICES; i++)
        into->grade[i] = from->grade[i] > into->grade[i] ? from->grade[i] : into->grade[i];
}

bool lb_sample_precedes(const lb_sample *a, const lb_sample *b) {
    return a->position < b->position;
}

bool lb_sample_outranks(const lb_sample *a, const lb_sample *b) {
    return a->error != b->error ? a->error > b->error : a->position < b->position;
}

void lb_list_offer(lb_sample_list *list, lb_sample_order *before, const lb_sample *sample) {
    size_t place = list->count;
    while (place > 0 && before(sample, &list->item[place - 1]))
        place--;
    if (place == LB_LISTED || (place > 0 && list->item[place - 1].position == sample->position))
        return;
    list->count += list->count < LB_LISTED;
    memmove(&list->item[place + 1], &list->item[place], (list->count - 1 - place) * sizeof *sample);
    list->item[place] = *sample;
}

void lb_offer_worst(lb_sample *worst, bool *has_worst, const lb_sample *sample) {
    if (!*has_worst || lb_sample_outranks(sample, worst))
        *worst = *sample;
    *has_worst = true;
}

void lb_offer_misfit(lb_misfit *kept, const lb_misfit *misfit) {
    if (*misfit->call &&
        (!*kept->call ||
         (misfit->is_stark != kept->is_stark ? misfit->is_stark
          : misfit->clarity != kept->clarity
              ? misfit->clarity > kept->clarity
              : !misfit->sample.repeat && lb_sample_precedes(&misfit->sample, &kept->sample))))
        *kept = *misfit;
}

static void merge_repeats(lb_repeat_tally *into, const lb_repeat_tally *from) {
    lb_misfit misfit = into->misfit;
    uint64_t cleared = into->cleared + from->cleared;
    lb_offer_misfit(&misfit, &from->misfit);
    if (from->others || *from->declined)
        *into = *from;
    into->misfit = misfit;
    into->cleared = cleared;
}

static void merge_band(lb_band_tally *into, const lb_band_tally *from) {
    double used = fmax(into->used, from->used);
    uint64_t wide = into->wide + from->wide;
    if (from->has_failure &&
        (!into->has_failure || lb_sample_precedes(&from->failure, &into->failure)))
        *into = *from;
    into->used = used;
    into->wide = wide;
}

static void merge_blocks(lb_block_tally *into, const lb_block_tally *from) {
    unsigned refuted = into->refuted | from->refuted;
    if (*from->words && (!*into->words || lb_sample_precedes(&from->failure, &into->failure)))
        *into = *from;
    into->refuted = refuted;
}

static bool comes_first(const lb_event *event, uint64_t position) {
    return !event->text[0] || position < event->position;
}

void lb_tally_break(lb_tally *tally, uint64_t position, const char *format, ...) {
    if (!comes_first(&tally->broken, position))
        return;
    tally->broken.position = position;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tally->broken.text, sizeof tally->broken.text, format, arguments);
    va_end(arguments);
}

void lb_tally_stop(lb_tally *tally, lb_stop stop, uint64_t position, const char *why) {
    if (!comes_first(&tally->stopped, position))
        return;
    tally->stop = stop;
    tally->stopped = (lb_event){.position = position};
    lb_append(tally->stopped.text, sizeof tally->stopped.text, "%s", why);
}

static void merge_list(lb_sample_list *into, lb_sample_order *before, const lb_sample_list *from) {
    for (size_t i = 0; i < from->count; i++)
        lb_list_offer(into, before, &from->item[i]);
}

static void add_counts(lb_counts *into, const lb_counts *from) {
    into->inputs += from->inputs;
    into->allowed += from->allowed;
    into->misrounded += from->misrounded;
    into->special += from->special;
    into->zero_sign += from->zero_sign;
    into->measured += from->measured;
    into->free += from->free;
    into->over += from->over;
    into->missed += from->missed;
    into->wrong_side += from->wrong_side;
    into->failed += from->failed;
    into->max_steps = from->max_steps > into->max_steps ? from->max_steps : into->max_steps;
}

void lb_tally_count(lb_tally *tally, int region, const lb_counts *counts) {
    add_counts(&tally->count, counts);
    if (region != LB_NO_REGION)
        add_counts(&tally->region[region].count, counts);
}

static void merge_region(lb_region_tally *into, const lb_region_tally *from) {
    add_counts(&into->count, &from->count);
    into->max_abs = fmaxl(into->max_abs, from->max_abs);
    if (from->has_worst)
        lb_offer_worst(&into->worst, &into->has_worst, &from->worst);
}

uint64_t lb_count_within_1ulp(const lb_tally *tally) {
    const lb_counts *count = &tally->count;
    uint64_t within = count->inputs - count->allowed - count->special - count->measured;
    for (size_t bin = lb_bin_of(lb_ulps_near(1), true); bin <= lb_bin_of(lb_ulps_near(1), false);
         bin++)
        within += tally->histogram[bin];
    return within;
}

lb_region_tally lb_tally_total(const lb_tally *tally) {
    lb_region_tally total = {0};
    for (size_t i = 0; i < LB_COUNT(tally->region); i++)
        merge_region(&total, &tally->region[i]);
    return total;
}

void lb_tally_shift(lb_tally *tally, uint64_t by) {
    lb_sample_list *lists[] = {&tally->worst, &tally->specials, &tally->zeros, &tally->failures};
    for (size_t k = 0; k < LB_COUNT(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            lists[k]->item[i].position += by;
    for (size_t i = 0; i < LB_COUNT(tally->region); i++)
        tally->region[i].worst.position += tally->region[i].has_worst ? by : 0;
    for (lb_stretch *it = tally->stretches; it < tally->stretches + tally->stretch_count; it++) {
        it->worst.position += it->has_worst ? by : 0;
        it->review.rest.position += it->review.rest.is_there ? by : 0;
    }
    for (int i = 0; i < tally->review.count; i++)
        tally->review.kind[i].worst.position += by;
    for (int i = 0; i < tally->ranges.count; i++)
        tally->ranges.span[i].worst.position += by;
    tally->band.failure.position += tally->band.has_failure ? by : 0;
    tally->blocks.failure.position += *tally->blocks.words ? by : 0;
}

void lb_tally_merge(lb_tally *into, lb_type type, const lb_tally *from) {
    for (size_t i = 0; i < LB_COUNT(into->region); i++)
        merge_region(&into->region[i], &from->region[i]);
    lb_ranges_merge(&into->ranges, &lb_types[type], &from->ranges);
    lb_heat_merge(&into->heat, &from->heat);
    merge_band(&into->band, &from->band);
    merge_blocks(&into->blocks, &from->blocks);
    lb_review_merge(&into->review, &from->review);
    for (int i = 0; i < LB_STAND_INS; i++) {
        add_counts(&into->stand_in[i].count, &from->stand_in[i].count);
        lb_method_merge(&into->stand_in[i].method, &from->stand_in[i].method);
    }
    if (from->flagged &&
        (!into->flagged || lb_sample_precedes(&from->first_flagged, &into->first_flagged)))
        into->first_flagged = from->first_flagged;
    into->flagged += from->flagged;
    add_counts(&into->count, &from->count);
    into->max_vendor_rel = fmaxl(into->max_vendor_rel, from->max_vendor_rel);
    lb_sum_merge(&into->errors, &from->errors);
    lb_sum_merge(&into->rels, &from->rels);
    lb_sum_merge(&into->squares, &from->squares);
    lb_method_merge(&into->method, &from->method);
    for (size_t bin = 0; bin < LB_BINS; bin++)
        into->histogram[bin] += from->histogram[bin];
    merge_list(&into->worst, lb_sample_outranks, &from->worst);
    merge_list(&into->specials, lb_sample_precedes, &from->specials);
    merge_list(&into->zeros, lb_sample_precedes, &from->zeros);
    merge_list(&into->failures, lb_sample_precedes, &from->failures);
    merge_repeats(&into->repeats, &from->repeats);
    if (from->broken.text[0])
        lb_tally_break(into, from->broken.position, "%s", from->broken.text);
    if (from->stop != LB_RUNNING)
        lb_tally_stop(into, from->stop, from->stopped.position, from->stopped.text);
    into->refusal = from->refusal != LB_OK ? from->refusal : into->refusal;
    into->seconds += from->seconds;
    lb_timing_merge(&into->timing, &from->timing);
    into->mpfr_calls += from->mpfr_calls;
    for (const lb_stretch *it = from->stretches; it < from->stretches + from->stretch_count; it++)
        lb_stretch_merge(lb_tally_stretch(into, it->index), it);
}
