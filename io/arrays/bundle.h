/* A bundle is a file of arrays that have keys. Users name one of them as PATH:KEY. */
#ifndef LB_IO_ARRAYS_BUNDLE_H
#define LB_IO_ARRAYS_BUNDLE_H

#include "core/arena.h"
#include "io/arrays/npy.h"

enum { LB_MAX_MEMBERS = 1 << 20 };

/* Where an array's elements lie. */
typedef struct {
    lb_npy layout;
    uint64_t bytes;
    int unpacked; /* a nameless file that has them, open to the end of the run; or 0 */
    bool nibbles; /* the shape counts values of 4 bits, of which a byte has two */
} lb_extent;

typedef struct {
    const char *key;

    /* Set by its kind. */
    uint64_t number;     /* in the bundle's own list */
    uint64_t start, end; /* of its bytes */
    FILE *unpacked;      /* the file that has them, if the bundle's does not */
} lb_member;

typedef struct {
    const struct lb_bundle_kind *kind;
    const char *path;
    FILE *file;
    uint64_t size;
    void *contents; /* its kind's own */
    lb_member *members;
    size_t count;
    lb_arena arena;
} lb_bundle;

typedef struct lb_bundle_kind {
    bool (*list)(lb_bundle *bundle, lb_error *error); /* adds each member */
    /* Fails unless its elements may be of `type`. */
    bool (*locate)(lb_bundle *bundle, lb_member *member, lb_type type, lb_extent *extent,
                   lb_error *error);
    void (*close)(lb_bundle *bundle); /* its contents, which may be null, and its file */
} lb_bundle_kind;

bool lb_bundle_add(lb_bundle *bundle, const char *key, size_t length, lb_member member,
                   lb_error *error);

/* What follows the first colon that ends a file's name; null if there is none, or if the whole is
 * a file's name. */
const char *lb_key_in(const char *name);

/* A null key takes the only array. The last few bundles stay open, so that many cases can share
 * one reading of a long list. */
bool lb_bundle_locate(const lb_bundle_kind *kind, const char *path, const char *key, lb_type type,
                      lb_extent *extent, lb_error *error);
void lb_close_bundles(void);

#endif
