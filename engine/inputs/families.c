/* The values of the default calls. An input is taken as rows that lie along the summed axis, and
 * each value is a function of its row and column. All the arithmetic is IEEE 754's own, with no
 * call of libm, so every machine draws the same bits. */
#include "engine/inputs/families.h"

#include <math.h>

#include "core/array.h"
#include "core/random.h"
#include "ref/tensors/shapes.h"

typedef struct drawing drawing;
typedef double rule(const drawing *d, int64_t row, int64_t col);

/* One input of one call. */
struct drawing {
    const lb_type_info *type;
    lb_uses uses;
    uint64_t key;
    int64_t rows, length;
    rule *value;
    rule *inner; /* the one that `value` builds on, if it does */
    bool is_logit, cancels;
    int64_t parts; /* of a query or a key; or the places that a target can name */

    double unit;   /* what 1 is in the type. Integers need it larger. */
    double most;   /* no finite value is larger, in the type */
    double whole;  /* nor a whole number, before `unit` */
    int low, high; /* the least and the greatest power of two that may scale a row */
    int64_t
        stride; /* where even ones would overflow a sum, only one place in so many has a value */
};

static uint64_t bits_at(const drawing *d, int64_t row, int64_t col) {
    return lb_random(d->key, (uint64_t)(row * d->length + col));
}

static int64_t below(uint64_t bits, int64_t count) {
    return (int64_t)((unsigned __int128)bits * (uint64_t)count >> 64);
}

static int64_t pick_for_row(const drawing *d, int64_t row, int64_t count) {
    return below(lb_random(~d->key, (uint64_t)row), count);
}

static double power_of_two(int exponent) {
    return lb_double_of((uint64_t)(1023 + exponent) << 52);
}

/* From 2^low to 2^high, as far as the type allows. The first two rows get the highest. */
static double scale_of_row(const drawing *d, int64_t row, int low, int high) {
    high = high > d->high ? d->high : high < d->low ? d->low : high;
    low = low > high ? high : low < d->low ? d->low : low;
    return power_of_two(row < 2 ? high : low + (int)pick_for_row(d, row, high - low + 1));
}

/* Rows take turns among these places, and the first row has all three. A row's own place is one of
 * those that it has. */
enum { FIRST = 1, MIDDLE = 2, LAST = 4, TURNS = 6 };
static const struct {
    unsigned places, own;
} turns[TURNS] = {
    {FIRST | MIDDLE | LAST, LAST}, {LAST, LAST},           {FIRST, FIRST}, {MIDDLE, MIDDLE},
    {FIRST | LAST, FIRST},         {MIDDLE | LAST, MIDDLE}};

static int64_t column_of(const drawing *d, int64_t row, unsigned place, int64_t length) {
    return place == FIRST                ? 0
           : place == LAST || length < 3 ? length - 1
                                         : 1 + pick_for_row(d, row, length - 2);
}

static bool is_among(const drawing *d, int64_t row, int64_t col, unsigned places) {
    return (places & FIRST && col == 0) || (places & LAST && col == d->length - 1) ||
           (places & MIDDLE && col == column_of(d, row, MIDDLE, d->length));
}

static double normal(const drawing *d, int64_t row, int64_t col) {
    return lb_normal_of(bits_at(d, row, col));
}

static double uniform(const drawing *d, int64_t row, int64_t col) {
    return (double)(int64_t)(bits_at(d, row, col) >> 11 | 1) * 0x1p-53;
}

static double positive(const drawing *d, int64_t row, int64_t col) {
    return uniform(d, row, col) + (d->type->kind == LB_INTEGER ? 0.5 / d->unit : 0);
}

static double offset_of_row(const drawing *d, int64_t row) {
    int bits = d->type->kind == LB_FLOAT ? d->type->fraction_bits + 1 : 64;
    return scale_of_row(d, row, 3, bits / 2 + 2) * (row % 2 ? 1 : -1);
}

static double offset(const drawing *d, int64_t row, int64_t col) {
    return normal(d, row, col) + offset_of_row(d, row);
}

static double large(const drawing *d, int64_t row, int64_t col) {
    int high = d->type->kind == LB_FLOAT ? 12 : d->high + 1;
    return normal(d, row, col) * scale_of_row(d, row, high - 7, high);
}

static double tiny(const drawing *d, int64_t row, int64_t col) {
    return normal(d, row, col) * scale_of_row(d, row, -14, -7);
}

