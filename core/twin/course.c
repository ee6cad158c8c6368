/* What a twin does in a future whose branch gives it no plan. It hands the rest of its mission to
 * the plan module, or else overrides that with the rest of its track. */
#include "engine/event.h"
#include "twin/conduct.h"
#include "twin/itinerary.h"
#include "twin/landing.h"
#include "twin/sync.h"
#include "twin/vocabulary.h"
#include "vehicle/flight.h"

#define LOW_M 0.3 /* a track that is lower does not lift a vehicle off the ground */

#define CRUISING_MPS 1 /* a track that is faster is off the ground, however low */
#define DRIFT_M 5      /* what a log's altitude may be off by at the end of a flight */

enum { CONTROL, POSITION, VELOCITY, ACCELERATION, AIM, REPORT, VEHICLE, GROUNDED, REPLACED };
enum { NOTHING, TRACK, LANDING, STAYING };

static const struct uavs_field fields[] = {
    [CONTROL] = {"control", "off unless it flies the vehicle", .role = UAVS_OUTPUT,
                 .type = UAVS_CHOICE, .choices = UAVS_CONTROL_CHOICES},
    [POSITION] = {"position", "where the vehicle should be, above its own ground",
                  .role = UAVS_OUTPUT, .unit = "m", .width = 3},
    [VELOCITY] = {"velocity", "of that point", .role = UAVS_OUTPUT, .unit = "m/s", .width = 3},
    [ACCELERATION] = {"acceleration", "of that point", .role = UAVS_OUTPUT, .unit = "m/s^2",
                      .width = 3},
    [AIM] = {"aim", "what it is flying", .role = UAVS_STATE, .type = UAVS_CHOICE,
             .choices = "nothing track landing staying"},
    [REPORT] = {"report", "the index of the last that is behind it", .role = UAVS_STATE,
                .type = UAVS_WHOLE},
    [VEHICLE] = {"vehicle-position", "above its own ground", .role = UAVS_INPUT, .unit = "m",
                 .width = 3},
    [GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_INPUT, .type = UAVS_FLAG},
    [REPLACED] = {"replaced", "a branch has given it a plan", .role = UAVS_INPUT,
                  .type = UAVS_WHOLE},
};

static struct uavs_self response_of(const struct uavs_self *self)
{
    return uavs_sibling(self, uavs_fleet_of(self)->response);
}

/* Above the terrain under a place. */
static double height_m(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    struct uavs_self response = response_of(self);
    return place_m.z - uavs_response_rise_m(&response, place_m);
}

static void aim_at(const struct uavs_self *self, struct uavs_vec3 position_m,
                   struct uavs_vec3 velocity_mps, struct uavs_vec3 acceleration_mps2)
{
    bool has_landed = uavs_get(self, AIM) == LANDING && !uavs_is(self, CONTROL);
    bool rests = uavs_is(self, GROUNDED) && (has_landed || height_m(self, position_m) < LOW_M);
    uavs_put(self, CONTROL, rests ? UAVS_CONTROL_OFF : UAVS_CONTROL_POSITION);
    uavs_put3(self, POSITION, position_m);
    uavs_put3(self, VELOCITY, velocity_mps);
    uavs_put3(self, ACCELERATION, acceleration_mps2);
}

/* The track at a time, above the ground. It stands still past its ends, and across a break. */
static struct uavs_vec3 track_at(const struct uavs_self *self, int64_t time_ns)
{
    const struct uavs_track *track = uavs_track_of(self);
    const struct uavs_report *report = &track->reports[(size_t)uavs_get(self, REPORT)];
    const struct uavs_report *last = &track->reports[track->nreports - 1];
    while (report > track->reports && !report->broken && report->time_ns > time_ns) {
        report--;
    }
    while (report < last && !report[1].broken && report[1].time_ns <= time_ns) {
        report++;
    }
    bool moves = report < last && !report[1].broken && report->time_ns < time_ns;
    struct uavs_vec3 at_m = moves ? uavs_between_reports(report, time_ns) : report->position_m;
    struct uavs_self response = response_of(self);
    struct uavs_self twin = uavs_sibling(self, uavs_fleet_of(self)->sync);
    at_m.z -= uavs_track_ground_m(track, report) -
              uavs_response_rise_m(&response, uavs_get3(&twin, SYNC_HOME));
    return at_m;
}

/* Altitude drifts, so a track may come to rest a little above the ground that it left. */
static bool has_come_down(const struct uavs_self *self, const struct uavs_report *report,
                          bool is_last)
{
    const double still_mps = 0.5;
    struct uavs_self twin = uavs_sibling(self, uavs_fleet_of(self)->sync);
    bool rests = is_last && height_m(self, uavs_get3(self, POSITION)) < DRIFT_M &&
                 uavs_length(uavs_get3(self, VELOCITY)) < still_mps;
    return uavs_is(&twin, SYNC_FLOWN) && (report->armed == 0 || rests);
}

