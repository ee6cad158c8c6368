#include "api/logs/telemetry.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/fields.h"
#include "analysis/listing.h"
#include "api/logs/log_table.h"
#include "api/logs/trace_reports.h"
#include "base/nearest.h"
#include "telemetry/export/export.h"

static void add_log_columns(struct uavs_table *table)
{
    static const struct uavs_heading headings[] = {
        {"file", .key = true},
        {"vehicle", .key = true},
        {"source", .show = UAVS_SHOW_TEXT},
        {"start_utc", .show = UAVS_SHOW_TEXT},
        {"samples", .show = UAVS_SHOW_EXACT},
        {"duration_s", UAVS_SHOW_FIXED, .decimals = 1},
        {"path_m", UAVS_SHOW_FIXED, .decimals = 2},
        {"max_height_m", UAVS_SHOW_FIXED, .decimals = 2},
        {"format", .show = UAVS_SHOW_TEXT},
        {"product", .show = UAVS_SHOW_TEXT},
    };
    for (size_t i = 0; i < UAVS_COUNT(headings); i++) {
        uavs_table_column(table, headings[i]);
    }
}

static void add_log_row(struct uavs_table *table, const char *path, const struct uavs_track *track)
{
    const struct uavs_track_summary *summary = &track->summary;
    uavs_table_text(table, path);
    uavs_table_text(table, track->name);
    uavs_table_text(table, track->source);
    uavs_table_text(table, summary->has_utc ? uavs_utc_after(summary->start_utc_ns, 0).text : NULL);
    uavs_table_number(table, (double)summary->samples);
    uavs_table_number(table, uavs_seconds(summary->last_ns - summary->first_ns));
    uavs_table_number(table, summary->path_m);
    uavs_table_number(table, summary->max_height_m);
    uavs_table_text(table, track->format);
    uavs_table_text(table, track->product);
}

enum uavs_status uavs_tabulate_logs(const struct uavs_log *logs, size_t nlogs,
                                    struct uavs_table *table, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    add_log_columns(table);
    for (size_t i = 0; i < nlogs; i++) {
        struct uavs_recording recording;
        enum uavs_status read =
            uavs_recording_stream(&recording, &logs[i], 1, NULL, (struct uavs_report_sink){0}, err);
        for (size_t k = 0; read == UAVS_OK && k < recording.ntracks; k++) {
            add_log_row(table, logs[i].path, &recording.tracks[k]);
        }
        uavs_recording_free(&recording);
        status = uavs_first_failure(status, read);
    }
    return status;
}

/* Passes the chosen vehicles' reports to a table or an exporter. */
struct outlet {
    const struct uavs_conversion *conversion;
    const struct uavs_exporter *exporter; /* NULL for CSV */
    struct uavs_export export;
    struct uavs_log_table log;
    size_t given;
    size_t offered; /* tracks, to `nearest` */
    struct uavs_nearest nearest;
};

static struct outlet open_outlet(const struct uavs_conversion *conversion, const char *source,
                                 const struct uavs_recording *recording)
{
    static const struct uavs_exporter *const exporters[] = {
        [UAVS_TO_TLOG] = &uavs_tlog_exporter,
        [UAVS_TO_TUM] = &uavs_tum_exporter,
        [UAVS_TO_KML] = &uavs_kml_exporter,
    };
    return (struct outlet){
        conversion,
        exporters[conversion->format],
        .export = {conversion->out, source, recording, NULL},
        .log = {{.out = conversion->out, .format = UAVS_FORMAT_CSV}, recording, .source = source},
        .nearest.wanted = conversion->vehicle,
    };
}

static enum uavs_status take(void *context, const struct uavs_track *track,
                             const struct uavs_report *report, struct uavs_error *err)
{
    struct outlet *outlet = context;
    const char *wanted = outlet->conversion->vehicle;
    if (wanted && strcmp(track->name, wanted) != 0) {
        if (track->number >= outlet->offered) {
            outlet->offered = track->number + 1;
            uavs_nearest_offer(&outlet->nearest, track->name);
        }
        return UAVS_OK;
    }
    outlet->given++;
    return outlet->exporter ? outlet->exporter->take(&outlet->export, track, report, err)
                            : uavs_log_table_add(&outlet->log, track, report, err);
}

