#include "reports/charts/grades.h"

#include "core/names.h"

static const struct {
    const char *name;
    int colour;
} grades[LB_GRADES] = {{"pass", 0x7fc69b},
                       {"pass, some allowed", 0x8fbfe8},
                       {"known", 0xf2c14e},
                       {"skip", 0xcccccc},
                       {"fail, crash or error", 0xe0604f}};

int lb_grade_of(const lb_table *summary, size_t row) {
    int verdict = lb_name_index(lb_table_cell(summary, row, "verdict"), lb_verdict_names);
    if (verdict == LB_PASS)
        return lb_chart_number(summary, row, "allowed") > 0 ? LB_GRADE_ALLOWED : LB_GRADE_PASS;
    return verdict == LB_KNOWN  ? LB_GRADE_KNOWN
           : verdict == LB_SKIP ? LB_GRADE_SKIP
                                : LB_GRADE_FAIL;
}

void lb_print_box(FILE *out, double left, double right, double y, double reach, int grade) {
    fprintf(out, "%g %g %g %g %g %g %d\n", left, y, left, right, y - reach, y + reach,
            grades[grade].colour);
}

void lb_plot_boxes(FILE *out, bool narrow) {
    fprintf(out,
            "set key at screen 0.5,0 center bottom vertical maxrows %d reverse Left "
            "samplen 2 width -5\nset bmargin 7\nset style fill solid noborder\n"
            "plot $boxes using 1:2:3:4:5:6:7 with boxxyerror linecolor rgb variable notitle",
            narrow ? 3 : 1);
    for (int grade = 0; grade < LB_GRADES; grade++)
        fprintf(out, ", \\\n    keyentry with boxes linecolor '#%06x' title '%s'",
                grades[grade].colour, grades[grade].name);
    fputc('\n', out);
}
