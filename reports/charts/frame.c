#include "reports/charts/frame.h"

#include <float.h>
#include <math.h>

#include "core/names.h"
#include "reports/charts/script.h"

#define MARGIN 0.025
#define LEAST_ERROR 0.01 /* on a logarithmic scale */

/* How much width a stretch deserves. */
#define QUIET 0.03
#define FAILING 0.1
#define BUSY 1.0

typedef struct {
    lb_axis_kind kind;
    lb_axis axis;
    double low, high; /* the finite inputs on show */
    double worth[LB_MAX_STRETCHES];
} survey;

/* A spec's bound may soar in ULP, as an absolute one does near a zero. Its lowest part shows. */
static double top_of(const lb_report *report, const lb_report_row *row) {
    const lb_table *profile = &report->part[LB_PROFILE];
    double top = lb_chart_budget(report, row), least[LB_MAX_REGIONS + 1] = {0};
    for (size_t i = row->part[LB_PROFILE].first; i < row->part[LB_PROFILE].end; i++) {
        double *bound = &least[lb_chart_region(profile, i)],
               here = lb_chart_number(profile, i, "bound");
        *bound = *bound && *bound < here ? *bound : here;
        top = fmax(top, lb_chart_number(profile, i, "max_ulp"));
    }
    for (size_t region = 0; region < LB_COUNT(least); region++)
        top = fmax(top, least[region]);
    return top;
}

static void set_height(const lb_report *report, const lb_report_row *rows, size_t count,
                       lb_frame *f) {
    f->top = 0.5;
    for (const lb_report_row *row = rows; row < rows + count; row++) {
        f->top = fmax(f->top, top_of(report, row));
        for (size_t i = row->part[LB_BASELINE].first; i < row->part[LB_BASELINE].end; i++)
            f->top = fmax(f->top, lb_chart_number(&report->part[LB_BASELINE], i, "max_ulp"));
    }
    f->logarithmic = f->top > 8;
    f->bottom = f->logarithmic ? LEAST_ERROR : 0;
    f->top = f->logarithmic ? f->top * pow(f->top / f->bottom, 0.1) : f->top * 1.15;
}

static void note_input(survey *it, double x, double worth) {
    if (!isfinite(x))
        return;
    double *its = &it->worth[lb_axis_stretch(&it->axis, x)];
    *its = fmax(*its, worth);
    it->low = fmin(it->low, x);
    it->high = fmax(it->high, x);
}

/* A range with no end gets a few decades to show in. */
static void note_range(survey *it, double low, double high) {
    if (!isfinite(low) && !isfinite(high))
        return;
    double reach = fmin(1e6 * (1 + fmin(fabs(low), fabs(high))), DBL_MAX);
    note_input(it, low, BUSY);
    note_input(it, high, BUSY);
    note_input(it, isinf(low) ? low = -reach : low, QUIET);
    note_input(it, isinf(high) ? high = reach : high, QUIET);
    for (size_t i = lb_axis_stretch(&it->axis, low); i <= lb_axis_stretch(&it->axis, high); i++)
        it->worth[i] = fmax(it->worth[i], FAILING);
}

/* An error is worth width if it is above half an ULP, or near the row's worst. */
static void note_row(survey *it, const lb_report *report, const lb_report_row *row) {
    const lb_table *profile = &report->part[LB_PROFILE], *ranges = &report->part[LB_RANGES];
    double most = lb_chart_number(&report->summary, row->index, "max_ulp");
    for (size_t i = row->part[LB_PROFILE].first; i < row->part[LB_PROFILE].end; i++) {
        double error = lb_chart_number(profile, i, "max_ulp");
        note_input(it, lb_cell_number(profile, i, "worst_value"),
                   error > 0.501 || error > most / 2 ? BUSY
                   : error > 0.05                    ? 2 * FAILING
                                                     : QUIET);
    }
    for (size_t i = row->part[LB_RANGES].first; i < row->part[LB_RANGES].end; i++)
        note_range(it, lb_cell_number(ranges, i, "lo_value"),
                   lb_cell_number(ranges, i, "hi_value"));
}

/* The logit, squeezed so that the far tails leave space for the middle. */
static double widen(double p) {
    return asinh((log(p) - log1p(-p)) / 2);
}