static enum uavs_status close_outlet(struct outlet *outlet, enum uavs_status status,
                                     struct uavs_error *err)
{
    struct uavs_where at = UAVS_IN_FILE(outlet->export.source);
    if (status == UAVS_OK && outlet->given == 0) {
        status = outlet->offered > 0
                     ? uavs_fail(err, UAVS_EINPUT, at, "it has no vehicle \"%s\"; %s",
                                 outlet->conversion->vehicle, uavs_nearest_hint(&outlet->nearest))
                     : uavs_fail(err, UAVS_EINPUT, at,
                                 "its trace has no vehicle; add a <swarm> to the scenario");
    }
    if (outlet->exporter) {
        outlet->exporter->finish(&outlet->export, err);
    } else if (status == UAVS_OK) {
        status = uavs_table_finish(&outlet->log.table, err);
    } else {
        uavs_table_discard(&outlet->log.table);
    }
    return status;
}

enum uavs_status uavs_convert_logs(const struct uavs_conversion *conversion,
                                   const struct uavs_log *logs, size_t nlogs,
                                   struct uavs_error *err)
{
    struct uavs_recording recording = {0};
    struct outlet outlet = open_outlet(conversion, nlogs == 1 ? logs->path : NULL, &recording);
    struct uavs_report_sink sink = {take, &outlet};
    outlet.log.arena = &recording.arena;
    UAVS_TRY(uavs_log_table_choose(&outlet.log, conversion->fields, err));
    bool whole =
        nlogs > 1 || outlet.log.needs_events || (outlet.exporter && outlet.exporter->needs_order);
    enum uavs_status status =
        whole ? uavs_recording_read(&recording, logs, nlogs, conversion->origin, err)
              : uavs_recording_stream(&recording, logs, nlogs, conversion->origin, sink, err);
    if (whole && status == UAVS_OK) {
        status = uavs_recording_replay(&recording, sink, err);
    }
    status = close_outlet(&outlet, status, err);
    uavs_recording_free(&recording);
    return status;
}

static enum uavs_status choose_run(const struct uavs_results *results, uint64_t *run,
                                   struct uavs_error *err)
{
    uint64_t first;
    uint64_t last;
    UAVS_TRY(uavs_stored_runs(&results->trace, &first, &last, err));
    if (*run != UAVS_EVERY_RUN) {
        return UAVS_OK;
    }
    *run = first;
    /* The futures of a lone history are not what the user would take for the run. */
    if (first != last && last - first >= uavs_runs_per_history(&results->forks)) {
        uavs_warn(err, UAVS_IN_FILE(results->source),
                  "it has several traced runs, and run %" PRIu64 " is written; choose with --run",
                  first);
    }
    return UAVS_OK;
}

static enum uavs_status convert_trace(const struct uavs_conversion *conversion,
                                      struct uavs_sample *sample, struct uavs_error *err)
{
    const struct uavs_results *results = sample->sources->results;
    uint64_t run = conversion->run;
    UAVS_TRY(uavs_sample_group(sample, err));
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_TRACE, err));
    UAVS_TRY(choose_run(results, &run, err));
    const struct uavs_recording setting = {
        .has_origin = results->has_origin,
        .origin = results->origin,
        .has_utc = results->has_utc,
        .start_utc_ns = results->start_utc_ns,
    };
    struct outlet outlet = open_outlet(conversion, results->source, &setting);
    if (outlet.exporter) {
        struct uavs_report_sink sink = {take, &outlet};
        return close_outlet(&outlet, uavs_trace_reports(results, run, sink, err), err);
    }
    if (conversion->vehicle) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source),
                         "a run's CSV holds all of its vehicles; leave out --vehicle");
    }
    outlet.given = 1;
    struct uavs_choice choice = {.run = run};
    return close_outlet(
        &outlet, uavs_tabulate_trace(sample, choice, conversion->fields, &outlet.log.table, err),
        err);
}

enum uavs_status uavs_convert_results(const struct uavs_conversion *conversion, const char *path,
                                      struct uavs_error *err)
{
    struct uavs_results results;
    UAVS_TRY(uavs_results_open(&results, path, err));
    if (conversion->origin) {
        results.has_origin = true;
        results.origin = *conversion->origin;
    }
    struct uavs_source source = {results.source, .results = &results};
    struct uavs_sample sample = {&source, .nsources = 1};
    enum uavs_status status = convert_trace(conversion, &sample, err);
    uavs_sample_free(&sample);
    uavs_results_close(&results);
    return status;
}