/* One draw from each stretch of equal probability, by Tukey's lambda of 1/8: nearly the normal. */
static double rising(const drawing *d, int64_t row, int64_t col) {
    double p = ((double)col + uniform(d, row, col)) / (double)d->length;
    double x = 8 * 5.387 * (sqrt(sqrt(sqrt(p))) - sqrt(sqrt(sqrt(1 - p))));
    return d->type->sign ? x : lb_larger(x + 24, 0);
}

static double constant(const drawing *d, int64_t row, int64_t col) {
    (void)col;
    return row ? normal(d, row, 0) : 0;
}

/* Whether the op only picks among its values, as a maximum does. */
static bool picks(const drawing *d) {
    return !d->uses.adds && !d->uses.has_product;
}

/* An op that picks gets its values tied, on either side of the rest, and also zeros
 * amid a rest that is not. So one element decides a maximum, a minimum, `any` and `all`. */
static double sparse(const drawing *d, int64_t row, int64_t col) {
    if (is_among(d, row, col, turns[row % TURNS].places) == (picks(d) && row / TURNS / 2 % 2))
        return d->is_logit ? -INFINITY : 0;
    double x = normal(d, row, picks(d) ? 0 : col);
    return copysign(fabs(x) + 0.5, !picks(d) ? x : row / TURNS % 2 ? -1 : 1);
}

/* None is 0. A row mirrors its first half, in one input with the signs turned. That one's last
 * value falls short by 1, unless a middle value is left over. */
static double whole(const drawing *d, int64_t row, int64_t col) {
    int64_t mirror = d->length - 1 - col;
    uint64_t bits = bits_at(d, row, col < mirror ? col : mirror);
    bool turned = d->cancels && col > mirror;
    double size = (double)(1 + below(bits, (int64_t)d->whole));
    if (turned && !mirror && d->length % 2 == 0)
        size += size == 1 && d->whole > 1 ? 1 : -1;
    return size * (1 - 2 * (int)((bits & 1) ^ turned));
}

/* In every other row. An infinity stands last, where compensated sums and running means keep it
 * too, unless it is a logit. A lone logit is never -inf. */
static double specials(const drawing *d, int64_t row, int64_t col) {
    static const double values[] = {NAN, NAN, NAN, INFINITY, -INFINITY};
    static const unsigned places[] = {LAST, FIRST, MIDDLE};
    int64_t kind = row / 2 % (int64_t)LB_COUNT(values);
    double x = values[kind];
    unsigned place = isnan(x) || d->is_logit ? places[row / 2 % 3] : LAST;
    bool fits =
        isnan(x) || (d->type->traits & LB_HAS_INFINITY && (x > 0 || !d->is_logit || d->length > 1));
    return fits && row % 2 == (d->rows > 1) && is_among(d, row, col, place) ? x
                                                                            : normal(d, row, col);
}

/* Attention's scores are sums of products of the parts of a query and a key. A query's columns are
 * its parts. Keys are rows along the summed axis, one row for each part. These rules steer the
 * scores with the first parts. */

static double offset_query(const drawing *d, int64_t row, int64_t col) {
    return col ? normal(d, row, col) : offset_of_row(d, row);
}

static double offset_key(const drawing *d, int64_t row, int64_t col) {
    return row % d->parts ? normal(d, row, col) : 8;
}

static double rising_query(const drawing *d, int64_t row, int64_t col) {
    return col ? normal(d, row, col) : 2 + 4 * uniform(d, row, col);
}

static double rising_key(const drawing *d, int64_t row, int64_t col) {
    return row % d->parts ? normal(d, row, 0) : rising(d, row, col);
}

static double sparse_query(const drawing *d, int64_t row, int64_t col) {
    return col > 2 ? normal(d, row, col) : turns[row % TURNS].places & LAST >> col ? 32 : 0;
}

static double sparse_key(const drawing *d, int64_t row, int64_t col) {
    int64_t part = row % d->parts;
    return part > 2 ? normal(d, row, col) : is_among(d, row, col, LAST >> part) ? 32 : 0;
}

typedef struct {
    rule *first, *others; /* for those inputs */
    rule *query, *key;    /* where they differ from those two */
} family;

#define FAMILIES(ROW)                                                                              \
    ROW(normal, normal, NULL, NULL)                                                                \
    ROW(positive, positive, NULL, NULL)                                                            \
    ROW(offset, normal, offset_query, offset_key)                                                  \
    ROW(large, normal, NULL, NULL)                                                                 \
    ROW(tiny, normal, NULL, NULL)                                                                  \
    ROW(rising, normal, rising_query, rising_key)                                                  \
    ROW(constant, normal, NULL, NULL)                                                              \
    ROW(sparse, normal, sparse_query, sparse_key)                                                  \
    ROW(whole, whole, NULL, NULL)                                                                  \
    ROW(specials, normal, NULL, NULL)
