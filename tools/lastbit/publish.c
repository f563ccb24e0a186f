#include "tools/lastbit/publish.h"

#include <malloc.h>
#include <sys/utsname.h>
#include <time.h>

#include "engine/jobs/merge.h"
#include "reports/files/reading.h"
#include "reports/files/tables.h"
#include "reports/findings/accepted.h"
#include "reports/pages/pages.h"
#include "reports/suggestions.h"

enum { MOST_CHANGES_SHOWN = 20 }; /* of each kind */

bool lb_publisher_open(lb_publisher *it, const lb_options *options, lb_plan *plan,
                       const char *folder, lb_error *error) {
    *it = (lb_publisher){.options = options, .plan = plan, .console = lb_console_start()};
    lb_facts_add(&it->facts, "tool_version", LB_VERSION);
    if (!lb_folder_open(&it->folder, folder, false, error) ||
        !lb_flag_slack(options, &it->slack, error))
        return false;
    if (!options->baseline)
        return true;
    it->replaces_baseline = options->replaces_baseline || lb_same_file(options->baseline, folder);
    return lb_baseline_read(&it->baseline, options->baseline, it->slack > 0, error) ||
           lb_fail_in(error, "--baseline");
}

bool lb_publisher_start(lb_publisher *it, const lb_options *options, lb_plan *plan,
                        const char *folder, lb_error *error) {
    lb_error later;
    bool ok = lb_publisher_open(it, options, plan, folder, error);
    return it->folder.lock.held && lb_withdraw_verdict(&it->folder, ok ? error : &later) && ok;
}

void lb_publisher_end(lb_publisher *it) {
    lb_folder_close(&it->folder);
    lb_report_free(&it->baseline);
    lb_arena_free(&it->facts.arena);
    lb_results_free(&it->results);
}

static void read_cpu_name(char *name, size_t size) {
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && !*name && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "model name", strlen("model name")) == 0 && strstr(line, ": "))
            lb_append(name, size, "%s", strstr(line, ": ") + 2);
    }
    if (file)
        fclose(file);
}

void lb_note_machine(lb_publisher *it, int jobs) {
    char cpu[128] = "";
    struct utsname host = {0};
    uname(&host);
    read_cpu_name(cpu, sizeof cpu);
    lb_facts_add_time(&it->facts, "started", time(NULL));
    const lb_fact facts[] = {{"command", it->options->command_line},
                             {"rerun", it->options->rerun},
                             {"host", host.nodename},
                             {"cpu", *cpu ? cpu : host.machine},
                             {"isa", lb_isa_name()},
                             {"mpfr", lb_mpfr_version()},
                             {"mpfi", lb_mpfi_version()},
                             {"gmp", lb_gmp_version()},
                             {"lua", lb_lua_version()}};
    for (size_t i = 0; i < LB_COUNT(facts); i++)
        lb_facts_add(&it->facts, facts[i].key, "%s", facts[i].value);
    lb_facts_add(&it->facts, "jobs", "%d", jobs);
}

static bool is_of_accepted(const lb_report *baseline) {
    return baseline->prefix && strcmp(baseline->prefix, LB_ACCEPTED_PREFIX) == 0;
}

/* The facts of this one report, which a checkpoint must not carry on to the next. */
static bool write_facts(lb_publisher *it, bool complete, lb_error *error) {
    lb_facts all = {0};
    if (!lb_facts_find(&it->facts, "date"))
        lb_facts_add_time(&all, "date", time(NULL));
    lb_facts_add(&all, "complete", complete ? "true" : "false");
    for (size_t i = 0; i < it->facts.count; i++)
        lb_facts_add(&all, it->facts.item[i].key, "%s", it->facts.item[i].value);
    if (!lb_facts_find(&all, "strict"))
        lb_facts_add(&all, "strict", it->options->strict ? "true" : "false");
    if (it->options->baseline) {
        lb_facts_add(&all, "baseline", "%s", it->options->baseline);
        lb_facts_add(&all, "baseline_date", "%s",
                     lb_report_fact(&it->baseline,
                                    is_of_accepted(&it->baseline) ? "baseline_date" : "date"));
        if (it->slack)
            lb_facts_add(&all, "baseline_slack", "%.15g", it->slack);
    }
    bool ok = all.failed || it->facts.failed ? lb_out_of_memory(error)
                                             : lb_write_facts(it->folder.draft.text, &all, error);
    lb_arena_free(&all.arena);
    return ok;
}

