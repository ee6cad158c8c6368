#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/nearest.h"
#include "scenarios/import.h"

enum uavs_status uavs_scenario_starter(const char *name, struct uavs_text *out,
                                       struct uavs_error *err)
{
    static const char folder[] = "starters/";
    struct uavs_nearest nearest = {.wanted = name ? name : "swarm"};
    for (const struct uavs_embedded *file = uavs_embedded_files; file->name; file++) {
        if (strncmp(file->name, folder, strlen(folder)) != 0) {
            continue;
        }
        const char *base = file->name + strlen(folder);
        char stem[sizeof nearest.best];
        snprintf(stem, sizeof stem, "%.*s", (int)strcspn(base, "."), base);
        if (strcmp(stem, nearest.wanted) == 0) {
            uavs_text_bytes(out, file->bytes, file->size);
            return out->failed ? uavs_no_memory(err) : UAVS_OK;
        }
        uavs_nearest_offer(&nearest, stem);
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "there is no example \"%s\"; use one of %s",
                     nearest.wanted, nearest.list);
}
