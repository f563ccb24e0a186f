#include "reports/findings/loosened.h"

#include "engine/plan/budget.h"

/* They point into `room`. False for a budget that this lastbit cannot read. */
static bool read_terms(const char *cell, lb_field_text *room, lb_terms *terms) {
    lb_error ignored;
    *room->text = '\0';
    *terms = (lb_terms){0};
    lb_append(room->text, sizeof room->text, "%s", cell);
    return lb_parse_budget(room, terms, &ignored);
}

/* Two budgets compare alike whatever the op, so any will do. */
static bool read_budget(const char *cell, lb_budget *budget) {
    lb_field_text room;
    lb_terms terms;
    lb_error ignored;
    return read_terms(cell, &room, &terms) &&
           lb_budget_of(&terms, lb_ops, &(lb_params){.in = {LB_F32}, .to = LB_F32}, budget,
                        &ignored);
}

bool lb_has_tolerance(const lb_report *report, const lb_report_row *row) {
    lb_budget budget;
    return read_budget(lb_report_cell(report, row, "budget"), &budget) &&
           (budget.has_tolerance || budget.by_method ||
            budget.uses & (1U << LB_ABSOLUTE | 1U << LB_RELATIVE));
}

bool lb_is_held_to_band(const lb_report *report, const lb_report_row *row) {
    lb_field_text room;
    lb_terms terms;
    return read_terms(lb_report_cell(report, row, "budget"), &room, &terms) && terms.is_band;
}

double lb_budget_in_ulp(const lb_report *report, const lb_report_row *row) {
    lb_field_text room;
    lb_terms terms;
    read_terms(lb_report_cell(report, row, "budget"), &room, &terms);
    return terms.has_max_ulp ? terms.max_ulp : -1;
}

lb_field_text lb_budget_in_short(const lb_report *report, const lb_report_row *row) {
    lb_field_text room, out = {""};
    lb_terms terms;
    read_terms(lb_report_cell(report, row, "budget"), &room, &terms);
    const char *whole = terms.has_standard ? terms.standard : terms.has_spec ? "by region" : "";
    terms.has_standard = terms.has_spec = false;
    lb_field_text rest = lb_format_budget(&terms);
    lb_append(out.text, sizeof out.text, "%s%s%s", whole, *whole && *rest.text ? " " : "",
              rest.text);
    return out;
}

/* Terms that this lastbit cannot read cannot be called harmless. */
static bool budget_is_looser(const char *before, const char *now) {
    lb_budget old, new;
    return strcmp(before, now) != 0 &&
           (!read_budget(before, &old) || !read_budget(now, &new) || lb_is_looser(&old, &new));
}

static bool contract_is_looser(const char *before, const char *now) {
    lb_contract old = 0, new = 0;
    lb_error ignored;
    lb_parse_contract(before, &old, &ignored);
    return lb_parse_contract(now, &new, &ignored) ? (new & ~old) != 0 : strcmp(before, now) != 0;
}

static bool flags_are_looser(const char *before, const char *now) {
    return strcasecmp(before, "true") == 0 && strcasecmp(now, "true") != 0;
}

static bool repeats_are_looser(const char *before, const char *now) {
    return *now && flags_are_looser(before, now);
}

void lb_describe_loosening(const lb_report *old, const lb_report_row *before, const lb_report *new,
                           const lb_report_row *now, char *text, size_t size) {
    static const struct {
        const char *column;
        bool (*is_looser)(const char *before, const char *now);
    } terms[] = {{"budget", budget_is_looser},
                 {"contract", contract_is_looser},
                 {"flags", flags_are_looser},
                 {"invariant", flags_are_looser},
                 {"repeats", repeats_are_looser}};
    for (size_t i = 0; i < LB_COUNT(terms); i++) {
        const char *column = terms[i].column;
        const char *from = lb_report_cell(old, before, column),
                   *to = lb_report_cell(new, now, column);
        if (lb_is_recorded(from) && lb_is_recorded(to) && terms[i].is_looser(from, to))
            lb_append(text, size, "%s%s loosened from %s to %s", *text ? "; " : "", column,
                      *from ? from : "none", to);
    }
}