static void follow_track(const struct uavs_self *self)
{
    const double span_s = 0.5; /* of the differences, which smooth the track's noise */
    const struct uavs_track *track = uavs_track_of(self);
    size_t index = (size_t)uavs_get(self, REPORT);
    while (index + 1 < track->nreports && track->reports[index + 1].time_ns <= self->now_ns) {
        index++;
    }
    uavs_put(self, REPORT, (double)index);
    /* A track that ends in a fall does not show how the flight would have gone on. */
    if (track->reports[index].armed == 0 && uavs_is_aloft(track, &track->reports[index], true)) {
        uavs_put(self, AIM, STAYING);
        aim_at(self, uavs_get3(self, POSITION), (struct uavs_vec3){0}, (struct uavs_vec3){0});
        return;
    }
    if (has_come_down(self, &track->reports[index], index + 1 == track->nreports)) {
        uavs_put(self, AIM, LANDING);
        return;
    }
    if (track->reports[index].armed == 0) {
        uavs_put(self, CONTROL, UAVS_CONTROL_OFF);
        return;
    }
    struct uavs_vec3 at_m = track_at(self, self->now_ns);
    struct uavs_vec3 behind_m = uavs_sub(at_m, track_at(self, self->now_ns - uavs_ns(span_s)));
    struct uavs_vec3 ahead_m = uavs_sub(track_at(self, self->now_ns + uavs_ns(span_s)), at_m);
    struct uavs_vec3 velocity_mps = uavs_scale(uavs_add(ahead_m, behind_m), 1 / (2 * span_s));
    if (!uavs_is(self, GROUNDED) &&
        (uavs_level_length(velocity_mps) > CRUISING_MPS || height_m(self, at_m) < -DRIFT_M)) {
        struct uavs_self response = response_of(self);
        uavs_response_clear_way(&response, height_m(self, at_m));
    }
    aim_at(self, at_m, velocity_mps,
           uavs_scale(uavs_sub(ahead_m, behind_m), 1 / (span_s * span_s)));
}

static void land(const struct uavs_self *self, double dt_s)
{
    const struct uavs_vec3 descent_mps = {0, 0, -0.5};
    aim_at(self, uavs_add(uavs_get3(self, POSITION), uavs_scale(descent_mps, dt_s)), descent_mps,
           (struct uavs_vec3){0});
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (uavs_is(&self, REPLACED)) {
            uavs_put(&self, CONTROL, UAVS_CONTROL_OFF);
        } else if (uavs_get(&self, AIM) == TRACK) {
            follow_track(&self);
        } else if (uavs_get(&self, AIM) == LANDING) {
            land(&self, batch->dt_s);
        }
    }
}

/* A live decision has no track to follow, and so neither has its replay. */
static void go_as_predicted(const struct uavs_self *self, const struct uavs_self *twin)
{
    struct uavs_vec3 way_m =
        uavs_sub(uavs_get3(twin, SYNC_PATH + UAVS_HORIZONS - 1), uavs_get3(twin, SYNC_POSITION));
    way_m.z = 0;
    uavs_put(self, AIM, STAYING);
    if (uavs_is(twin, SYNC_GROUNDED)) {
        uavs_put(self, CONTROL, UAVS_CONTROL_OFF);
    } else {
        aim_at(self, uavs_add(uavs_get3(self, VEHICLE), way_m), (struct uavs_vec3){0},
               (struct uavs_vec3){0});
    }
}

static void choose(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    struct uavs_self twin = uavs_sibling(self, uavs_fleet_of(self)->sync);
    uavs_conduct_withhold(self);
    if (uavs_is(self, REPLACED)) {
        uavs_put(self, CONTROL, UAVS_CONTROL_OFF);
        uavs_conduct_pace(self);
    } else if (uavs_is(&twin, SYNC_SILENT) && !uavs_is(&twin, SYNC_GROUNDED)) {
        uavs_put(self, AIM, STAYING);
        uavs_note(self, "continue", "it is lost, and stays as an obstacle");
    } else if (uavs_conduct_go_on(self) ||
               (!uavs_is(&twin, SYNC_LANDED) && uavs_itinerary_resume(self, &twin))) {
        uavs_put(self, CONTROL, UAVS_CONTROL_OFF);
    } else if (self->state->fork.how == UAVS_BLIND_FUTURE && uavs_is_fed(uavs_fleet_of(self))) {
        go_as_predicted(self, &twin);
    } else {
        uavs_put(self, AIM, TRACK);
        uavs_put(self, REPORT, uavs_get(&twin, SYNC_REPORT));
        uavs_note(self, "continue", "the rest of its track");
    }
}

/* The choice waits for a timer, as the branch has yet to be applied. */
static void fork_course(const struct uavs_self *self)
{
    if (uavs_is_future(self->state) && uavs_get(self, AIM) == NOTHING) {
        aim_at(self, uavs_get3(self, VEHICLE), (struct uavs_vec3){0}, (struct uavs_vec3){0});
        uavs_post(self, self, UAVS_TIMER, self->now_ns, 0, 0);
    }
}

const struct uavs_kind uavs_course_kind = {
    .name = "course",
    .help = "in a twin's future, goes on with the log's mission or else its track",
    UAVS_FIELDS(fields),
    .period_s = 0.02,
    .prepare = uavs_fleet_check,
    .update = update,
    .event = choose,
    .fork = fork_course,
};
