#include "engine/results/zones.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/results/words.h"

void lb_join_cells(lb_cell *into, const lb_cell *from) {
    into->low = into->peak.is_there ? fmin(into->low, from->low) : from->low;
    into->high = into->peak.is_there ? fmax(into->high, from->high) : from->high;
    lb_offer_peak(&into->peak, &from->peak);
    into->is_wrong |= from->is_wrong;
    into->max_abs = fmax(into->max_abs, from->max_abs);
    into->max_size = fmax(into->max_size, from->max_size);
}

typedef struct {
    long double value;
    char text[40];
} numeral;

/* The number with the fewest digits from `from` to `limit`, and of those the nearest to `from`. */
static numeral roundest(double from, double limit) {
    numeral it = {0, "0"};
    const double low = fmin(from, limit), high = fmax(from, limit);
    const bool is_power = fabs(frexp(from, &(int){0})) == 0.5;
    if (low <= 0 && high >= 0)
        return it;
    for (int digits = 1; isfinite(from) && digits <= (is_power ? 5 : 17); digits++) {
        snprintf(it.text, sizeof it.text, "%.*e", digits - 1, from);
        long double near = strtold(it.text, NULL),
                    step = powl(10, (int)strtol(strchr(it.text, 'e') + 1, NULL, 10) + 1 - digits);
        near += limit > from ? (near < from) * step : (near > from) * -step;
        int shown = fabsl(near) >= 1 && fabsl(near) < 1e6 && digits < 6 ? 6 : digits;
        snprintf(it.text, sizeof it.text, "%.*Lg", shown, near);
        it.value = strtold(it.text, NULL);
        /* More digits that read as an end may be a hair beside it. */
        if (digits < 12 ? low <= it.value && it.value <= high : low < it.value && it.value < high)
            return it;
    }
    it.value = from;
    if (is_power)
        snprintf(it.text, sizeof it.text, "%s2^%d", from < 0 ? "-" : "", ilogb(from));
    else
        snprintf(it.text, sizeof it.text, "%a", from);
    return it;
}

/* Either end may be null. */
static void say_between(lb_condition *out, const numeral *low, bool with_low, const char *name,
                        const numeral *high, bool with_high) {
    if (low && high && low->value == high->value)
        LB_SAY(out, "%s == %s", name, low->text);
    else if (low && high)
        LB_SAY(out, "%s %s %s %s %s", low->text, with_low ? "<=" : "<", name,
               with_high ? "<=" : "<", high->text);
    else if (low)
        LB_SAY(out, "%s %s %s", name, with_low ? ">=" : ">", low->text);
    else if (high)
        LB_SAY(out, "%s %s %s", name, with_high ? "<=" : "<", high->text);
    else
        LB_SAY(out, "%s == %s", name, name);
}

/* The binary digits that a bound loses. Below 1 ULP there are none to gain. */
static double level_of(const lb_cell *cell) {
    return cell->peak.error > 1000000 ? (double)log2l(lb_ulps_ceiling(cell->peak.error)) : 0;
}

typedef struct {
    int first, last;
    double level;
} run;

/* The cells above a level make runs, and those that lose least by it are joined until `most` are
 * left. Returns what all the cells lose under their bounds. */
static double try_level(const double *levels, int cells, double base, int most, run *runs,
                        int *count) {
    *count = 0;
    for (int i = 0; i < cells; i++) {
        if (levels[i] <= base)
            continue;
        if (!*count || runs[*count - 1].last < i - 1)
            runs[(*count)++] = (run){.first = i};
        runs[*count - 1].last = i;
        runs[*count - 1].level = fmax(runs[*count - 1].level, levels[i]);
    }
    const double price = 4 + cells / 32.0; /* of one more region to read */
    while (*count > 1) {
        run *best = runs;
        double least = INFINITY;
        for (run *it = runs; it + 1 < runs + *count; it++) {
            double top = fmax(it->level, it[1].level),
                   loss = (top - base) * (it[1].first - it->last - 1) +
                          (top - it->level) * (it->last - it->first + 1) +
                          (top - it[1].level) * (it[1].last - it[1].first + 1);
            best = loss < least ? it : best;
            least = fmin(loss, least);
        }
        if (*count <= most && least >= price)
            break;
        *best = (run){best->first, best[1].last, fmax(best->level, best[1].level)};
        memmove(best + 1, best + 2, (size_t)(runs + --*count - (best + 1)) * sizeof *runs);
    }
    double loss = base * cells;
    int left = cells;
    for (const run *it = runs; it < runs + *count; it++) {
        loss += it->level < base + 1 ? INFINITY
                                     : price + (it->level - base) * (it->last - it->first + 1);
        left -= it->last - it->first + 1;
    }
    return left ? loss : INFINITY;
}

