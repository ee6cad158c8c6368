/* What the commands do with a log, for the targets that make one. */
#ifndef UAVS_TESTS_FUZZ_RECORDINGS_H
#define UAVS_TESTS_FUZZ_RECORDINGS_H

#include "telemetry/recording.h"
#include "tests/fuzz/fuzz.h"

/* Holds a recording to what telemetry/recording.h promises. */
void fuzz_check_recording(const struct uavs_recording *recording);

/* Reads the log, and then lists, converts or replays it in a way that its length picks. `map` may
 * be NULL.
 */
bool fuzz_read_log(struct fuzz_input log, const char *map);

#endif
