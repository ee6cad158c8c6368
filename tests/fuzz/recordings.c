#include "tests/fuzz/recordings.h"

#include <unistd.h>

#include "api/logs/telemetry.h"
#include "api/registry.h"
#include "scenarios/load.h"
#include "telemetry/feed.h"
#include "tests/fuzz/scenario.h"
#include "twin/attach.h"

void fuzz_check_recording(const struct uavs_recording *recording)
{
    for (size_t i = 0; i < recording->ntracks; i++) {
        const struct uavs_track *track = &recording->tracks[i];
        for (size_t k = 0; track->reports && k < track->nreports; k++) {
            const struct uavs_report *report = &track->reports[k];
            fuzz_require(k == 0 || report->time_ns > report[-1].time_ns);
            fuzz_require(isfinite(report->position_m.x) && isfinite(report->position_m.y) &&
                         isfinite(report->position_m.z));
        }
        for (size_t k = 0; k < track->nevents; k++) {
            fuzz_require(track->events[k].time_ns >= (k > 0 ? track->events[k - 1].time_ns : 0));
            for (const char *letter = track->events[k].text; *letter; letter++) {
                fuzz_require((unsigned char)*letter >= ' ');
            }
        }
    }
}

static enum uavs_status tabulate(const struct uavs_log *log, bool links, struct uavs_error *err)
{
    struct uavs_table table = {.out = fuzz_nowhere(), .format = UAVS_FORMAT_CSV};
    const char *all = "all";
    struct uavs_link_request request = {{&all, 1}, .every_ns = UAVS_NS_PER_S};
    enum uavs_status status = links ? uavs_tabulate_links(log, 1, &request, &table, err)
                                    : uavs_tabulate_logs(log, 1, &table, err);
    uavs_table_discard(&table);
    return status;
}

static enum uavs_status replay(const struct uavs_log *log, struct uavs_error *err)
{
    enum { TICKS = 30 };
    struct uavs_spec spec;
    struct uavs_recording recording;
    fuzz_require(uavs_scenario_parse(&spec, "twin.xml", "<scenario><clock step='50ms'/></scenario>",
                                     &uavs_stock_registry, NULL, 0, err) == UAVS_OK);
    enum uavs_status status = uavs_twin_attach(&spec, &recording, log, 1, err);
    status = status == UAVS_OK ? fuzz_try_spec(&spec, TICKS, err) : status;
    uavs_spec_free(&spec);
    uavs_recording_free(&recording);
    return status;
}

static enum uavs_status use_log(const struct uavs_log *log, size_t way, struct uavs_error *err)
{
    enum { INFO = UAVS_TO_KML + 1, LINK, PAIR, TWIN, WAYS };
    const char *all = "all";
    struct uavs_conversion conversion = {UAVS_TO_CSV, {&all, 1}, .out = fuzz_nowhere()};
    way = uavs_feed_is_recorded(log) ? TWIN : way;
    switch (way % WAYS) {
    case INFO:
    case LINK:
        return tabulate(log, way % WAYS == LINK, err);
    case PAIR:
        conversion.fields = (struct uavs_names){0};
        return uavs_convert_logs(&conversion, (struct uavs_log[]){*log, *log}, 2, err);
    case TWIN:
        return replay(log, err);
    default:
        conversion.format = (enum uavs_track_format)(way % WAYS);
        return uavs_convert_logs(&conversion, log, 1, err);
    }
}

bool fuzz_read_log(struct fuzz_input log, const char *map)
{
    struct fuzz_file file = fuzz_file(log.bytes, log.size);
    struct uavs_log named = {file.path, .map = map};
    struct uavs_recording recording;
    struct uavs_error err = {0};
    bool read = fuzz_verdict(uavs_recording_read(&recording, &named, 1, NULL, &err), &err);
    if (read) {
        fuzz_check_recording(&recording);
        fuzz_verdict(use_log(&named, log.size, &err), &err);
    }
    uavs_recording_free(&recording);
    close(file.fd);
    return read;
}