#define AS_RULES(...) {__VA_ARGS__},
#define AS_NAME(name, ...) #name,

static const family families[] = {FAMILIES(AS_RULES)};
static const char *const names[] = {FAMILIES(AS_NAME) NULL};

unsigned lb_row_families_for(const lb_params *params) {
    unsigned set = 0;
    for (size_t i = 0; i < LB_COUNT(families); i++)
        set |= (unsigned)(families[i].first != specials || lb_types[params->in[0]].nan) << i;
    return set;
}

/* The rest are for the inputs whose use says more about them than the family does. */

static double target(const drawing *d, int64_t row, int64_t col) {
    int64_t turn = row * d->length + col;
    return (double)column_of(d, turn, turns[turn % TURNS].own, d->parts);
}

/* It is added to the scores, or is false where they do not count. A sparse one hides all of one
 * row, and no other ever hides the first column. */
static double mask(const drawing *d, int64_t row, int64_t col) {
    bool hides = d->inner == sparse
                     ? row == TURNS + 1 || !is_among(d, row, col, turns[row % TURNS].places)
                     : d->inner != whole && col && bits_at(d, row, col) % 4 == 0;
    if (d->type->kind == LB_INTEGER)
        return !hides;
    return hides ? -INFINITY : (d->inner == sparse ? normal : d->inner)(d, row, col);
}

/* A row keeps the family's value in one place. The others keep their signs, and are so near 1 that
 * no order of multiplying them overflows. */
static double factor(const drawing *d, int64_t row, int64_t col) {
    double x = d->inner(d, row, col), length = (double)d->length;
    if (!isfinite(x) || is_among(d, row, col, turns[row % TURNS].own))
        return x;
    if (d->type->kind == LB_INTEGER || d->inner == whole || x == 0)
        return copysign(x != 0 && is_among(d, row, col, turns[row % TURNS].places) ? 2 : 1, x) /
               d->unit;
    double near = lb_smaller(0.5 / sqrt(length), 32 / length);
    return copysign(1 + near * normal(d, row + d->rows, col), x);
}

static double thinned(const drawing *d, int64_t row, int64_t col) {
    int64_t mirror = d->length - 1 - col;
    return ((col < mirror ? col : mirror) + row) % d->stride ? 0 : d->inner(d, row, col);
}

/* What the signature says of a call. */
typedef struct {
    const lb_params *params;
    char summed;
    int64_t size[26];
    struct {
        int count;
        char letter[2];
    } own[LB_MAX_INPUTS];
} lettering;

static int axis_of(const lettering *it, int input, char letter) {
    for (int axis = it->own[input].count - 1; axis >= 0; axis--)
        if (it->own[input].letter[axis] == letter)
            return axis;
    return -1;
}

/* The first input that is in the scores, and has both the summed axis and this one of the first
 * input's. It is 0 if there is none. */
static int partner(const lettering *it, const lb_uses *uses, int axis) {
    if (!(uses->scores & 1) || it->own->count < 2 || axis_of(it, 0, it->summed) >= 0)
        return 0;
    for (int i = 1; i < it->params->inputs; i++)
        if (uses->scores >> i & 1 && axis_of(it, i, it->summed) >= 0 &&
            axis_of(it, i, it->own->letter[axis]) >= 0)
            return i;
    return 0;
}

/* The largest integer output's largest value, which no sum or product may pass. */
static double integer_room(const lb_params *params) {
    double room = INFINITY;
    for (int i = LB_OUT; i < LB_OUT + params->outputs; i++) {
        const lb_type_info *type = &lb_types[lb_type_of(params, i)];
        if (type->kind == LB_INTEGER && !lb_is_truth(type))
            room = lb_smaller(room, (double)type->largest);
    }
    return room;
}

