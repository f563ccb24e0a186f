/* Each input gets a list of simple numbers, the simplest first: whole numbers, halves, powers of
 * two and of ten, squares and cubes. An op of one input takes its list. For several, the lists are
 * combined, and some combinations are related so that a result is exact. */
#include "engine/inputs/gen_simple.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/random.h"

enum { MOST_PARTS = 2 * LB_MAX_INPUTS, SIMPLEST = 256 };

/* The numbers of one input, or of one part of a complex one. */
typedef struct {
    const lb_type_info *type;
    long double low, high;
    double near, far; /* the least and the greatest size between them */
    uint64_t *bits;
    size_t count, room;
} list;

uint64_t lb_simple_share(uint64_t calls) {
    enum { FEW = 1024, MOST = 1 << 16 };
    uint64_t share = (calls / 4 < FEW ? calls / 4 : FEW) + calls / 16;
    return share < MOST ? share : MOST;
}

/* False, with `bits` left alone, for a number past the limits, or a fraction in an integer type. */
static bool convert(const list *it, long double x, uint64_t *bits) {
    const lb_type_info *type = it->type;
    if (!(x >= it->low && x <= it->high) || (type->kind != LB_FLOAT && x != rintl(x)))
        return false;
    *bits = type->kind == LB_FLOAT ? lb_nearest_float(type, (double)x)
                                   : lb_with_sign(type, x < 0, (uint64_t)fabsl(x));
    return true;
}

static void add_both_signs(list *it, long double size) {
    for (int sign = 1; sign >= -1 && size > 0 && it->count < it->room; sign -= 2) {
        uint64_t bits;
        bool is_new = convert(it, sign * size, &bits);
        for (size_t i = 0; is_new && i < it->count && i < SIMPLEST; i++)
            is_new = it->bits[i] != bits;
        if (is_new)
            it->bits[it->count++] = bits;
    }
}

static double clamp(const list *it, double size) {
    return fmin(fmax(size, it->near), it->far);
}

/* Every binade is as likely as another, among moderate sizes or among all. */
static double draw_size(const list *it, uint64_t *state) {
    static const double spans[][2] = {{0x1p-4, 0x1p10}, {1, 0x1p24}, {1, 0x1p64}, {0, DBL_MAX}};
    const double *span = spans[lb_draw_below(state, LB_COUNT(spans))];
    double low = clamp(it, span[0]), high = clamp(it, span[1]);
    uint64_t least =
                 lb_bits_of(clamp(it, fmax(low < high ? low : 0, (double)lb_size_of(it->type, 1)))),
             most = lb_bits_of(low < high ? high : it->far);
    return lb_double_of(least + lb_draw_below(state, most - least + 1));
}

static long double shorten(double x, int bits) {
    int exponent;
    double fraction = frexp(x, &exponent);
    return ldexpl(rint(ldexp(fraction, bits)), exponent - bits);
}

/* The power of ten of a size's first digit, and the size to so many digits. */
static int decimal(double size, int digits, long double *rounded) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, size);
    *rounded = strtod(text, NULL);
    return (int)strtol(strchr(text, 'e') + 1, NULL, 10);
}

static long double power_of_ten(int power) {
    char text[16];
    snprintf(text, sizeof text, "1e%d", power);
    return strtod(text, NULL);
}

/* A simple number of any size. A root keeps so few bits that the type holds its power. */
static long double draw_simple(const list *it, uint64_t *state) {
    int bits = it->type->kind == LB_FLOAT ? it->type->fraction_bits + 1 : 8 * (int)it->type->size;
    double size = draw_size(it, state);
    long double x;
    switch (lb_draw_below(state, 7)) {
    case 0:
        return rint(size);
    case 1:
        return floor(size) + 0.5;
    case 2:
        return shorten(size, lb_draw_between(state, 1, 1 + bits / 4));
    case 3:
        decimal(size, lb_draw_between(state, 1, 2), &x);
        return x;
    case 4:
        return power_of_ten(decimal(size, 1, &x));
    case 5:
        x = shorten(sqrt(size), lb_draw_between(state, 1, bits / 2 + (bits < 2)));
        return x * x;
    default:
        x = shorten(cbrt(size), lb_draw_between(state, 1, bits / 3 + (bits < 3)));
        return x * x * x;
    }
}

/* Each family counts away from the part of the limits that is nearest to 0, or to 1. */
static void fill_list(list *it) {
    double middle = clamp(it, 1);
    int two = middle > 0 ? ilogb(middle) : 0, ten = decimal(middle, 1, &(long double){0});
    uint64_t state = 0;
    for (int n = 0; n < (int)it->room && it->count < it->room; n++) {
        long double whole = floor(it->near) + 2.0L * n, square = rint(sqrt(it->near)) + n,
                    cube = rint(cbrt(it->near)) + n;
        const long double sizes[] = {whole + 1,
                                     whole + 2,
                                     floor(it->near) + 0.5L + n,
                                     ldexpl(1, two + n),
                                     ldexpl(1, two - n),
                                     power_of_ten(ten + n),
                                     power_of_ten(ten - n),
                                     square * square,
                                     cube * cube * cube};
        for (size_t i = 0; i < LB_COUNT(sizes); i++)
            add_both_signs(it, sizes[i] < lb_size_of(it->type, 1) ? 0 : sizes[i]);
        for (int i = 0; i < (n < 4 ? 0 : 2); i++)
            add_both_signs(it, draw_simple(it, &state));
    }
}