/* Returns what a cell loses, on average. */
static double find_zones(const lb_cells *cells, int most, lb_zones *out) {
    double levels[LB_MAX_STRETCHES], top = 0;
    run runs[LB_MAX_STRETCHES / 2 + 1];
    for (int i = 0; i < cells->count; i++)
        top = fmax(top, levels[i] = level_of(&cells->item[i]));
    double least = top * cells->count;
    for (double base, ceiling = top - 1; most; ceiling = base - fmax(0.25, base / 16)) {
        int count;
        base = -1;
        for (int i = 0; i < cells->count; i++)
            base = levels[i] <= ceiling ? fmax(base, levels[i]) : base;
        if (base < 0)
            break;
        double loss = try_level(levels, cells->count, base, most, runs, &count);
        out->count = loss < least ? count : out->count;
        for (int i = 0; loss < least && i < count; i++)
            out->zone[i] = (struct lb_zone){runs[i].first, .last = runs[i].last};
        least = fmin(loss, least);
    }
    struct lb_zone *first = out->zone, *last = first + (out->count ? out->count - 1 : 0);
    if (out->count && first->first == 1 && cells->item->high == 0 && last->last + 1 < cells->count)
        first->first = 0; /* nobody would leave out just zero */
    for (int i = 0, k = 0; i < cells->count; i++) {
        k += k < out->count && i > out->zone[k].last;
        lb_join_cells(k < out->count && i >= out->zone[k].first ? &out->zone[k].all : &out->rest,
                      &cells->item[i]);
    }
    return least / cells->count;
}

static int by_low_end(const void *a, const void *b) {
    const lb_cell *x = a, *y = b;
    return (x->low > y->low) - (x->low < y->low);
}

static void fold(const lb_cells *cells, lb_cells *out) {
    for (int i = 0; i < cells->count; i++) {
        lb_cell *it = &out->item[i];
        const lb_cell was = *it = cells->item[i];
        it->low = was.low <= 0 && was.high >= 0 ? 0 : fmin(fabs(was.low), fabs(was.high));
        it->high = fmax(fabs(was.low), fabs(was.high));
        it->peak.x = fabs(was.peak.x);
    }
    qsort(out->item, (size_t)cells->count, sizeof *out->item, by_low_end);
    out->count = 0;
    for (const lb_cell *it = out->item; it < out->item + cells->count; it++)
        if (out->count && out->item[out->count - 1].low == it->low)
            lb_join_cells(&out->item[out->count - 1], it);
        else
            out->item[out->count++] = *it;
}

lb_zones lb_find_zones(lb_cells *cells, int most) {
    lb_zones plain = {0}, by_size = {.by_size = true};
    double loss = find_zones(cells, most, &plain);
    if (!plain.count || cells->item->low >= 0 || cells->item[cells->count - 1].high <= 0)
        return plain;
    lb_cells folded;
    fold(cells, &folded);
    if (find_zones(&folded, most, &by_size) > loss + 0.125 || !by_size.count)
        return plain;
    *cells = folded;
    return by_size;
}

/* Between a zone's end and the cell beside it, which is on the side of `way`. */
static numeral cut_beside(double end, const lb_cell *beside, double way, const lb_cell *rest,
                          bool loosely, bool *zone_has_it) {
    double near = way > 0 ? beside->low : beside->high, far = way > 0 ? beside->high : beside->low;
    bool has_worst = rest->is_wrong && beside->peak.position == rest->peak.position;
    double limit = !loosely || isnan(beside->peak.x) ? near : has_worst ? beside->peak.x : far;
    limit = limit == near ? near : nextafter(limit, near);
    numeral it = roundest(end, isfinite(limit) || !isfinite(end) ? limit : end + way * fabs(end));
    *zone_has_it = it.value == 0 ? near != 0 : (it.value < 0) == (way > 0);
    return it;
}