/* Bounds the values, so that a sum of their products stays within `room`. */
static void bound(drawing *d, const lettering *it, bool is_whole) {
    const lb_type_info *type = d->type;
    bool is_float = type->kind == LB_FLOAT;
    double room = is_whole && is_float ? 0x1p23 : is_float ? INFINITY : integer_room(it->params);
    double terms = (double)it->size[it->summed - 'a'], most = INFINITY;
    for (int letter = 'a'; letter <= 'z'; letter++)
        if (letter != it->summed && it->size[letter - 'a'] && !d->uses.scores &&
            !strchr(strstr(it->params->signature, "->"), letter))
            terms *= (double)it->size[letter - 'a'];
    room = is_whole ? lb_smaller(room, 0x1p23) : room;
    if (d->uses.adds) {
        int factors = __builtin_popcount(~d->uses.weights & ~d->uses.scores & ~d->uses.seeds &
                                         ((1U << it->params->inputs) - 1));
        most = room / (terms + 1); /* and a bias */
        for (int degree = 1; degree < factors || (degree < 2 && is_whole && is_float); degree *= 2)
            most = sqrt(most);
        d->stride = (int64_t)(terms / (room - 4)) + 1;
    } else if (d->uses.has_product) {
        most = room / 4;
    }
    double largest = (double)lb_size_of(type, type->largest);
    most = lb_larger(floor(lb_smaller(most, largest)), 1);
    d->whole =
        lb_smaller(most, is_float ? lb_smaller(power_of_two(type->fraction_bits + 1), 15) : 15);
    d->most = is_float ? largest : most;
    d->unit = is_float || is_whole ? 1 : lb_binade(lb_smaller(lb_larger(most / 32, 1), 16));
    d->low = is_float ? type->emin : -__builtin_ctz((unsigned)d->unit);
    d->high = (int)(lb_bits_of(d->most / d->unit) >> 52) - 1023 - (is_float ? 2 : 0);
}

static void build_on(drawing *d, rule *outer) {
    d->inner = d->value;
    d->value = outer;
}

static void choose_rule(drawing *d, const lettering *it, const family *of, int input) {
    int keys = partner(it, &d->uses, 1), masks = partner(it, &d->uses, 0), cancelling = 0;
    bool is_in_scores = keys && d->uses.scores >> input & 1;
    bool steers = keys && of->key && !(masks && of->first == sparse);
    while (cancelling < input &&
           (axis_of(it, cancelling, it->summed) < 0 || (keys && d->uses.scores >> cancelling & 1)))
        cancelling++;
    d->cancels = cancelling == input && !is_in_scores;
    d->is_logit = d->uses.logits >> input & 1;
    d->whole = is_in_scores ? 1 : d->whole; /* or one key would take all the weight */
    d->parts = it->size[(keys ? it->own->letter[1] : it->summed) - 'a'];
    d->value = steers && input == keys                       ? of->key
               : steers && input == 0                        ? of->query
               : input != d->uses.first || (keys && of->key) ? of->others
                                                             : of->first;
    if (of->first == large && d->type->kind == LB_INTEGER) /* or no product would be large */
        d->value = large;
    if (d->uses.positions >> input & 1) {
        double largest = d->type->kind == LB_FLOAT ? power_of_two(d->type->fraction_bits + 1)
                                                   : (double)d->type->largest;
        d->parts = (int64_t)lb_smaller((double)it->size[it->summed - 'a'], largest + 1);
        d->value = target, d->unit = 1, d->most = largest;
    } else if (masks && input == masks) {
        d->inner = of->first == sparse ? sparse : of->others;
        d->value = mask, d->unit = 1;
    } else if (d->uses.has_product && !((d->uses.weights | d->uses.seeds) >> input & 1)) {
        build_on(d, factor);
    } else if (d->stride > 1 && d->cancels && d->value != sparse) {
        build_on(d, thinned);
    }
}

/* A bit for each axis that an input's rows lie along. */
static bool find_row_axes(const lettering *it, const lb_uses *uses, int input, int rank,
                          uint64_t *axes, lb_error *error) {
    int count = it->own[input].count, axis = axis_of(it, input, it->summed);
    if (count && !uses->has_matrices && it->params->axes.count && rank > it->params->axes.count)
        return lb_find_axes(&it->params->axes, rank, axes, error);
    *axes = !count ? 0
            : !uses->has_matrices && it->params->axes.count
                ? lb_low_bits(rank)
                : (uint64_t)1 << (axis < 0 ? rank - 1 : rank - count + axis);
    return true;
}

enum { BATCH = 256 };

/* An unsigned type gets the sizes. An op that only picks may get the least integer too. */
static void to_integers(const drawing *d, const double *x, size_t count, uint64_t *bits) {
    const lb_type_info *type = d->type;
    for (size_t i = 0; i < count; i++) {
        double size = lb_smaller(fabs(x[i]) * d->unit + 0.5, d->most);
        uint64_t negative = lb_bits_of(x[i]) >> 63 & !!type->sign;
        uint64_t magnitude = size < (double)type->largest
                                 ? (uint64_t)size | (size > 0x1p53) /* which no double holds */
                                 : type->largest + (negative && picks(d));
        bits[i] = ((magnitude ^ -negative) + negative) & type->all_ones;
    }
}

