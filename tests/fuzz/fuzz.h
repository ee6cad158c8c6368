/* What the fuzz targets share. A target hands its input to a parser as a user's command would, and
 * aborts if a promise is broken. Nothing here needs libFuzzer, so the tests replay inputs too. */
#ifndef UAVS_TESTS_FUZZ_H
#define UAVS_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
};

static inline struct fuzz_input fuzz_input_of(const struct uavs_text *text)
{
    return (struct fuzz_input){(const uint8_t *)uavs_text_of(text), text->length};
}

struct fuzz_target {
    const char *name;
    bool (*run)(struct fuzz_input input); /* whether the input was accepted */
    /* Writes the seed of this number, which is accepted, or gives false after the last. NULL where
     * all of the target's seeds are files. */
    bool (*sow)(size_t number, struct uavs_text *seed);
};

extern const struct fuzz_target fuzz_logs, fuzz_mavlink, fuzz_csv, fuzz_missions, fuzz_terrain,
    fuzz_expressions, fuzz_journals, fuzz_snapshots, fuzz_nodes;

/* Ends with NULL. */
extern const struct fuzz_target *const fuzz_targets[];

#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *what, const char *file, int line);

/* Frees `err`, and gives whether the status is UAVS_OK. A failure must come with a message, and no
 * input is large enough to run out of memory. $FUZZ_VERBOSE shows the messages. */
bool fuzz_verdict(enum uavs_status status, struct uavs_error *err);

/* Whether to take a slow way with this input: always, unless `fuzz_is_searching`, and then for one
 * input in so many. */
bool fuzz_has_time(struct fuzz_input input, unsigned one_in);
extern bool fuzz_is_searching;

/* These take from the front of the input, and give zeros or less once it has run out. */
uint64_t fuzz_take(struct fuzz_input *input, size_t size); /* little-endian */
struct fuzz_input fuzz_take_bytes(struct fuzz_input *input, size_t size);
struct fuzz_input fuzz_take_line(struct fuzz_input *input); /* without its LF */

void fuzz_put(struct uavs_text *seed, uint64_t number, size_t size); /* as fuzz_take takes it */

/* A copy with a NUL after it and no room to spare, so that ASan sees an overrun. Free it. */
char *fuzz_string(struct fuzz_input input);

/* A file in memory, at its start. Close `fd`. */
struct fuzz_file {
    int fd;
    char path[32];
};
struct fuzz_file fuzz_file(const void *bytes, size_t size);

/* A stream that keeps nothing. */
FILE *fuzz_nowhere(void);

#endif
