#include "ref/blocks/referee.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool quantizes(const lb_referee *it) {
    return lb_quantizes(it->format.params->scheme);
}

static const void *fetch(const lb_referee *it, int operand, int64_t first, int64_t count) {
    return it->fetch(it->context, operand, (uint64_t)first, (size_t)count);
}

bool lb_referee_start(lb_referee *it, const lb_params *params, const lb_shape *shape,
                      lb_fetch *source, void *context, lb_error *error) {
    lb_format_start(&it->format, params);
    it->fetch = source;
    it->context = context;
    it->known = -1;
    if (params->has_optional)
        lb_array_to_doubles(LB_F32, fetch(it, params->inputs - 1, 0, 1), 1, &it->format.whole);
    double whole = it->format.whole;
    return (!quantizes(it) || (whole > 0 && isfinite(whole)) ||
            lb_fail(error, "the tensor's scale must be positive and finite, and is %g", whole)) &&
           lb_find_tiles(params, 0, shape, &it->tiles, error);
}

static void decode(const lb_format *format, const lb_type_info *type, const void *bits,
                   size_t count, double *out) {
    for (size_t i = 0; i < count && type->size == 1; i++)
        out[i] = format->data_value[((const uint8_t *)bits)[i]];
    if (type->size > 1)
        lb_array_to_doubles(type->part, bits, count, out);
}

LB_VECTORIZED(void, spread_row, (format, bits, skipped, wide, count, out), const lb_format *format,
              const void *bits, size_t skipped, size_t wide, size_t count, double *restrict out) {
    for (size_t i = 0, k = 0, end = wide - skipped; i < count; end += wide, k++) {
        double scale =
            lb_scale_value(format, lb_load_bits(bits, format->scale->size, k)) * format->whole;
        for (size_t stop = end < count ? end : count; i < stop; i++)
            out[i] = scale;
    }
}

/* Fills the first two of the triples. */
static void load(lb_referee *it, int64_t first, int64_t count) {
    const lb_tiles *tiles = &it->tiles;
    const lb_format *format = &it->format;
    decode(format, quantizes(it) ? format->wide : format->data, fetch(it, 0, first, count),
           (size_t)count, it->triples.given);
    for (int64_t done = 0, run; done < count; done += run) {
        int64_t row = (first + done) / tiles->cols, col = (first + done) % tiles->cols;
        int64_t skipped = col % tiles->wide;
        run = lb_fewer(count - done, tiles->cols - col);
        spread_row(format,
                   fetch(it, quantizes(it) ? LB_OUT + LB_SCALE : 1, lb_tile_at(tiles, row, col),
                         (skipped + run - 1) / tiles->wide + 1),
                   (size_t)skipped, (size_t)tiles->wide, (size_t)run, it->triples.scale + done);
    }
}

static int64_t block_at(const lb_referee *it, int64_t position) {
    return lb_tile_at(&it->tiles, position / it->tiles.cols, position % it->tiles.cols);
}

/* One element at a time. */
static lb_contents contents_of(lb_referee *it, int64_t block) {
    if (it->known == block)
        return it->contents;
    const lb_type_info *type = it->format.wide;
    const lb_tile tile = lb_tile_of(&it->tiles, block);
    lb_contents found = {0};
    uint64_t most = 0;
    for (int64_t row = tile.row; row < tile.row + tile.high; row++) {
        for (int64_t done = 0; done < tile.wide; done += LB_BLOCK) {
            int64_t count = lb_fewer(LB_BLOCK, tile.wide - done);
            const void *x = fetch(it, 0, row * it->tiles.cols + tile.col + done, count);
            for (size_t i = 0; i < (size_t)count; i++) {
                uint64_t size = lb_magnitude(type, lb_load_bits(x, type->size, i));
                found.has_nan |= size > type->infinity;
                found.has_infinity |= size == type->infinity;
                most = size < type->infinity && size > most ? size : most;
            }
        }
    }
    found.most = (double)lb_size_of(type, most);
    it->known = block;
    return it->contents = found;
}

