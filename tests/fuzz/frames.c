#include "tests/fuzz/frames.h"

#include <string.h>

enum { HEADER_1_BYTES = 6, HEADER_2_BYTES = 10 };

void fuzz_take_frame(struct fuzz_input *input, const struct uavs_signing_key *key,
                     struct uavs_signature signature, struct uavs_text *out)
{
    struct uavs_mavlink_frame frame;
    size_t size;
    enum uavs_mavlink_verdict verdict =
        uavs_mavlink_decode(input->bytes, input->size, &frame, &size);
    bool checked = verdict == UAVS_MAVLINK_GOOD || verdict == UAVS_MAVLINK_CORRUPT;
    struct fuzz_input taken =
        fuzz_take_bytes(input, checked || verdict == UAVS_MAVLINK_UNKNOWN ? size : 1);
    if (!checked || frame.checksum >> 8 == 0) {
        uavs_text_bytes(out, taken.bytes, taken.size);
        return;
    }
    uint8_t mended[UAVS_MAVLINK_MAX_FRAME];
    memcpy(frame.payload, taken.bytes + (frame.version == 1 ? HEADER_1_BYTES : HEADER_2_BYTES),
           frame.length);
    size = uavs_mavlink_encode(&frame, mended);
    if (key && frame.version == 2) {
        size = uavs_sign(mended, key, signature);
    }
    uavs_text_bytes(out, mended, size);
}
