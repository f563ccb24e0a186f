/* Files, with every failure reported by path and cause. */
#ifndef LB_IO_FILE_H
#define LB_IO_FILE_H

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#include "core/error.h"

typedef struct {
    char text[PATH_MAX];
} lb_path;

bool lb_path_join(lb_path *path, const char *folder, const char *name, lb_error *error);

/* From now on, lb_anchored goes by the present working folder, wherever a kernel moves later. */
void lb_anchor_paths(void);
lb_path lb_anchored(const char *path);

/* What follows the last slash. */
const char *lb_base_name(const char *path);
/* `name` may be "". A link counts, wherever it leads. */
bool lb_file_exists(const char *folder, const char *name);
/* Whether both paths lead to one file or folder. */
bool lb_same_file(const char *a, const char *b);
/* Of a regular file's contents; never 0. False, with `hash` left alone, if unreadable. */
bool lb_file_hash(const char *path, uint64_t *hash);

/* Fails with "cannot ACTION PATH: " and errno's text. */
bool lb_fail_on_file(lb_error *error, const char *action, const char *path);

FILE *lb_file_create(const char *path, lb_error *error);
/* Fails if this, or any write before it, has failed. */
bool lb_file_close(FILE *file, const char *path, lb_error *error);

/* Waits until the file would outlive a crash of the machine. */
bool lb_file_sync(const char *path, lb_error *error);
bool lb_file_copy(const char *from, const char *to, lb_error *error);
/* Removes the file, if it is there. */
bool lb_file_remove(const char *folder, const char *name, lb_error *error);

/* Makes the folder and those above it, where they are missing. */
bool lb_make_folder(const char *path, lb_error *error);
/* Removes a folder of our own making with all that is in it, if it is there. */
bool lb_remove_tree(const char *path, lb_error *error);

#endif
