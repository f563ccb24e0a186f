#include "reports/charts/overview.h"

#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "engine/ops/moves.h"

enum { MOST_GROUPS = 40, MOST_CAST_KERNELS = 4 };

/* As the verdicts are ordered, but with space for a pass that needed its contract. */
enum { EXACT, BY_CONTRACT, KNOWN, SKIPPED, FAILED, GRADES };

static const struct {
    const char *name;
    int colour;
} grades[GRADES] = {{"pass", 0x7fc69b},
                    {"pass by contract", 0x8fbfe8},
                    {"known", 0xf2c14e},
                    {"skip", 0xcccccc},
                    {"fail, crash or error", 0xe0604f}};

static int grade_of(const lb_table *summary, size_t row) {
    int verdict = lb_name_index(lb_table_cell(summary, row, "verdict"), lb_verdict_names);
    if (verdict == LB_PASS)
        return lb_chart_number(summary, row, "allowed") > 0 ? BY_CONTRACT : EXACT;
    return verdict == LB_KNOWN ? KNOWN : verdict == LB_SKIP ? SKIPPED : FAILED;
}

static void print_box(FILE *out, double left, double right, double y, int grade) {
    fprintf(out, "%g %g %g %g %g %g %d\n", left, y, left, right, y - 0.42, y + 0.42,
            grades[grade].colour);
}

static void plot_boxes(FILE *out) {
    fputs("set key at screen 0.5,0.01 center bottom vertical maxrows 1 reverse Left "
          "samplen 2 width -6\nset bmargin 7\nset style fill solid noborder\n"
          "plot $boxes using 1:2:3:4:5:6:7 with boxxyerror linecolor rgb variable notitle",
          out);
    for (int grade = 0; grade < GRADES; grade++)
        fprintf(out, ", \\\n    keyentry with boxes linecolor '#%06x' title '%s'",
                grades[grade].colour, grades[grade].name);
    fputc('\n', out);
}

typedef struct {
    const char *op, *kernel;
    size_t rows[GRADES], total, worst;
    bool specials;
} group;

/* Past the limit, the last group takes all the rest. */
static size_t gather(const lb_table *summary, group *groups) {
    size_t count = 0;
    for (size_t row = 0; row < summary->rows; row++) {
        const char *op = lb_table_cell(summary, row, "op");
        const char *kernel = lb_table_cell(summary, row, "kernel");
        size_t at = 0;
        while (at < count &&
               (strcmp(groups[at].op, op) != 0 || strcmp(groups[at].kernel, kernel) != 0))
            at++;
        if (at == MOST_GROUPS) {
            groups[--at].op = "the rest";
            groups[at].kernel = "";
        } else if (at == count) {
            groups[count++] = (group){.op = op, .kernel = kernel, .worst = row};
        }
        groups[at].rows[grade_of(summary, row)]++;
        groups[at].total++;
        groups[at].specials |= lb_chart_number(summary, row, "special") > 0;
        if (strtold(lb_table_cell(summary, row, "max_ulp"), NULL) >
            strtold(lb_table_cell(summary, groups[at].worst, "max_ulp"), NULL))
            groups[at].worst = row;
    }
    return count;
}

static int by_name(const void *a, const void *b) {
    const group *x = a, *y = b;
    return strcmp(x->op, y->op) != 0 ? strcmp(x->op, y->op) : strcmp(x->kernel, y->kernel);
}

