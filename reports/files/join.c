#include "reports/files/join.h"

#include <strings.h>

#include "core/names.h"
#include "reports/files/copier.h"
#include "reports/files/failures.h"
#include "reports/files/folder.h"
#include "reports/files/places.h"
#include "reports/files/reading.h"
#include "reports/files/tables.h"

typedef struct {
    const lb_report *report;
    const lb_report_row *row;
    bool is_gone;    /* only a line of changes.csv names it */
    size_t place[3]; /* where its suite, its case and itself were first seen */
} pick;

typedef struct {
    lb_arena arena;
    lb_report *reports;
    pick *picks;
    size_t count, pick_count;
    bool as_baselines;
    const char *draft;
} joining;

static void release(joining *it) {
    for (size_t i = 0; i < it->count; i++)
        lb_report_free(&it->reports[i]);
    lb_arena_free(&it->arena);
}

static bool read_all(joining *it, const char *const *folders, size_t count, lb_error *error) {
    if (!(it->reports = lb_arena_alloc(&it->arena, count, sizeof *it->reports)))
        return lb_out_of_memory(error);
    bool ok = true;
    for (lb_report *report = it->reports; ok && it->count < count; report++, it->count++)
        ok = it->as_baselines ? lb_baseline_read(report, folders[it->count], false, error)
                              : lb_report_read(report, folders[it->count], LB_READ_TO_DRAW, error);
    return ok;
}

static bool add_pick(joining *it, const lb_report *report, const lb_report_row *row, bool is_gone) {
    if (!row || !(it->picks = lb_arena_grow(&it->arena, it->picks, it->pick_count, sizeof(pick))))
        return false;
    it->picks[it->pick_count] = (pick){report, row, is_gone, {0, 0, it->pick_count}};
    it->pick_count++;
    return true;
}

static bool add_gone(joining *it, const lb_report *report) {
    const lb_table *changes = &report->part[LB_CHANGES];
    size_t rows = report->summary.rows;
    for (size_t i = rows ? report->rows[rows - 1].part[LB_CHANGES].end : 0; i < changes->rows;
         i++) {
        lb_report_row *row = lb_arena_alloc(&it->arena, 1, sizeof *row);
        if (!add_pick(it, report, row, true))
            return false;
        *row = lb_key_of(changes, i);
        row->part[LB_CHANGES] = (lb_lines){i, i + 1};
    }
    return true;
}

static int compare_keys(const pick *x, const pick *y) {
    int order = strcmp(x->row->suite, y->row->suite);
    return order ? order : lb_by_row_key(&x->row, &y->row);
}

static int by_place(const void *a, const void *b) {
    const size_t *x = ((const pick *)a)->place, *y = ((const pick *)b)->place;
    int i = x[0] != y[0] ? 0 : x[1] != y[1] ? 1 : 2;
    return (x[i] > y[i]) - (x[i] < y[i]);
}

static int by_key(const void *a, const void *b) {
    int order = compare_keys(a, b);
    return order ? order : by_place(a, b);
}

/* Leaves them in the order of their keys. Of equal ones that `may_repeat`, the first stays. */
static bool pick_rows(joining *it, bool may_repeat, lb_error *error) {
    bool ok = true;
    for (const lb_report *report = it->reports; report < it->reports + it->count; report++)
        for (size_t i = 0; ok && i < report->summary.rows; i++)
            ok = add_pick(it, report, &report->rows[i], false);
    for (size_t i = 0; ok && i < it->count; i++)
        ok = add_gone(it, &it->reports[i]);
    if (!ok)
        return lb_out_of_memory(error);
    if (!it->pick_count)
        return true;
    qsort(it->picks, it->pick_count, sizeof(pick), by_key);
    pick *last = it->picks;
    for (const pick *next = last + 1; next < it->picks + it->pick_count; next++) {
        if (compare_keys(last, next) != 0)
            *++last = *next;
        else if (!next->is_gone && !may_repeat)
            return lb_fail(error,
                           "%s and %s both have the case \"%s\" of the suite \"%s\", with the "
                           "kernel \"%s\"; a report holds a row only once",
                           last->report->folder, next->report->folder, next->row->name,
                           next->row->suite, next->row->kernel);
    }
    it->pick_count = (size_t)(last + 1 - it->picks);
    return true;
}

/* As they were given, but the charts and junit.xml need a case's rows and a suite's together. */
static void order_rows(joining *it) {
    const pick *end = it->picks + it->pick_count;
    for (int level = 0; level < 2; level++) {
        for (pick *first = it->picks, *next = first; first < end;) {
            size_t least = SIZE_MAX;
            for (; next < end && (level ? lb_same_case(first->row, next->row)
                                        : strcmp(first->row->suite, next->row->suite) == 0);
                 next++)
                least = next->place[2] < least ? next->place[2] : least;
            while (first < next)
                first++->place[level] = least;
        }
    }
    if (it->pick_count)
        qsort(it->picks, it->pick_count, sizeof(pick), by_place);
}

