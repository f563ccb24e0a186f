/* The default inputs of dequantize and of the scaled product: elements, each with its scales. */
#include <inttypes.h>
#include <math.h>

#include "core/random.h"
#include "engine/inputs/block_families.h"
#include "ref/blocks/rules.h"

/* The two ops share the first two. */
enum { NORMAL, SHORT, CODES, DEQUANTIZER_FAMILIES };
enum { POSITIVE = SHORT + 1, WHOLE, SPARSE, EXTREMES, SPECIALS, ELEMENTS, PRODUCT_FAMILIES };
static const char *const dequantizer_names[] = {"normal", "short", "codes", NULL};
static const char *const product_names[] = {"normal",   "short",    "positive", "whole", "sparse",
                                            "extremes", "specials", "codes",    NULL};

static uint64_t nearest(const lb_type_info *type, double x) {
    x = fmax(-lb_largest_of(type), fmin(x, lb_largest_of(type)));
    return type->kind == LB_INTEGER ? (uint64_t)(int64_t)rint(x) & type->all_ones
                                    : lb_nearest_float(type, x);
}

static uint64_t normal_element(const lb_type_info *type, uint64_t bits) {
    return nearest(type, lb_normal_of(bits) * lb_largest_of(type) / 4);
}

/* It brings such elements near to N(0, 1), times 1/4 to 4. */
static uint64_t normal_scale(const lb_type_info *type, const lb_type_info *data, uint64_t bits) {
    double size = ldexp(1 + (double)(bits >> 40) * 0x1p-24, (int)(bits % 4)) / lb_largest_of(data);
    return nearest(type, fmax(size, ldexp(1, type->emin)));
}

static int64_t wanted(const lb_params *params, int family, int64_t size, bool are_whole) {
    (void)are_whole;
    int64_t codes = (int64_t)lb_types[params->in[0]].all_ones + 1;
    return family == CODES ? 256 * lb_parts_in(codes, size) : 1 + (1 << 12) / size;
}

static bool list_for_dequantizer(const lb_params *params, const lb_sizes *sizes,
                                 lb_sizing_taker *take, void *context, lb_error *error) {
    return lb_list_block_sizings(params, sizes, DEQUANTIZER_FAMILIES, SHORT, wanted, take, context,
                                 error);
}

/* Each 256 blocks have every byte as a scale, but for a sign, and the next run of the codes. */
static uint64_t scale_code(const lb_type_info *type, int64_t block, uint64_t bits) {
    uint64_t byte = (uint64_t)block * 37 % 256;
    return type->size == 1 ? byte & ~type->sign : (byte / 2 + 64) << 23 | bits >> 41;
}

static bool draw_for_dequantizer(const lb_params *params, const lb_sizing *sizing, int family,
                                 uint64_t key, int input, uint64_t first, size_t count, void *out,
                                 lb_error *error) {
    const lb_type_info *type = &lb_types[params->in[input]];
    lb_tiles tiles;
    if (!lb_find_tiles(params, 0, sizing->input, &tiles, error))
        return false;
    int64_t before = sizing->part * lb_shape_count(&tiles.scales);
    for (size_t i = 0; i < count; i++) {
        int64_t at = (int64_t)(first + i), row = at / tiles.cols, col = at % tiles.cols;
        uint64_t bits = lb_random(lb_hash(key, (uint64_t)input), first + i);
        int64_t place = row % tiles.rows % tiles.high * tiles.wide + col % tiles.wide,
                code = (before + lb_tile_at(&tiles, row, col)) / 256 * tiles.high * tiles.wide;
        lb_store_bits(out, type->size, i,
                      input == 2        ? lb_draw_tensor_scale(key)
                      : family == CODES ? (input ? scale_code(type, before + at, bits)
                                                 : (uint64_t)(code + place) & type->all_ones)
                      : input           ? normal_scale(type, &lb_types[params->in[0]], bits)
                                        : normal_element(type, bits));
    }
    return true;
}

const lb_families lb_dequantizer_families = {dequantizer_names, list_for_dequantizer,
                                             draw_for_dequantizer, .nightly = 0};

/* The usual calls. k is counted in blocks, and 0 stands for a short last one. */
static const struct {
    int m, k, n;
} usuals[] = {{24, 1, 16}, {64, 2, 64},  {19, 3, 46},   {23, 0, 22}, {21, 0, 18},
              {17, 0, 20}, {133, 8, 34}, {18, 33, 134}, {9, 128, 10}};

static bool take_product(const lb_params *params, const lb_sizes *sizes, const int64_t mkn[3],
                         unsigned families, lb_sizing_taker *take, void *context, lb_error *error) {
    const lb_blocking block = lb_blocking_of(params);
    lb_sizing it = {.families = families};
    lb_tiles tiles;
    if (sizes->lead.rank + 2 > LB_MAX_RANK)
        return lb_fail(error, "an input is past the limit of %d axes", LB_MAX_RANK);
    lb_append(it.words, sizeof it.words, "m=%" PRId64 " k=%" PRId64 " n=%" PRId64 "%s%s", mkn[0],
              mkn[1], mkn[2], sizes->lead.rank ? " lead=" : "",
              sizes->lead.rank ? lb_format_shape(&sizes->lead).text : "");
    for (int side = 0; side < 2; side++) {
        lb_shape *shape = &it.input[side ? 2 : 0];
        *shape = sizes->lead;
        shape->extent[shape->rank++] = mkn[side];
        shape->extent[shape->rank++] = mkn[side + 1];
        if (!lb_cut_tiles(block.rows && !side ? (lb_blocking){0, block.rows} : block, -1 - side,
                          shape, &tiles, error))
            return false;
        shape[1] = block.length == LB_WHOLE_TENSOR ? (lb_shape){0} : tiles.scales;
    }
    return take(context, &it, error);
}

