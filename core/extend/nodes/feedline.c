#include "extend/nodes/feedline.h"

#include <stdlib.h>
#include <string.h>

const char *uavs_feedline_admit(struct uavs_feedline *line, const struct uavs_telegram *data)
{
    int64_t stamp_ns = data->numbers[DATA_STAMP], next_ns = data->numbers[DATA_NEXT];
    if (line->loose ? stamp_ns < line->promised_ns : stamp_ns != line->promised_ns) {
        return "a message without the stamp that was promised";
    }
    if (next_ns - stamp_ns < UAVS_SHORTEST_PERIOD_NS) {
        return "a period of less than a microsecond";
    }
    if (data->strings[0].size > UAVS_LARGEST_PAYLOAD) {
        return "a message of more than 16 MiB";
    }
    if (data->numbers[DATA_LAG] > UAVS_LONGEST_LAG_NS) {
        return "a lag of more than 100 days";
    }
    if (!uavs_feedline_has_room(line)) {
        return "a message for which the queue had no room";
    }
    int64_t due_ns = stamp_ns + line->delay_ns + data->numbers[DATA_LAG];
    line->last_due_ns = due_ns > line->last_due_ns ? due_ns : line->last_due_ns;
    line->promised_ns = next_ns;
    line->period_ns = next_ns - stamp_ns;
    line->untaken++;
    return NULL;
}

bool uavs_feedline_keep(struct uavs_feedline *line, const struct uavs_telegram *data)
{
    struct uavs_string payload = data->strings[0];
    struct uavs_feed_message *datum = malloc(sizeof *datum + payload.size);
    if (!datum) {
        return false;
    }
    *datum = (struct uavs_feed_message){NULL, data->numbers[DATA_STAMP], data->numbers[DATA_NEXT],
                                        line->last_due_ns, payload.size};
    memcpy(datum->bytes, payload.size > 0 ? payload.bytes : "", payload.size);
    *(line->first ? &line->last->later : &line->first) = datum;
    line->last = datum;
    return true;
}

struct uavs_feed_message *uavs_feedline_take(struct uavs_feedline *line)
{
    struct uavs_feed_message *datum = line->first;
    line->first = datum->later;
    line->untaken--;
    return datum;
}

void uavs_feedline_free(struct uavs_feedline *line)
{
    while (line->first) {
        free(uavs_feedline_take(line));
    }
}
