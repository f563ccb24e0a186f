/* Each block of a quantizer's input has one maximum, and its other elements lie on and beside the
 * ties of the scale that is due for it. */
#include "engine/inputs/block_families.h"

#include <inttypes.h>
#include <math.h>

#include "core/random.h"
#include "ref/blocks/rules.h"

enum { NORMAL, ZEROS, TINY, SPECIALS, SHORT, MAXIMA, PAIRS, FAMILIES };
static const char *const names[] = {"normal", "zeros",  "tiny",  "specials",
                                    "short",  "maxima", "pairs", NULL};

enum { IN_A_CALL = 1 << 22, IN_A_FAMILY = 1 << 23, MOST_PARTS = 256, LINES = 32 };

lb_blocking lb_blocking_of(const lb_params *params) {
    return params->block.length ? params->block : (lb_blocking){0, lb_usual_length(params->in[1])};
}

int64_t lb_short_length(const lb_params *params, int64_t block, int which) {
    int64_t length = which == 0 ? 5 * block / 2 : which == 1 ? 3 * block + 1 : 5 * block - 1;
    return length + (params->packed && length % 2 ? (which == 1 ? 1 : -1) : 0);
}

static int axis_of(const lb_params *params) {
    return params->axes.count ? *params->axes.axis : -1;
}

/* The other axes are `lead`, or else have so many lines between them. */
static bool make_sizing(const lb_params *params, const lb_sizes *sizes, int64_t n, int64_t lines,
                        lb_sizing *out, lb_tiles *tiles, lb_error *error) {
    int axis = axis_of(params);
    lb_shape lead = {.rank = axis >= 0 ? axis + 1 : axis < -1 ? -axis - 1 : 1};
    for (int i = 0; i < lead.rank; i++)
        lead.extent[i] = i + 1 < lead.rank ? 1 : lines;
    lead = sizes->has_lead ? sizes->lead : lead;
    axis += axis < 0 ? lead.rank + 1 : 0;
    if (lead.rank >= LB_MAX_RANK || axis < 0 || axis > lead.rank)
        return lb_fail(error, "axis %d is out of range", axis_of(params));
    *out = (lb_sizing){.input = {{.rank = lead.rank + 1}}};
    for (int i = 0; i <= lead.rank; i++)
        out->input->extent[i] = i == axis ? n : lead.extent[i - (i > axis)];
    lb_append(out->words, sizeof out->words, "n=%" PRId64 " lead=%s", n,
              lb_format_shape(&lead).text);
    if (!lb_cut_tiles(lb_blocking_of(params), axis, out->input, tiles, error))
        return false;
    if (!lb_quantizes(params->scheme) && params->block.length != LB_WHOLE_TENSOR)
        out->input[1] = tiles->scales;
    return true;
}

typedef struct {
    const lb_params *params;
    const lb_sizes *sizes;
    lb_blocks_wanted *wanted;
    lb_sizing_taker *take;
    void *context;
} listing;

static bool list_family(const listing *it, int family, int64_t n, bool is_short, lb_error *error) {
    const lb_blocking block = it->params->block;
    int64_t step = block.rows ? block.rows : block.length == LB_WHOLE_TENSOR ? 2 : LINES;
    lb_sizing sizing;
    lb_tiles tiles;
    if (!make_sizing(it->params, it->sizes, n, step, &sizing, &tiles, error))
        return false;
    bool is_fixed = it->sizes->has_lead || block.length == LB_WHOLE_TENSOR;
    int64_t blocks =
        it->wanted(it->params, family, tiles.high * tiles.wide,
                   !is_fixed && tiles.cols % tiles.wide + tiles.rows % tiles.high == 0);
    int64_t steps = lb_parts_in(blocks, lb_shape_count(&tiles.scales)),
            most = lb_parts_in(IN_A_CALL, lb_shape_count(sizing.input));
    steps = is_fixed || !steps ? 1 : steps < most ? steps : most;
    if (!make_sizing(it->params, it->sizes, n, step * steps + (is_short && block.rows ? 3 : 0),
                     &sizing, &tiles, error))
        return false;
    int64_t parts = lb_parts_in(blocks, lb_shape_count(&tiles.scales));
    sizing.families = 1U << family;
    for (; sizing.part < parts && !(is_fixed && sizing.part == MOST_PARTS); sizing.part++)
        if (!it->take(it->context, &sizing, error))
            return false;
    return true;
}

