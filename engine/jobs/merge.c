#include "engine/jobs/merge.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>

#include "engine/jobs/checkpoint.h"

enum { MOST_NAMED = 12 };

typedef struct {
    const char *folder, *file;
    bool finished;
    lb_identity identity;
} shard;

typedef struct {
    lb_arena arena;
    shard *item;
    size_t count;
} shard_list;

lb_shard_text lb_shard_name(lb_shard s) {
    lb_shard_text name = {""};
    lb_append(name.text, sizeof name.text, "shard-%" PRIu64 "-of-%" PRIu64, s.index, s.count);
    return name;
}

/* A shard is known by its files, not by its folder's name, which a transfer may have changed. */
static bool look_at(shard_list *list, const FTSENT *folder, lb_error *error) {
    bool finished = !lb_file_exists(folder->fts_path, LB_CHECKPOINT_FILE);
    if (finished && !lb_file_exists(folder->fts_path, LB_TALLIES_FILE))
        return true;
    shard found = {.folder = lb_arena_print(&list->arena, "%s", folder->fts_path),
                   .file = lb_arena_print(&list->arena, "%s/%s", folder->fts_path,
                                          finished ? LB_TALLIES_FILE : LB_CHECKPOINT_FILE),
                   .finished = finished && !lb_file_exists(folder->fts_path, LB_UNFINISHED_FILE)};
    list->item = lb_arena_grow(&list->arena, list->item, list->count, sizeof found);
    if (!found.folder || !found.file || !list->item)
        return lb_out_of_memory(error);
    if (!lb_checkpoint_describe(found.file, &found.identity, NULL, error))
        return false;
    if (found.identity.shard.count) /* and not the checkpoint of a whole run */
        list->item[list->count++] = found;
    return true;
}

static bool search(shard_list *list, const char *folder, lb_error *error) {
    size_t before = list->count;
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    bool ok = walk || lb_fail_on_file(error, "read", folder);
    for (const FTSENT *entry; ok && (entry = fts_read(walk));) {
        errno = entry->fts_errno;
        if (entry->fts_info == FTS_D)
            ok = look_at(list, entry, error);
        else if (errno && entry->fts_level == FTS_ROOTLEVEL)
            ok = lb_fail_on_file(error, "read", folder);
    }
    if (walk)
        fts_close(walk);
    return ok && (list->count > before || lb_fail(error, "there is no shard in %s", folder));
}

static int by_index(const void *a, const void *b) {
    const shard *x = a, *y = b;
    uint64_t i = x->identity.shard.index, j = y->identity.shard.index;
    return i != j ? (i > j) - (i < j) : strcmp(x->folder, y->folder);
}

/* One of the run that most shards belong to, if there is such a run, by Boyer and Moore's vote. */
static const shard *usual_shard(const shard_list *list) {
    const shard *leader = list->item;
    size_t lead = 0;
    for (const shard *each = list->item; each < list->item + list->count; each++) {
        leader = lead ? leader : each;
        lead += lb_identity_hash(&each->identity) == lb_identity_hash(&leader->identity) ? 1 : -1;
    }
    return leader;
}

static bool check_belongs(const shard *it, const shard *usual, const lb_plan *plan,
                          lb_error *error) {
    if (lb_identity_hash(&it->identity) == lb_identity_hash(&usual->identity))
        return true;
    lb_plan its = {0};
    lb_identity identity;
    if (lb_checkpoint_describe(it->file, &identity, &its, error) &&
        lb_same_run(&usual->identity, plan, &identity, &its, error))
        lb_error_set(error, "its plan differs");
    lb_arena_free(&its.arena);
    return lb_fail_in(error, "%s is a foreign shard, of another run than %s", it->folder,
                      usual->folder);
}

/* Drops a shard that was only reached twice, through a folder and one above it or a link. */
static bool check_single(shard_list *list, lb_error *error) {
    size_t kept = 1;
    for (const shard *it = list->item + 1; it < list->item + list->count; it++) {
        const shard *last = &list->item[kept - 1];
        if (last->identity.shard.index != it->identity.shard.index)
            list->item[kept++] = *it;
        else if (!lb_same_file(last->folder, it->folder))
            return lb_fail(error, "%s is doubled: %s and %s",
                           lb_shard_name(it->identity.shard).text, last->folder, it->folder);
    }
    list->count = kept;
    return true;
}