static bool chart_verdicts(lb_charts *charts, lb_error *error) {
    group groups[MOST_GROUPS];
    size_t count = gather(charts->summary, groups);
    qsort(groups, count, sizeof *groups, by_name);
    lb_script script;
    if (!lb_script_open(&script, charts, "overview", 900, 250 + 24 * (int)count, error))
        return false;
    FILE *out = script.out;
    fputs("$boxes << END\n", out);
    for (size_t i = 0; i < count; i++) {
        double left = 0;
        for (int grade = GRADES - 1; grade >= 0; grade--) {
            double share = 100.0 * (double)groups[i].rows[grade] / (double)groups[i].total;
            share = share > 0 && share < 1 ? 1 : share; /* one failure must stay visible */
            print_box(out, left, left + share, (double)i, grade);
            left += share;
        }
    }
    fprintf(out,
            "END\nset title 'Verdicts by op and kernel'\nset xrange [0:100]\n"
            "set yrange [%zu-0.4:-0.6]\nset xlabel 'share of rows (%%)'\nset rmargin 40\nset ytics "
            "()\n",
            count);
    for (size_t i = 0; i < count; i++) {
        fputs("set label ", out);
        lb_script_text(out, "%s  %.20s", groups[i].op, groups[i].kernel);
        fprintf(out, " at 0,%zu right offset -1,0\nset label ", i);
        const char *most = lb_table_cell(charts->summary, groups[i].worst, "max_ulp");
        lb_script_text(out, "%zu row%s, max %s ULP%s", groups[i].total,
                       groups[i].total == 1 ? "" : "s", *most ? most : "-",
                       groups[i].specials ? ", specials" : "");
        fprintf(out, " at 100,%zu left offset 1,0\n", i);
    }
    fputs("set lmargin 26\nunset ytics\n", out);
    plot_boxes(out);
    return lb_script_close(&script, error);
}

typedef struct {
    const char *kernels[MOST_CAST_KERNELS + 1];
    int kernel_count, pair_count;
    int line[LB_TYPE_COUNT][LB_TYPE_COUNT]; /* of a pair, from 1; 0 if it has no row */
    /* 1 + the worst grade, by pair, kernel, mode and sat */
    unsigned char cell[LB_TYPE_COUNT][LB_TYPE_COUNT][MOST_CAST_KERNELS][LB_MODE_COUNT][2];
} cast_matrix;

static void add_cast(cast_matrix *m, const lb_report *report, size_t row) {
    const lb_table *summary = &report->summary;
    const lb_op *op;
    lb_params params;
    if (!lb_report_params(report, &report->rows[row], &op, &params) || !lb_op_has_field(op, "sat"))
        return;
    lb_type from = params.in[0], to = params.to;
    int grade = grade_of(summary, row);
    int kernel = lb_name_index(lb_table_cell(summary, row, "kernel"), m->kernels);
    bool only_refused = grade == EXACT && lb_chart_number(summary, row, "inputs") == 0;
    if (only_refused || (kernel < 0 && m->kernel_count == MOST_CAST_KERNELS))
        return;
    if (kernel < 0)
        m->kernels[kernel = m->kernel_count++] = lb_table_cell(summary, row, "kernel");
    if (!m->line[from][to])
        m->line[from][to] = ++m->pair_count;
    unsigned char *cell = &m->cell[from][to][kernel][params.mode][params.sat];
    *cell = grade + 1 > *cell ? (unsigned char)(grade + 1) : *cell;
}

