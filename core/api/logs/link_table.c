/* The table of `uavs-telemetry link`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/logs/telemetry.h"
#include "base/nearest.h"
#include "telemetry/link/link.h"

static const struct uavs_heading headings[] = {
    {"file", .key = true},
    {"sender", .key = true},
    {"t_s", UAVS_SHOW_EXACT, .key = true},
    {"received", .show = UAVS_SHOW_EXACT},
    {"lost", .show = UAVS_SHOW_EXACT},
    {"loss", .show = UAVS_SHOW_ROUNDED},
    {"duplicates", .show = UAVS_SHOW_EXACT},
    {"reordered", .show = UAVS_SHOW_EXACT},
    {"restarts", .show = UAVS_SHOW_EXACT},
    {"round_trips", .show = UAVS_SHOW_EXACT},
    {"rtt_ms", UAVS_SHOW_FIXED, .decimals = 1},
    {"delay_ms", UAVS_SHOW_FIXED, .decimals = 1},
};

struct address {
    char text[sizeof "255.255"];
};

static struct address address_of(const struct uavs_talker *talker)
{
    struct address address;
    snprintf(address.text, sizeof address.text, "%d.%d", talker->system, talker->component);
    return address;
}

/* One sender's rows, as they are filled. */
struct rows {
    struct uavs_table *table;
    const char *file;
    struct uavs_talker *talker;
    int64_t every_ns;
    size_t next_trip;

    int64_t start_ns;
    double lost, by_fate[UAVS_DUPLICATE + 1];
};

static int by_length(const void *left, const void *right)
{
    const struct uavs_round_trip *a = left, *b = right;
    return (a->length_ns > b->length_ns) - (a->length_ns < b->length_ns);
}

static double median_ms(struct uavs_round_trip *trips, size_t count)
{
    const double ns_per_ms = 1e6;
    if (count == 0) {
        return NAN;
    }
    qsort(trips, count, sizeof *trips, by_length);
    int64_t twice_ns = trips[(count - 1) / 2].length_ns + trips[count / 2].length_ns;
    return (double)twice_ns / 2 / ns_per_ms;
}

static void end_row(struct rows *rows)
{
    struct uavs_round_trip *trips = rows->talker->trips + rows->next_trip;
    size_t ntrips = 0;
    for (; rows->next_trip < rows->talker->ntrips &&
           (!rows->every_ns || trips[ntrips].time_ns < rows->start_ns + rows->every_ns);
         rows->next_trip++) {
        ntrips++;
    }
    const double *fates = rows->by_fate;
    double received = fates[UAVS_IN_ORDER] + fates[UAVS_RESTARTED] + fates[UAVS_REORDERED];
    double rtt_ms = median_ms(trips, ntrips);
    const double numbers[] = {uavs_seconds(rows->start_ns),
                              received,
                              rows->lost,
                              rows->lost / (received + rows->lost),
                              fates[UAVS_DUPLICATE],
                              fates[UAVS_REORDERED],
                              fates[UAVS_RESTARTED],
                              (double)ntrips,
                              rtt_ms,
                              rtt_ms / 2};
    uavs_table_text(rows->table, rows->file);
    uavs_table_text(rows->table, address_of(rows->talker).text);
    for (size_t i = 0; i < UAVS_COUNT(numbers); i++) {
        uavs_table_number(rows->table, numbers[i]);
    }
    rows->lost = 0;
    memset(rows->by_fate, 0, sizeof rows->by_fate);
}

static int64_t row_start_ns(const struct rows *rows, int64_t time_ns)
{
    int64_t every_ns = rows->every_ns;
    return every_ns ? time_ns - (time_ns % every_ns + every_ns) % every_ns : time_ns;
}

static void move_to(struct rows *rows, int64_t time_ns)
{
    if (rows->every_ns && time_ns >= rows->start_ns + rows->every_ns) {
        end_row(rows);
        rows->start_ns = row_start_ns(rows, time_ns);
    }
}

