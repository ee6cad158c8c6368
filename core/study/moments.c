#include "study/moments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/maths.h"
#include "base/text.h"
#include "base/units.h"
#include "store/forks.h"

enum { YEAR_DIGITS = 4, DATE_BYTES = 32, TEN = 10 };

/* Beyond any run, and far from overflowing a count of nanoseconds. */
static const double latest_s = 1e9;

struct scanner {
    struct uavs_moments *moments;
    const char *text;
    const char *rest;
    struct uavs_error *err;
};

#define refuse(scanner, format, ...)                                       \
    uavs_fail((scanner)->err, UAVS_EINPUT, UAVS_NOWHERE, "%s %s: " format, \
              (scanner)->moments->option, (scanner)->text, __VA_ARGS__)

static enum uavs_status refuse_form(const struct scanner *scanner)
{
    return refuse(scanner, "%s",
                  "that is no time; write an offset such as 200s or an ISO time such as "
                  "2024-05-01T10:03:20Z, and several as A,B,C or FROM:TO:STEP");
}

static bool takes(struct scanner *scanner, char mark)
{
    scanner->rest += strspn(scanner->rest, " ");
    bool found = *scanner->rest == mark;
    scanner->rest += found;
    return found;
}

static enum uavs_status scan_offset(struct scanner *scanner, int64_t *time_ns)
{
    struct uavs_quantity quantity;
    double time_s;
    const char *end = uavs_quantity_scan(scanner->rest, &quantity);
    if (!end || !uavs_quantity_in(quantity, "s", &time_s)) {
        return refuse_form(scanner);
    }
    if (time_s < 0 || time_s > latest_s) {
        return refuse(scanner, "%s s is outside any run; count from its start, at 0 s",
                      uavs_digits(time_s).text);
    }
    scanner->rest = end;
    *time_ns = uavs_ns(time_s);
    return UAVS_OK;
}

/* Reads a date and a time of day. NULL unless the calendar has them. */
static const char *scan_civil(const char *text, int64_t *unix_s, int64_t *fraction_ns)
{
    struct tm civil = {0};
    const char *end = strptime(text, "%F", &civil);
    end = end && *end && strchr("Tt ", *end) ? strptime(end + 1, "%T", &civil) : NULL;
    int day = civil.tm_mday;
    *unix_s = timegm(&civil);
    *fraction_ns = 0;
    if (!end || civil.tm_mday != day) {
        return NULL;
    }
    if (*end == '.') {
        int64_t place_ns = uavs_ns(1);
        for (end++; isdigit((unsigned char)*end); end++) {
            place_ns /= TEN;
            *fraction_ns += (*end - '0') * place_ns;
        }
    }
    struct tm zone = {0};
    const char *after_zone = strptime(end, "%z", &zone);
    *unix_s -= after_zone ? zone.tm_gmtoff : 0;
    return after_zone ? after_zone : end;
}

static enum uavs_status scan_date(struct scanner *scanner, int64_t *time_ns)
{
    const struct uavs_layout *layout = scanner->moments->layout;
    int64_t unix_s;
    int64_t fraction_ns;
    const char *end = scan_civil(scanner->rest, &unix_s, &fraction_ns);
    if (!end) {
        return refuse_form(scanner);
    }
    if (!layout->has_utc) {
        return refuse(scanner, "%s; give an offset from the start, such as 200s",
                      layout->replays ? "no log says what the time was in UTC"
                                      : "only a replay has a time in UTC");
    }
    time_t start_s = layout->start_utc_ns / uavs_ns(1);
    int64_t after_s = unix_s - start_s;
    bool is_near = after_s >= 0 && (double)after_s <= latest_s;
    *time_ns =
        is_near ? after_s * uavs_ns(1) + fraction_ns - layout->start_utc_ns % uavs_ns(1) : -1;
    if (*time_ns < 0) {
        struct tm civil;
        char start[DATE_BYTES];
        strftime(start, sizeof start, "%FT%TZ", gmtime_r(&start_s, &civil));
        return refuse(
            scanner, "that is outside the logs, which start just after %s; give a time within them",
            start);
    }
    scanner->rest = end;
    return UAVS_OK;
}