static bool chart_casts(lb_charts *charts, lb_error *error) {
    enum { PANEL = LB_MODE_COUNT + 1, CELLS = 2 * LB_MODE_COUNT };
    cast_matrix m = {0};
    for (size_t row = 0; row < charts->summary->rows; row++)
        add_cast(&m, charts->report, row);
    lb_script script;
    if (m.pair_count == 0)
        return true;
    if (!lb_script_open(&script, charts, "cast-matrix", 420 + 400 * m.kernel_count,
                        250 + 22 * m.pair_count, error))
        return false;
    FILE *out = script.out;
    fprintf(out,
            "set title 'Casts by pair and mode: the left half of a cell is without sat, the right "
            "with it'\nset xrange [-0.6:%d-1.4]\nset yrange [%d.6:-0.7]\nset xtics () scale 0\n"
            "set ytics () scale 0\nunset border\n",
            PANEL * m.kernel_count, m.pair_count);
    for (int k = 0; k < m.kernel_count; k++) {
        fputs("set label ", out);
        lb_script_text(out, "%.30s", m.kernels[k]);
        fprintf(out, " at %d,-0.1 center\n", k * PANEL + LB_MODE_COUNT / 2);
        for (int mode = 0; mode < LB_MODE_COUNT; mode++)
            fprintf(out, "set xtics add ('%s' %d)\n", lb_mode_names[mode], k * PANEL + mode);
    }
    for (int pair = 0; pair < LB_TYPE_COUNT * LB_TYPE_COUNT; pair++)
        if (m.line[pair / LB_TYPE_COUNT][pair % LB_TYPE_COUNT])
            fprintf(out, "set ytics add ('%s to %s' %d)\n", lb_types[pair / LB_TYPE_COUNT].name,
                    lb_types[pair % LB_TYPE_COUNT].name,
                    m.line[pair / LB_TYPE_COUNT][pair % LB_TYPE_COUNT]);
    fputs("$boxes << END\n", out);
    for (int pair = 0; pair < LB_TYPE_COUNT * LB_TYPE_COUNT; pair++) {
        int from = pair / LB_TYPE_COUNT, to = pair % LB_TYPE_COUNT;
        for (int i = 0; i < m.kernel_count * CELLS; i++) {
            int k = i / CELLS, mode = i % CELLS / 2, sat = i % 2;
            double left = k * PANEL + mode + (sat ? 0.02 : -0.42);
            if (m.cell[from][to][k][mode][sat])
                print_box(out, left, left + 0.4, m.line[from][to],
                          m.cell[from][to][k][mode][sat] - 1);
        }
    }
    fputs("END\n", out);
    plot_boxes(out);
    return lb_script_close(&script, error);
}

static bool chart_layouts(lb_charts *charts, lb_error *error) {
    enum { CELLS = LB_EXAMPLE_ROWS * LB_EXAMPLE_COLS, MOST_ACROSS = 4, SIDE = 290 };
    const lb_table *table = &charts->report->layouts;
    int count = (int)(table->rows / CELLS),
        across = count < MOST_ACROSS ? MOST_ACROSS - 1 : MOST_ACROSS;
    int down = (count + across - 1) / across;
    lb_script script;
    if (count == 0)
        return true;
    if (!lb_script_open(&script, charts, "layouts", SIDE * across, SIDE * down + 40, error))
        return false;
    FILE *out = script.out;
    fprintf(out,
            "set multiplot layout %d,%d title 'A %dx%d matrix in memory: the line follows the "
            "offsets, from light to dark (C0 = %d)'\n"
            "set xrange [-0.5:%d-0.5]\nset yrange [%d-0.5:-0.5]\nset size square\nunset key\n"
            "unset colorbox\nset xtics 8\nset ytics 8\nset style fill solid noborder\n"
            "set palette defined (0 '#fdf3c4', 1 '#8fd0b5', 2 '#3f8fc5')\n",
            down, across, LB_EXAMPLE_ROWS, LB_EXAMPLE_COLS, LB_EXAMPLE_C0, LB_EXAMPLE_COLS,
            LB_EXAMPLE_ROWS);
    for (size_t first = 0; first + CELLS <= table->rows; first += CELLS) {
        fputs("$cells << END\n", out);
        for (size_t i = first; i < first + CELLS; i++)
            fprintf(out, "%g %g %g\n", lb_chart_number(table, i, "col"),
                    lb_chart_number(table, i, "row"), lb_chart_number(table, i, "offset"));
        fputs("END\nset title ", out);
        lb_script_text(out, "%s", lb_table_cell(table, first, "pattern"));
        fputs(" offset 0,-0.7\nplot $cells using 1:2:(0.5):(0.5):3 with boxxyerror linecolor "
              "palette, "
              "$cells using 1:2 with lines linewidth 0.45 linecolor '#30333333'\n",
              out);
    }
    fputs("unset multiplot\n", out);
    return lb_script_close(&script, error);
}

bool lb_chart_overviews(lb_charts *charts, lb_error *error) {
    return chart_verdicts(charts, error) && chart_casts(charts, error) &&
           chart_layouts(charts, error);
}
