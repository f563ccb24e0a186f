/* As models get coarser, a block first refutes them, then fits them, and then lies loosely in them.
 * So one weighing settles many, and what is found of a model that is never refuted does not depend
 * on the order of the blocks. */
#include "engine/judge/narrower.h"

#define LEAST_USED 0x1p-6 /* a band of which less is used would pass much else */

typedef enum { REFUTES, FITS, IS_LOOSE } standing;

static standing standing_of(const lb_fates *fates, const uint8_t *fails, size_t count) {
    size_t failed = 0, held = 0;
    for (size_t i = 0; i < count; i++) {
        if (fails[i] && fates->fate[i] == LB_OUT_OF_BAND)
            return REFUTES;
        failed += fails[i] != 0;
        held += fails[i] && fates->fate[i] == LB_IN_BAND;
    }
    return 2 * held > failed && fates->used >= LEAST_USED ? FITS : IS_LOOSE;
}

static uint64_t later_half(uint64_t set) {
    for (int skipped = __builtin_popcountll(set) / 2; skipped; skipped--)
        set &= set - 1;
    return set;
}

static void drop_bands(lb_narrower *it, uint64_t set) {
    for (int i = 0; i < it->models.count; i++)
        if (set >> i & 1 && it->band[i]) {
            lb_band_free(it->band[i]);
            it->band[i] = NULL;
        }
}

bool lb_try_narrower(lb_narrower *it, const lb_block *block, const lb_truth *truth,
                     const uint8_t *fails, lb_error *error) {
    uint64_t open = (((uint64_t)1 << it->models.count) - 1) & ~it->found.refuted;
    for (standing last = FITS; open;) {
        int i = __builtin_ctzll(last == REFUTES ? later_half(open) : open);
        const lb_model *model = &it->models.item[i];
        lb_fates fates;
        if (!it->band[i] && !(it->band[i] = lb_band_new(it->tensors, model->arithmetic)))
            return lb_out_of_memory(error);
        if (!lb_band_weigh(it->band[i], block->position, block->count, block->got, truth, &fates,
                           error))
            return false;
        last = standing_of(&fates, fails, block->count);
        it->found.fitting |= (uint64_t)(last == FITS) << i;
        it->found.refuted |= last == REFUTES ? model->finer : 0;
        open &= ~(last == REFUTES ? model->finer
                  : last == FITS  ? model->coarser & it->found.fitting
                                  : model->coarser);
        bool is_spare = last == FITS && (model->finer & ~it->found.refuted) != (uint64_t)1 << i;
        drop_bands(it, it->found.refuted | (uint64_t)is_spare << i);
    }
    return true;
}

void lb_narrower_end(lb_narrower *it) {
    drop_bands(it, UINT64_MAX);
}
