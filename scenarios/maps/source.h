/* A map file as its readers get it. */
#ifndef UAVS_SCENARIOS_MAPS_SOURCE_H
#define UAVS_SCENARIOS_MAPS_SOURCE_H

#include "base/error.h"
#include "base/memory.h"

struct uavs_map_source {
    const char *path;
    const char *bytes; /* a NUL follows them */
    size_t size;
    struct uavs_arena *arena; /* for what is read */
    struct uavs_error *err;
};

#define uavs_source_fail(source, line, ...) \
    uavs_fail((source)->err, UAVS_EINPUT, ((struct uavs_where){(source)->path, line}), __VA_ARGS__)

/* Refuses a file that is empty, or plainly no map. */
enum uavs_status uavs_source_check(const struct uavs_map_source *source);

/* Gives the contents as text, without a byte order mark, from UTF-8 or UTF-16. `wanted` names the
 * formats, for the error if it is no text. */
enum uavs_status uavs_source_text(const struct uavs_map_source *source, const char *wanted,
                                  const char **text);

/* The words of a text, by line. Start from {text, .line = 1}. */
struct uavs_scanner {
    const char *rest;
    const char *word; /* not NUL-terminated */
    int length;
    int line;
};

/* Takes the next word of this line; a comment from "#" on has none. */
bool uavs_scan_word(struct uavs_scanner *scanner);

/* Goes to the next line. False at the end. */
bool uavs_scan_line(struct uavs_scanner *scanner);

/* Whether the word is this one, in any case. */
bool uavs_scanned_is(const struct uavs_scanner *scanner, const char *word);

/* Whether it is a finite number, with a decimal point or comma. */
bool uavs_scanned_number(const struct uavs_scanner *scanner, double *number);

/* As much of the word as a message shows. */
#define UAVS_SCANNED(scanner) (scanner)->length < 40 ? (scanner)->length : 40, (scanner)->word

#endif