bool lb_list_block_sizings(const lb_params *params, const lb_sizes *sizes, int families,
                           int is_short, lb_blocks_wanted *wanted, lb_sizing_taker *take,
                           void *context, lb_error *error) {
    const listing it = {params, sizes, wanted, take, context};
    const struct lb_lengths *given = &sizes->letter['n' - 'a'];
    int64_t block = lb_blocking_of(params).length > 0 ? lb_blocking_of(params).length : 16;
    if (sizes->letter['j' - 'a'].count)
        return lb_fail(error, "sizes: j follows from n and block");
    for (int family = 0; family < families; family++) {
        bool shortens = family == is_short;
        int count = given->count ? (shortens ? 0 : given->count) : shortens ? LB_SHORT_LENGTHS : 1;
        for (int i = 0; i < count; i++)
            if (!list_family(&it, family,
                             given->count ? given->length[i]
                             : shortens   ? lb_short_length(params, block, i)
                                          : (block < 64 ? 8 : 2) * block,
                             shortens, error))
                return false;
    }
    return true;
}

/* f32 has these in each binade, with their neighbours, and one value at random. Then come five
 * values around each tie of an e4m3fn scale. */
static const double thresholds[] = {1, 1.5, 1.75, 1.875, 1.9375};
enum { BINADES = 278, IN_A_BINADE = 16, SCALE_TIES = 126, AT_A_TIE = 5 };

static int64_t count_maxima(const lb_params *params) {
    const lb_type_info *type = &lb_types[params->in[0]];
    return 2 * (type->size == 2 ? (int64_t)type->infinity
                                : BINADES * IN_A_BINADE + (params->scheme == LB_NVFP4_QUANTIZER) *
                                                              SCALE_TIES * AT_A_TIE);
}

/* Those that hold each element up to a maximum, which has a sign in its last bit. */
static int64_t blocks_of_pairs(int64_t maximum, int64_t size) {
    return lb_parts_in((maximum | 1) + 1, size - 1);
}

static int64_t wanted(const lb_params *params, int family, int64_t size, bool are_whole) {
    int64_t count = family == MAXIMA ? count_maxima(params) : 256;
    if (family != PAIRS) {
        int64_t most = lb_parts_in(family == MAXIMA ? IN_A_FAMILY : IN_A_FAMILY / 32, size);
        return count < most ? count : most;
    }
    count = 0;
    bool has_pairs = lb_types[params->in[0]].size == 2 && are_whole && size >= 4 && size <= 1 << 14;
    for (int64_t i = 0, end = has_pairs ? count_maxima(params) : 0; i < end; i++)
        count += blocks_of_pairs(i, size);
    return count;
}

static bool list(const lb_params *params, const lb_sizes *sizes, lb_sizing_taker *take,
                 void *context, lb_error *error) {
    return lb_list_block_sizings(params, sizes, FAMILIES, SHORT, wanted, take, context, error);
}

/* With the first, torchao and Transformer Engine round a tie of the scale to different sides. */
uint64_t lb_draw_tensor_scale(uint64_t key) {
    return lb_nearest_float(&lb_types[LB_F32], key % 4 ? 4.0625 / 2688 : 37.3);
}

typedef struct {
    lb_format format;
    lb_grid grid;
    int family;
    uint64_t key;
    int64_t marks; /* the elements' values, and the ties between them: */
    double mark[256];
    int64_t maximum, start, end; /* for the pairs: a maximum, and the blocks that have it */
} drawing;

typedef struct {
    uint64_t key;
    int64_t place;         /* of the maximum */
    uint64_t top, bound;   /* its bits, and the largest magnitude of the others */
    int64_t special_place; /* or -1 */
    uint64_t special;
    double scale;
    int64_t pair; /* the first element of the pairs that it has */
} block;