lb_condition lb_zone_condition(const lb_cells *cells, const lb_zones *zones, int index,
                               const char *name, bool loosely) {
    const struct lb_zone *it = &zones->zone[index];
    const bool has_low = it->first > 0, has_high = it->last + 1 < cells->count;
    bool with_low = false, with_high = false;
    numeral low, high;
    lb_condition out = {""}, subject = {""};
    LB_SAY(&subject, zones->by_size ? "abs(%s)" : "%s", name);
    if (has_low)
        low = cut_beside(it->all.low, &cells->item[it->first - 1], -1, &zones->rest, loosely,
                         &with_low);
    if (has_high)
        high = cut_beside(it->all.high, &cells->item[it->last + 1], 1, &zones->rest, loosely,
                          &with_high);
    say_between(&out, has_low ? &low : NULL, with_low, subject.text, has_high ? &high : NULL,
                with_high);
    return out;
}

static int peaks_between(const lb_cells *cells, double low, double high) {
    int count = 0;
    for (int i = 0; i < cells->count; i++)
        count += cells->item[i].peak.x > low && cells->item[i].peak.x < high;
    return count;
}

/* Joins those that have no cell's worst result between them, and then those with the fewest. */
static int join_reaches(lb_reach *reaches, int count, const lb_cells *cells) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (kept && !peaks_between(cells, reaches[kept - 1].high, reaches[i].low))
            lb_reach_merge(&reaches[kept - 1], &reaches[i]);
        else
            reaches[kept++] = reaches[i];
    for (int gap = 1; kept > LB_MOST_ZONES; gap += 1 + gap / 4)
        for (int i = kept - 1; i > 0 && kept > LB_MOST_ZONES; i--)
            if (peaks_between(cells, reaches[i - 1].high, reaches[i].low) <= gap) {
                lb_reach_merge(&reaches[i - 1], &reaches[i]);
                memmove(&reaches[i], &reaches[i + 1], (size_t)(--kept - i) * sizeof *reaches);
            }
    return kept;
}

static void take_in_cells(lb_reach *reach, lb_cells *cells) {
    const lb_reach was = *reach;
    int kept = 0;
    for (const lb_cell *it = cells->item; it < cells->item + cells->count; it++)
        if (it->peak.x >= was.low && it->peak.x <= was.high) {
            lb_reach_to(reach, it->low < 0 && it->low < it->high ? nextafter(it->low, 0) : it->low);
            lb_reach_to(reach,
                        it->high > 0 && it->low < it->high ? nextafter(it->high, 0) : it->high);
        } else {
            cells->item[kept++] = *it;
        }
    cells->count = kept;
}

/* A little further out, but short of any cell's worst result. A lone value stays alone. */
static numeral round_out(const lb_reach *reach, double way, lb_type id, const lb_cells *cells) {
    const lb_type_info *type = &lb_types[id];
    double end = way > 0 ? reach->high : reach->low;
    if (type->kind == LB_INTEGER && fabs(end) >= 0x1p53) /* it has been rounded */
        end = nextafter(end, way * INFINITY);
    double least = type->kind == LB_FLOAT ? ldexp(fabs(end), -type->fraction_bits - 2) : 0,
           margin = fmax(least, fmin((reach->high - reach->low) / 16, fabs(end) / 64)),
           limit = isfinite(end + way * margin) ? end + way * margin : end;
    for (const lb_cell *it = cells->item; it < cells->item + cells->count; it++)
        limit = way * it->peak.x > way * end && way * it->peak.x < way * limit ? it->peak.x : limit;
    return roundest(end, limit);
}

lb_condition lb_cover_reaches(lb_reach *reaches, int count, bool has_nan, lb_type type,
                              const char *name, lb_cells *cells) {
    lb_condition out = {""};
    count = join_reaches(reaches, count, cells);
    for (int i = 0; i < count; i++)
        take_in_cells(&reaches[i], cells);
    for (const lb_reach *it = reaches; it < reaches + count; it++) {
        numeral low = round_out(it, -1, type, cells), high = round_out(it, 1, type, cells);
        bool is_point = it->low == it->high;
        LB_SAY(&out, "%s", it > reaches ? " or " : "");
        say_between(&out, it->low > -INFINITY || is_point ? &low : NULL, low.value == it->low, name,
                    it->high < INFINITY || is_point ? &high : NULL, high.value == it->high);
    }
    if (has_nan)
        LB_SAY(&out, "%s%s != %s", count ? " or " : "", name, name);
    return out;
}
