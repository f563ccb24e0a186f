#include "reports/files/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/names.h"

#define CONTENTS "contents.csv"

static const struct {
    const char *name, *endings[3];
} subfolders[] = {{"charts", {".svg", ".gp"}}, {LB_CALLS_FOLDER, {".npz"}}};

/* In the order in which they arrive, after the subfolders. They leave in the opposite order. */
static const char *const files[] = {"accepted-timing.csv",
                                    "accepted-y_slices.csv",
                                    "accepted-heat.csv",
                                    "accepted-ranges.csv",
                                    "accepted-regions.csv",
                                    "accepted-profile.csv",
                                    "accepted-worst.csv",
                                    "accepted-summary.csv",
                                    "slack-regions.csv",
                                    "slack-summary.csv",
                                    "layouts.csv",
                                    "nights.csv",
                                    "trend.csv",
                                    "changes.csv",
                                    "baseline.csv",
                                    "maps.csv",
                                    "y_slices.csv",
                                    "heat.csv",
                                    "ranges.csv",
                                    "regions.csv",
                                    "timing.csv",
                                    "profile.csv",
                                    "histogram.csv",
                                    "worst.csv",
                                    "index.html",
                                    "summary.csv",
                                    "run.csv",
                                    "junit.xml",
                                    NULL};

/* The rest can be drawn again from these. */
static bool is_source(const char *name) {
    return lb_name_index(strrchr(name, '.'), (const char *[]){".csv", ".npz", NULL}) >= 0;
}

/* A list that was tampered with must not be able to name other files. */
static bool is_report_name(const char *name) {
    const char *slash = strchr(name, '/'), *dot = strrchr(name, '.');
    for (size_t i = 0; dot && slash == strrchr(name, '/') && i < LB_COUNT(subfolders); i++)
        if (strncmp(name, subfolders[i].name, strlen(subfolders[i].name)) == 0 &&
            name + strlen(subfolders[i].name) == slash)
            return lb_name_index(dot, subfolders[i].endings) >= 0;
    return lb_name_index(name, files) >= 0;
}

bool lb_is_call_file(const char *name) {
    return strchr(name, '/') && is_report_name(name) && is_source(name);
}

static bool refuse(const char *folder, const char *name, lb_error *error) {
    return lb_fail(error, "%s/%s is not part of a lastbit report; move it, or choose another --out",
                   folder, name);
}

/* Leaves the list empty if the folder has none. */
static bool read_contents(lb_table *list, const char *folder, lb_error *error) {
    *list = (lb_table){0};
    if (!lb_file_exists(folder, CONTENTS))
        return true;
    if (!lb_table_read(list, folder, CONTENTS, "report_file", error))
        return false;
    bool ours = list->rows > 0;
    for (size_t i = 0; i < list->rows; i++)
        ours &= is_report_name(lb_table_cell(list, i, "report_file"));
    return ours || refuse(folder, CONTENTS, error);
}

static bool is_listed(const lb_table *list, const char *name) {
    for (size_t i = 0; i < list->rows; i++)
        if (strcmp(lb_table_cell(list, i, "report_file"), name) == 0)
            return true;
    return false;
}

static bool check_free(const lb_folder *folder, const lb_table *old, const char *name,
                       lb_error *error) {
    return !lb_file_exists(folder->path, name) || (folder->redrawing && !old->rows) ||
           is_listed(old, name) || refuse(folder->path, name, error);
}

bool lb_may_hold_report(const char *path) {
    return lb_file_exists(path, CONTENTS) || lb_file_exists(path, LB_READY);
}

bool lb_folder_owns(const lb_folder *folder, const char *name) {
    lb_table list;
    bool owns = read_contents(&list, folder->path, &(lb_error){""}) && is_listed(&list, name);
    lb_table_free(&list);
    return owns;
}

/* A file that is already gone was moved or removed before an interruption. */
static bool move_file(const char *from, const char *to, const char *name, lb_error *error) {
    lb_path source, target;
    if (!lb_path_join(&source, from, name, error) ||
        (to && !lb_path_join(&target, to, name, error)))
        return false;
    return (to ? rename(source.text, target.text) : unlink(source.text)) == 0 || errno == ENOENT ||
           lb_fail_on_file(error, to ? "move" : "remove", source.text);
}

/* Until the new list has moved up, the list there names the old files; afterwards, the new. */
static bool finish_move(const lb_folder *folder, lb_error *error) {
    const char *ready = folder->ready.text;
    lb_table list = {0};
    lb_path inner;
    bool ok = true;
    if (lb_file_exists(ready, CONTENTS)) {
        ok = read_contents(&list, folder->path, error);
        for (size_t i = list.rows; ok && i > 0; i--)
            ok = move_file(folder->path, NULL, lb_table_cell(&list, i - 1, "report_file"), error);
        for (size_t i = 0; ok && i < LB_COUNT(subfolders); i++)
            if ((ok = lb_path_join(&inner, folder->path, subfolders[i].name, error)))
                rmdir(inner.text); /* unless it holds files of the user's */
        ok = ok && move_file(ready, folder->path, CONTENTS, error);
        lb_table_free(&list);
    }
    ok = ok && read_contents(&list, folder->path, error);
    for (size_t i = 0; ok && i < LB_COUNT(subfolders); i++)
        ok = !lb_file_exists(ready, subfolders[i].name) ||
             (lb_path_join(&inner, folder->path, subfolders[i].name, error) &&
              lb_make_folder(inner.text, error));
    for (size_t i = 0; ok && i < list.rows; i++)
        ok = move_file(ready, folder->path, lb_table_cell(&list, i, "report_file"), error);
    lb_table_free(&list);
    return ok && lb_remove_tree(ready, error);
}

