#include "base/text.h"
#include "telemetry/assembly.h"

#include <string.h>

#define MAX_COORDINATE_M 1e8
#define MAX_TIME_NS (INT64_C(1) << 61)     /* 73 years */
#define MAX_LOG_TIME_NS (INT64_C(1) << 62) /* room for Unix times until 2116 */
#define EARLIEST_UTC_NS 946684800000000000 /* 2000: an unset clock says 1970 or 1980 */
#define SURVEY_NS (600LL * UAVS_NS_PER_S)  /* how long a lone log has to tell its date and place */
#define LEAP_NS (10LL * UAVS_NS_PER_S)     /* a longer gap may be a damaged time */
#define LAST_LEAP_NS (3600LL * UAVS_NS_PER_S) /* the longest that is believed at the very end */
#define LEAP_M 500.0                          /* a longer step may be a damaged position, */
#define LEAP_MPS 300.0                        /* beyond what this speed explains */
#define MAX_START_HEIGHT_M 10.0               /* any higher, and z = 0 is hardly the ground */

enum { MAX_VEHICLES = 100000 };

static struct uavs_draft *draft_of(struct uavs_track *track)
{
    return (struct uavs_draft *)track;
}

static struct uavs_track *add_track(struct uavs_intake *intake, const char *id)
{
    struct uavs_assembly *assembly = intake->assembly;
    struct uavs_drafts *drafts = &assembly->drafts;
    struct uavs_arena *scratch = &assembly->swarm->scratch;
    if (drafts->count == MAX_VEHICLES) {
        uavs_error_add(intake->err, false, UAVS_IN_FILE(intake->log->path),
                       "it has more than the limit of %d vehicles; check which column names them",
                       MAX_VEHICLES);
        return NULL;
    }
    struct uavs_draft *draft = uavs_arena_alloc(scratch, 1, sizeof *draft);
    const char *copy = id ? uavs_arena_text(intake->arena, id) : NULL;
    struct uavs_draft **slot = NULL;
    if (!draft || (id && !copy) ||
        !uavs_index_put(scratch, &drafts->by_id, copy ? copy : "", drafts->count) ||
        !(slot = UAVS_APPEND(scratch, drafts->all, drafts->count))) {
        (void)uavs_no_memory(intake->err);
        return NULL;
    }
    draft->track = (struct uavs_track){.id = copy,
                                       .format = assembly->format->name,
                                       .source = "",
                                       .mass_kg = NAN,
                                       .size_m = NAN,
                                       .battery_mah = NAN};
    draft->home.from.x = draft->waypoint.from.x = NAN;
    *slot = draft;
    return &draft->track;
}

struct uavs_track *uavs_intake_track(struct uavs_intake *intake, const char *id)
{
    const struct uavs_drafts *drafts = &intake->assembly->drafts;
    size_t place = uavs_index_find(&drafts->by_id, id ? id : "");
    return place != SIZE_MAX ? &drafts->all[place]->track : add_track(intake, id);
}

static bool is_log_time(int64_t time_ns)
{
    return time_ns > -MAX_TIME_NS && time_ns < MAX_LOG_TIME_NS;
}

static bool is_on_earth(double lat_deg, double lon_deg)
{
    return fabs(lat_deg) <= 90 && fabs(lon_deg) <= 360 && (lat_deg != 0 || lon_deg != 0);
}

void uavs_intake_utc(struct uavs_intake *intake, int64_t time_ns, int64_t utc_ns)
{
    struct uavs_log_start *start = &intake->assembly->start;
    if (intake->assembly->surveying && !start->has_utc && is_log_time(time_ns) &&
        utc_ns >= EARLIEST_UTC_NS && is_log_time(utc_ns)) {
        start->has_utc = true;
        start->synced_ns = time_ns;
        start->synced_utc_ns = utc_ns;
    }
}

bool uavs_log_start_utc(const struct uavs_log_start *start, int64_t *utc_ns)
{
    return start->has_utc &&
           !__builtin_add_overflow(start->synced_utc_ns, start->time_ns - start->synced_ns,
                                   utc_ns) &&
           *utc_ns > 0 && is_log_time(*utc_ns);
}

