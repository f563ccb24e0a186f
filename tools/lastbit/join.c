/* lastbit join: one report from several. */
#include <dirent.h>

#include "engine/jobs/merge.h"
#include "reports/files/join.h"
#include "tools/lastbit/publish.h"

static int is_shown(const struct dirent *entry) {
    return *entry->d_name != '.';
}

/* The Python package has more reports than a command has words. */
static bool list_below(lb_options *options, lb_arena *arena, lb_error *error) {
    struct dirent **entries = NULL;
    const char *folder = options->below;
    int count = scandir(folder, &entries, is_shown, versionsort);
    if (count < 0)
        return lb_fail_on_file(error, "read", folder);
    options->word_count = (size_t)count;
    bool ok = (options->words = lb_arena_alloc(arena, (size_t)count, sizeof(char *)));
    for (int i = 0; i < count; i++) {
        ok = ok && (options->words[i] = lb_arena_print(arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return ok || lb_out_of_memory(error);
}

bool lb_command_join(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_options all = *options;
    lb_publisher it = {0};
    lb_outcome outcome;
    if (all.below && !list_below(&all, &plan->arena, error))
        return false;
    if (!all.word_count)
        return lb_fail(error, "join takes report folders: DIR... --out DIR");
    if (all.pin)
        return lb_write_pinned(all.words, all.word_count, all.pin, error);
    if (!all.out)
        return lb_fail(error, "join needs --out DIR");
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not cost the report */
    bool ok = lb_publisher_open(&it, &all, plan, all.out, error) && lb_check_idle(all.out, error);
    for (size_t i = 0; ok && i < all.word_count; i++)
        ok = lb_check_fresh(all.words[i], error);
    it.is_joined = true;
    ok = ok && lb_folder_start_draft(&it.folder, error) &&
         lb_join_reports(all.words, all.word_count, !all.baseline, it.folder.draft.text, &it.facts,
                         error) &&
         lb_publish_draft(&it, &outcome, error) && lb_exit_with(&outcome, status, error);
    lb_publisher_end(&it);
    return ok;
}
