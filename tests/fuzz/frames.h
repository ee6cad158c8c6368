/* MAVLink frames that a mutation has not walled off behind their checksums. */
#ifndef UAVS_TESTS_FUZZ_FRAMES_H
#define UAVS_TESTS_FUZZ_FRAMES_H

#include "telemetry/wire/signing.h"
#include "tests/fuzz/fuzz.h"

/* Takes a frame from the input, or else one byte, and appends it to `out`. A wrong checksum is
 * mended, and a MAVLink 2 frame is then signed if there is a key, unless the checksum ends in a
 * zero byte. */
void fuzz_take_frame(struct fuzz_input *input, const struct uavs_signing_key *key,
                     struct uavs_signature signature, struct uavs_text *out);

#endif