void uavs_intake_anchor(struct uavs_intake *intake, struct uavs_geodetic zero)
{
    struct uavs_log_start *start = &intake->assembly->start;
    if (intake->assembly->surveying && !start->has_anchor &&
        is_on_earth(zero.lat_deg, zero.lon_deg) && fabs(zero.alt_m) < MAX_COORDINATE_M) {
        start->has_anchor = true;
        start->anchor = zero;
    }
}

void uavs_intake_drop(struct uavs_intake *intake, size_t count, const char *noun, const char *why)
{
    struct uavs_assembly *assembly = intake->assembly;
    size_t i = 0;
    while (i < assembly->ndrops && (strcmp(assembly->drops[i].why, why) != 0 ||
                                    strcmp(assembly->drops[i].noun, noun) != 0)) {
        i++;
    }
    if (count == 0 || i == UAVS_MAX_DROP_KINDS) {
        return;
    }
    if (i == assembly->ndrops) {
        assembly->drops[assembly->ndrops++] =
            (struct uavs_drop){noun, why, 0, intake->stream->line};
    }
    assembly->drops[i].count += count;
}

static enum uavs_status drop_position(struct uavs_intake *intake, const char *why)
{
    uavs_intake_drop(intake, 1, "position", why);
    return UAVS_OK;
}

/* Moves a time to the recording's clock. False if it is absurd. */
static bool convert_time(const struct uavs_assembly *assembly, int64_t *time_ns)
{
    return is_log_time(*time_ns) &&
           !__builtin_add_overflow(*time_ns - assembly->start.time_ns, assembly->start_ns,
                                   time_ns) &&
           *time_ns < MAX_TIME_NS;
}

static double or_nan(double number)
{
    return fabs(number) < MAX_COORDINATE_M ? number : NAN;
}

static struct uavs_vec3 sane(struct uavs_vec3 vector)
{
    return (struct uavs_vec3){or_nan(vector.x), or_nan(vector.y), or_nan(vector.z)};
}

static struct uavs_vec3 convert(const struct uavs_assembly *assembly, struct uavs_vec3 at)
{
    at = sane(at);
    if (!assembly->start.geodetic) {
        return uavs_add(at, assembly->shift_m);
    }
    struct uavs_geodetic origin = assembly->swarm->recording->origin;
    if (!is_on_earth(at.y, at.x)) {
        return (struct uavs_vec3){NAN, NAN, at.z - origin.alt_m};
    }
    return uavs_to_local(origin, (struct uavs_geodetic){at.y, at.x, at.z});
}

static struct uavs_vec3 convert_again(const struct uavs_assembly *assembly,
                                      struct uavs_converted *last, struct uavs_vec3 at)
{
    if (at.x != last->from.x || at.y != last->from.y || at.z != last->from.z) {
        *last = (struct uavs_converted){at, convert(assembly, at)};
    }
    return last->to_m;
}

static void survey(struct uavs_intake *intake, struct uavs_track *track,
                   const struct uavs_report *report)
{
    struct uavs_assembly *assembly = intake->assembly;
    struct uavs_log_start *start = &assembly->start;
    if (track->summary.samples++ == 0 &&
        (!start->has_position || report->time_ns < start->time_ns)) {
        start->has_position = true;
        start->geodetic = intake->geodetic;
        start->of_day = intake->of_day;
        start->time_ns = report->time_ns;
        start->position = report->position_m;
    }
    /* Names depend on all the vehicles of all the logs, unless a log is alone and unnamed. */
    bool thorough = assembly->swarm->nlogs > 1 || intake->log->name || intake->unordered;
    bool told = start->has_utc && (start->geodetic || start->has_anchor);
    if (!thorough && (told || report->time_ns - start->time_ns > SURVEY_NS)) {
        uavs_stream_stop(intake->stream);
    }
}

static enum uavs_status begin_track(struct uavs_intake *intake, struct uavs_draft *draft,
                                    const struct uavs_report *report)
{
    struct uavs_assembly *assembly = intake->assembly;
    struct uavs_track_summary *summary = &draft->track.summary;
    summary->first_ns = report->time_ns;
    summary->has_utc = uavs_log_start_utc(&assembly->start, &summary->start_utc_ns);
    summary->start_utc_ns += summary->has_utc ? report->time_ns - assembly->start_ns : 0;

    draft->first_m = draft->last_m = draft->default_home_m = report->position_m;
    double own_z_m = report->position_m.z - assembly->shift_m.z;
    if (!assembly->start.geodetic && own_z_m > 0 && own_z_m < MAX_START_HEIGHT_M) {
        draft->default_home_m.z = assembly->shift_m.z;
    }
    return uavs_swarm_enrol(assembly, &draft->track) ? UAVS_OK : uavs_no_memory(intake->err);
}

