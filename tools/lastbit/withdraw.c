/* Takes back a folder's junit.xml, so that an earlier run's pass cannot stand for this run's. */
#include "core/names.h"
#include "engine/jobs/merge.h"
#include "reports/pages/pages.h"
#include "tools/lastbit/publish.h"

bool lb_leave_note(const char *folder, const char *command, lb_error *error) {
    lb_path path;
    FILE *note;
    if (!lb_path_join(&path, folder, LB_UNFINISHED_FILE, error) ||
        !(note = lb_file_create(path.text, error)))
        return false;
    fputs("A run into this folder was refused, or has not finished. Any results here are an "
          "earlier run's.\n",
          note);
    if (command)
        fprintf(note, "If it has stopped, add --resume to its command to go on:\n\n%s\n", command);
    return lb_file_close(note, path.text, error);
}

static bool keep_note(const char *folder, lb_error *error) {
    return lb_file_exists(folder, LB_UNFINISHED_FILE) || lb_leave_note(folder, NULL, error);
}

/* The old file goes even if the disk has no room for the others. */
bool lb_withdraw_verdict(const lb_folder *folder, lb_error *error) {
    if (!lb_folder_owns(folder, "junit.xml"))
        return true;
    bool noted = keep_note(folder->path, error);
    return lb_write_no_verdict(folder->path, error) && noted;
}

/* Whatever keeps these two from their work, the run itself meets and reports. */
void lb_withdraw_from(const char *path) {
    lb_folder folder = {0};
    lb_error ignored;
    if (lb_may_hold_report(path))
        lb_folder_open(&folder, path, false, &ignored);
    if (folder.lock.held)
        lb_withdraw_verdict(&folder, &ignored);
    lb_folder_close(&folder);
}

/* Otherwise a merge would take the earlier run's shard for this one's. */
static void withdraw_shard(const char *out, const char *flag) {
    lb_shard shard;
    lb_path path;
    lb_lock lock = {0};
    lb_error ignored;
    if (lb_flag_shard(flag, &shard, &ignored) &&
        lb_path_join(&path, out, lb_shard_name(shard).text, &ignored) &&
        lb_file_exists(path.text, LB_TALLIES_FILE) && lb_lock_take(&lock, path.text, &ignored))
        keep_note(path.text, &ignored);
    lb_lock_release(&lock);
}

/* The value of the flag's next use after the argument `at`; null if there is none. */
static const char *next_value(char **arguments, int *at, const char *flag) {
    for (const char *word; (word = arguments[*at + 1]) && strcmp(word, "--") != 0;) {
        size_t length = strcspn(word, "=");
        const char *next = arguments[++*at + 1];
        if (length == strlen(flag) && strncmp(word, flag, length) == 0)
            return word[length] ? word + length + 1 : next ? next : "";
    }
    return NULL;
}

/* A report that is joined into itself would then count as unfinished. */
static bool is_joined(char **arguments, const char *folder) {
    for (char **word = arguments + 2; strcmp(arguments[1], "join") == 0 && *word; word++)
        if (lb_name_index(word[-1], (const char *[]){"--out", "--baseline", NULL}) < 0 &&
            lb_same_file(*word, folder))
            return true;
    return false;
}

void lb_withdraw_for(char **arguments) {
    int at = 1;
    const char *shard = next_value(arguments, &(int){1}, "--shard");
    const char *out = next_value(arguments, &at, "--out");
    if (!out && strcmp(arguments[1], "join") != 0)
        out = LB_DEFAULT_OUT;
    for (; out; out = next_value(arguments, &at, "--out")) {
        if (*out && !is_joined(arguments, out))
            lb_withdraw_from(out);
        if (*out && shard)
            withdraw_shard(out, shard);
    }
}
