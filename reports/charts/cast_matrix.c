#include "reports/charts/cast_matrix.h"

#include <string.h>

#include "core/names.h"
#include "reports/charts/grades.h"

enum { MOST_KERNELS = 4, SLOTS = 2 * LB_MODE_COUNT };

/* A panel for each kernel, with a row for each source and a column for each result. A pair's cell
 * has a stripe for each mode: its upper half is without `sat`, and its lower half with it. */
typedef struct {
    const char *kernel;
    lb_type_set sources;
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
    p->sources |= LB_TYPE_BIT(params.in[0]);
    unsigned char *slot = &p->slot[params.in[0]][params.to][2 * params.mode + params.sat];
    *slot = grade + 1 > *slot ? (unsigned char)(grade + 1) : *slot;
}

/* Its place among those of a set, from 0. */
static int place_in(unsigned set, int member) {
    return __builtin_popcount(set & ((1U << member) - 1));
}

static void print_boxes(FILE *out, const matrix *m, const panel *p, int top) {
    double stripe = 0.9 / __builtin_popcount(m->modes);
    for (int i = 0; i < LB_TYPE_COUNT * LB_TYPE_COUNT * SLOTS; i++) {
        int from = i / SLOTS / LB_TYPE_COUNT, to = i / SLOTS % LB_TYPE_COUNT, slot = i % SLOTS;
        double left = place_in(m->results, to) - 0.45 + stripe * place_in(m->modes, slot / 2);
        if (p->slot[from][to][slot])
            lb_print_box(out, left, left + 0.85 * stripe,
                         top + place_in(p->sources, from) + (slot % 2 ? 0.21 : -0.21), 0.19,
                         p->slot[from][to][slot] - 1);
    }
}

static void print_names(FILE *out, const matrix *m, const panel *p, int top) {
    for (int line = 0; line <= __builtin_popcount(m->results); line++)
        fprintf(out, "set arrow from %d-0.5,%d-1.3 to %d-0.5,%d-0.5 nohead linecolor '#dddddd'\n",
                line, top, line, top + __builtin_popcount(p->sources));
    fputs("set label ", out);
    lb_script_text(out, "%.30s", p->kernel);
    fprintf(out, " at -0.5,%d.1 left font ',13'\n", top - 2);
    for (int type = 0; type < LB_TYPE_COUNT; type++) {
        if (lb_type_in((lb_type)type, p->sources))
            fprintf(out, "set ytics add ('from %s' %d)\n", lb_types[type].name,
                    top + place_in(p->sources, type));
        if (lb_type_in((lb_type)type, m->results))
            fprintf(out, "set label '%s' at %d,%d.1 center font ',9'\n", lb_types[type].name,
                    place_in(m->results, type), top - 1);
    }
}

static bool draw(lb_charts *charts, const matrix *m, lb_error *error) {
    int columns = __builtin_popcount(m->results), top[MOST_KERNELS + 1] = {2};
    for (int k = 0; k < m->panels; k++)
        top[k + 1] = top[k] + __builtin_popcount(m->panel[k].sources) + 2;
    lb_script script;
    if (!lb_script_open(&script, charts, "cast-matrix", columns < 11 ? 900 : 200 + 66 * columns,
                        190 + 26 * top[m->panels], error))
        return false;
    FILE *out = script.out;
    fputs("set title \"Casts. The upper half of a cell is without sat, and the lower half with "
          "it.\\nIts stripes, from the left:",
          out);
    for (int mode = 0; mode < LB_MODE_COUNT; mode++)
        if (m->modes >> mode & 1)
            fprintf(out, " %s", lb_mode_names[mode]);
    fprintf(out,
            "\"\nset xrange [-0.5:%d-0.5]\nset yrange [%d-2.4:-0.5]\nunset xtics\nset ytics () "
            "scale 0\nunset border\n",
            columns < 4 ? 4 : columns, top[m->panels]);
    for (int k = 0; k < m->panels; k++)
        print_names(out, m, &m->panel[k], top[k]);
    fputs("$boxes << END\n", out);
    for (int k = 0; k < m->panels; k++)
        print_boxes(out, m, &m->panel[k], top[k]);
    fputs("END\n", out);
    lb_plot_boxes(out);
    return lb_script_close(&script, error);
}

bool lb_chart_casts(lb_charts *charts, lb_error *error) {
    matrix m = {0};
    for (size_t row = 0; row < charts->summary->rows; row++)
        add_cast(&m, charts->report, row);
    return m.panels == 0 || draw(charts, &m, error);
}