bool lb_mark_unfinished(lb_publisher *it, bool with_pages, lb_error *error) {
    if (!lb_leave_note(it->folder.path, it->options->command_line, error))
        return false;
    if (!with_pages || lb_file_exists(it->folder.path, "summary.csv"))
        return true;
    lb_report report = {0};
    bool ok = lb_folder_start_draft(&it->folder, error) && write_facts(it, false, error) &&
              lb_report_read(&report, it->folder.draft.text, LB_READ_FACTS, error) &&
              lb_draw_report(&report, false, error) && lb_folder_publish(&it->folder, error);
    lb_report_free(&report);
    return ok;
}

bool lb_mark_finished(lb_publisher *it, lb_error *error) {
    return lb_file_remove(it->folder.path, LB_CHECKPOINT_FILE, error) &&
           lb_file_remove(it->folder.path, LB_UNFINISHED_FILE, error);
}

static bool write_changes(lb_publisher *it, lb_error *error) {
    const char *draft = it->folder.draft.text;
    lb_report now;
    lb_comparison changes = {0};
    bool ok = lb_report_read(&now, draft, LB_READ_TO_COMPARE, error) &&
              lb_compare(&changes, &it->baseline, &now, it->slack, error) &&
              lb_write_accepted(&changes, it->replaces_baseline, draft, error) &&
              lb_write_changes(&changes, draft, error);
    if (ok)
        lb_console_changes(&changes, MOST_CHANGES_SHOWN);
    if (ok && (it->replaces_baseline || is_of_accepted(&it->baseline)) &&
        lb_awaits_acceptance(changes.of_kind))
        puts("The baseline keeps the rows that are worse, missing or not compared. To accept the "
             "change, run into its folder with no baseline.");
    lb_arena_free(&changes.arena);
    lb_report_free(&now);
    return ok;
}

bool lb_publish(lb_publisher *it, lb_outcome *outcome, lb_error *error) {
    bool ok = lb_folder_start_draft(&it->folder, error) &&
              lb_write_tables(it->folder.draft.text, &it->results, error);
    lb_results_free(&it->results); /* the tables take their place in memory */
    lb_arena_free(&it->plan->arena);
    return ok && lb_publish_draft(it, outcome, error);
}

bool lb_publish_draft(lb_publisher *it, lb_outcome *outcome, lb_error *error) {
    const char *draft = it->folder.draft.text;
    lb_report report = {0};
    malloc_trim(0);
    bool ok = write_facts(it, true, error) &&
              (!it->options->baseline || write_changes(it, error)) &&
              lb_report_read(&report, draft, LB_READ_TO_DRAW, error) &&
              lb_draw_report(&report, !it->options->no_charts, error) &&
              (!it->interrupted || !*it->interrupted || lb_fail(error, "interrupted")) &&
              lb_folder_publish(&it->folder, error) && lb_mark_finished(it, error);
    if (ok && it->is_joined)
        lb_console_count(&it->console, &report);
    ok = ok && lb_console_survey(&report, it->is_joined, error);
    if (ok && it->options->suggest)
        lb_print_suggestions(&report);
    if (ok) {
        *outcome = lb_outcome_of(&report);
        lb_console_totals(&it->console);
        lb_console_outcome(outcome, it->folder.path);
    }
    lb_report_free(&report);
    return ok;
}

bool lb_exit_with(const lb_outcome *outcome, int *status, lb_error *error) {
    *status = outcome->status;
    return *status != LB_EXIT_BROKEN || lb_fail(error, "%s", outcome->reason);
}
