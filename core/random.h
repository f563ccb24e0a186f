/* Counter-based random numbers and hashes: the same on every machine, in any order. */
#ifndef LB_CORE_RANDOM_H
#define LB_CORE_RANDOM_H

#include <stdint.h>

/* The `index`th number of the SplitMix64 stream that starts at `key`. */
static inline uint64_t lb_random(uint64_t key, uint64_t index) {
    uint64_t x = key + (index + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static inline uint64_t lb_hash(uint64_t hash, uint64_t value) {
    return lb_random(lb_random(hash, 0) ^ value, 1);
}

static inline uint64_t lb_hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = lb_hash(hash, (unsigned char)*text);
    return lb_hash(hash, 0);
}

static inline uint64_t lb_draw(uint64_t *state) {
    return *state = lb_random(*state, 0);
}

/* From 0 to count - 1; a count of 0 stands for 2^64. */
static inline uint64_t lb_draw_below(uint64_t *state, uint64_t count) {
    return count ? (uint64_t)((unsigned __int128)lb_draw(state) * count >> 64) : lb_draw(state);
}

/* From low to high, both included. */
static inline int lb_draw_between(uint64_t *state, int low, int high) {
    return low + (int)lb_draw_below(state, (uint64_t)((int64_t)high - low + 1));
}

static inline uint64_t lb_low_bits(int count) {
    return (unsigned)count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

#endif