/* The magnitude that is some steps from the nearest to a size. */
static uint64_t beside(const drawing *d, double size, int64_t steps) {
    int64_t largest = (int64_t)d->format.wide->largest;
    size = lb_smaller(size, d->grid.huge);
    uint64_t units = lb_bits_of(size * lb_units_per_one(d->grid, size) + 0x1p52) & UINT32_MAX;
    int64_t near = (int64_t)lb_grid_bits(d->grid, size, units) + steps;
    return (uint64_t)(near < 0 ? 0 : near > largest ? largest : near);
}

static uint64_t listed_maximum(const drawing *d, int64_t index, uint64_t bits) {
    static const int steps[AT_A_TIE] = {-40, -1, 0, 1, 40};
    const lb_format *format = &d->format;
    int64_t slot = index % IN_A_BINADE, tie = index - (int64_t)BINADES * IN_A_BINADE;
    if (format->wide->size == 2)
        return (uint64_t)index;
    if (tie >= 0) {
        const double *scale = format->scale_value + tie / AT_A_TIE;
        return beside(d, (scale[0] + scale[1]) / 2 * format->top * format->whole,
                      steps[tie % AT_A_TIE]);
    }
    bool is_listed = slot < 3 * (int64_t)LB_COUNT(thresholds);
    double m = is_listed ? thresholds[slot / 3] : 1 + (double)(bits >> 40) * 0x1p-24;
    return beside(d, ldexp(m, (int)(index / IN_A_BINADE) - 149), slot % 3 - 1);
}

static block block_of_pairs(drawing *d, int64_t number, int64_t size) {
    int64_t last = count_maxima(d->format.params) - 1;
    while (number < d->start)
        d->end = d->start, d->start -= blocks_of_pairs(--d->maximum, size);
    while (d->maximum < last && number >= d->end)
        d->start = d->end, d->end += blocks_of_pairs(++d->maximum, size);
    uint64_t top = (uint64_t)d->maximum;
    return (block){.place = number % size,
                   .top = lb_with_sign(d->format.wide, top & 1, top / 2),
                   .bound = top | 1,
                   .special_place = -1,
                   .pair = (number - d->start) * (size - 1)};
}

static block block_at(drawing *d, int64_t number, int64_t size) {
    enum { STRIDE = 7919 }; /* a prime, so that neighbours differ and all have their turn */
    if (d->family == PAIRS)
        return block_of_pairs(d, number, size);
    const lb_type_info *type = d->format.wide;
    uint64_t key = lb_hash(d->key, (uint64_t)number), bits = lb_random(key, UINT32_MAX);
    int64_t index = number * STRIDE % count_maxima(d->format.params);
    bool is_odd = number % 3 != 2; /* the others stand between those of a family's own */
    uint64_t top =
        d->family == MAXIMA            ? listed_maximum(d, index / 2, bits)
        : d->family == ZEROS && is_odd ? 0
        : d->family == TINY && is_odd
            ? 1 + (bits >> 8) % ((uint64_t)(type->emin < -14 ? 20 : 2) << type->fraction_bits >>
                                 (bits % 4 ? 0 : bits / 4 % (unsigned)type->fraction_bits))
            : beside(d, ldexp(1 + (double)(bits >> 40) * 0x1p-24, (int)(bits % 9) - 4), 0);
    double most = (double)lb_size_of(type, top);
    /* Each place comes twice, for the two signs. The last is first, and few span a tile. */
    int64_t place = number < 2 ? size - 1 : (number / 2 - 1) * STRIDE % size;
    bool is_negative = (d->family == MAXIMA ? (uint64_t)index : bits >> 10) & 1;
    block it = {key, place, lb_with_sign(type, is_negative, top),
                bits >> 8 & 1 ? top : beside(d, most / 4, 0), .special_place = -1};
    it.scale = lb_scale_value(&d->format, lb_due_scale(&d->format, (lb_contents){.most = most})) *
               d->format.whole;
    if (d->family == SPECIALS && is_odd) {
        const uint64_t kinds[] = {type->nan, type->infinity, lb_last_nan(type), type->infinity,
                                  lb_signalling_nan(type)};
        it.special_place = (it.place + 1) % size;
        it.special = lb_with_sign(type, bits >> 9 & 1, kinds[number % (int64_t)LB_COUNT(kinds)]);
    }
    return it;
}

