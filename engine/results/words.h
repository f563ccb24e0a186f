/* What a row's figures are over, and what it was held to, as people read them. */
#ifndef LB_ENGINE_RESULTS_WORDS_H
#define LB_ENGINE_RESULTS_WORDS_H

#include "engine/results/result.h"

typedef struct {
    char text[160];
} lb_phrase;

/* Adds to a phrase, or to anything else with an array `text`. */
#define LB_SAY(out, ...) lb_append((out)->text, sizeof(out)->text, __VA_ARGS__)

/* "49.6%". It is 0% or 100% only if that is exact. */
lb_phrase lb_format_share(long double part, long double whole);

#define LB_WHOLE_RANGE "every input in a range"

/* "all inputs" or "a sample", and "a sweep, but for 12 inputs (0.02%) allowed and not judged". */
lb_phrase lb_describe_cover(bool swept, const char *sample, uint64_t inputs, uint64_t allowed);
lb_phrase lb_result_cover(const lb_result *result);

/* The share of its band that a row used, to four digits. It is rounded up, so that a failure never
 * reads 1. "" for an op that has no band, or a row that stopped. */
lb_phrase lb_format_band_used(const lb_result *result);
/* "used 0.25 of the band for compute=tf32". It names no claim that is the default. */
lb_phrase lb_describe_band_use(const lb_result *result);

/* "0.6", "0.6 ULP or max_abs=1", "vulkan, region 1: max_abs=2^-11", and so on: all that its largest
 * error was held to. "" if it had to be right. */
lb_field_text lb_result_terms(const lb_result *result);

#endif
