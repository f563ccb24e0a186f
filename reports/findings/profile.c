#include "reports/findings/profile.h"

#include <ctype.h>
#include <math.h>

#include "engine/tally/slices.h"

/* An edge has few bits, unless it is near 1. This puts one back that has lost some digits. */
static double edge_of(const lb_table *table, size_t line, const char *column) {
    int power;
    double edge = lb_cell_number(table, line, column), bits = rint(256 * frexp(edge, &power));
    double near = ldexp(bits / 256, power);
    return fabs(near) != 1 && fabs(near - edge) <= 1e-5 * fabs(edge) ? near : edge;
}

lb_ends lb_read_edges(const lb_table *table, size_t line, const char *low, const char *high) {
    return (lb_ends){edge_of(table, line, low), edge_of(table, line, high)};
}

lb_ends lb_close_ends(lb_ends it) {
    double *outer = it.low < 0 ? &it.low : &it.high;
    *outer = isinf(*outer) || it.low >= it.high ? *outer : nextafter(*outer, 0);
    return it;
}

static double inner_size(const lb_profile_line *line) {
    return fabs(line->x.low < 0 ? line->x.high : line->x.low);
}

static double outer_size(const lb_profile_line *line) {
    return fabs(line->x.low < 0 ? line->x.low : line->x.high);
}

static int slice_of(const lb_profile_line *line, double x) {
    double size = fmax(inner_size(line), fabs(fmax(line->x.low, fmin(x, line->x.high))));
    uint64_t slice = (lb_bits_of(size) - lb_bits_of(inner_size(line))) >> line->shift;
    return slice < LB_SLICES ? (int)slice : LB_SLICES - 1;
}

/* A line keeps its one slice, unless the text is as lastbit writes it. */
static void read_slices(const char *text, lb_profile_line *line) {
    lb_profile_line cut = *line;
    size_t count = 0;
    *cut.grade = 0;
    while (*text >= 'a' && *text <= 'a' + LB_LAST_GRADE) {
        char *end = (char *)text + 1;
        size_t run = isdigit((unsigned char)*end) ? strtoul(end, &end, 10) : 1;
        if (run > LB_SLICES - count)
            return;
        memset(cut.grade + count, *text - 'a', run);
        count += run;
        text = end;
    }
    if (*text || !count || !(inner_size(line) < outer_size(line)))
        return;
    cut.shift = lb_slice_shift(inner_size(line), nextafter(outer_size(line), INFINITY));
    cut.slices = 1 + slice_of(&cut, line->x.low < 0 ? line->x.low : line->x.high);
    *line = cut;
}

static lb_profile_line read_line(const lb_table *table, size_t i, lb_ends x) {
    const char *most = lb_table_cell(table, i, "max_ulp");
    lb_profile_line it = {x,
                          i,
                          lb_cell_number(table, i, "inputs"),
                          lb_cell_number(table, i, "misrounded"),
                          lb_cell_number(table, i, "worst_value"),
                          *most ? strtold(most, NULL) : INFINITY,
                          .slices = 1};
    *it.grade = lb_slice_grade(lb_ulps_near(fmaxl(0, fminl(it.max_ulp, 1e9))));
    read_slices(lb_table_cell(table, i, "slices"), &it);
    return it;
}

static int by_input(const void *a, const void *b) {
    const lb_profile_line *x = a, *y = b;
    return (x->x.low > y->x.low) - (x->x.low < y->x.low);
}

bool lb_read_profile(const lb_report *report, const lb_report_row *row, lb_part part,
                     lb_arena *arena, lb_profile *out) {
    const lb_table *table = &report->part[part];
    const lb_lines own = row->part[part];
    lb_profile_line *lines = lb_arena_alloc(arena, own.end - own.first + 1, sizeof *lines);
    *out = (lb_profile){lines, .is_summary = own.first == own.end};
    if (!lines)
        return false;
    for (size_t i = own.first; i < own.end; i++) {
        lb_ends x = lb_close_ends(lb_read_edges(table, i, "low", "high"));
        if (x.low <= x.high)
            lines[out->count++] = read_line(table, i, x);
    }
    if (out->is_summary) {
        lines[out->count++] =
            read_line(&report->summary, row->index, (lb_ends){-INFINITY, INFINITY});
        lines->misrounded -= (double)lb_report_figure(report, row, "special");
        lines->worst_value = NAN;
    }
    qsort(lines, out->count, sizeof *lines, by_input);
    return true;
}

lb_ends lb_slice_ends(const lb_profile_line *line, int slice) {
    if (line->slices == 1)
        return line->x;
    uint64_t first = lb_bits_of(inner_size(line)) + ((uint64_t)slice << line->shift);
    double inner = lb_double_of(first),
           outer = slice + 1 < line->slices ? lb_double_of(first + ((uint64_t)1 << line->shift) - 1)
                                            : outer_size(line);
    return line->x.low < 0 ? (lb_ends){-outer, -inner} : (lb_ends){inner, outer};
}

static long double bound_in(const lb_profile_line *line, lb_ends x) {
    if (line->slices == 1)
        return line->max_ulp;
    int a = slice_of(line, x.low), b = slice_of(line, x.high), grade = 0;
    for (int slice = a < b ? a : b; slice <= (a < b ? b : a); slice++)
        grade = line->grade[slice] > grade ? line->grade[slice] : grade;
    return grade < LB_LAST_GRADE ? fminl(line->max_ulp, lb_bin_edges[LB_RIGHT_STEP + grade])
                                 : line->max_ulp;
}

long double lb_error_bound(const lb_profile *profile, lb_ends x) {
    long double bound = -1;
    for (const lb_profile_line *it = profile->line; it < profile->line + profile->count; it++)
        if (lb_ends_meet(it->x, x))
            bound = fmaxl(bound, bound_in(it, x));
    return bound;
}
