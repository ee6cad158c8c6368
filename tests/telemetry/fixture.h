/* Logs that a test builds in memory, and then reads as a user would. */
#ifndef UAVS_TESTS_TELEMETRY_FIXTURE_H
#define UAVS_TESTS_TELEMETRY_FIXTURE_H

#include "tests/support/test.h"

#include "base/file.h"
#include "base/text.h"
#include "telemetry/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* At 47 degrees north on WGS-84 (NGA's table of the length of a degree). */
#define METRES_PER_DEGREE_NORTH 111171.0
#define METRES_PER_DEGREE_EAST 76056.0

struct reading {
    struct uavs_recording recording;
    struct uavs_error err;
    enum uavs_status status;
};

/* Appends numbers, little-endian. The letters are those of Python's struct: B H I take an int, Q an
 * int64_t, and f and d a double. */
static inline void pack(struct uavs_text *bytes, const char *letters, ...)
{
    va_list numbers;
    va_start(numbers, letters);
    for (; *letters; letters++) {
        uint64_t bits = 0;
        size_t size = *letters == 'B' ? 1 : *letters == 'H' ? 2 : strchr("If", *letters) ? 4 : 8;
        if (*letters == 'f') {
            float number = (float)va_arg(numbers, double);
            uint32_t word;
            memcpy(&word, &number, sizeof word);
            bits = word;
        } else if (*letters == 'd') {
            double number = va_arg(numbers, double);
            memcpy(&bits, &number, sizeof bits);
        } else {
            bits = (uint64_t)(*letters == 'Q' ? va_arg(numbers, int64_t) : va_arg(numbers, int));
        }
        for (size_t i = 0; i < size; i++) {
            uint8_t byte = (uint8_t)(bits >> 8 * i);
            uavs_text_bytes(bytes, &byte, 1);
        }
    }
    va_end(numbers);
}

static inline void pack_text(struct uavs_text *bytes, const char *text, size_t width)
{
    uavs_text_add(bytes, text);
    for (size_t i = strlen(text); i < width; i++) {
        pack(bytes, "B", 0);
    }
}

static inline struct reading read_logs(const struct uavs_log *logs, size_t nlogs)
{
    struct reading reading = {0};
    reading.status = uavs_recording_read(&reading.recording, logs, nlogs, NULL, &reading.err);
    return reading;
}

/* Writes the first `size` bytes to a file with no telling name. Unlink and free the result. */
static inline char *write_temporary(const struct uavs_text *bytes, size_t size)
{
    char *path = NULL;
    require(asprintf(&path, "%s/uavs-log-XXXXXX", uavs_temp_folder()) > 0);
    int fd = mkstemp(path);
    require(fd >= 0 && uavs_write_all(fd, uavs_text_of(bytes), size));
    close(fd);
    return path;
}

static inline struct reading read_part(const struct uavs_text *bytes, size_t size)
{
    char *path = write_temporary(bytes, size);
    struct reading reading = read_logs(&(struct uavs_log){.path = path}, 1);
    unlink(path);
    free(path);
    return reading;
}

/* Reads a log that must be good, and frees its bytes. */
static inline struct reading read_built(struct uavs_text *bytes)
{
    struct reading reading = read_part(bytes, bytes->length);
    uavs_text_free(bytes);
    assert_ok(reading.status, &reading.err);
    return reading;
}

static inline void forget(struct reading *reading)
{
    uavs_recording_free(&reading->recording);
    uavs_error_free(&reading->err);
}

static inline bool has_event(const struct uavs_track *track, const char *kind, const char *text)
{
    for (size_t i = 0; i < track->nevents; i++) {
        if (strcmp(track->events[i].kind, kind) == 0 && strstr(track->events[i].text, text)) {
            return true;
        }
    }
    return false;
}

#define assert_vector(vector, east, north, up, tolerance)                                 \
    (assert_near((vector).x, east, tolerance), assert_near((vector).y, north, tolerance), \
     assert_near((vector).z, up, tolerance))

#endif