static void settle_items(struct uavs_draft *draft)
{
    for (; draft->settled_items < draft->track.nitems; draft->settled_items++) {
        struct uavs_logged_item *item = &draft->track.items[draft->settled_items];
        item->at_m.z += item->above_home ? draft->home_m.z : 0;
        item->above_home = false;
    }
}

/* Takes a report that is in the recording's clock and frame. */
static enum uavs_status keep(struct uavs_intake *intake, struct uavs_draft *draft,
                             struct uavs_report *report)
{
    struct uavs_swarm *swarm = intake->assembly->swarm;
    struct uavs_track *track = &draft->track;
    struct uavs_track_summary *summary = &track->summary;
    if (summary->samples == 0) {
        UAVS_TRY(begin_track(intake, draft, report));
    }
    summary->samples++;
    summary->last_ns = report->time_ns;
    summary->path_m += uavs_level_length(uavs_sub(report->position_m, draft->last_m));
    summary->max_height_m =
        uavs_max(summary->max_height_m, report->position_m.z - draft->first_m.z);
    draft->last_m = report->position_m;

    if (isnan(report->home_m.x + report->home_m.y)) {
        report->home_m.x = draft->default_home_m.x;
        report->home_m.y = draft->default_home_m.y;
    }
    report->home_m.z = isnan(report->home_m.z) ? draft->default_home_m.z : report->home_m.z;
    draft->home_m = report->home_m;
    settle_items(draft);

    if (swarm->nlogs > 1 && !uavs_sketch_add(draft, report)) {
        return uavs_no_memory(intake->err);
    }
    if (swarm->keeps) {
        if (!UAVS_RESERVE(track->reports, draft->reports_capacity, track->nreports + 1)) {
            return uavs_no_memory(intake->err);
        }
        track->reports[track->nreports++] = *report;
    }
    return swarm->sink.take ? swarm->sink.take(swarm->sink.context, track, report, intake->err)
                            : UAVS_OK;
}

static bool leaps_in_space(const struct uavs_draft *draft, const struct uavs_report *report)
{
    double gap_s = uavs_seconds(report->time_ns - draft->track.summary.last_ns);
    return uavs_length(uavs_sub(report->position_m, draft->last_m)) > LEAP_M + LEAP_MPS * gap_s;
}

/* Most formats have no checksum, and one wild time would put all that follows out of order. So a
 * leap stands only if the next report, which is NULL at the end, does not go back on it. */
static enum uavs_status judge_leap(struct uavs_intake *intake, struct uavs_draft *draft,
                                   struct uavs_report *next)
{
    struct uavs_report *doubted = &draft->doubted;
    bool jumped = leaps_in_space(draft, doubted);
    bool stray = next ? next->time_ns < doubted->time_ns || (jumped && !leaps_in_space(draft, next))
                      : jumped || doubted->time_ns - draft->track.summary.last_ns > LAST_LEAP_NS;
    draft->in_doubt = false;
    if (stray) {
        if (next) {
            next->broken |= doubted->broken;
        }
        return drop_position(intake, "lying far off the track in time or place");
    }
    doubted->broken |= jumped;
    return keep(intake, draft, doubted);
}

/* Why a report is no position at all, or NULL. */
static const char *defect(const struct uavs_intake *intake, const struct uavs_report *report)
{
    struct uavs_vec3 at = sane(report->position_m);
    if (isnan(at.x + at.y + at.z)) {
        return "with a missing or absurd coordinate";
    }
    if (intake->geodetic && !is_on_earth(at.y, at.x)) {
        return at.x == 0 && at.y == 0 ? "without a fix (latitude and longitude 0)"
                                      : "with a latitude or longitude out of range";
    }
    return is_log_time(report->time_ns) ? NULL : "with an absurd time";
}

