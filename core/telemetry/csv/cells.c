#include "telemetry/csv/cells.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/c_locale.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

#define DIGITS "0123456789"
#define NARROW_SPACE "\u202f"

enum { GROUP_DIGITS = 3, SIXTY = 60, TM_EPOCH = 1900, FIRST_YEAR = 1970, LAST_YEAR = 2100 };

#define DAY_NS 86400e9

/* Half of what an int64_t holds, so that two times can be subtracted. It is the year 2115. */
static const double MOST_NS = 4.6e18;

static const struct uavs_csv_unit units[] = {
    {UAVS_CSV_TIME, "s", 1e9, 1, "s sec secs second seconds"},
    {UAVS_CSV_TIME, "ms", 1e6, 1, "ms msec millis millisecond milliseconds"},
    {UAVS_CSV_TIME, "us", 1e3, 1, "us usec micros microsecond microseconds"},
    {UAVS_CSV_TIME, "ns", 1, 1, "ns nsec nanos nanosecond nanoseconds"},
    {UAVS_CSV_TIME, "min", 60e9, 1, "min mins minute minutes"},
    {UAVS_CSV_TIME, "h", 3600e9, 1, "h hr hrs hour hours"},
    {UAVS_CSV_TIME, "days", DAY_NS, 1, "days"},
    {UAVS_CSV_LENGTH, "m", 1, 1, "m meter meters metre metres"},
    {UAVS_CSV_LENGTH, "cm", 1, 100, "cm"},
    {UAVS_CSV_LENGTH, "mm", 1, 1e3, "mm"},
    {UAVS_CSV_LENGTH, "km", 1e3, 1, "km"},
    {UAVS_CSV_LENGTH, "ft", 3048, 1e4, "ft foot feet"},
    {UAVS_CSV_SPEED, "m/s", 1, 1, "ms mps ms1 msec"},
    {UAVS_CSV_SPEED, "cm/s", 1, 100, "cms"},
    {UAVS_CSV_SPEED, "mm/s", 1, 1e3, "mms"},
    {UAVS_CSV_SPEED, "km/h", 1e3, 3600, "kmh kph kmph"},
    {UAVS_CSV_SPEED, "ft/s", 3048, 1e4, "fts fps"},
    {UAVS_CSV_SPEED, "mph", 1609344, 36e5, "mph"},
    {UAVS_CSV_SPEED, "kt", 1852, 3600, "kt kts kn knot knots"},
    {UAVS_CSV_ANGLE, "deg", 1, 1, "deg degree degrees"},
    {UAVS_CSV_ANGLE, "rad", 180, UAVS_PI, "rad radian radians"},
    {UAVS_CSV_ANGLE, "cdeg", 1, 100, "cdeg"},
    {UAVS_CSV_ANGLE, "degE7", 1, 1e7, "dege7 e7"},
    {UAVS_CSV_SHARE, "share", 1, 1, "share fraction ratio probability"},
    {UAVS_CSV_SHARE, "%", 1, 100, "percent pct percentage"},
    {UAVS_CSV_VOLTS, "V", 1, 1, "v volt volts"},
    {UAVS_CSV_VOLTS, "mV", 1, 1e3, "mv"},
    {UAVS_CSV_AMPS, "A", 1, 1, "a amp amps ampere amperes"},
    {UAVS_CSV_AMPS, "cA", 1, 100, "ca"},
    {UAVS_CSV_AMPS, "mA", 1, 1e3, "ma"},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

struct uavs_csv_key uavs_csv_key(const char *name, size_t length)
{
    /* The last two are the degree and micro signs of Windows' code pages. */
    static const char *const signs[][2] = {{"%", "percent"}, {"°", "deg"},    {"\u00b5", "u"},
                                           {"\u03bc", "u"},  {"\xb0", "deg"}, {"\xb5", "u"}};
    const size_t longest_sign = sizeof "percent";
    struct uavs_csv_key key = {""};
    size_t used = 0;
    for (size_t i = 0; i < length && used + longest_sign < sizeof key.text; i++) {
        char lower = (char)(name[i] | ' ');
        if (is_digit(name[i]) || (lower >= 'a' && lower <= 'z')) {
            key.text[used++] = lower;
        }
        bool continues = i > 0 && (name[i - 1] & 0x80) && (name[i] & 0xc0) == 0x80; /* in UTF-8 */
        for (size_t s = 0; s < UAVS_COUNT(signs) && !continues; s++) {
            if (starts_with(name + i, signs[s][0])) {
                memcpy(key.text + used, signs[s][1], strlen(signs[s][1]));
                used += strlen(signs[s][1]);
            }
        }
    }
    return key;
}

const struct uavs_csv_unit *uavs_csv_unit(enum uavs_csv_measure measure, const char *key)
{
    for (size_t i = 0; i < UAVS_COUNT(units); i++) {
        if (units[i].measure == measure && uavs_words_find(units[i].keys, key) >= 0) {
            return &units[i];
        }
    }
    return NULL;
}

bool uavs_csv_names_unit(const char *text)
{
    static const char *const of_clocks[] = {":", "utc", "iso", "date"};
    for (size_t i = 0; i < UAVS_COUNT(of_clocks); i++) {
        if (strcasestr(text, of_clocks[i])) {
            return false;
        }
    }
    return text[strspn(text, "([- 0.,1])")] != '\0';
}

void uavs_csv_offer_units(struct uavs_nearest *nearest, enum uavs_csv_measure measure)
{
    for (size_t i = 0; i < UAVS_COUNT(units); i++) {
        if (units[i].measure == measure) {
            uavs_nearest_offer(nearest, units[i].symbol);
        }
    }
}

char uavs_csv_decimal_mark(const char *cell)
{
    cell += *cell == '-' || *cell == '+';
    size_t before = strspn(cell, DIGITS);
    char mark = cell[before];
    if (mark != '.' && mark != ',') {
        return 0;
    }
    size_t after = strspn(cell + before + 1, DIGITS);
    char next = cell[before + 1 + after];
    bool may_group = before > 0 && before <= GROUP_DIGITS && *cell != '0' && after == GROUP_DIGITS;
    if (next == '.' || next == ',') {
        return (char)(!may_group ? 0 : mark == '.' ? ',' : '.');
    }
    return (char)(may_group ? 0 : mark);
}

char uavs_csv_doubtful_mark(const char *cell)
{
    cell += *cell == '-' || *cell == '+';
    const char *mark = cell + strspn(cell, DIGITS);
    bool is_mark = mark > cell && (*mark == '.' || *mark == ',');
    return (char)(is_mark && strspn(mark + 1, DIGITS) == GROUP_DIGITS &&
                          !uavs_csv_decimal_mark(cell)
                      ? *mark
                      : 0);
}

/* The length of a mark between thousands at `at`, or 0. */
static size_t group_mark(const char *at, char grouping)
{
    const char given[] = {grouping, '\0'};
    const char *const marks[] = {given, " ", "'", "\u00a0", NARROW_SPACE, "\u2019", "\xa0"};
    for (size_t i = 0; i < UAVS_COUNT(marks); i++) {
        size_t length = strlen(marks[i]);
        if (length > 0 && starts_with(at, marks[i]) &&
            strspn(at + length, DIGITS) == GROUP_DIGITS) {
            return length;
        }
    }
    return 0;
}

struct uavs_csv_plain uavs_csv_plain(const char *cell, char grouping)
{
    static const char minus[] = "\u2212";
    struct uavs_csv_plain plain;
    size_t used = 0;
    if (starts_with(cell, minus)) {
        cell += strlen(minus);
        plain.text[used++] = '-';
    }
    for (const char *at = cell; *at && used < sizeof plain.text; at++) {
        if (!is_digit(*at) && at > cell && is_digit(at[-1])) {
            at += group_mark(at, grouping);
        }
        plain.text[used++] = (char)(*at == ',' ? '.' : *at);
    }
    plain.text[used < sizeof plain.text ? used : 0] = '\0';
    return plain;
}

bool uavs_csv_is_comment(const char *first_cell)
{
    static const char spreadsheet_errors[] = "#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE!";
    return *first_cell == '#' && uavs_words_find(spreadsheet_errors, first_cell) < 0;
}

/* Reads a number and the unit that may follow it. */
static bool scan(const char *plain, enum uavs_csv_measure measure, double *number,
                 const struct uavs_csv_unit **unit)
{
    const char *end = uavs_number_scan(plain, number);
    if (end && *end) {
        *unit = uavs_csv_unit(measure, uavs_csv_key(end, strlen(end)).text);
        return *unit != NULL;
    }
    return end != NULL;
}

double uavs_csv_number(const char *cell, char grouping, enum uavs_csv_measure measure,
                       const struct uavs_csv_unit *unit)
{
    double number;
    const char *end = grouping == '.' ? NULL : uavs_number_scan(cell, &number);
    if (!end || *end) {
        if (!scan(uavs_csv_plain(cell, grouping).text, measure, &number, &unit)) {
            return NAN;
        }
    }
    return unit ? number * unit->times / unit->over : number;
}

double uavs_csv_hemispheric(const char *cell, char grouping, const char letters[2])
{
    const double most_deg = letters[0] == 'N' ? 90 : 180;
    struct uavs_csv_plain rest;
    size_t length = strlen(cell);
    if (length < 2 || length > sizeof rest.text) {
        return NAN;
    }
    bool leads = !is_digit(*cell);
    char letter = (char)(cell[leads ? 0 : length - 1] & ~' ');
    snprintf(rest.text, sizeof rest.text, "%.*s", (int)length - 1, cell + leads);
    for (size_t end = length - 1; end > 0 && rest.text[end - 1] == ' '; end--) {
        rest.text[end - 1] = '\0';
    }
    const char *number = rest.text + strspn(rest.text, " ");
    double degrees = uavs_csv_number(number, grouping, UAVS_CSV_ANGLE, NULL);
    if (!is_digit(*number) || degrees > most_deg) {
        return NAN;
    }
    return letter == letters[0] ? degrees : letter == letters[1] ? 0 - degrees : NAN;
}

double uavs_csv_first_day(const struct uavs_csv_unit *unit, double count)
{
    static const double firsts[] = {25569 /* spreadsheets */, 719529 /* MATLAB's datenum */};
    const double most_days = 365.25 * (LAST_YEAR - FIRST_YEAR);
    for (size_t i = 0; i < UAVS_COUNT(firsts) && unit->times == DAY_NS; i++) {
        if (count >= firsts[i] && count < firsts[i] + most_days) {
            return firsts[i];
        }
    }
    return 0;
}

bool uavs_csv_count_ns(const char *cell, char grouping, const struct uavs_csv_unit *unit,
                       int64_t *time_ns)
{
    struct uavs_csv_plain written = uavs_csv_plain(cell, grouping);
    const char *plain = written.text;
    double number;
    if (!scan(plain, UAVS_CSV_TIME, &number, &unit)) {
        return false;
    }
    number -= uavs_csv_first_day(unit, number);
    if (fabs(number) * unit->times > MOST_NS) {
        return false;
    }
    if (unit->times == DAY_NS) { /* Serial dates are good to a millisecond. */
        *time_ns = llrint(number * (DAY_NS / UAVS_NS_PER_MS)) * UAVS_NS_PER_MS;
        return true;
    }
    /* A double cannot hold a Unix time to the nanosecond, so the parts are read one by one. */
    char *point;
    const char *end;
    int64_t whole = strtoll(plain, &point, 10);
    double fraction = *point == '.' ? copysign(uavs_decimal_read(point, &end), number) : 0;
    if (strpbrk(point, "eE") || strpbrk(plain, DIGITS) > point) {
        whole = (int64_t)number;
        fraction = number - (double)whole;
    }
    *time_ns = whole * (int64_t)unit->times + llrint(fraction * unit->times);
    return true;
}

/* Takes `least` to `most` digits, and then one of the letters `after` unless that is NULL. */
static bool take(const char **at, size_t least, size_t most, const char *after, int *number)
{
    size_t count = 0;
    for (*number = 0; count < most && is_digit((*at)[count]); count++) {
        *number = *number * 10 + ((*at)[count] - '0');
    }
    if (count < least || (after && (!(*at)[count] || !strchr(after, (*at)[count])))) {
        return false;
    }
    *at += count + (after != NULL);
    return true;
}

/* False for a day that does not exist. */
static bool count_seconds(struct tm date, int64_t *unix_s)
{
    struct tm normal = date;
    *unix_s = timegm(&normal);
    return normal.tm_mon == date.tm_mon && normal.tm_mday == date.tm_mday;
}

/* With the year first, and the letter that parts it from the time. */
static bool take_numbered_date(const char **at, struct tm *date)
{
    const char *rest = *at;
    int year;
    int month;
    int day;
    if (!take(&rest, 4, 4, "-/.:", &year) || !take(&rest, 1, 2, "-/.:", &month) ||
        !take(&rest, 1, 2, "Tt _,", &day)) {
        return false;
    }
    *date = (struct tm){.tm_year = year - TM_EPOCH, .tm_mon = month - 1, .tm_mday = day};
    *at = rest;
    return true;
}

/* With the month's English name, as MATLAB, spreadsheets and web servers write it. */
static bool take_spelt_date(const char **at, struct tm *date)
{
    static const char *const formats[] = {"%d %b %Y", "%d-%b-%Y", "%b %d %Y", "%b %d, %Y",
                                          "%a, %d %b %Y"};
    for (size_t i = 0; i < UAVS_COUNT(formats) && strchr(*at, ' '); i++) {
        *date = (struct tm){0};
        locale_t outer = uavs_c_locale_enter();
        const char *rest = strptime(*at, formats[i], date);
        uavs_c_locale_leave(outer);
        if (rest && (*rest == ' ' || *rest == ',')) {
            *at = rest + 1;
            return true;
        }
    }
    return false;
}

static bool take_time_of_day(const char **at, int64_t *time_ns)
{
    enum { HALF_DAY_H = 12 };
    int hours;
    int minutes;
    int seconds;
    if (!take(at, 1, 2, ":", &hours) || !take(at, 2, 2, ":", &minutes) ||
        !take(at, 2, 2, NULL, &seconds) || hours >= 2 * HALF_DAY_H || minutes >= SIXTY ||
        seconds > SIXTY) {
        return false;
    }
    int64_t fraction_ns = 0;
    if (**at == '.' || **at == ',') {
        for (int64_t worth_ns = UAVS_NS_PER_S / 10; is_digit(*++*at); worth_ns /= 10) {
            fraction_ns += (**at - '0') * worth_ns;
        }
    }
    *at += starts_with(*at, NARROW_SPACE) ? strlen(NARROW_SPACE) : strspn(*at, " ");
    bool afternoon = strncasecmp(*at, "pm", 2) == 0;
    if (afternoon || strncasecmp(*at, "am", 2) == 0) {
        hours = hours % HALF_DAY_H + (afternoon ? HALF_DAY_H : 0);
        *at += 2 + strspn(*at + 2, " ");
    }
    *time_ns = (int64_t)((hours * SIXTY + minutes) * SIXTY + seconds) * UAVS_NS_PER_S + fraction_ns;
    return true;
}

static bool read_zone(const char *at, int64_t *ahead_s)
{
    *ahead_s = 0;
    if (uavs_words_find("Z z UTC GMT", at) >= 0 || !*at) {
        return true;
    }
    at += starts_with(at, "UTC") || starts_with(at, "GMT") ? strlen("UTC") : 0;
    int sign = *at == '-' ? -1 : *at == '+';
    int hours;
    int minutes;
    at++;
    if (sign == 0 || !take(&at, 2, 2, NULL, &hours)) {
        return false;
    }
    at += *at == ':';
    take(&at, 0, 2, NULL, &minutes);
    *ahead_s = (int64_t)sign * (hours * SIXTY + minutes) * SIXTY;
    return !*at;
}

/* ISO 8601's basic form, 20240131T120005, is read as the extended one. */
static const char *extended(const char *cell, struct uavs_csv_plain *room)
{
    enum { DATE_DIGITS = 8, TIME_DIGITS = 6 };
    if (strspn(cell, DIGITS) != DATE_DIGITS || cell[DATE_DIGITS] != 'T' ||
        strspn(cell + DATE_DIGITS + 1, DIGITS) != TIME_DIGITS) {
        return cell;
    }
    const char *time = cell + DATE_DIGITS + 1;
    snprintf(room->text, sizeof room->text, "%.4s-%.2s-%.2sT%.2s:%.2s:%.40s", cell, cell + 4,
             cell + 6, time, time + 2, time + 4);
    return room->text;
}

enum uavs_csv_clock uavs_csv_clock_ns(const char *cell, int64_t *time_ns)
{
    struct uavs_csv_plain room;
    int64_t date_s = 0;
    int64_t ahead_s;
    const char *at = extended(cell, &room);
    struct tm date;
    bool dated = take_numbered_date(&at, &date) || take_spelt_date(&at, &date);
    if (dated && (date.tm_year < FIRST_YEAR - TM_EPOCH || date.tm_year > LAST_YEAR - TM_EPOCH)) {
        dated = false; /* an unset clock, whose time of day may still run */
    } else if (dated && !count_seconds(date, &date_s)) {
        return UAVS_CSV_NO_CLOCK;
    }
    size_t other_date = dated ? 0 : strspn(at, DIGITS "/.-,");
    at += at[other_date] == ' ' ? other_date : 0;
    at += strspn(at, " ");
    if (!take_time_of_day(&at, time_ns) || !read_zone(at, &ahead_s)) {
        return UAVS_CSV_NO_CLOCK;
    }
    *time_ns += (date_s - ahead_s) * UAVS_NS_PER_S;
    return dated ? UAVS_CSV_UNIX_TIME : UAVS_CSV_TIME_OF_DAY;
}