static void start_list(list *it, lb_type part, const lb_limits *limits) {
    lb_limits all = lb_all_numbers(part);
    const lb_type_info *type = it->type = &lb_types[part];
    long double largest = type->kind == LB_FLOAT ? lb_size_of(type, type->largest) : INFINITY;
    limits = limits ? limits : &all;
    it->low = fmaxl(lb_to_real(type, limits->low), -largest);
    it->high = fminl(lb_to_real(type, limits->high), largest);
    it->far = (double)fminl(fmaxl(fabsl(it->low), fabsl(it->high)), largest);
    it->near = (double)fminl(it->low > 0 ? it->low : it->high < 0 ? -it->high : 0, it->far);
    fill_list(it);
    if (!it->count)
        it->bits[it->count++] = limits->low;
}

/* Equal sizes, a whole quotient, a sum that cancels a product, or the legs of a right triangle. */
static void relate(const list *lists, int parts, uint64_t *bits, uint64_t *state) {
    long double x = lb_to_real(lists[0].type, bits[0]), y = lb_to_real(lists[1].type, bits[1]);
    long double sign = lb_draw(state) & 1 ? 1 : -1, m = lb_draw_between(state, 2, 40),
                n = lb_draw_between(state, 1, (int)m - 1);
    switch (lb_draw_below(state, parts > 2 ? 4 : 3)) {
    case 0:
        convert(&lists[1], sign * x, &bits[1]);
        break;
    case 1:
        convert(&lists[0], sign * m * y, &bits[0]);
        break;
    case 2:
        x = x == 0 ? 1 : copysignl(ldexpl(1, ilogbl(x) - lb_draw_between(state, 0, 8)), x);
        x = lists[0].type->kind == LB_FLOAT && sign > 0 ? x : copysignl(1, x);
        convert(&lists[0], (m * m - n * n) * x, &bits[0]);
        convert(&lists[1], copysignl(2 * m * n * x, y), &bits[1]);
        break;
    default:
        convert(&lists[2], -x * y, &bits[2]);
    }
}

/* The nearer the front of its list, the likelier. A short cut for one input may show only if
 * another is no simple number, as with x * x * x for pow(x, 3). */
static uint64_t draw_from(const list *it, uint64_t *state) {
    uint64_t among = (uint64_t)16 << lb_draw_below(state, 9),
             bits = it->bits[lb_draw_below(state, among < it->count ? among : it->count)];
    if (!lb_draw_below(state, 4))
        convert(it, copysign(draw_size(it, state), (double)lb_to_real(it->type, bits)), &bits);
    return bits;
}

static uint64_t power(uint64_t base, int exponent) {
    uint64_t product = 1;
    while (exponent-- > 0)
        product *= base;
    return product;
}

/* Of every four combinations, one is the next in a grid of the simplest numbers, in one an input
 * takes the next of its list, one is related, and one is only drawn. */
static void combine(const list *lists, int parts, uint64_t index, uint64_t count, uint64_t *bits) {
    uint64_t state = lb_random(0, index), turn = index / 4, side = 1;
    for (int k = 0; k < parts; k++)
        bits[k] = draw_from(&lists[k], &state);
    if (index % 4 == 0) {
        while (power(side, parts) * 4 < count)
            side++;
        for (int k = 0; k < parts; turn /= side, k++)
            bits[k] = lists[k].bits[turn % side % lists[k].count];
    } else if (index % 4 == 1) {
        const list *it = &lists[turn % (uint64_t)parts];
        bits[it - lists] = it->bits[turn / (uint64_t)parts % it->count];
    } else if (index % 4 == 2) {
        relate(lists, parts, bits, &state);
    }
}

bool lb_gen_simple(lb_gen_source *sources, uint64_t count, const lb_limits *limits,
                   const lb_gen **gens, lb_error *error) {
    enum { MOST_COMBINED = 1 << 13 };
    int inputs = sources->op->inputs, parts = 0;
    list lists[MOST_PARTS];
    lb_value *values = lb_arena_alloc(sources->arena, (size_t)inputs * count, sizeof *values);
    size_t room = inputs == 1 ? count : MOST_COMBINED;
    uint64_t *space = calloc(2 * (size_t)inputs * room, sizeof *space);
    bool ok = (values && space) || lb_out_of_memory(error);
    for (int i = 0; ok && i < inputs; i++) {
        for (int part = 0; part < lb_part_count(sources[i].type); part++, parts++) {
            lists[parts] = (list){.bits = space + (size_t)parts * room, .room = room};
            start_list(&lists[parts], lb_types[sources[i].type].part, limits ? &limits[i] : NULL);
        }
    }
    for (uint64_t index = 0; parts && index < count; index++) {
        uint64_t bits[MOST_PARTS] = {lists->bits[index % lists->count]};
        if (parts > 1)
            combine(lists, parts, index, count, bits);
        for (int i = 0, k = 0; i < inputs; i++)
            for (int part = 0; part < lb_part_count(sources[i].type); part++)
                values[(uint64_t)i * count + index].part[part] = bits[k++];
    }
    free(space);
    for (int i = 0; ok && i < inputs; i++)
        ok = (gens[i] = lb_gen_values(&sources[i], values + (uint64_t)i * count, count, error));
    return ok;
}