/* The largest magnitudes of consecutive blocks, NaNs included. */
static void find_maxima(const lb_referee *it, int64_t first, int64_t count, uint32_t *most) {
    const lb_tiles *tiles = &it->tiles;
    memset(most, 0, (size_t)count * sizeof *most);
    for (int64_t done = 0, run; done < count; done += run) {
        const lb_tile tile = lb_tile_of(tiles, first + done);
        run = lb_fewer(count - done, tiles->across - (first + done) % tiles->across);
        int64_t width = lb_fewer(run * tiles->wide, tiles->cols - tile.col);
        for (int64_t row = tile.row; row < tile.row + tile.high; row++) {
            for (int64_t at = 0; at < width; at += LB_BLOCK) {
                int64_t now = lb_fewer(LB_BLOCK, width - at);
                lb_raise_maxima(it->format.wide,
                                fetch(it, 0, row * tiles->cols + tile.col + at, now), (size_t)now,
                                (size_t)(at % tiles->wide), (size_t)tiles->wide,
                                most + done + at / tiles->wide);
            }
        }
    }
}

static void rule_on_scales(lb_referee *it, const lb_leeway *leeway, bool singly, int64_t first,
                           size_t count, uint8_t *rulings) {
    const lb_format *format = &it->format;
    const lb_type_info *wide = format->wide;
    uint32_t most[LB_BLOCK], bits[LB_BLOCK] = {0};
    find_maxima(it, first, (int64_t)count, most);
    for (size_t i = 0; i < count; i++)
        lb_store_bits(bits, wide->size, i, most[i]);
    lb_array_to_doubles(wide->part, bits, count, it->triples.given);
    const void *scales = fetch(it, LB_OUT + LB_SCALE, first, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        uint64_t got = lb_load_bits(scales, format->scale->size, i);
        lb_contents block = singly || most[i] >= wide->infinity
                                ? contents_of(it, first + (int64_t)i)
                                : (lb_contents){.most = it->triples.given[i]};
        bool has_rules =
            format->params->scheme == LB_MX_QUANTIZER && most[i] && most[i] < wide->infinity;
        unsigned rules = has_rules ? lb_rules_giving(format, block.most, got) : 0;
        rulings[i] = rules >> format->params->rule & 1
                         ? LB_CALLED_RIGHT
                         : (uint8_t)lb_rule_on_scale(format, leeway, block, got);
        it->refuted |= has_rules && rulings[i] != LB_CALLED_ALLOWED ? ~rules : 0;
    }
}

static lb_ruling rule_on_one(lb_referee *it, const lb_leeway *leeway, int64_t position, size_t i) {
    const lb_triples *in = &it->triples;
    lb_ruling ruling = (quantizes(it) ? lb_rule_on_element : lb_rule_on_product)(
        &it->format, leeway, in->given[i], in->scale[i], in->got[i]);
    if (ruling != LB_CALLED_WRONG || !quantizes(it) || !leeway->any_nonfinite)
        return ruling;
    lb_contents block = contents_of(it, block_at(it, position));
    return block.has_nan || block.has_infinity ? LB_CALLED_ALLOWED : LB_CALLED_WRONG;
}

void lb_referee_rule(lb_referee *it, const lb_leeway *leeway, bool singly, int output,
                     uint64_t first, size_t count, uint8_t *rulings) {
    if (output == LB_SCALE)
        return rule_on_scales(it, leeway, singly, (int64_t)first, count, rulings);
    const lb_format *format = &it->format;
    const lb_type_info *type = quantizes(it) ? format->data : format->wide;
    const void *got = fetch(it, LB_OUT, (int64_t)first, (int64_t)count);
    load(it, (int64_t)first, (int64_t)count);
    decode(format, type, got, count, it->triples.got);
    if (singly)
        memset(rulings, LB_CALLED_WRONG, count);
    else
        (quantizes(it) ? lb_screen_elements : lb_screen_products)(format, &it->triples, count,
                                                                  rulings);
    for (uint8_t *at = rulings; (at = memchr(at, LB_CALLED_WRONG, count - (size_t)(at - rulings)));
         at++) {
        size_t i = (size_t)(at - rulings);
        if (lb_load_bits(got, type->size, i) <= type->all_ones) /* stray bits are no NaN */
            *at = (uint8_t)rule_on_one(it, leeway, (int64_t)(first + i), i);
    }
}