static enum uavs_status scan_moment(struct scanner *scanner, int64_t *time_ns)
{
    const char *text = scanner->rest += strspn(scanner->rest, " ");
    bool is_date = strspn(text, "0123456789") == YEAR_DIGITS && text[YEAR_DIGITS] == '-';
    return is_date ? scan_date(scanner, time_ns) : scan_offset(scanner, time_ns);
}

static enum uavs_status add(struct scanner *scanner, int64_t time_ns)
{
    struct uavs_moments *moments = scanner->moments;
    if (moments->count == UAVS_MOST_FORKS) {
        return refuse(scanner, "that is more than %d times; use a larger step", UAVS_MOST_FORKS);
    }
    int64_t *added = UAVS_APPEND(moments->arena, moments->times_ns, moments->count);
    if (!added) {
        return uavs_no_memory(scanner->err);
    }
    *added = time_ns;
    return UAVS_OK;
}

/* Whether bare numbers between colons are a clock's reading, as 1:20, 06:21:10 and 14:09:30 are,
 * and make no sense as a range, as 10:50:10 does. */
static bool is_time_of_day(const char *text)
{
    struct tm clock = {0};
    const char *end = strptime(text, "%H:%M", &clock);
    const char *after_seconds = end && *end == ':' ? strptime(end + 1, "%S", &clock) : NULL;
    if (!end || !isdigit((unsigned char)end[-2]) ||
        !strchr(",", *(after_seconds ? after_seconds : end))) {
        return false;
    }
    bool is_padded = text[0] == '0' && text[1] != ':';
    return !after_seconds || is_padded || clock.tm_sec == 0 || clock.tm_min < clock.tm_hour;
}

/* One time, or a range. */
static enum uavs_status scan_item(struct scanner *scanner)
{
    int64_t from_ns;
    int64_t to_ns;
    int64_t step_ns;
    if (is_time_of_day(scanner->rest)) {
        return refuse(scanner, "%s",
                      "that is neither a range FROM:TO:STEP nor a whole time; write an offset such "
                      "as 80s, or a date too, as in 2024-05-01T10:03:20Z");
    }
    UAVS_TRY(scan_moment(scanner, &from_ns));
    if (!takes(scanner, ':')) {
        return add(scanner, from_ns);
    }
    UAVS_TRY(scan_moment(scanner, &to_ns));
    if (!takes(scanner, ':')) {
        return refuse(scanner, "%s",
                      "a range has three parts; write FROM:TO:STEP, as in 60s:300s:30s");
    }
    UAVS_TRY(scan_offset(scanner, &step_ns));
    if (step_ns == 0 || to_ns < from_ns) {
        return refuse(scanner, "%s",
                      "a range must go forward; write FROM:TO:STEP, with a step above 0");
    }
    if (to_ns > from_ns && step_ns > to_ns - from_ns) {
        uavs_warn(scanner->err, UAVS_NOWHERE,
                  "%s %s: the range has one time, as its step passes its end; the order is "
                  "FROM:TO:STEP",
                  scanner->moments->option, scanner->text);
    }
    for (int64_t time_ns = from_ns; time_ns <= to_ns; time_ns += step_ns) {
        UAVS_TRY(add(scanner, time_ns));
    }
    return UAVS_OK;
}

static int compare_times(const void *first, const void *second)
{
    return uavs_order_of(*(const int64_t *)first, *(const int64_t *)second);
}

enum uavs_status uavs_moments_parse(struct uavs_moments *moments, const char *text,
                                    struct uavs_error *err)
{
    struct scanner scanner = {moments, text, text, err};
    do {
        UAVS_TRY(scan_item(&scanner));
    } while (takes(&scanner, ','));
    if (*scanner.rest) {
        return refuse_form(&scanner);
    }
    qsort(moments->times_ns, moments->count, sizeof *moments->times_ns, compare_times);
    return UAVS_OK;
}