/* The frames that are missing are spread evenly over the silence before the one that skipped them.
 */
static void add_rows(struct rows *rows)
{
    const struct uavs_talker *talker = rows->talker;
    rows->start_ns = row_start_ns(rows, talker->frames->time_ns);
    for (const struct uavs_heard *frame = talker->frames; frame < talker->frames + talker->nframes;
         frame++) {
        for (uint32_t i = 0; i < frame->missing; i++) {
            double silence_ns = (double)(frame->time_ns - frame[-1].time_ns);
            move_to(rows,
                    frame[-1].time_ns + llrint(silence_ns * (i + 1.0) / (frame->missing + 1.0)));
            rows->lost++;
        }
        move_to(rows, frame->time_ns);
        rows->by_fate[frame->fate]++;
    }
    end_row(rows);
}

static bool is_named(const struct uavs_talker *talker, const char *name)
{
    struct address address = address_of(talker);
    size_t length = strlen(name);
    return strcmp(name, "all") == 0 || (strncmp(address.text, name, length) == 0 &&
                                        (!address.text[length] || address.text[length] == '.'));
}

/* Without names, the vehicles; or everybody, in a log that has none. */
static bool is_chosen(const struct uavs_link_log *log, const struct uavs_talker *talker,
                      struct uavs_names names)
{
    bool chosen = names.count == 0;
    for (size_t i = 0; chosen && !talker->is_vehicle && i < log->ntalkers; i++) {
        chosen = !log->talkers[i].is_vehicle;
    }
    for (size_t i = 0; i < names.count; i++) {
        chosen |= is_named(talker, names.items[i]);
    }
    return chosen && talker->is_proven;
}

static enum uavs_status check_name(const struct uavs_link_log *log, const char *path,
                                   const char *name, struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = name};
    for (const struct uavs_talker *talker = log->talkers; talker < log->talkers + log->ntalkers;
         talker++) {
        if (talker->is_proven && is_named(talker, name)) {
            return UAVS_OK;
        }
        if (talker->is_proven) {
            uavs_nearest_offer(&nearest, address_of(talker).text);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path), "it has no sender \"%s\"; it has %s%s",
                     name, nearest.list, nearest.list_is_cut ? " and more" : "");
}

static enum uavs_status add_log(const struct uavs_link_log *log, const struct uavs_log *named,
                                const struct uavs_link_request *request, struct uavs_table *table,
                                struct uavs_error *err)
{
    for (size_t i = 0; i < request->senders.count; i++) {
        UAVS_TRY(check_name(log, named->path, request->senders.items[i], err));
    }
    for (size_t i = 0; i < log->ntalkers; i++) {
        struct uavs_talker *talker = &log->talkers[i];
        if (!is_chosen(log, talker, request->senders)) {
            continue;
        }
        add_rows(&(struct rows){table, named->name ? named->name : named->path, talker,
                                .every_ns = request->every_ns});
        if (talker->guessed > 0) {
            uavs_warn(err, UAVS_IN_FILE(named->path),
                      "sender %s fell silent for longer than its 256 numbers last, %zu time%s; its "
                      "rate gave the loss there",
                      address_of(talker).text, talker->guessed, uavs_plural(talker->guessed));
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_tabulate_links(const struct uavs_log *logs, size_t nlogs,
                                     const struct uavs_link_request *request,
                                     struct uavs_table *table, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < UAVS_COUNT(headings); i++) {
        uavs_table_column(table, headings[i]);
    }
    for (size_t i = 0; i < nlogs; i++) {
        struct uavs_link_log log;
        enum uavs_status read = uavs_link_log_read(&log, logs[i].path, err);
        status = uavs_first_failure(
            status, read == UAVS_OK ? add_log(&log, &logs[i], request, table, err) : read);
        uavs_link_log_free(&log);
    }
    return status;
}
