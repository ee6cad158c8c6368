/* A live run's own lines, as frames. Each is a V2_EXTENSION from a ground station, which other
 * programs pass over. */
#include <string.h>

#include "base/utf8.h"
#include "telemetry/bytes.h"
#include "telemetry/feed.h"

enum { V2_EXTENSION = 248, GROUND_SYSTEM = 255, FIRST_USER_COMPONENT = 25 };
enum { LINE_TYPE = 0xD575 /* MAVLink leaves those above 32767 to local use */, TEXT_AT = 5 };

struct uavs_mavlink_frame uavs_feed_line_frame(const char *text)
{
    size_t length = uavs_utf8_fit(text, UAVS_LONGEST_FEED_LINE);
    struct uavs_mavlink_frame frame = {.version = 2,
                                       .system = GROUND_SYSTEM,
                                       .component = FIRST_USER_COMPONENT,
                                       .id = V2_EXTENSION,
                                       .length = TEXT_AT + length,
                                       .payload = {(uint8_t)LINE_TYPE, LINE_TYPE >> 8}};
    memcpy(frame.payload + TEXT_AT, text, length);
    return frame;
}

const char *uavs_feed_line_in(const struct uavs_mavlink_frame *frame)
{
    bool is_line = frame->id == V2_EXTENSION && frame->system == GROUND_SYSTEM &&
                   uavs_u16_at(frame->payload) == LINE_TYPE;
    return is_line ? (const char *)frame->payload + TEXT_AT : NULL;
}
