/* The summed axis is taken in blocks. In each, every line is cut into slices that add up to it, as
 * in Ozaki's scheme. A slice is a power of two times whole numbers whose squares add up to at most
 * 2^53. By the Cauchy-Schwarz inequality, any sum of terms of two slices' product is then a double.
 *
 * Each cut takes 21 bits or more, from wherever the rest of the line starts, and a line gets as
 * many as it needs: nearly always one for 16-bit data, two for f32 and three for f64. Nothing is
 * cut off. The BLAS multiplies all slices by all, and each product is added to its lines' result.
 * A cut is toward 0, so the slices' sizes add up to the line's too, and give `size` the same way.
 *
 * The order of those additions, and so every bit of a result, depends on its two lines alone. */
#include "ref/tensors/product.h"

#include <stdlib.h>

#include "ref/estimates/estimate.h"
#include "ref/tensors/blas.h"

enum {
    BLOCK = 512,      /* elements of a line */
    MOST_ROWS = 512,  /* that are cut at a time */
    MOST_COLS = 256,  /* the same */
    MOST_SLICES = 16, /* of a line's block; the whole range of f32 takes 14 */
    AT_ONCE = 4,      /* products that the BLAS makes in one call, for each result */
    LANES = 8
};

/* And its reciprocal: in between, no product of slices is near the ends of a double's range. */
#define LEAST_ELEMENT 0x1p-340

/* One of the matrices, and the slices of one block of some of its lines. */
typedef struct {
    lb_type type;
    const char *data;
    int64_t line_stride, stride;

    int lines, length, count;
    int pitch;      /* from one slice to the next; zeros fill each to a multiple of LANES */
    double *slices; /* each line's first, in order, and then the others as they arise */
    void *gathered; /* the elements, if a line's are not side by side in the matrix */
    int *line;      /* of each slice */
    int *run;       /* how many slices, from each on, are of consecutive lines */
} side;

static int at_most(int64_t count, int most) {
    return count < most ? (int)count : most;
}

static int in_lanes(int length) {
    return (length + LANES - 1) / LANES * LANES;
}

static double *slice_at(const side *s, int index) {
    return s->slices + (size_t)index * s->pitch;
}

LB_VECTORIZED(void, survey, (x, length, line), const double *x, int length, lb_line *line) {
    int64_t count = 0, fractions = 0, most = (int64_t)lb_bits_of(line->most);
    int64_t least = line->count ? (int64_t)lb_bits_of(line->least) - 1 : INT64_MAX;
    for (int i = 0; i < length; i++) {
        int64_t size = (int64_t)lb_bits_of(fabs(x[i])), below = (size - 1) & INT64_MAX;
        count += size != 0;
        fractions |= (int64_t)lb_bits_of(x[i] - trunc(x[i]));
        least = below < least ? below : least;
        most = size > most ? size : most;
    }
    line->count += count;
    line->whole &= !fractions;
    line->least = line->count ? lb_double_of((uint64_t)least + 1) : 0;
    line->most = lb_double_of((uint64_t)most);
    line->left_out |=
        line->count && !(line->least >= LEAST_ELEMENT && line->most <= 1 / LEAST_ELEMENT);
}

/* Makes x a slice. False if that leaves no rest. */
LB_VECTORIZED(bool, cut, (x, length, rest), double *restrict x, int length, double *restrict rest) {
    double part[LANES] = {0}, squares = 0;
    for (const double *at = x; at < x + length; at += LANES)
        for (int i = 0; i < LANES; i++)
            part[i] += at[i] * at[i];
    for (int i = 0; i < LANES; i++)
        squares += part[i];
    /* With its roundings, the sum is below 2^(field - 1022), which is at most 2^53 grid^2. */
    uint64_t field = lb_bits_of(squares * (1 + 0x1p-40)) >> 52, any = 0;
    double grid = lb_double_of((field / 2 + 486) << 52), per_grid = lb_inverse_power(grid);
    for (int i = 0; i < length; i++) {
        double kept = trunc(x[i] * per_grid) * grid;
        rest[i] = x[i] - kept;
        any |= lb_bits_of(rest[i]);
        x[i] = kept;
    }
    return any;
}

static void gather(const side *s, const char *first) {
    const int64_t lines = s->lines, line_stride = s->line_stride, pitch = s->pitch;
    LB_BY_WIDTH(lb_types[s->type].size, element, {
        for (int t = 0; t < s->length; t++) {
            const element *from = (const element *)first + t * s->stride;
            element *to = (element *)s->gathered + t;
            for (int64_t i = 0; i < lines; i++)
                to[i * pitch] = from[i * line_stride];
        }
    });
}

