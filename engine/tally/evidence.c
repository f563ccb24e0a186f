#include "engine/tally/evidence.h"

#include <stdlib.h>
#include <string.h>

size_t lb_evidence_maps(const lb_evidence *evidence, const lb_map *maps[LB_MAPS]) {
    size_t count = 0;
    for (int i = 0; evidence && i < LB_MAPS; i++)
        if (evidence->map[i].failed && (!count || evidence->map[i].call != maps[0]->call))
            maps[count++] = &evidence->map[i];
    return count;
}

bool lb_brings_call(const lb_evidence *into, const lb_evidence *from) {
    return from && from->has_call && (!into || !into->has_call || from->call < into->call);
}

static bool is_clearer(const lb_map *a, const lb_map *b) {
    if (!a->failed || !b->failed)
        return a->failed;
    unsigned own = lb_pattern_of(a).clarity, other = lb_pattern_of(b).clarity;
    return own != other ? own > other : a->call < b->call;
}

bool lb_evidence_merge(lb_evidence **into, const lb_evidence *from) {
    if (!from)
        return true;
    if (!*into && !(*into = calloc(1, sizeof **into)))
        return false;
    lb_evidence *it = *into;
    if (lb_brings_call(it, from)) {
        if (!(it = realloc(it, lb_evidence_bytes(from))))
            return false;
        *into = it;
        it->has_call = true;
        it->call = from->call;
        memcpy(it->file, from->file, it->file_bytes = from->file_bytes);
    }
    lb_map_merge(&it->map[LB_SMALLEST], &from->map[LB_SMALLEST]);
    if (is_clearer(&from->map[LB_CLEAREST], &it->map[LB_CLEAREST]))
        it->map[LB_CLEAREST] = from->map[LB_CLEAREST];
    for (size_t i = 0; i < sizeof it->groups; i++)
        it->groups[i] |= from->groups[i];
    it->families |= from->families;
    it->models.refuted |= from->models.refuted;
    it->models.fitting |= from->models.fitting;
    return true;
}
