/* What a cell can hold: numbers as locales write them, units as headers spell them, and times. */
#ifndef UAVS_TELEMETRY_CSV_CELLS_H
#define UAVS_TELEMETRY_CSV_CELLS_H

#include "base/nearest.h"

#include <stdint.h>

enum uavs_csv_measure {
    UAVS_CSV_TEXT,
    UAVS_CSV_PLAIN,
    UAVS_CSV_TIME,
    UAVS_CSV_LENGTH,
    UAVS_CSV_SPEED,
    UAVS_CSV_ANGLE,
    UAVS_CSV_SHARE,
    UAVS_CSV_VOLTS,
    UAVS_CSV_AMPS,
};

/* One of it is `times` / `over` nanoseconds, metres, m/s, degrees, full charges, volts or amps. */
struct uavs_csv_unit {
    enum uavs_csv_measure measure;
    const char *symbol;
    double times, over;
    const char *keys; /* its spellings */
};

/* A name in lower case, with letters and digits alone: "Speed [m/s]" has the key "speedms". */
struct uavs_csv_key {
    char text[96];
};
struct uavs_csv_key uavs_csv_key(const char *name, size_t length);

/* The unit that has this key, or NULL. */
const struct uavs_csv_unit *uavs_csv_unit(enum uavs_csv_measure measure, const char *key);
void uavs_csv_offer_units(struct uavs_nearest *nearest, enum uavs_csv_measure measure);

/* Whether what stands where a unit would is meant as one, unlike "[-]", "0-1" or "hh:mm:ss". */
bool uavs_csv_names_unit(const char *text);

/* The decimal mark, '.' or ',', where the cell proves which it is; else 0, as for "1,234". */
char uavs_csv_decimal_mark(const char *cell);

/* The mark in a cell such as "1,234" or "1.234", which could stand between thousands; else 0. */
char uavs_csv_doubtful_mark(const char *cell);

/* The cell as C would write it; empty if it is too long for a number. */
struct uavs_csv_plain {
    char text[64];
};
struct uavs_csv_plain uavs_csv_plain(const char *cell, char grouping);

/* Whether a row that begins so is a comment, and not a spreadsheet's "#N/A". */
bool uavs_csv_is_comment(const char *first_cell);

/* The cell's value, or NaN. `grouping` is the mark between thousands, or 0. A unit after the number
 * overrides `unit`, which may be NULL. */
double uavs_csv_number(const char *cell, char grouping, enum uavs_csv_measure measure,
                       const struct uavs_csv_unit *unit);

/* The degrees in a cell such as "47.4 S" or "W122.1", or NaN. `letters` names the positive half of
 * the Earth and then the negative, as "NS" does. */
double uavs_csv_hemispheric(const char *cell, char grouping, const char letters[2]);

/* Where a count of days is a serial date, the number that 1970-01-01 has in it; else 0. */
double uavs_csv_first_day(const struct uavs_csv_unit *unit, double count);

/* A count of `unit`, exact to the nanosecond. A serial date gives Unix time. */
bool uavs_csv_count_ns(const char *cell, char grouping, const struct uavs_csv_unit *unit,
                       int64_t *time_ns);

enum uavs_csv_clock {
    UAVS_CSV_NO_CLOCK,
    UAVS_CSV_TIME_OF_DAY, /* 12:30:05.2, alone or after a date whose order is unknown */
    UAVS_CSV_UNIX_TIME,   /* ISO 8601, or with the month by name; UTC unless it has an offset */
};
enum uavs_csv_clock uavs_csv_clock_ns(const char *cell, int64_t *time_ns);

#endif