/* A 64-bit integer may not fit a double. What the line's elements lost is one more slice. */
static void add_lost_bits(side *s, int line, const void *elements) {
    const double *kept = slice_at(s, line);
    double *lost = memset(slice_at(s, s->count), 0, (size_t)s->pitch * sizeof *lost);
    for (int t = 0; t < s->length; t++)
        lost[t] = (double)(lb_to_real(&lb_types[s->type], lb_load_bits(elements, 8, t)) - kept[t]);
    s->line[s->count++] = line;
}

/* The lines are surveyed as they are first read. */
static void load(side *s, const char *first, lb_line *lines, bool is_new) {
    const lb_type_info *type = &lb_types[s->type];
    int64_t step = s->line_stride * (int64_t)type->size;
    if (s->stride != 1) {
        gather(s, first);
        first = s->gathered;
        step = s->pitch * (int64_t)type->size;
    }
    s->count = s->lines;
    for (int i = 0; i < s->lines; i++) {
        double *x = slice_at(s, i);
        s->line[i] = i;
        lb_array_to_doubles(s->type, first + i * step, (size_t)s->length, x);
        memset(x + s->length, 0, (size_t)(in_lanes(s->length) - s->length) * sizeof *x);
        if (is_new)
            survey(x, s->length, &lines[i]);
        if (lines[i].left_out)
            memset(x, 0, (size_t)s->length * sizeof *x);
        else if (type->kind == LB_INTEGER && lines[i].most > 0x1p53)
            add_lost_bits(s, i, first + i * step);
    }
}

static void slice(side *s, int64_t line, int64_t start, lb_line *lines, bool is_new) {
    int64_t first = line * s->line_stride + start * s->stride;
    load(s, s->data + first * (int64_t)lb_types[s->type].size, lines + line, is_new);
    uint8_t cuts[MOST_ROWS] = {0};
    for (int i = 0; i < s->count; i++) {
        int own = s->line[i];
        if (!cut(slice_at(s, i), in_lanes(s->length), slice_at(s, s->count)))
            continue;
        if (++cuts[own] < MOST_SLICES)
            s->line[s->count++] = own;
        else
            lines[line + own].left_out = true;
    }
    for (int i = s->count; i--;)
        s->run[i] = i + 1 < s->count && s->line[i + 1] == s->line[i] + 1 ? s->run[i + 1] + 1 : 1;
}

LB_INLINE lb_estimate sum_of(double a, double b) {
    return lb_sum_of_heads((lb_estimate){.head = a}, (lb_estimate){.head = b});
}

/* `doubt` sums the sizes of what the tail loses. */
LB_INLINE void add_exactly(const double *restrict x, int count, double *restrict head,
                           double *restrict tail, double *restrict doubt) {
    for (int i = 0; i < count; i++) {
        lb_estimate first = sum_of(head[i], x[i]), second = sum_of(tail[i], first.tail.low);
        head[i] = first.head;
        tail[i] = second.head;
        doubt[i] += fabs(second.tail.low);
    }
}

/* Adds one slice's products with those of b to the results from `at` on. Until `finish`, `low` is
 * the tail and `high` its doubt. */
LB_VECTORIZED(void, add_values, (dots, b, out, at), const double *dots, const side *b,
              const lb_product *out, int64_t at) {
    for (int j = 0; j < b->count; j += b->run[j]) {
        int64_t to = at + b->line[j];
        add_exactly(dots + j, b->run[j], out->head + to, out->low + to, out->high + to);
    }
}

LB_VECTORIZED(void, add_sizes, (dots, b, size), const double *restrict dots, const side *b,
              double *restrict size) {
    for (int j = 0; j < b->count; j += b->run[j])
        for (int i = 0; i < b->run[j]; i++)
            size[b->line[j] + i] += dots[j + i];
}

LB_VECTORIZED(void, take_sizes, (s, first, count, out), const side *s, int first, int count,
              double *out) {
    for (int i = 0; i < count; i++, out += s->pitch) {
        const double *x = slice_at(s, first + i);
        for (int t = 0; t < s->length; t++)
            out[t] = fabs(x[t]);
    }
}

typedef struct {
    side a, b;
    int most_dots;
    double *dots, *sizes; /* the second is of a's slices, which serve again */
} work;