/* Its name must be unique among all the rows, so it is made again. "" if the row has no call. */
static bool copy_call(const joining *it, const pick *from, lb_file_name *name, lb_error *error) {
    const char *old = lb_report_cell(from->report, from->row, "call_file");
    lb_path source, target;
    *name = (lb_file_name){""};
    if (!lb_is_call_file(old) || !lb_file_exists(from->report->folder, old))
        return true;
    *name = lb_name_of_call(from->row->suite, from->row->name, from->row->kernel);
    return lb_path_join(&target, it->draft, LB_CALLS_FOLDER, error) &&
           lb_make_folder(target.text, error) &&
           lb_path_join(&source, from->report->folder, old, error) &&
           lb_path_join(&target, it->draft, name->text, error) &&
           lb_file_copy(source.text, target.text, error);
}

static bool has_one_rerun(const joining *it) {
    const char *first = lb_report_fact(it->reports, "rerun");
    for (size_t i = 1; i < it->count; i++)
        if (strcmp(lb_report_fact(&it->reports[i], "rerun"), first) != 0)
            return false;
    return true;
}

/* The nights of all the reports follow each other in nights.csv. */
static size_t nights_before(const joining *it, const lb_report *report) {
    size_t count = 0;
    for (const lb_report *other = it->reports; other < report; other++)
        count += other->nights.rows;
    return count;
}

static void copy_nights(lb_copier *to, const lb_table *table, lb_lines lines, size_t before) {
    for (size_t i = lines.first; i < lines.end; i++) {
        double night = lb_cell_number(table, i, "night") + (double)before;
        lb_copy_line(to, table, i, (const char *[]){"night", lb_full_numeral(night).text, NULL});
    }
}

static bool copy_pick(const joining *it, lb_copier *to, const pick *from, lb_part part,
                      lb_error *error) {
    const lb_report *report = from->report;
    const lb_report_row *row = from->row;
    lb_file_name call;
    if (part == LB_PARTS && !it->as_baselines) {
        if (!copy_call(it, from, &call, error))
            return false;
        lb_copy_row(to, report, row, part, (const char *[]){"call_file", call.text, NULL});
    } else if (part == LB_TIMING && *lb_report_fact(report, "rerun")) {
        lb_copy_row(to, report, row, part,
                    (const char *[]){"rerun", lb_report_fact(report, "rerun"), NULL});
    } else if (part == LB_TREND && lb_has_part(row, part)) {
        copy_nights(to, &report->part[part], row->part[part], nights_before(it, report));
    } else if (part == LB_CHANGES && !report->part[part].columns) {
        lb_copy_row(to, report, row, LB_PARTS,
                    (const char *[]){"change", "new", "new_verdict", lb_verdict_names[row->verdict],
                                     "what", "its report had no baseline", NULL});
    } else {
        lb_copy_row(to, report, row, part, NULL);
    }
    return true;
}

static bool write_part(const joining *it, lb_part part, lb_error *error) {
    lb_copier to = {0};
    lb_error later;
    char name[64] = "";
    for (size_t i = 0; i < it->count; i++)
        lb_copier_add_all(&to, lb_table_of(&it->reports[i], part));
    if (!to.count)
        return true;
    if (part == LB_TIMING && !has_one_rerun(it))
        lb_copier_add(&to, "rerun");
    lb_append(name, sizeof name, "%s%s", it->as_baselines ? LB_ACCEPTED_PREFIX : "",
              lb_part_file(part));
    if (!lb_copier_open(&to, it->draft, name, error))
        return false;
    bool ok = true;
    for (const pick *from = it->picks; ok && from < it->picks + it->pick_count; from++)
        ok = (from->is_gone && part != LB_CHANGES) || copy_pick(it, &to, from, part, error);
    return lb_csv_close(&to.csv, ok ? error : &later) && ok;
}

static bool write_nights(const joining *it, lb_error *error) {
    lb_copier to = {0};
    for (size_t i = 0; i < it->count; i++)
        lb_copier_add_all(&to, &it->reports[i].nights);
    if (!to.count)
        return true;
    if (!lb_copier_open(&to, it->draft, "nights.csv", error))
        return false;
    for (size_t i = 0, before = 0; i < it->count; before += it->reports[i++].nights.rows)
        copy_nights(&to, &it->reports[i].nights, (lb_lines){0, it->reports[i].nights.rows}, before);
    return lb_csv_close(&to.csv, error);
}

