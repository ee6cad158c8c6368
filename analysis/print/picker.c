#include "analysis/print/picker.h"

#include <string.h>

#include "base/nearest.h"

bool uavs_picker_choose(struct uavs_picker *picker, const char *const *names, size_t count,
                        struct uavs_arena *arena)
{
    picker->picks = uavs_arena_alloc(arena, count, sizeof *picker->picks);
    if (!picker->picks) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < picker->noffered && strcmp(picker->offered[place].name, names[i]) != 0) {
            place++;
        }
        if (place == picker->noffered) {
            picker->unknown = names[i];
            return false;
        }
        picker->picks[picker->npicks++].place = place;
    }
    return true;
}

bool uavs_picker_take(struct uavs_picker *picker, struct uavs_table_cell cell)
{
    bool kept = true;
    for (size_t i = 0; i < picker->npicks; i++) {
        struct uavs_pick *pick = &picker->picks[i];
        if (pick->place != picker->next) {
            continue;
        }
        pick->cell = cell;
        if (cell.text) {
            uavs_text_clear(&pick->text);
            uavs_text_add(&pick->text, cell.text);
            pick->cell.text = uavs_text_of(&pick->text);
            kept &= !pick->text.failed;
        }
    }
    picker->next = picker->next + 1 < picker->noffered ? picker->next + 1 : 0;
    return kept;
}

enum uavs_status uavs_picker_refuse(const struct uavs_picker *picker, struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = picker->unknown};
    for (size_t i = 0; i < picker->noffered; i++) {
        uavs_nearest_offer(&nearest, picker->offered[i].name);
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "the table has no column \"%s\"; %s",
                     picker->unknown, uavs_nearest_hint(&nearest));
}

void uavs_picker_free(struct uavs_picker *picker)
{
    for (size_t i = 0; picker && i < picker->npicks; i++) {
        uavs_text_free(&picker->picks[i].text);
    }
}
