/* Generators: lazy, random-access lists of input bits. */
#ifndef LB_ENGINE_INPUTS_GEN_H
#define LB_ENGINE_INPUTS_GEN_H

#include "core/arena.h"
#include "engine/ops/ops.h"
#include "io/arrays/array_file.h"

enum { LB_MAX_INPUTS_LOG2 = 40 }; /* in one generator */

typedef struct lb_gen lb_gen;

struct lb_gen {
    void (*fill)(const lb_gen *gen, uint64_t first, size_t count, void *out);
    lb_type type;
    uint64_t count;
    uint64_t id; /* a hash of all that decides the values */

    /* Each kind uses some of these. */
    uint64_t start; /* the first bits or rank, or the random stream's key */
    uint64_t each;  /* values in a binade, or copies of each value */
    uint64_t low, high;
    const void *values;
    const lb_array_file *file;
    const lb_gen *const *parts;
    const uint64_t *part_ends;
    size_t part_count;
    const struct lb_gen_source *source;
};

/* What the generators of one operand of a case are made for. It outlives them. */
typedef struct lb_gen_source {
    lb_arena *arena;
    const lb_op *op;
    const lb_params *params;
    int operand;
    lb_type type;
    uint64_t seed;
    uint64_t streams, tie_streams;     /* how many random ones have been made */
    const struct lb_input_file *files; /* those that have been opened for it */
} lb_gen_source;

/* One for each input of the op. The params must outlive them. Null if memory runs out. */
lb_gen_source *lb_gen_sources(lb_arena *arena, const lb_op *op, const lb_params *params,
                              uint64_t seed);

static inline void lb_gen_fill(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    gen->fill(gen, first, count, out);
}

/* Whether the generator knows that these inputs' bits count up by one, and from what. */
bool lb_gen_counts_up(const lb_gen *gen, uint64_t first, size_t count, uint64_t *bits);

/* Whether they give, once, each combination of the values between the two ends of each. */
bool lb_gen_gives_ranges(const lb_gen *const *gens, int count);
/* Whether generators for all of an op's inputs know that they give every combination of bits. */
bool lb_gen_gives_all(const lb_gen *const *gens, int count);

/* Each returns null, with the cause, if it would be empty or past the limit. Lists of parts are
 * kept, not copied. */
const lb_gen *lb_gen_values(lb_gen_source *source, const lb_value *values, size_t count,
                            lb_error *error);
const lb_gen *lb_gen_bit_range(lb_gen_source *source, uint64_t low, uint64_t high, lb_error *error);
const lb_gen *lb_gen_range(lb_gen_source *source, uint64_t low, uint64_t high, lb_error *error);
const lb_gen *lb_gen_around(lb_gen_source *source, uint64_t centre, uint64_t reach,
                            lb_error *error);
const lb_gen *lb_gen_concat(lb_gen_source *source, const lb_gen *const *parts, size_t count,
                            lb_error *error);
/* `count` values: `each` copies of each of gen's, starting again when they run out. */
const lb_gen *lb_gen_spread(lb_gen_source *source, const lb_gen *gen, uint64_t each,
                            unsigned __int128 count, lb_error *error);
/* Turns a generator for each input into ones that give every combination; the last varies fastest.
 */
bool lb_gen_cross(lb_gen_source *sources, const lb_gen **gens, lb_error *error);
/* The same for edges, but of over a million combinations it takes a fixed sample. */
bool lb_gen_combine(lb_gen_source *sources, const lb_gen **gens, lb_error *error);
const lb_gen *lb_gen_edges(lb_gen_source *source, lb_error *error);
const lb_gen *lb_gen_uniform(lb_gen_source *source, uint64_t low, uint64_t high, uint64_t count,
                             lb_error *error);
const lb_gen *lb_gen_random_bits(lb_gen_source *source, uint64_t count, lb_error *error);
const lb_gen *lb_gen_per_binade(lb_gen_source *source, uint64_t each, lb_error *error);
/* For an op with several inputs, the generators of the operands belong together. */
const lb_gen *lb_gen_ties(lb_gen_source *source, uint64_t count, lb_error *error);

/* The least and the greatest value of an input, as bits. */
typedef struct {
    uint64_t low, high;
} lb_limits;

/* All the numbers of a real type. */
lb_limits lb_all_numbers(lb_type type);

/* Fails unless the bits are those of two numbers, of which the first is not the greater. */
bool lb_gen_check_order(const lb_type_info *type, uint64_t low, uint64_t high, lb_error *error);

/* For the constructors: checks the count, completes the id with `kind`, and keeps a copy. */
const lb_gen *lb_gen_keep(lb_gen_source *source, const char *kind, lb_gen gen,
                          unsigned __int128 count, lb_error *error);
/* The same for one that draws: it gets a random stream of its own, as its `start`. */
const lb_gen *lb_gen_keep_random(lb_gen_source *source, const char *kind, lb_gen gen,
                                 unsigned __int128 count, lb_error *error);

#endif
