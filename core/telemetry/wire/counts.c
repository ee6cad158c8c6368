/* What a link dropped, in words. */
#include <inttypes.h>

#include "telemetry/wire/wire.h"

struct noun {
    const char *one, *rest;
};

static const struct noun nouns[UAVS_WIRE_FATES] = {
    [UAVS_WIRE_NOISE] = {"byte", " of noise"},
    [UAVS_WIRE_PARTIAL] = {"partial frame", ""},
    [UAVS_WIRE_CORRUPT] = {"frame", " with a bad checksum"},
    [UAVS_WIRE_DUPLICATE] = {"duplicate", ""},
    [UAVS_WIRE_REORDERED] = {"frame", " out of order"},
    [UAVS_WIRE_FLOOD] = {"frame", " of a flood"},
    [UAVS_WIRE_UNSIGNED] = {"unsigned frame", ""},
    [UAVS_WIRE_WRONG_SIGNATURE] = {"frame", " with a wrong signature"},
    [UAVS_WIRE_REPLAYED] = {"replayed frame", ""},
};

static void list(struct uavs_text *text, size_t start, uint64_t count, struct noun noun)
{
    if (count > 0) {
        uavs_text_printf(text, "%s%" PRIu64 " %s%s%s", text->length > start ? ", " : "", count,
                         noun.one, uavs_plural(count), noun.rest);
    }
}

void uavs_wire_describe_drops(const struct uavs_wire_counts *counts, struct uavs_text *text)
{
    size_t start = text->length;
    for (enum uavs_wire_fate fate = UAVS_WIRE_NOISE; fate < UAVS_WIRE_FATES; fate++) {
        list(text, start, counts->fates[fate], nouns[fate]);
    }
    list(text, start, counts->overflow, (struct noun){"datagram", " not read in time"});
    list(text, start, counts->withheld, (struct noun){"unsigned frame", " bound for another host"});
}