static bool check_complete(const shard_list *list, lb_error *error) {
    char names[sizeof error->message / 2] = "";
    size_t lacking = 0, at = 0;
    for (lb_shard s = {0, list->item->identity.shard.count}; s.index < s.count; s.index++) {
        bool found = at < list->count && list->item[at].identity.shard.index == s.index;
        if (!(found && list->item[at++].finished) && lacking++ < MOST_NAMED)
            lb_append(names, sizeof names, "%s%s is %s", *names ? ", " : "", lb_shard_name(s).text,
                      found ? "unfinished (run it again with --resume)" : "missing");
    }
    if (lacking > MOST_NAMED)
        lb_append(names, sizeof names, ", and so are %zu more", lacking - MOST_NAMED);
    return !lacking || lb_fail(error, "%s", names);
}

/* Every chunk of its share must be there, unless the row stopped before it, and no other. */
static bool add_row(const shard *it, lb_share share, lb_result *part, lb_result *total,
                    lb_error *error) {
    if (lb_result_started(part) && !lb_result_open(part, error))
        return false;
    uint64_t judged = 0, expected = 0;
    for (size_t i = 0; lb_result_started(part) && i < lb_judged_bytes(part->c); i++)
        judged += (uint64_t)__builtin_popcount(lb_judged_bits(part)[i]);
    bool whole = part->tally || share.first >= lb_chunk_count(part->c);
    for (uint64_t chunk = share.first; whole && chunk < lb_chunk_count(part->c);
         chunk += share.step) {
        whole = !lb_result_needs(part, chunk);
        expected += lb_result_has(part, chunk);
    }
    if (!whole || judged != expected)
        return lb_fail(error, "%s is damaged: it lacks part of case \"%s\"", it->file,
                       part->c->name);
    if (!part->tally)
        return true;
    if (!lb_result_open(total, error) || !lb_result_add_evidence(total, part->evidence, error))
        return false;
    lb_tally_merge(total->tally, total->c->params.in[0], part->tally);
    return lb_result_close(total, error) && lb_result_close(part, error);
}

static bool add_shard(const shard *it, const lb_plan *plan, lb_results *results, lb_facts *facts,
                      lb_error *error) {
    lb_results parts;
    lb_dealer dealer = {.shard = it->identity.shard};
    lb_share share = {0};
    bool ok = lb_results_make(&parts, plan, error) &&
              lb_checkpoint_load(it->file, false, &parts, facts, error);
    for (size_t i = 0; ok && i < parts.count; i++) {
        if (parts.item[i].row == parts.item[i].c->rows)
            share = lb_deal(&dealer, parts.item[i].c);
        ok = add_row(it, share, &parts.item[i], &results->item[i], error);
    }
    lb_results_free(&parts);
    return ok;
}

/* Not by the merge, or shards that were left from another night would look new. */
static void date_by_oldest(const shard_list *list, lb_facts *facts) {
    int64_t oldest = INT64_MAX;
    for (size_t i = 0; i < list->count; i++)
        oldest = list->item[i].identity.started < oldest ? list->item[i].identity.started : oldest;
    lb_facts_add_time(facts, "date", oldest);
}

bool lb_merge_shards(const char *const *folders, size_t count, lb_plan *plan, lb_results *results,
                     lb_facts *facts, lb_error *error) {
    shard_list list = {0};
    bool ok = count > 0 || lb_fail(error, "merge needs the folders that hold the shards");
    for (size_t i = 0; ok && i < count; i++)
        ok = search(&list, folders[i], error);
    if (ok) {
        qsort(list.item, list.count, sizeof *list.item, by_index);
        const shard *usual = usual_shard(&list);
        ok = lb_checkpoint_describe(usual->file, &(lb_identity){0}, plan, error);
        for (size_t i = 0; ok && i < list.count; i++)
            ok = check_belongs(&list.item[i], usual, plan, error);
    }
    ok = ok && check_single(&list, error) && check_complete(&list, error) &&
         lb_results_make(results, plan, error);
    for (size_t i = 0; ok && i < list.count; i++)
        ok = add_shard(&list.item[i], plan, results, facts, error);
    if (ok)
        date_by_oldest(&list, facts);
    lb_arena_free(&list.arena);
    return ok || lb_fail_in(error, "cannot merge");
}