static bool list_for_product(const lb_params *params, const lb_sizes *sizes, lb_sizing_taker *take,
                             void *context, lb_error *error) {
    const lb_blocking block = lb_blocking_of(params);
    const int64_t length = block.rows ? block.rows : block.length > 0 ? block.length : 32;
    const struct lb_lengths *m = &sizes->letter['m' - 'a'], *k = &sizes->letter['k' - 'a'],
                            *n = &sizes->letter['n' - 'a'];
    unsigned families = (1U << PRODUCT_FAMILIES) - 1 - (1U << SHORT);
    if (params->in[1] != LB_E8M0 || params->in[3] != LB_E8M0)
        families &= ~(1U << EXTREMES);
    for (const char *letter = "ijpq"; *letter; letter++)
        if (sizes->letter[*letter - 'a'].count)
            return lb_fail(error, "sizes: %c follows from m, k, n and block", *letter);
    int rows = m->count ? m->count : 1, cols = n->count ? n->count : 1, shorts = 0;
    for (int i = 0; i < (k->count ? k->count : (int)LB_COUNT(usuals)); i++) {
        size_t usual = k->count ? 2 : (size_t)i;
        int64_t blocks = usuals[usual].k, inner = k->count ? k->length[i]
                                                  : blocks
                                                      ? blocks * length
                                                      : lb_short_length(params, length, shorts++);
        for (int turn = 0; turn < rows * cols; turn++)
            if (!take_product(params, sizes,
                              (int64_t[]){m->count ? m->length[turn / cols] : usuals[usual].m,
                                          inner,
                                          n->count ? n->length[turn % cols] : usuals[usual].n},
                              blocks ? families : 1U << SHORT, take, context, error))
                return false;
    }
    return true;
}

/* An element or a scale. `along` counts along k, and `line` is its row of a or its column of b. */
typedef struct {
    const lb_type_info *type, *data;
    int family;
    bool is_b;
    int64_t along, length, line;
    uint64_t bits;
} spot;

static uint64_t element_at(const spot *it) {
    const lb_type_info *type = it->type;
    double sign = it->bits >> 63 ? -1 : 1;
    if (it->family == WHOLE || it->family == EXTREMES)
        return nearest(type, sign * fmin((double)(2 + it->bits % 3), floor(lb_largest_of(type))));
    if (it->family == SPARSE && !it->is_b)
        return it->along == (it->line % 2 ? 0 : it->length - 1)
                   ? nearest(type, sign * lb_largest_of(type))
                   : 0;
    if (it->family == ELEMENTS) { /* each result is one term, so no small one hides */
        uint64_t size = (it->is_b ? it->bits >> 8 : (uint64_t)it->line) % (type->largest + 1);
        return it->is_b || it->along == it->line % it->length
                   ? nearest(type, sign * (double)lb_size_of(type, size))
                   : 0;
    }
    if (it->family == SPECIALS && it->line == 7 && it->along == 0 && type->kind == LB_FLOAT &&
        lb_is_infinite(type, type->infinity))
        return type->infinity;
    if (it->family == SPECIALS) /* all are positive, or an infinite scale would give NaN too */
        return type->nan && it->line == 5 && it->along == it->length - 1
                   ? type->nan
                   : nearest(type, lb_largest_of(type) / (double)(2 + it->bits % 3));
    return it->family == POSITIVE
               ? nearest(type, fabs(lb_normal_of(it->bits)) * lb_largest_of(type) / 4)
               : normal_element(type, it->bits);
}

/* In `extremes` the least bytes of one side meet such large ones of the other that the terms are
 * ordinary, and that no order of scaling a block's sum overflows. */
static uint64_t scale_at(const spot *it) {
    if (it->family == WHOLE)
        return nearest(it->type, it->bits % 2 ? 1 : 2);
    if (it->family == EXTREMES)
        return it->along % 2 == it->is_b ? (uint64_t)(it->line % 2) : 127 + 108;
    if (it->family == SPECIALS && it->line == 2 && it->along == (it->is_b ? 0 : it->length - 1))
        return it->type->nan;
    return normal_scale(it->type, it->data, it->bits);
}

static bool draw_for_product(const lb_params *params, const lb_sizing *sizing, int family,
                             uint64_t key, int input, uint64_t first, size_t count, void *out,
                             lb_error *error) {
    const lb_shape *shape = &sizing->input[input];
    const int64_t cols = shape->rank ? shape->extent[shape->rank - 1] : 1,
                  rows = shape->rank ? shape->extent[shape->rank - 2] : 1;
    spot it = {&lb_types[params->in[input]], &lb_types[params->in[input & 2]], family,
               .is_b = input >= 2};
    (void)error;
    key = lb_hash(key, (uint64_t)input);
    it.length = it.is_b ? rows : cols;
    for (size_t i = 0; i < count; i++) {
        int64_t row = (int64_t)(first + i) / cols % rows, col = (int64_t)(first + i) % cols;
        it.along = it.is_b ? row : col;
        it.line = it.is_b ? col : row;
        it.bits = lb_random(key, first + i);
        lb_store_bits(out, it.type->size, i, input % 2 ? scale_at(&it) : element_at(&it));
    }
    return true;
}

const lb_families lb_scaled_product_families = {product_names, list_for_product, draw_for_product,
                                                .nightly = 0};
