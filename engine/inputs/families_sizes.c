/* The shapes of the default calls. */
#include "engine/inputs/families.h"

#include <inttypes.h>

#include "ref/tensors/shapes.h"

/* For each usual length of the summed axis, the other sizes. An op over rows has only `rows`. */
static const struct usual {
    int length, rows;
    int first;  /* rows of the first matrix */
    int inner;  /* another axis that is summed, as attention's d. A square has a rational root. */
    int others; /* the rest */
    int lead[2];
    bool is_diagonal; /* a causal op gets as many rows as reach the last column */
} usuals[] = {{1, 24, 24, 16, 13, {0}, false},  {2, 25, 25, 9, 17, {0}, false},
              {3, 27, 11, 25, 131, {0}, false}, {7, 24, 133, 64, 19, {0}, false},
              {31, 25, 25, 16, 35, {2}, false}, {32, 32, 32, 32, 32, {2, 3}, false},
              {33, 27, 27, 25, 65, {0}, true},  {100, 26, 26, 64, 11, {0}, true},
              {255, 25, 25, 9, 7, {0}, false},  {256, 24, 24, 64, 16, {0}, false},
              {257, 27, 27, 16, 5, {0}, true},  {1001, 25, 25, 16, 7, {0}, false},
              {4099, 24, 24, 9, 5, {0}, false}};

static const struct usual *const longest = usuals + LB_COUNT(usuals) - 1;

typedef struct {
    const lb_params *params;
    const lb_sizes *given;
    lb_uses uses;
    char summed, letters[27]; /* all of them, as they first appear */
    int64_t size[26];
    lb_shape lead;
} choosing;

/* Spreads a count over some axes, as evenly as its factors allow. */
static lb_shape factors(int64_t count, int axes) {
    lb_shape out = {.rank = axes};
    for (int axis = 0; axis < axes; count /= out.extent[axis++]) {
        out.extent[axis] = axis + 1 < axes ? 1 : count;
        for (int64_t factor = 2; axis + 1 < axes && factor * factor <= count; factor++)
            if (count % factor == 0 && (out.extent[axis] == 1 || axis + 2 == axes))
                out.extent[axis] = factor;
    }
    return out;
}

/* The least rank at which the axes are in range and apart, and leave one for the rows. */
static int rank_for(const lb_axes *axes) {
    int front = 0, back = 0;
    for (const int8_t *axis = axes->axis; axis < axes->axis + axes->count; axis++) {
        front = *axis >= front ? *axis + 1 : front;
        back = -*axis > back ? -*axis : back;
    }
    return !axes->count ? 2 : front + back > axes->count ? front + back : axes->count + 1;
}

static bool join(const lb_shape *lead, const lb_shape *own, const lb_axes *axes, lb_shape *out,
                 lb_error *error) {
    uint64_t is_own = ~(uint64_t)0 << lead->rank;
    if ((out->rank = lead->rank + own->rank) > LB_MAX_RANK)
        return lb_fail(error, "an input is past the limit of %d axes", LB_MAX_RANK);
    if (axes && !lb_find_axes(axes, out->rank, &is_own, error))
        return false;
    for (int axis = 0, i = 0, k = 0; axis < out->rank; axis++)
        out->extent[axis] = is_own >> axis & 1 ? own->extent[i++] : lead->extent[k++];
    return true;
}

/* Weights have no leading axes. Nor has a matrix of them, which is one that comes with a bias, or
 * is transposed, as in PyTorch's linear. */
static bool shape_input(const choosing *it, int input, lb_shape *out, lb_error *error) {
    const lb_axes *axes = &it->params->axes;
    char letters[2];
    lb_shape own = {.rank = lb_own_axes(it->params->signature, input, letters)};
    for (int i = 0; i < own.rank; i++)
        own.extent[i] = it->size[letters[i] - 'a'];
    bool is_along = !it->uses.has_matrices && own.rank && axes->count;
    if (is_along)
        own = factors(*own.extent, axes->count);
    bool has_bias = it->uses.weights & ((1U << it->params->inputs) - 1);
    if (it->uses.weights >> input & 1 ||
        (it->uses.has_matrices && input && !(it->uses.seeds >> input & 1) &&
         (own.rank < 2 || letters[1] == it->summed || (has_bias && !it->uses.scores))))
        return *out = own, true;
    return join(&it->lead, &own, is_along ? axes : NULL, out, error);
}

