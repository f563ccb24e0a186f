#include "reports/charts/cast_matrix.h"

#include <string.h>

#include "core/names.h"
#include "reports/charts/grades.h"

enum { MOST_KERNELS = 4, LEAST_COLUMNS = 4, SLOTS = 2 * LB_MODE_COUNT };

/* A panel for each kernel, with a row for each source and a column for each result. A pair's cell
 * has a stripe for each mode: its upper half is without `sat`, and its lower half with it. */
typedef struct {
    const char *kernel;
    unsigned char slot[LB_TYPE_COUNT][LB_TYPE_COUNT][SLOTS]; /* 1 + the worst grade */
} panel;

typedef struct {
    panel panel[MOST_KERNELS];
    int panels;
    unsigned modes;
    lb_type_set results;
} matrix;

static void add_cast(matrix *m, const lb_report *report, size_t row) {
    const lb_table *summary = &report->summary;
    const char *kernel = lb_table_cell(summary, row, "kernel");
    const lb_op *op;
    lb_params params;
    if (!lb_report_params(report, &report->rows[row], &op, &params) || !lb_op_converts(op) ||
        !lb_op_is_elementwise(op))
        return;
    int grade = lb_grade_of(summary, row), at = 0;
    while (at < m->panels && strcmp(m->panel[at].kernel, kernel) != 0)
        at++;
    bool only_refused = grade == LB_GRADE_PASS && lb_chart_number(summary, row, "inputs") == 0;
    if (only_refused || at == MOST_KERNELS)
        return;
    panel *p = &m->panel[at];
    m->panels += at == m->panels;
    m->modes |= 1U << params.mode;
    m->results |= LB_TYPE_BIT(params.to);
    p->kernel = kernel;
    unsigned char *slot = &p->slot[params.in[0]][params.to][2 * params.mode + params.sat];
    *slot = grade + 1 > *slot ? (unsigned char)(grade + 1) : *slot;
}

/* Its place among those of a set, from 0. */
static int place_in(unsigned set, int member) {
    return __builtin_popcount(set & ((1U << member) - 1));
}

/* What is drawn of a panel in one piece, from the line `top` down. */
typedef struct {
    const panel *p;
    lb_type_set sources, results;
    int top;
} view;

static void print_boxes(FILE *out, const matrix *m, const view *v) {
    double stripe = 0.9 / __builtin_popcount(m->modes);
    for (int i = 0; i < LB_TYPE_COUNT * LB_TYPE_COUNT * SLOTS; i++) {
        int from = i / SLOTS / LB_TYPE_COUNT, to = i / SLOTS % LB_TYPE_COUNT, slot = i % SLOTS;
        double left = place_in(v->results, to) - 0.45 + stripe * place_in(m->modes, slot / 2);
        if (v->p->slot[from][to][slot] && lb_type_in((lb_type)to, v->results))
            lb_print_box(out, left, left + 0.85 * stripe,
                         v->top + place_in(v->sources, from) + (slot % 2 ? 0.21 : -0.21), 0.19,
                         v->p->slot[from][to][slot] - 1);
    }
}

static void print_names(FILE *out, const view *v, bool narrow) {
    for (int line = 0; line <= __builtin_popcount(v->results); line++)
        fprintf(out, "set arrow from %d-0.5,%d-1.3 to %d-0.5,%d-0.5 nohead linecolor '#dddddd'\n",
                line, v->top, line, v->top + __builtin_popcount(v->sources));
    fputs("set label ", out);
    lb_script_text(out, "%.30s", v->p->kernel);
    fprintf(out, " at -0.5,%d.1 left font ',13'\n", v->top - 2);
    for (int type = 0; type < LB_TYPE_COUNT; type++) {
        if (lb_type_in((lb_type)type, v->sources))
            fprintf(out, "set ytics add ('from %s' %d)\n", lb_types[type].name,
                    v->top + place_in(v->sources, type));
        if (lb_type_in((lb_type)type, v->results))
            fprintf(out, "set label '%s' at %d,%d.1 center font ',%d'\n", lb_types[type].name,
                    place_in(v->results, type), v->top - 1, narrow ? 11 : 9);
    }
}

/* A narrow chart cuts a panel into pieces of a few results each. Returns how many views there are.
 */
static int cut_views(const matrix *m, bool narrow, view *views) {
    int count = 0;
    for (const panel *p = m->panel; p < m->panel + m->panels; p++) {
        views[count++] = (view){p, .results = narrow ? 0 : m->results};
        for (int i = 0; i < LB_TYPE_COUNT * LB_TYPE_COUNT * SLOTS; i++) {
            int to = i / SLOTS / LB_TYPE_COUNT, from = i / SLOTS % LB_TYPE_COUNT;
            if (!p->slot[from][to][i % SLOTS])
                continue;
            if (narrow &&
                __builtin_popcount(views[count - 1].results | LB_TYPE_BIT(to)) > LEAST_COLUMNS)
                views[count++] = (view){.p = p};
            views[count - 1].results |= LB_TYPE_BIT(to);
            views[count - 1].sources |= LB_TYPE_BIT(from);
        }
    }
    return count;
}

static bool draw(lb_charts *charts, const matrix *m, bool narrow, lb_error *error) {
    view views[MOST_KERNELS * LB_TYPE_COUNT];
    int columns = narrow ? 0 : __builtin_popcount(m->results), count = cut_views(m, narrow, views),
        lines = 2;
    for (view *v = views; v < views + count; v++) {
        v->top = lines;
        lines += __builtin_popcount(v->sources) + 2;
    }
    lb_script script;
    if (!lb_script_open(&script, charts,
                        narrow ? lb_narrow_name("cast-matrix").text : "cast-matrix",
                        narrow         ? LB_NARROW
                        : columns < 11 ? 900
                                       : 200 + 66 * columns,
                        190 + 26 * lines, error))
        return false;
    FILE *out = script.out;
    lb_phrase stripes = {"Its stripes, from the left:"};
    for (int mode = 0; mode < LB_MODE_COUNT; mode++)
        if (m->modes >> mode & 1)
            lb_append(stripes.text, sizeof stripes.text, " %s", lb_mode_names[mode]);
    fputs("set title ", out);
    lb_script_lines(out, charts,
                    "Casts. The upper half of a cell is without sat, and the lower half with it.");
    fputs(".\"\\n\".", out);
    lb_script_lines(out, charts, stripes.text);
    fprintf(out,
            "%s\nset xrange [-0.5:%d-0.5]\nset yrange [%d-2.4:-0.5]\nunset xtics\nset ytics () "
            "scale 0\nunset border\n",
            narrow ? " offset -6,0\nset lmargin 13\nset rmargin 1" : "",
            columns < LEAST_COLUMNS ? LEAST_COLUMNS : columns, lines);
    for (const view *v = views; v < views + count; v++)
        print_names(out, v, narrow);
    fputs("$boxes << END\n", out);
    for (const view *v = views; v < views + count; v++)
        print_boxes(out, m, v);
    fputs("END\n", out);
    lb_plot_boxes(out, narrow);
    return lb_script_close(&script, error);
}

bool lb_chart_casts(lb_charts *charts, bool narrow, lb_error *error) {
    matrix m = {0};
    for (size_t row = 0; row < charts->summary->rows; row++)
        add_cast(&m, charts->report, row);
    return m.panels == 0 || draw(charts, &m, narrow, error);
}