LB_INLINE uint64_t element_at(const drawing *d, const block *it, int64_t place) {
    const uint64_t sign = d->format.wide->sign;
    if (place == it->special_place)
        return it->special;
    if (place == it->place)
        return it->top;
    uint64_t bits = lb_random(it->key, (uint64_t)place);
    int64_t mark = (int64_t)((bits >> 32) * (uint64_t)d->marks >> 32);
    uint64_t size =
        d->family == NORMAL
            ? beside(d, fabs(lb_normal_of(bits)) * it->scale * d->format.top / 4, 0)
            : beside(d, d->mark[mark] * it->scale, (int64_t)((bits >> 1 & 255) % 3) - 1);
    return (size < it->bound ? size : it->bound) | (bits & 1) * sign;
}

/* Each element in turn, up to the bound. */
LB_VECTORIZED(void, fill_pairs, (it, place, count, out), const block *it, int64_t place,
              size_t count, uint16_t *restrict out) {
    const int32_t first = (int32_t)(it->pair + place), top = (int32_t)(it->place - place),
                  bound = (int32_t)it->bound;
    for (int32_t i = 0; i < (int32_t)count; i++) {
        int32_t pair = first + i - (i > top);
        pair = pair < bound ? pair : bound;
        out[i] = (uint16_t)(pair >> 1 | pair << 15);
    }
    if (top >= 0 && top < (int32_t)count)
        out[top] = (uint16_t)it->top;
}

static bool draw(const lb_params *params, const lb_sizing *sizing, int family, uint64_t key,
                 int input, uint64_t first, size_t count, void *out, lb_error *error) {
    const lb_type_info *type = &lb_types[params->in[input]];
    drawing d = {.grid = lb_grid_of(type), .family = family, .key = key, .maximum = -1};
    uint64_t whole = lb_draw_tensor_scale(family == MAXIMA ? 1 : key);
    lb_tiles tiles;
    if (input)
        return lb_store_bits(out, type->size, 0, whole), true;
    if (!lb_find_tiles(params, 0, sizing->input, &tiles, error))
        return false;
    lb_format_start(&d.format, params);
    d.format.whole = params->has_optional ? (double)lb_to_real(&lb_types[LB_F32], whole) : 1;
    for (uint64_t i = 0; i <= 2 * d.format.data->largest + 1; i++)
        d.mark[d.marks++] =
            (double)(lb_size_of(d.format.data, i / 2) + lb_size_of(d.format.data, (i + 1) / 2)) / 2;
    const int64_t before = sizing->part * lb_shape_count(&tiles.scales);
    for (size_t done = 0; done < count;) { /* along one row */
        int64_t row = (int64_t)(first + done) / tiles.cols,
                col = (int64_t)(first + done) % tiles.cols, number = lb_tile_at(&tiles, row, col);
        lb_tile tile = lb_tile_of(&tiles, number);
        for (size_t run; col < tiles.cols && done < count;
             done += run, tile.col = col += (int64_t)run) {
            tile.wide = tiles.cols - tile.col < tiles.wide ? tiles.cols - tile.col : tiles.wide;
            const block it = block_at(&d, before + number++, tile.high * tile.wide);
            int64_t place = (row - tile.row) * tile.wide + col - tile.col;
            run = (size_t)(tile.col + tile.wide - col);
            run = run < count - done ? run : count - done;
            if (family == PAIRS)
                fill_pairs(&it, place, run, (uint16_t *)out + done);
            for (size_t i = 0; i < run && family != PAIRS; i++)
                lb_store_bits(out, type->size, done + i, element_at(&d, &it, place + (int64_t)i));
        }
    }
    return true;
}

const lb_families lb_quantizer_families = {names, list, draw, .nightly = 1U << PAIRS};