static double width_of(const survey *it, size_t stretch, double low, double high) {
    if (it->kind == LB_UNIT_AXIS)
        return fmin(high - low, 0.1);
    if (it->kind == LB_PROBABILITY_AXIS)
        return low > 0 && high < 1 ? widen(high) - widen(low) : FAILING;
    double binade = log2(fmax(fabs(low), fabs(high)));
    return fmax(it->worth[stretch], QUIET) / (1 + binade * binade / 200);
}

static void set_knots(const survey *it, lb_frame *f) {
    f->knots = 1;
    f->x[0] = it->low;
    f->at[0] = 0;
    for (size_t stretch = 0; stretch < LB_MAX_STRETCHES; stretch++) {
        double low, high;
        lb_axis_bounds(&it->axis, stretch, &low, &high);
        low = fmax(low, it->low);
        high = fmin(high, it->high);
        if (low >= high)
            continue;
        f->x[f->knots] = high;
        f->at[f->knots] = f->at[f->knots - 1] + fmax(width_of(it, stretch, low, high), 1e-6);
        f->knots++;
    }
    for (size_t i = 0; i < f->knots; i++)
        f->at[i] = MARGIN + (1 - 2 * MARGIN) * f->at[i] / f->at[f->knots - 1];
}

void lb_frame_of(const lb_report *report, const lb_report_row *rows, size_t count,
                 lb_frame *frame) {
    static const char *const titles[] = {[LB_MAGNITUDE_AXIS] =
                                             "input (stretched where the error is)",
                                         [LB_UNIT_AXIS] = "input",
                                         [LB_PROBABILITY_AXIS] = "input p (both tails stretched)"};
    survey it = {.low = INFINITY, .high = -INFINITY};
    for (const lb_report_row *row = rows; row < rows + count; row++) {
        int kind = lb_name_index(lb_part_cell(report, row, LB_PROFILE, "axis"), lb_axis_names);
        it.kind = kind < 0 ? it.kind : (lb_axis_kind)kind;
    }
    lb_axis_make(it.kind, false, &it.axis);
    for (const lb_report_row *row = rows; row < rows + count; row++)
        note_row(&it, report, row);
    if (it.low >= it.high) {
        double only = it.low == it.high ? it.low : 0,
               reach = only ? fmax(fabs(only) / 16, DBL_TRUE_MIN) : 1;
        it.low = fmax(only - reach, -DBL_MAX);
        it.high = fmin(only + reach, DBL_MAX);
    }
    if (it.kind == LB_UNIT_AXIS && fmax(-it.low, it.high) < 0.05) /* all in a few linear steps */
        it.kind = LB_MAGNITUDE_AXIS;
    frame->title = lb_row_is_over_tensors(report, rows)
                       ? "right result (stretched where the error is)"
                       : titles[it.kind];
    set_knots(&it, frame);
    set_height(report, rows, count, frame);
}

static double between(const double *from, const double *to, size_t count, double value) {
    size_t i = 1;
    while (i + 1 < count && from[i] < value)
        i++;
    return to[i - 1] +
           (to[i] - to[i - 1]) * fmax(0, fmin(1, (value - from[i - 1]) / (from[i] - from[i - 1])));
}

double lb_frame_place(const lb_frame *frame, double x) {
    return isfinite(x) ? between(frame->x, frame->at, frame->knots, x) : !(x < 0);
}

double lb_frame_tic(const lb_frame *frame, double from, double to) {
    double low = between(frame->at, frame->x, frame->knots, from),
           high = between(frame->at, frame->x, frame->knots, to), sign = high < 0 ? -1 : 1;
    if (low >= high)
        return NAN;
    if (low <= 0 && high >= 0)
        return 0;
    double near = fmin(fabs(low), fabs(high)), far = fmax(fabs(low), fabs(high));
    double middle = fabs(between(frame->at, frame->x, frame->knots, (from + to) / 2));
    for (int digits = 0; digits < 2 * DBL_DIG; digits++) {
        double step = pow(10, ceil(log10(middle)) - (digits >> 1)) / (1 + digits % 2);
        double round = rint(middle / step) * step;
        if (round >= near && round <= far)
            return sign * round;
    }
    return NAN;
}
