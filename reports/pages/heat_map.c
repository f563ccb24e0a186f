#include "reports/pages/heat_map.h"

#include "reports/charts/heat.h"

enum { MOST_TICS = 5, FAILING = LB_HEAT_SHADES };

bool lb_has_heat_map(const lb_page *page, const lb_report_row *row) {
    return page->with_charts && lb_has_part(row, LB_HEAT) && lb_deserves_charts(page->report, row);
}

static void print_tics(FILE *out, const char *axis, const char *side, lb_steps all) {
    fprintf(out, "<div class=\"%s\">", axis);
    for (int step = all.first; all.first < all.end && step <= all.end; step++)
        if (*lb_heat_tic(all, step, MOST_TICS).text)
            fprintf(out, "<span style=\"%s: %.1f%%\">%s</span>", side,
                    100.0 * (step - all.first) / (all.end - all.first),
                    lb_heat_tic(all, step, MOST_TICS).text);
    fputs("</div>", out);
}

/* One path has the boxes of a shade, or the FAILING ones. Returns whether there are any. */
static bool print_boxes(lb_page *page, const lb_report_row *row, size_t shade) {
    bool any = false;
    for (size_t i = row->part[LB_HEAT].first; i < row->part[LB_HEAT].end; i++) {
        lb_heat_box it = lb_heat_box_at(&page->report->part[LB_HEAT], i);
        if (shade == FAILING ? !it.fails : it.shade != shade)
            continue;
        if (!any)
            lb_print_markup(page->out,
                            shade == FAILING ? "<path class=\"fails\" d=\""
                                             : "<path fill=\"%s\" d=\"",
                            lb_heat_shades[shade % LB_HEAT_SHADES].colour);
        any = true;
        page->embedded += (size_t)abs(fprintf(page->out, "M%d %dH%dV%dH%dz", it.x.first,
                                              -it.y.first, it.x.end, -it.y.end, it.x.first));
    }
    fputs(any ? "\"/>" : "", page->out);
    return any;
}

void lb_page_print_heat_map(lb_page *page, const lb_report_row *row) {
    FILE *out = page->out;
    lb_heat_box all = lb_heat_extent(page->report, row);
    bool used[FAILING + 1];
    lb_print_markup(
        out,
        "<template data-heat=\"%z\"><figure class=\"heat\"><p><b>%s</b>: the worst error in "
        "each cell%s</p><div class=\"frame\"><span>y</span>",
        row->index, row->kernel, lb_over(page->report, row).text);
    print_tics(out, "y", "bottom", all.y);
    fprintf(out,
            "<svg role=\"img\" aria-label=\"The error over both inputs\" viewBox=\"%d %d %d %d\" "
            "preserveAspectRatio=\"none\">",
            all.x.first, -all.y.end, abs(all.x.end - all.x.first), abs(all.y.end - all.y.first));
    for (size_t shade = 0; shade <= FAILING; shade++)
        used[shade] = print_boxes(page, row, shade);
    fputs("</svg>", out);
    print_tics(out, "x", "left", all.x);
    fputs("</div><div class=\"legend\">", out);
    for (size_t shade = 0; shade < LB_HEAT_SHADES; shade++)
        if (used[shade])
            fprintf(out, "<span><i style=\"background: %s\"></i> %s</span>",
                    lb_heat_shades[shade].colour, lb_heat_shades[shade].title);
    fprintf(out,
            "%s</div><figcaption class=\"quiet\">The first input, x, runs across, and the second, "
            "y, upward. White cells have no measured result.</figcaption></figure></template>\n",
            used[FAILING] ? "<span><i class=\"fails\"></i> fails</span>" : "");
}
