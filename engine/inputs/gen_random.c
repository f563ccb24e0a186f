/* The random generators. A value depends on the seed, on the generator's place in its case, and on
 * its own index; so on no other case, and not on the order of the work. */
#include "core/random.h"
#include "engine/inputs/gen.h"

const lb_gen *lb_gen_keep_random(lb_gen_source *source, const char *kind, lb_gen gen,
                                 unsigned __int128 count, lb_error *error) {
    gen.start = lb_hash(lb_hash(source->seed, source->streams++), (uint64_t)source->operand);
    return lb_gen_keep(source, kind, gen, count, error);
}

/* The fills below treat the parts of complex values as elements in their own right. */
typedef struct {
    const lb_type_info *type;
    uint64_t first;
    size_t count;
} parts;

static parts parts_of(const lb_gen *gen, uint64_t first, size_t count) {
    size_t each = (size_t)lb_part_count(gen->type);
    return (parts){lb_part_of(gen->type), first * each, count * each};
}

static void fill_random_bits(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    parts p = parts_of(gen, first, count);
    for (size_t i = 0; i < p.count; i++)
        lb_store_bits(out, p.type->size, i, lb_random(gen->start, p.first + i) & p.type->all_ones);
}

const lb_gen *lb_gen_random_bits(lb_gen_source *source, uint64_t count, lb_error *error) {
    return lb_gen_keep_random(source, "random_bits", (lb_gen){.fill = fill_random_bits}, count,
                              error);
}

static void fill_uniform(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    parts p = parts_of(gen, first, count);
    uint64_t least = lb_rank(p.type, gen->low), greatest = lb_rank(p.type, gen->high);
    double low = (double)lb_to_real(p.type, gen->low), high = (double)lb_to_real(p.type, gen->high);
    for (size_t i = 0; i < p.count; i++) {
        uint64_t state = lb_random(gen->start, p.first + i), rank;
        if (p.type->kind == LB_INTEGER) {
            rank = least + lb_draw_below(&state, greatest - least + 1);
        } else {
            double share = (double)(state >> 11) * 0x1p-53;
            rank = lb_rank(p.type, lb_nearest_float(p.type, low * (1 - share) + high * share));
            rank = rank < least ? least : rank > greatest ? greatest : rank;
        }
        lb_store_bits(out, p.type->size, i, lb_unrank(p.type, rank));
    }
}

const lb_gen *lb_gen_uniform(lb_gen_source *source, uint64_t low, uint64_t high, uint64_t count,
                             lb_error *error) {
    const lb_type_info *type = lb_part_of(source->type);
    if (!lb_is_finite(type, low) || !lb_is_finite(type, high))
        lb_error_set(error, "both ends must be finite");
    else if (lb_gen_check_order(type, low, high, error))
        return lb_gen_keep_random(source, "uniform",
                                  (lb_gen){.fill = fill_uniform, .low = low, .high = high}, count,
                                  error);
    return NULL;
}

/* Of one sign: a float's subnormal binades and its normal ones, or an integer's bit lengths. */
static int binade_count(const lb_type_info *type) {
    lb_split largest = lb_split_of(type, type->largest);
    return 64 - __builtin_clzll(largest.significand) + largest.exponent - lb_least_place(type);
}

static uint64_t in_binade(const lb_type_info *type, int binade, bool negative, uint64_t random) {
    int power = lb_least_place(type) + binade, place = lb_last_place(type, power);
    lb_split split = {(uint64_t)1 << (power - place) | (random & lb_low_bits(power - place)),
                      place};
    uint64_t magnitude = lb_join_magnitude(type, split); /* the last binade may end early */
    return lb_with_sign(type, negative, magnitude < type->largest ? magnitude : type->largest);
}

/* The positive binades, then the negative ones. An imaginary part takes either sign. */
static void fill_per_binade(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    parts p = parts_of(gen, first, count);
    uint64_t per_value = (uint64_t)lb_part_count(gen->type),
             binades = (uint64_t)binade_count(p.type);
    for (size_t i = 0; i < p.count; i++) {
        uint64_t group = (p.first + i) / per_value / gen->each;
        uint64_t random = lb_random(gen->start, p.first + i);
        bool negative = (p.first + i) % per_value ? random >> 63 : group >= binades;
        lb_store_bits(out, p.type->size, i,
                      in_binade(p.type, (int)(group % binades), negative, random));
    }
}

const lb_gen *lb_gen_per_binade(lb_gen_source *source, uint64_t each, lb_error *error) {
    const lb_type_info *type = lb_part_of(source->type);
    unsigned groups = (unsigned)binade_count(type) * (type->sign ? 2 : 1);
    return lb_gen_keep_random(source, "per_binade", (lb_gen){.fill = fill_per_binade, .each = each},
                              (unsigned __int128)each * groups, error);
}

static void fill_ties(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    for (size_t i = 0; i < count; i++) {
        lb_value in[LB_MAX_INPUTS];
        gen->source->op->tie(gen->source->params, lb_random(gen->start, first + i), in);
        lb_store(gen->type, out, i, in[gen->source->operand]);
    }
}

const lb_gen *lb_gen_ties(lb_gen_source *source, uint64_t count, lb_error *error) {
    if (!source->op->tie) {
        lb_error_set(error, "%s has no ties; use gen.edges or gen.around", source->op->name);
        return NULL;
    }
    lb_gen gen = {.fill = fill_ties,
                  .id = lb_hash(lb_hash_text(source->params->to, source->op->name),
                                (uint64_t)source->operand),
                  .start = lb_hash(~source->seed, source->tie_streams++)};
    return lb_gen_keep(source, "ties", gen, count, error);
}