uint64_t lb_referee_due(lb_referee *it, int output, uint64_t position) {
    if (output == LB_SCALE)
        return lb_due_scale(&it->format, contents_of(it, (int64_t)position));
    load(it, (int64_t)position, 1);
    return (quantizes(it) ? lb_due_element : lb_due_product)(&it->format, *it->triples.given,
                                                             *it->triples.scale);
}

static void append_scale(const lb_format *format, uint64_t bits, char *text, size_t size) {
    lb_append(text, size, "%s (%s)", lb_format_decimal(format->scale->part, lb_real(bits)).text,
              lb_format_bits(format->scale->part, lb_real(bits)).text);
}

void lb_referee_describe(lb_referee *it, int output, uint64_t position, char *text, size_t size) {
    const lb_format *format = &it->format;
    const lb_shape *shape = &it->tiles.scales;
    int64_t block = output == LB_SCALE ? (int64_t)position : block_at(it, (int64_t)position);
    if (output != LB_SCALE) {
        load(it, (int64_t)position, 1);
        lb_append(text, size, "%s is %.9g, and ", quantizes(it) ? "x" : "the element",
                  *it->triples.given);
    }
    lb_append(text, size, "block [");
    for (int64_t axis = 0, stride = lb_shape_count(shape); axis < shape->rank; axis++) {
        stride /= shape->extent[axis];
        lb_append(text, size, "%s%" PRId64, axis ? ", " : "", block / stride % shape->extent[axis]);
    }
    lb_append(text, size, "] has ");
    lb_contents contents = quantizes(it) ? contents_of(it, block) : (lb_contents){0};
    if (quantizes(it))
        lb_append(text, size, "%sthe maximum %.9g and ",
                  contents.has_nan        ? "a NaN, "
                  : contents.has_infinity ? "an infinity, "
                                          : "",
                  contents.most);
    uint64_t scale = lb_load_bits(fetch(it, quantizes(it) ? LB_OUT + LB_SCALE : 1, block, 1),
                                  format->scale->size, 0);
    lb_append(text, size, "the scale ");
    append_scale(format, scale, text, size);
    if (format->params->has_optional)
        lb_append(text, size, " under a tensor's scale of %.9g", format->whole);
    if (!quantizes(it))
        return;
    uint64_t due = lb_due_scale(format, contents);
    lb_append(text, size, due == scale ? ", which" : ", where ");
    if (due != scale)
        append_scale(format, due, text, size);
    lb_append(text, size, " was due");
    double implied = lb_scale_value(format, scale) * format->largest;
    if (output == LB_SCALE && format->params->scheme == LB_F32_QUANTIZER && !format->eps &&
        implied > 2 * contents.most && implied < 0x1p-10 && contents.most > 0)
        lb_append(text, size, "; if the kernel raises a small maximum, give eps=%.6g", implied);
}

typedef struct {
    const lb_params *params;
    const void *const *data;
} pair;

static const void *fetch_of_pair(void *context, int operand, uint64_t first, size_t count) {
    const pair *it = context;
    (void)count;
    return (const char *)it->data[operand] + first * lb_types[it->params->in[operand]].size;
}

double *lb_dequantized(const lb_params *params, int input, const lb_shape *shape,
                       const void *const *data, lb_error *error) {
    const lb_params own = {.in = {params->in[input], params->in[input + 1]},
                           .scheme = LB_DEQUANTIZER};
    lb_referee it = {.fetch = fetch_of_pair, .context = &(pair){&own, data + input}};
    int64_t total = lb_shape_count(&shape[input]);
    if (!lb_find_tiles(params, input, shape, &it.tiles, error))
        return NULL;
    double *values = malloc((size_t)total * sizeof *values);
    if (!values)
        lb_error_set(error, "out of memory");
    lb_format_start(&it.format, &own);
    for (int64_t first = 0; values && first < total; first += LB_BLOCK) {
        int64_t count = lb_fewer(LB_BLOCK, total - first);
        load(&it, first, count);
        for (int64_t i = 0; i < count; i++)
            values[first + i] = it.triples.given[i] * it.triples.scale[i];
    }
    return values;
}