static bool is_taken(const choosing *it, int64_t size) {
    for (int i = 0; i < 26; i++)
        if (it->size[i] == size)
            return true;
    return false;
}

/* Gives a size to each letter that has none, and to the leading axes. */
static bool complete(choosing *it, lb_error *error) {
    int64_t length = it->size[it->summed - 'a'];
    const struct usual *usual = usuals;
    while (usual < longest && usual->length < length)
        usual++;
    int64_t most = (int64_t)longest->rows * longest->length / length,
            rows = it->uses.is_causal && usual->is_diagonal ? length + 2
                   : it->uses.has_matrices                  ? usual->first
                                                            : usual->rows;
    rows = rows < most ? rows : most ? most : 1;
    bool is_square = usual->first == usual->length;
    for (const char *letter = it->letters; *letter; letter++) {
        int64_t size = letter == it->letters                                  ? rows
                       : strchr(strstr(it->params->signature, "->"), *letter) ? usual->others
                                                                              : usual->inner;
        while (!is_square && size > 1 && is_taken(it, size))
            size += 2;
        if (!it->size[*letter - 'a'])
            it->size[*letter - 'a'] = size;
    }
    const lb_axes *axes = &it->params->axes;
    int leading = rank_for(axes) - (axes->count ? axes->count : 1);
    if (leading >= LB_MAX_RANK)
        return lb_fail(error, "axis is out of range: a tensor has at most %d axes", LB_MAX_RANK);
    if (it->given->has_lead)
        it->lead = it->given->lead;
    else if (!it->uses.has_matrices)
        it->lead = factors(rows, leading);
    else if (!it->given->has_letters)
        it->lead =
            (lb_shape){!!usual->lead[0] + !!usual->lead[1], {usual->lead[0], usual->lead[1]}};
    return true;
}

static bool make_sizing(choosing it, lb_sizing *out, lb_error *error) {
    *out = (lb_sizing){.families = lb_row_families_for(it.params)};
    if (!complete(&it, error))
        return false;
    for (const char *letter = it.letters; *letter; letter++)
        lb_append(out->words, sizeof out->words, "%s%c=%" PRId64, *out->words ? " " : "", *letter,
                  it.size[*letter - 'a']);
    if (it.lead.rank || !it.uses.has_matrices)
        lb_append(out->words, sizeof out->words, " lead=%s", lb_format_shape(&it.lead).text);
    for (int i = 0; i < it.params->inputs; i++)
        if (!shape_input(&it, i, &out->input[i], error))
            return lb_fail_in(error, "with %s", out->words);
    return true;
}

/* Steps to the next combination of the other letters' given lengths; false after the last. */
static bool advance(const choosing *it, int *turn) {
    for (size_t i = strlen(it->letters); i--;) {
        int letter = it->letters[i] - 'a';
        if (it->letters[i] != it->summed && ++turn[letter] < it->given->letter[letter].count)
            return true;
        turn[letter] = 0;
    }
    return false;
}

bool lb_list_row_sizings(const lb_params *params, const lb_sizes *sizes, lb_sizing_taker *take,
                         void *context, lb_error *error) {
    choosing it = {.params = params, .given = sizes};
    if (!lb_find_uses(params, &it.uses, &it.summed, error))
        return false;
    for (const char *at = params->signature; *at; at++)
        if (*at >= 'a' && *at <= 'z' && !strchr(it.letters, *at))
            it.letters[strlen(it.letters)] = *at;
    const struct lb_lengths *lengths = &sizes->letter[it.summed - 'a'];
    for (int i = 0, turn[26] = {0}; i < (lengths->count ? lengths->count : (int)LB_COUNT(usuals));
         i += !advance(&it, turn)) {
        lb_sizing sizing;
        for (int letter = 0; letter < 26; letter++)
            it.size[letter] = sizes->letter[letter].length[turn[letter]];
        it.size[it.summed - 'a'] = lengths->count ? lengths->length[i] : usuals[i].length;
        if (!make_sizing(it, &sizing, error) || !take(context, &sizing, error))
            return false;
    }
    return true;
}