bool lb_folder_open(lb_folder *folder, const char *path, bool redrawing, lb_error *error) {
    *folder =
        (lb_folder){.path = path, .created = !lb_file_exists(path, ""), .redrawing = redrawing};
    if (!lb_path_join(&folder->draft, path, ".lastbit-draft", error) ||
        !lb_path_join(&folder->ready, path, LB_READY, error) || !lb_make_folder(path, error) ||
        !lb_lock_take(&folder->lock, path, error))
        return false;
    if (lb_file_exists(folder->ready.text, "") &&
        !(move_file(folder->ready.text, NULL, "junit.xml", error) && finish_move(folder, error)))
        return false;
    lb_table old;
    bool ok = read_contents(&old, path, error);
    for (size_t i = 0; ok && files[i]; i++)
        ok = check_free(folder, &old, files[i], error);
    lb_table_free(&old);
    return ok && lb_folder_start_draft(folder, error) && lb_remove_tree(folder->draft.text, error);
}

bool lb_folder_start_draft(lb_folder *folder, lb_error *error) {
    return lb_remove_tree(folder->draft.text, error) && lb_make_folder(folder->draft.text, error);
}

static bool copy_source(const lb_folder *folder, const char *from, const char *name,
                        lb_error *error) {
    lb_path source, target;
    return !is_source(name) || !lb_file_exists(from, name) ||
           (lb_path_join(&source, from, name, error) &&
            lb_path_join(&target, folder->draft.text, name, error) &&
            lb_file_copy(source.text, target.text, error));
}

bool lb_folder_copy_tables(const lb_folder *folder, const char *from, const lb_table *summary,
                           lb_error *error) {
    lb_path calls;
    bool ok = lb_path_join(&calls, folder->draft.text, LB_CALLS_FOLDER, error);
    for (const char *const *name = files; ok && *name; name++)
        ok = copy_source(folder, from, *name, error);
    for (size_t i = 0; ok && i < summary->rows; i++) {
        const char *name = lb_table_cell(summary, i, "call_file");
        ok = !lb_is_call_file(name) ||
             (lb_make_folder(calls.text, error) && copy_source(folder, from, name, error));
    }
    return ok;
}

static bool list_file(const lb_folder *folder, const lb_table *old, lb_csv_writer *csv,
                      const char *name, lb_error *error) {
    if (!is_report_name(name) || !lb_file_exists(folder->draft.text, name))
        return true;
    lb_csv_text(csv, name);
    lb_csv_end_line(csv);
    lb_path path;
    return check_free(folder, old, name, error) &&
           (!is_source(name) || (lb_path_join(&path, folder->draft.text, name, error) &&
                                 lb_file_sync(path.text, error)));
}

static bool list_subfolder(const lb_folder *folder, const lb_table *old, lb_csv_writer *csv,
                           const char *name, lb_error *error) {
    lb_path path, there;
    struct dirent **entries = NULL;
    bool ok = lb_path_join(&path, folder->draft.text, name, error) &&
              lb_path_join(&there, folder->path, name, error);
    int count =
        ok && lb_file_exists(path.text, "") ? scandir(path.text, &entries, NULL, alphasort) : 0;
    ok = ok && (count >= 0 || lb_fail_on_file(error, "read", path.text));
    if (ok && count > 0 && lb_file_exists(there.text, "") && !lb_file_exists(there.text, "."))
        ok = refuse(folder->path, name, error);
    for (int i = 0; i < count; i++) {
        ok = ok && lb_path_join(&path, name, entries[i]->d_name, error) &&
             list_file(folder, old, csv, path.text, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool list_draft(const lb_folder *folder, const lb_table *old, lb_csv_writer *csv,
                       lb_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < LB_COUNT(subfolders); i++)
        ok = list_subfolder(folder, old, csv, subfolders[i].name, error);
    for (size_t i = 0; ok && files[i]; i++)
        ok = list_file(folder, old, csv, files[i], error);
    return ok;
}

bool lb_folder_publish(lb_folder *folder, lb_error *error) {
    lb_table old;
    lb_csv_writer csv;
    lb_error later;
    bool ok = read_contents(&old, folder->path, error) &&
              lb_csv_create(&csv, folder->draft.text, CONTENTS, "report_file", error);
    if (ok) {
        ok = list_draft(folder, &old, &csv, error);
        ok = lb_csv_close(&csv, ok ? error : &later) && ok;
    }
    lb_table_free(&old);
    if (ok && rename(folder->draft.text, folder->ready.text) != 0)
        return lb_fail_on_file(error, "move", folder->draft.text);
    return ok && finish_move(folder, error);
}

void lb_folder_close(lb_folder *folder) {
    if (!folder->lock.held)
        return;
    lb_error ignored; /* the next run removes a draft that is left */
    lb_remove_tree(folder->draft.text, &ignored);
    lb_lock_release(&folder->lock);
    if (folder->created)
        rmdir(folder->path); /* if it is still empty */
}
