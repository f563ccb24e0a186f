#include "reports/findings/accuracy_words.h"

#include <ctype.h>
#include <math.h>

const char *lb_cell_verdict(const lb_accuracy_cell *cell) {
    return cell->verdict > LB_SKIP || cell->verdict == LB_KNOWN ? lb_verdict_names[cell->verdict]
                                                                : "";
}

const char *lb_narrow_words(const lb_report *report, const lb_report_row *row) {
    return strstr(lb_report_cell(report, row, "note"), "would pass as if");
}

lb_phrase lb_fault_in_short(const lb_report *report, const lb_report_row *row) {
    const lb_table *ranges = &report->part[LB_RANGES];
    lb_lines lines = row->part[LB_RANGES];
    size_t count = lines.end - lines.first, widest = lines.first;
    for (size_t i = lines.first; i < lines.end; i++)
        if (lb_cell_number(ranges, i, "failed") > lb_cell_number(ranges, widest, "failed"))
            widest = i;
    lb_phrase out = {""};
    const char *words = count ? lb_table_cell(ranges, widest, "words") : "",
               *narrow = lb_narrow_words(report, row);
    uint64_t failed = (uint64_t)lb_report_figure(report, row, "failed"),
             special = (uint64_t)lb_report_figure(report, row, "special");
    lb_append(out.text, sizeof out.text, "%.*s", (int)strcspn(words, ";"), words);
    if (count != 1)
        lb_append(out.text, sizeof out.text, count ? "; %s fail in all" : "%s fail",
                  lb_format_count(failed).text);
    if (count != 1 && special)
        lb_append(out.text, sizeof out.text, ", %s special", lb_format_count(special).text);
    if (narrow)
        lb_append(out.text, sizeof out.text, "; it %.*s", (int)strcspn(narrow, "(;") - 1, narrow);
    return out;
}

const char *lb_cell_error(const lb_report *report, const lb_accuracy_cell *cell) {
    return cell->measured                   ? lb_report_cell(report, cell->worst, "max_ulp")
           : cell->special || cell->allowed ? "none"
                                            : "";
}

/* No multiple of its band would hold one of its results. */
static bool is_outside(const lb_report *report, const lb_accuracy_cell *cell) {
    return isinf(lb_report_figure(report, cell->banded, "band_used"));
}

const char *lb_cell_figure(const lb_report *report, const lb_accuracy_cell *cell) {
    return !cell->banded              ? lb_cell_error(report, cell)
           : is_outside(report, cell) ? "outside"
                                      : lb_report_cell(report, cell->banded, "band_used");
}

const char *lb_cell_unit(const lb_report *report, const lb_accuracy_cell *cell) {
    return !cell->banded ? "" : is_outside(report, cell) ? "the band" : "of the band";
}

lb_phrase lb_cell_share(const lb_accuracy_cell *cell, long double part) {
    lb_phrase out = {""};
    if (cell->judged > 0 && part >= 0 && part <= cell->judged)
        lb_append(out.text, sizeof out.text, "%.*Lf%%", part > 0 && part < cell->judged ? 2 : 0,
                  part < cell->judged ? fminl(floorl(1e4L * part / cell->judged), 9999) / 100
                                      : 100);
    return out;
}

const char *lb_cell_inputs(const lb_accuracy_cell *cell, const char *whole) {
    const char *const covers[] = {"", cell->searched ? "searched sample" : "sample", "whole range",
                                  cell->allowed ? "" : whole};
    return covers[cell->coverage];
}

static void add_part(lb_phrase *out, const char *first, const char *second) {
    if (*first)
        lb_append(out->text, sizeof out->text, "%s%.40s%.40s", *out->text ? ", " : "", first,
                  second);
}

lb_phrase lb_cell_cover(const lb_accuracy_cell *cell, const char *inputs) {
    lb_phrase out = {""};
    const char *output =
        cell->has_outputs ? strrchr((cell->banded ? cell->banded : cell->worst)->name, ':') : NULL;
    if (output && cell->measured && cell->misrounded)
        add_part(&out, isdigit((unsigned char)output[1]) ? "worst in output " : "worst in ",
                 output + 1);
    add_part(&out, inputs, "");
    if (cell->allowed)
        add_part(&out, lb_format_share(cell->allowed, cell->inputs).text, " allowed");
    if (cell->forgiven)
        add_part(&out, lb_format_count((uint64_t)cell->forgiven).text, " forgiven");
    return out;
}

lb_phrase lb_cell_remarks(const lb_report *report, const lb_accuracy_cell *cell, const char *unit,
                          const char *inputs) {
    lb_phrase out = {""}, cover = lb_cell_cover(cell, inputs);
    add_part(&out, unit, "");
    if (cell->banded && cell->measured)
        add_part(&out, lb_cell_error(report, cell), " ULP");
    lb_append(out.text, sizeof out.text, "%s%s", *out.text && *cover.text ? ", " : "", cover.text);
    return out;
}