enum uavs_status uavs_intake_report(struct uavs_intake *intake, struct uavs_track *track,
                                    const struct uavs_report *report)
{
    const char *const late = "out of order or repeated in time";
    struct uavs_assembly *assembly = intake->assembly;
    struct uavs_draft *draft = draft_of(track);
    const char *why = defect(intake, report);
    if (why) {
        return drop_position(intake, why);
    }
    if (assembly->surveying) {
        survey(intake, track, report);
        return UAVS_OK;
    }

    struct uavs_report moved = *report;
    if (!convert_time(assembly, &moved.time_ns)) {
        return drop_position(intake, "with an absurd time");
    }
    bool first = track->summary.samples == 0;
    if (moved.time_ns < 0 || (!first && moved.time_ns <= track->summary.last_ns)) {
        return drop_position(intake, late);
    }
    moved.position_m = convert(assembly, report->position_m);
    moved.target_position_m = convert(assembly, report->target_position_m);
    moved.waypoint_m = convert_again(assembly, &draft->waypoint, report->waypoint_m);
    moved.home_m = convert_again(assembly, &draft->home, report->home_m);
    moved.velocity_mps = sane(report->velocity_mps);
    moved.target_velocity_mps = sane(report->target_velocity_mps);

    if (draft->in_doubt) {
        if (moved.time_ns == draft->doubted.time_ns) {
            return drop_position(intake, late);
        }
        UAVS_TRY(judge_leap(intake, draft, &moved));
    }
    if (!first &&
        (moved.time_ns - track->summary.last_ns > LEAP_NS || leaps_in_space(draft, &moved))) {
        draft->in_doubt = true;
        draft->doubted = moved;
        return UAVS_OK;
    }
    return keep(intake, draft, &moved);
}

enum uavs_status uavs_intake_item(struct uavs_intake *intake, struct uavs_track *track,
                                  const struct uavs_logged_item *item)
{
    const struct uavs_assembly *assembly = intake->assembly;
    int64_t known_ns = item->known_ns;
    if (assembly->surveying || !assembly->swarm->keeps || !convert_time(assembly, &known_ns)) {
        return UAVS_OK;
    }
    int64_t earliest_ns = track->nitems ? track->items[track->nitems - 1].known_ns : 0;
    struct uavs_logged_item *kept = UAVS_APPEND(intake->arena, track->items, track->nitems);
    if (!kept) {
        return uavs_no_memory(intake->err);
    }
    *kept = *item;
    kept->known_ns = known_ns > earliest_ns ? known_ns : earliest_ns;
    kept->at_m = convert(assembly, item->at_m);
    kept->at_m.z = item->above_home ? or_nan(item->at_m.z) : kept->at_m.z;
    return UAVS_OK;
}

enum uavs_status uavs_intake_event(struct uavs_intake *intake, struct uavs_track *track,
                                   int64_t time_ns, const char *kind, const char *text,
                                   size_t length)
{
    const struct uavs_assembly *assembly = intake->assembly;
    if (assembly->surveying || !assembly->swarm->keeps || !convert_time(assembly, &time_ns) ||
        time_ns < 0) {
        return UAVS_OK;
    }
    const char *clean = uavs_clean_text(intake->arena, text, length);
    if (!clean || !UAVS_APPEND(intake->arena, track->events, track->nevents)) {
        return uavs_no_memory(intake->err);
    }
    size_t at = track->nevents - 1;
    for (; at > 0 && track->events[at - 1].time_ns > time_ns; at--) {
        track->events[at] = track->events[at - 1];
    }
    track->events[at] = (struct uavs_logged_event){time_ns, kind, clean};
    return UAVS_OK;
}

enum uavs_status uavs_intake_finish(struct uavs_intake *intake)
{
    struct uavs_assembly *assembly = intake->assembly;
    for (size_t i = 0; i < assembly->drafts.count; i++) {
        struct uavs_draft *draft = assembly->drafts.all[i];
        if (draft->in_doubt) {
            UAVS_TRY(judge_leap(intake, draft, NULL));
        }
        settle_items(draft);
    }
    for (size_t i = 0; i < assembly->ndrops; i++) {
        const struct uavs_drop *drop = &assembly->drops[i];
        uavs_warn(intake->err, ((struct uavs_where){intake->log->path, drop->line}),
                  "dropped %zu %s%s %s", drop->count, drop->noun, uavs_plural(drop->count),
                  drop->why);
    }
    return UAVS_OK;
}