/* For the results that start at `at`, in rows of n. It spoils b's slices. */
static void add_block(const work *w, const lb_product *out, int64_t at, int64_t n) {
    const side *a = &w->a, *b = &w->b;
    int most = w->most_dots / b->count;
    for (int first = 0; first < a->count; first += most) {
        int count = at_most(a->count - first, most);
        lb_dots(count, b->count, a->length, slice_at(a, first), b->slices, a->pitch, w->dots);
        for (int i = 0; i < count; i++)
            add_values(w->dots + i * b->count, b, out, at + a->line[first + i] * n);
    }
    take_sizes(b, 0, b->count, b->slices);
    most = at_most(most, AT_ONCE * a->lines);
    for (int first = 0; first < a->count; first += most) {
        int count = at_most(a->count - first, most);
        take_sizes(a, first, count, w->sizes);
        lb_dots(count, b->count, a->length, w->sizes, b->slices, a->pitch, w->dots);
        for (int i = 0; i < count; i++)
            add_sizes(w->dots + i * b->count, b, out->size + at + a->line[first + i] * n);
    }
}

/* `slack` covers the roundings in the sums of sizes. Twice the doubt covers its own, strictly. */
LB_VECTORIZED(void, finish, (head, low, high, size, count, slack), double *restrict head,
              double *restrict low, double *restrict high, double *restrict size, int64_t count,
              double slack) {
    for (int64_t i = 0; i < count; i++) {
        lb_estimate sum = sum_of(head[i], low[i]);
        double tail = sum.tail.low, doubt = 2 * high[i];
        lb_bounds bounds = lb_outward(tail - doubt, tail + doubt);
        head[i] = sum.head;
        low[i] = lb_only_if(doubt == 0, tail) + lb_only_if(doubt != 0, bounds.low);
        high[i] = lb_only_if(doubt == 0, tail) + lb_only_if(doubt != 0, bounds.high);
        size[i] *= slack;
    }
}

static void multiply(work *w, int64_t m, int64_t k, int64_t n, const lb_product *out) {
    for (int64_t i = 0; i < m + n; i++)
        *(i < m ? &out->row[i] : &out->col[i - m]) = (lb_line){.whole = true};
    double *results[] = {out->head, out->low, out->high, out->size};
    for (size_t i = 0; i < LB_COUNT(results); i++)
        memset(results[i], 0, (size_t)(m * n) * sizeof(double));
    for (int64_t row = 0; row < m; row += MOST_ROWS) {
        w->a.lines = at_most(m - row, MOST_ROWS);
        for (int64_t start = 0; start < k; start += BLOCK) {
            w->a.length = w->b.length = at_most(k - start, BLOCK);
            slice(&w->a, row, start, out->row, true);
            for (int64_t col = 0; col < n; col += MOST_COLS) {
                w->b.lines = at_most(n - col, MOST_COLS);
                slice(&w->b, col, start, out->col, row == 0);
                add_block(w, out, row * n + col, n);
            }
        }
    }
    int64_t additions = (k / BLOCK + 1) * MOST_SLICES * MOST_SLICES;
    finish(out->head, out->low, out->high, out->size, m * n, 1 + (double)additions * 0x1p-52);
}

/* Little of the room for slices is ever touched. The last is for a rest that is not kept. */
static bool make_room(side *s, int lines, int pitch) {
    size_t slices = (size_t)lines * MOST_SLICES + 1;
    s->pitch = pitch;
    s->slices = malloc(slices * pitch * sizeof *s->slices);
    s->gathered = malloc((size_t)lines * pitch * lb_types[s->type].size);
    s->line = malloc(slices * sizeof *s->line);
    s->run = malloc(slices * sizeof *s->run);
    return s->slices && s->gathered && s->line && s->run;
}

static void free_room(side *s) {
    free(s->slices);
    free(s->gathered);
    free(s->line);
    free(s->run);
}

bool lb_multiply(lb_matrix a, lb_matrix b, int64_t m, int64_t k, int64_t n, const lb_product *out) {
    int rows = at_most(m, MOST_ROWS), cols = at_most(n, MOST_COLS);
    int pitch = in_lanes(at_most(k, BLOCK)) | LANES; /* odd in LANES, to spread over the cache */
    work w = {.a = {.type = a.type, a.data, a.row_stride, a.col_stride},
              .b = {.type = b.type, b.data, b.col_stride, b.row_stride},
              .most_dots = (AT_ONCE * rows + MOST_SLICES) * cols};
    w.dots = malloc((size_t)w.most_dots * sizeof *w.dots);
    w.sizes = malloc((size_t)AT_ONCE * rows * pitch * sizeof *w.sizes);
    bool ok = w.dots && w.sizes && make_room(&w.a, rows, pitch) && make_room(&w.b, cols, pitch);
    if (ok)
        multiply(&w, m, k, n, out);
    free_room(&w.a);
    free_room(&w.b);
    free(w.dots);
    free(w.sizes);
    return ok;
}