/* Each pattern comes from the first report that has it. */
static bool write_layouts(const joining *it, lb_error *error) {
    lb_copier to = {0};
    const lb_table *owner[LB_PATTERN_COUNT] = {0};
    for (size_t i = 0; i < it->count; i++)
        lb_copier_add_all(&to, &it->reports[i].layouts);
    if (!to.count)
        return true;
    if (!lb_copier_open(&to, it->draft, "layouts.csv", error))
        return false;
    for (size_t i = 0; i < it->count; i++) {
        const lb_table *table = &it->reports[i].layouts;
        for (size_t line = 0; line < table->rows; line++) {
            int pattern = lb_name_index(lb_table_cell(table, line, "pattern"), lb_pattern_names);
            if (pattern < 0 || (owner[pattern] && owner[pattern] != table))
                continue;
            owner[pattern] = table;
            lb_copy_line(&to, table, line, NULL);
        }
    }
    return lb_csv_close(&to.csv, error);
}

/* What awaits acceptance in any of the reports still does in the whole. */
static bool write_accepted(const char *const *folders, size_t count, const char *draft,
                           lb_error *error) {
    joining it = {.as_baselines = true, .draft = draft};
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= lb_file_exists(folders[i], LB_ACCEPTED_PREFIX "summary.csv");
    bool ok = !any || (read_all(&it, folders, count, error) && pick_rows(&it, true, error));
    for (int part = 0; ok && part <= LB_PARTS; part++)
        ok = write_part(&it, (lb_part)part, error);
    release(&it);
    return ok;
}

/* A command may have a semicolon of its own. */
static void add_values(lb_facts *facts, const char *key, const char *values) {
    bool is_command = lb_name_index(key, (const char *[]){"command", "rerun", NULL}) >= 0;
    for (const char *end; !is_command && (end = strstr(values, "; ")); values = end + 2)
        lb_facts_add(facts, key, "%.*s", (int)(end - values), values);
    if (*values)
        lb_facts_add(facts, key, "%s", values);
}

static bool are_surveys(const joining *it) {
    for (size_t i = 0; i < it->count; i++)
        if (!*lb_report_fact(&it->reports[i], "survey"))
            return false;
    return true;
}

/* As with shards, the date is the oldest. A survey's leniency must not reach other reports' rows.
 */
static void add_facts(const joining *it, bool with_changes, lb_facts *facts) {
    static const char *const own[] = {"format_version", "complete", "date", "strict", NULL};
    const char *oldest = NULL;
    bool keeps_rerun = has_one_rerun(it), is_survey = are_surveys(it);
    for (const lb_report *report = it->reports; report < it->reports + it->count; report++) {
        const char *date = lb_report_fact(report, "date");
        oldest = *date && (!oldest || strcmp(date, oldest) < 0) ? date : oldest;
        if (strcasecmp(lb_report_fact(report, "strict"), "true") == 0)
            lb_facts_add(facts, "strict", "true");
        for (size_t i = 0; i < report->run.rows; i++) {
            const char *key = lb_table_cell(&report->run, i, "key");
            if (lb_name_index_any_case(key, own) < 0 &&
                (is_survey || strcasecmp(key, "survey") != 0) &&
                (keeps_rerun || strcmp(key, "rerun") != 0) &&
                (with_changes || strncmp(key, "baseline", strlen("baseline")) != 0))
                add_values(facts, key, lb_table_cell(&report->run, i, "value"));
        }
    }
    if (oldest)
        lb_facts_add(facts, "date", "%s", oldest);
}

bool lb_join_reports(const char *const *folders, size_t count, bool with_changes, const char *draft,
                     lb_facts *facts, lb_error *error) {
    joining it = {.draft = draft};
    bool ok = read_all(&it, folders, count, error) && pick_rows(&it, false, error);
    if (ok) {
        order_rows(&it);
        add_facts(&it, with_changes, facts);
    }
    for (int part = 0; ok && part <= LB_PARTS; part++)
        ok = (!with_changes && (part == LB_CHANGES || part == LB_BASELINE)) ||
             write_part(&it, (lb_part)part, error);
    ok = ok && write_nights(&it, error) && write_layouts(&it, error);
    release(&it);
    return ok && (!with_changes || write_accepted(folders, count, draft, error));
}

bool lb_write_pinned(const char *const *baselines, size_t count, const char *path,
                     lb_error *error) {
    joining it = {.as_baselines = true};
    lb_copier to = {0};
    bool ok = read_all(&it, baselines, count, error) && pick_rows(&it, false, error);
    for (const lb_column *column = lb_summary_columns; column->name; column++)
        lb_copier_add(&to, column->name);
    for (const lb_column *column = lb_regions_columns; column->name; column++)
        lb_copier_add(&to, column->name);
    for (size_t i = 0; ok && i < it.count; i++)
        lb_copier_add_all(&to, &it.reports[i].summary);
    ok = ok && lb_copier_open(&to, "", path, error);
    for (const pick *from = it.picks; ok && from < it.picks + it.pick_count; from++) {
        lb_copy_row(&to, from->report, from->row, LB_PARTS,
                    (const char *[]){"call_file", "", NULL});
        lb_copy_row(&to, from->report, from->row, LB_REGIONS, NULL);
    }
    ok = ok && lb_csv_close(&to.csv, error);
    release(&it);
    return ok;
}
