/* What is kept beside the tally of a row that has a band, once it fails. Other rows have none. It
 * is one block of plain bytes, and merges exactly, in any order. */
#ifndef LB_ENGINE_TALLY_EVIDENCE_H
#define LB_ENGINE_TALLY_EVIDENCE_H

#include "engine/tally/map.h"

enum { LB_MOST_KEPT_MIB = 8, LB_MOST_GROUPS = 4096 };

/* The first call that fails. And of those of the first family that are one chunk, the first of
 * the clearest: at a length of 1, a dropped tail is everything. */
enum { LB_SMALLEST, LB_CLEAREST, LB_MAPS };

/* A bit for each model of engine/plan/models.h. */
typedef struct {
    uint64_t refuted; /* a result lies outside its band */
    uint64_t fitting; /* somewhere its band holds the failures, and still says much */
} lb_model_sets;

typedef struct {
    lb_map map[LB_MAPS];
    uint8_t groups[LB_MOST_GROUPS / 8]; /* a bit for each group of calls that has a failure, */
    uint32_t families;                  /* and for each family */
    lb_model_sets models;

    bool has_call;     /* the first that fails, or is broken */
    uint64_t call;     /* as in a map */
    size_t file_bytes; /* of its .npz; 0 if the call is past the limit */
    char file[];
} lb_evidence;

static inline size_t lb_evidence_bytes(const lb_evidence *evidence) {
    return evidence ? sizeof *evidence + evidence->file_bytes : 0;
}

/* Those of different calls, of which it returns the number. The evidence may be null. */
size_t lb_evidence_maps(const lb_evidence *evidence, const lb_map *maps[LB_MAPS]);

/* Whether a merge would take the call of the second. Either may be null. */
bool lb_brings_call(const lb_evidence *into, const lb_evidence *from);
/* False if memory runs out. free() frees what it leaves. */
bool lb_evidence_merge(lb_evidence **into, const lb_evidence *from);

#endif