/* Rounds to nearest, and saturates. The first loop is the quick one, for most types and values. */
LB_VECTORIZED(void, to_floats, (d, x, count, bits), const drawing *d, const double *x, size_t count,
              uint64_t *bits) {
    const lb_type_info *type = d->type;
    lb_grid grid = lb_grid_of(type);
    uint64_t sign = type->sign, is_special = 0;
    double most = d->most;
    for (size_t i = 0; i < count; i++) {
        double size = lb_smaller(fabs(x[i]), most);
        double units = size * lb_units_per_one(grid, size) + 0x1p52;
        uint64_t magnitude = lb_grid_bits(grid, size, lb_bits_of(units) & UINT32_MAX);
        bits[i] = magnitude | (x[i] < 0 && magnitude ? sign : 0);
        is_special |= !(fabs(x[i]) < INFINITY);
    }
    if (type->size == sizeof *x)
        memcpy(bits, x, count * sizeof *x);
    bool is_odd = type->traits & (LB_TAPERED | LB_POSITIVE);
    for (size_t i = 0; (is_special || is_odd) && i < count; i++) {
        double size =
            isinf(x[i]) && type->traits & LB_HAS_INFINITY ? INFINITY : lb_smaller(fabs(x[i]), most);
        if (is_odd || !isfinite(x[i]))
            bits[i] =
                isnan(x[i]) ? type->nan : lb_nearest_float(type, x[i] < 0 && sign ? -size : size);
    }
}

/* Most values are normal, so those get a loop without calls. */
LB_VECTORIZED(void, draw_run, (d, row, col, is_along, count, x), const drawing *d, int64_t row,
              int64_t col, bool is_along, size_t count, double *x) {
    for (size_t i = 0; i < count; i++, row += !is_along, col += is_along)
        x[i] = d->value == normal ? lb_normal_of(bits_at(d, row, col)) : d->value(d, row, col);
}

static void fill(const drawing *d, const lb_shape *shape, uint64_t row_axes, uint64_t first,
                 size_t count, char *out) {
    int64_t last = shape->rank ? shape->extent[shape->rank - 1] : 1;
    bool is_along = shape->rank && row_axes >> (shape->rank - 1) & 1;
    for (size_t done = 0, run; done < count; done += run) {
        int64_t place[2] = {0}, step[2] = {1, 1}, index = (int64_t)(first + done);
        run = (size_t)(last - index % last < BATCH ? last - index % last : BATCH);
        run = run < count - done ? run : count - done;
        for (int axis = shape->rank - 1; axis >= 0; index /= shape->extent[axis--]) {
            place[row_axes >> axis & 1] += index % shape->extent[axis] * step[row_axes >> axis & 1];
            step[row_axes >> axis & 1] *= shape->extent[axis];
        }
        double x[BATCH];
        uint64_t bits[BATCH];
        draw_run(d, place[0], place[1], is_along, run, x);
        (d->type->kind == LB_FLOAT ? to_floats : to_integers)(d, x, run, bits);
        lb_array_from_bits(d->type->part, out + done * d->type->size, run, bits);
    }
}

static bool draw(const lb_params *params, const lb_sizing *sizing, int chosen, uint64_t key,
                 int input, uint64_t first, size_t count, void *out, lb_error *error) {
    drawing d = {&lb_types[params->in[input]], .key = lb_hash(key, (uint64_t)input), .length = 1};
    lettering it = {.params = params};
    lb_shape shapes[LB_OPERANDS];
    const lb_shape *shape = &sizing->input[input];
    uint64_t row_axes;
    memcpy(shapes, sizing->input, sizeof sizing->input);
    for (int i = 0; i < params->inputs; i++)
        it.own[i].count = lb_own_axes(params->signature, i, it.own[i].letter);
    if (!lb_find_uses(params, &d.uses, &it.summed, error) ||
        !lb_tensor_shapes(params, shapes, it.size, error) ||
        !find_row_axes(&it, &d.uses, input, shape->rank, &row_axes, error))
        return false;
    for (int axis = 0; axis < shape->rank; axis++)
        d.length *= row_axes >> axis & 1 ? shape->extent[axis] : 1;
    d.rows = lb_shape_count(shape) / d.length;
    bound(&d, &it, families[chosen].first == whole);
    choose_rule(&d, &it, &families[chosen], input);
    fill(&d, shape, row_axes, first, count, out);
    return true;
}

const lb_families lb_row_families = {names, lb_list_row_sizings, draw, .nightly = 0};
