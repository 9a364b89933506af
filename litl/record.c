#include "litl/record.h"

#include <stdbool.h>

static struct litl_record entry_of(const struct litl_fold_slot *slot, uint64_t ticks) {
    return (struct litl_record){
        ticks, {litl_head(LITL_ENTER, LITL_PLAIN, 0, (uint32_t)slot->function), slot->site}};
}

static struct litl_record exit_of(const struct litl_fold_slot *slot, uint64_t ticks) {
    uint32_t function = (uint32_t)slot->function;
    if (slot->calls == 1)
        return (struct litl_record){ticks,
                                    {litl_head(LITL_LEAVE, LITL_PLAIN, 0, function), slot->site}};
    return (struct litl_record){ticks,
                                {litl_head(LITL_LEAVE, LITL_FOLDED, 3, function), slot->site,
                                 slot->calls, slot->shortest, slot->longest}};
}

bool litl_unfold(struct litl_unfolding *unfolding, struct litl_record *record) {
    const struct litl_fold *fold = unfolding->fold;
    unsigned count = fold->count <= LITL_FOLD_SLOTS ? fold->count : 0;
    while (unfolding->step < 2 * count && fold->slots[unfolding->step / 2].calls == 0)
        unfolding->step += 2;
    unsigned step = unfolding->step++;
    if (step < 2 * count) {
        const struct litl_fold_slot *slot = &fold->slots[step / 2];
        if (step % 2)
            unfolding->elapsed += slot->ticks;
        *record = (step % 2 ? exit_of : entry_of)(slot, fold->first_ticks + unfolding->elapsed);
        return true;
    }
    if (step > 2 * count || fold->entered == 0 || fold->entered > count)
        return false;
    *record = entry_of(&fold->slots[fold->entered - 1], fold->latest_ticks);
    return true;
}
