/* Generation, synchronisation and loss of contact. */
#include "twin/sync.h"

#include "engine/event.h"
#include "twin/conduct.h"
#include "twin/landing.h"
#include "twin/rules.h"
#include "twin/score.h"
#include "twin/surprise.h"
#include "twin/vocabulary.h"

#define FLAG(direction) .role = (direction), .type = UAVS_FLAG
#define WHOLE .role = UAVS_STATE, .type = UAVS_WHOLE
#define PLACE(direction) .role = (direction), .unit = "m", .width = 3

static const struct uavs_field fields[] = {
    [SYNC_POSITION] = {"position", "as last reported; in a future, the model's", PLACE(UAVS_OUTPUT),
                       .trace = "log_x_m log_y_m log_z_m"},
    [SYNC_GROUNDED] = {"grounded", "it stands on the ground, likewise", FLAG(UAVS_OUTPUT)},
    [SYNC_HOME] = {"home", "the log's, or else its first position", PLACE(UAVS_OUTPUT)},
    [SYNC_LANDED] = {"landed", "it has flown, and stands on the ground", FLAG(UAVS_OUTPUT)},
    [SYNC_CRASHED] = {"crashed", "it came down too fast, or overturned", FLAG(UAVS_OUTPUT)},
    [SYNC_LOST] = {"lost", "it is wrecked, or has gone silent in the air", FLAG(UAVS_OUTPUT)},
    [SYNC_REPLAYING] = {"replaying", "this is no future", FLAG(UAVS_OUTPUT), .fallback = "true"},
    [SYNC_REPORT] = {"report", "the index of the latest", WHOLE},
    [SYNC_AIRFRAME] = {"airframe", "the index of the one that it matched", WHOLE},
    [SYNC_RADIUS] = {"own-radius", "of its body while it is heard", .role = UAVS_STATE,
                     .unit = "m"},
    [SYNC_FLOWN] = {"flown", "it has been in the air", FLAG(UAVS_STATE)},
    [SYNC_SILENT] = {"silent", "no report has come for lost-after", FLAG(UAVS_STATE)},
    [SYNC_UNBROKEN] = {"unbroken", "the first report since a gap or a break", WHOLE},
    [SYNC_BEGINNING] = {"beginning", "whether its log began over a known ground",
                        .role = UAVS_STATE, .type = UAVS_CHOICE, .choices = "unknown known air"},
    [SYNC_AWAITED] = {"awaited", "for each horizon, the oldest forecast without an outcome", WHOLE,
                      .width = UAVS_HORIZONS},
    [SYNC_NEWEST] = {"newest", "the latest forecast", WHOLE},
    [SYNC_PATH] = {"predicted-near", "where it will be 1 s after its report", PLACE(UAVS_OUTPUT)},
    [SYNC_PATH + 1] = {"predicted-mid", "likewise, 2 s after", PLACE(UAVS_OUTPUT)},
    [SYNC_PATH + 2] = {"predicted-far", "likewise, 5 s after", PLACE(UAVS_OUTPUT)},
    [SYNC_REACH] = {"reach", "how far those are from the report, at most", .role = UAVS_STATE,
                    .unit = "m"},
    [SYNC_EPISODES] = {"episodes", "for each kind of surprise, when its episode lapses",
                       .role = UAVS_STATE, .unit = "s", .width = UAVS_SURPRISES},
    [SYNC_CLOSING] = {"closing", "the first of the latest reports that all foresee a conflict",
                      WHOLE},
    [SYNC_MODEL_POSITION] = {"model-position", "the fitted module's", PLACE(UAVS_INPUT)},
    [SYNC_MODEL_GROUNDED] = {"model-grounded", "likewise", FLAG(UAVS_INPUT)},
    [SYNC_MODEL_CRASHED] = {"model-crashed", "likewise", FLAG(UAVS_INPUT)},
    [SYNC_GROUND] = {"ground", "the height of its own ground", .role = UAVS_INPUT, .unit = "m"},
    [SYNC_WRECKED] = {"wrecked", "its motors have stopped for good", FLAG(UAVS_INPUT)},
};

static const struct uavs_pool_type pool_types[] = {UAVS_FORECAST_POOL_TYPE};

/* The change list. */
enum { MOTION = 1, HOME = 2, ARMING = 4, CONTACT = 8 };

enum { WATCHDOG, GROWTH }; /* timers */

static void size_body(const struct uavs_self *twin, double margin_m)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    struct uavs_self body = uavs_sibling(twin, fleet->body);
    const double widest_m = 30; /* a wider region would turn distant flights into collisions */
    uavs_put(&body, fleet->body_radius, uavs_get(twin, SYNC_RADIUS) + uavs_min(margin_m, widest_m));
    fleet->body->kind->tune(&body);
}

static bool is_astray(const struct uavs_self *twin)
{
    return uavs_is(twin, SYNC_SILENT) && !uavs_is(twin, SYNC_GROUNDED);
}

static void settle_loss(const struct uavs_self *twin)
{
    /* A scenario's fault cannot undo a flight that the log shows. */
    bool wrecked = uavs_is(twin, SYNC_WRECKED) && !uavs_is(twin, SYNC_REPLAYING);
    uavs_put(twin, SYNC_LOST, is_astray(twin) || wrecked || uavs_is(twin, SYNC_CRASHED));
}

static void take_motion(const struct uavs_self *twin, bool grounded, bool crashed)
{
    uavs_put3(twin, SYNC_POSITION, uavs_get3(twin, SYNC_MODEL_POSITION));
    uavs_put(twin, SYNC_GROUNDED, grounded);
    uavs_put(twin, SYNC_FLOWN, uavs_is(twin, SYNC_FLOWN) || !grounded);
    uavs_put(twin, SYNC_LANDED, uavs_is(twin, SYNC_FLOWN) && grounded && !crashed);
    uavs_put(twin, SYNC_CRASHED, crashed);
}

/* A crash stands until the log shows the vehicle flying again. */
static void take_reported_motion(const struct uavs_self *twin)
{
    const struct uavs_track *track = uavs_track_of(twin);
    const struct uavs_report *report = uavs_latest_report(twin);
    bool was_flying = !uavs_is(twin, SYNC_GROUNDED);
    bool grounded = uavs_is(twin, SYNC_MODEL_GROUNDED) && !uavs_is_aloft(track, report, was_flying);
    double crash_mps = uavs_figure(uavs_airframe_of(twin), FRAME_CRASH_SPEED);
    bool crashes = grounded && was_flying &&
                   (uavs_is_overturned(report) || uavs_impact_mps(track, report) > crash_mps);
    take_motion(twin, grounded, crashes || (grounded && uavs_is(twin, SYNC_CRASHED)));
}

/* Following a parked vehicle's noisy altitude may make the model hop, which is no flight. And
 * nobody knows that a lost vehicle has landed, whatever its model touches. */
static void take_modelled_motion(const struct uavs_self *twin)
{
    const double hop_m = 1;
    if (is_astray(twin)) {
        take_motion(twin, false, false);
        return;
    }
    double height_m = uavs_get3(twin, SYNC_MODEL_POSITION).z - uavs_get(twin, SYNC_GROUND);
    bool hops = !uavs_is(twin, SYNC_FLOWN) && height_m < hop_m;
    take_motion(twin, hops || uavs_is(twin, SYNC_MODEL_GROUNDED),
                uavs_is(twin, SYNC_MODEL_CRASHED) || uavs_is(twin, SYNC_CRASHED));
    settle_loss(twin);
}

static void set_watchdog(const struct uavs_self *twin)
{
    int64_t due_ns = uavs_heard_ns(uavs_latest_report(twin)) + uavs_rules_of(twin).lost_after_ns;
    uavs_post(twin, twin, UAVS_TIMER, due_ns, WATCHDOG, 0);
}

static bool has_home(const struct uavs_report *report)
{
    return isfinite(report->home_m.x) && isfinite(report->home_m.y);
}

/* An autopilot may call home wherever it has landed. That counts from the next take-off. */
static bool has_moved_home(const struct uavs_self *twin, const struct uavs_report *report)
{
    struct uavs_vec3 home_m = uavs_get3(twin, SYNC_HOME);
    return has_home(report) && (report->home_m.x != home_m.x || report->home_m.y != home_m.y) &&
           !(uavs_is(twin, SYNC_FLOWN) && uavs_is(twin, SYNC_GROUNDED));
}

static void take_home(const struct uavs_self *twin, const struct uavs_report *report)
{
    struct uavs_vec3 home_m = has_home(report) ? report->home_m : report->position_m;
    home_m.z = uavs_get(twin, SYNC_GROUND);
    uavs_put3(twin, SYNC_HOME, home_m);
}

/* The modules that start after this one find the vehicle in its place. */
static void generate(const struct uavs_self *twin)
{
    static const char *const reasons[] = {"as the scenario says", "matched by id",
                                          "matched by type", "matched by size",
                                          "as nothing matches"};
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    const struct uavs_track *track = uavs_track_of(twin);
    struct uavs_airframe_match match = uavs_hangar_match(&fleet->hangar, track);
    struct uavs_self response = uavs_sibling(twin, fleet->response);
    struct uavs_self body = uavs_sibling(twin, fleet->body);
    uavs_response_begin(&response, match.frame, track->battery_mah, track->reports);
    uavs_put(twin, SYNC_AIRFRAME, (double)(match.frame - fleet->hangar.frames));
    uavs_put(twin, SYNC_RADIUS,
             fleet->radius_given ? uavs_get(&body, fleet->body_radius)
                                 : uavs_figure(match.frame, FRAME_RADIUS));
    size_body(twin, 0);
    take_reported_motion(twin);
    take_home(twin, track->reports);
    set_watchdog(twin);
    uavs_note(twin, "generate", "%s, %s", uavs_airframe_id(match.frame), reasons[match.basis]);
}

/* The consistency check: lists where the twin and the report disagree. */
static unsigned list_changes(const struct uavs_self *twin, const struct uavs_report *report)
{
    const double negligible_m = 1e-6;
    struct uavs_self response = uavs_sibling(twin, uavs_fleet_of(twin)->response);
    bool astray = !(uavs_length(uavs_response_check(&response, report).position_m) < negligible_m);
    bool switched = fabs(report->armed - uavs_latest_report(twin)->armed) > 0;
    return (astray ? MOTION : 0U) | (has_moved_home(twin, report) ? HOME : 0U) |
           (switched ? ARMING : 0U) | (uavs_is(twin, SYNC_SILENT) ? CONTACT : 0U);
}

static void rejoin(const struct uavs_self *twin, const struct uavs_report *report, double off_m)
{
    uavs_put(twin, SYNC_SILENT, false);
    size_body(twin, 0);
    set_watchdog(twin);
    uavs_note(twin, "rejoin", "after %.1f s, %.1f m from where it was expected",
              uavs_seconds(uavs_heard_ns(report) - uavs_heard_ns(report - 1)), off_m);
}

/* The fitted module waits to be sure of a landing, but a log may end sooner, and a wreck may
 * lie at any height, while its position drifts. */
static bool is_at_rest(const struct uavs_self *twin, const struct uavs_report *report)
{
    const struct uavs_track *track = uavs_track_of(twin);
    bool stays_down = uavs_is(twin, SYNC_CRASHED) && uavs_is_overturned(report);
    bool is_last =
        !uavs_is_fed(uavs_fleet_of(twin)) && report + 1 == track->reports + track->nreports;
    return stays_down || uavs_lies_overturned(track, report) ||
           (is_last && uavs_ends_landed(track));
}

void uavs_sync_report(const struct uavs_self *twin)
{
    struct uavs_self response = uavs_sibling(twin, uavs_fleet_of(twin)->response);
    const struct uavs_report *report = uavs_latest_report(twin) + 1;
    unsigned changes = list_changes(twin, report);
    bool was_grounded = uavs_is(twin, SYNC_GROUNDED);

    /* The fitted module takes every report, as it learns from agreement too. */
    struct uavs_innovation innovation = uavs_response_sync(&response, report);
    uavs_increase(twin, SYNC_REPORT, 1);
    if (is_at_rest(twin, report)) {
        uavs_response_land(&response);
    }
    take_reported_motion(twin);
    if (has_moved_home(twin, report)) { /* This report may be the landing or the take-off. */
        take_home(twin, report);
    }
    if (changes & ARMING) {
        uavs_note(twin, report->armed != 0 ? "armed" : "disarmed", "at %.1f %.1f",
                  uavs_tenths(report->position_m.x), uavs_tenths(report->position_m.y));
    }
    if (changes & CONTACT) {
        rejoin(twin, report, uavs_length(innovation.position_m));
    }
    settle_loss(twin);
    if (changes & CONTACT) {
        uavs_conduct_rejoin(twin);
    }
    if (was_grounded && !uavs_is(twin, SYNC_GROUNDED)) {
        uavs_conduct_lift(twin);
    }

    if (changes && list_changes(twin, report)) {
        uavs_state_fail(twin->state, "the twin of %s disagrees with its report at %.3f s",
                        uavs_track_of(twin)->name, uavs_seconds(report->time_ns));
    }
}

/* Only a vehicle in the air can have gone anywhere. */
static void grow(const struct uavs_self *twin)
{
    const int64_t period_ns = UAVS_NS_PER_S / 10;
    if (is_astray(twin)) {
        struct uavs_self response = uavs_sibling(twin, uavs_fleet_of(twin)->response);
        size_body(twin, uavs_response_uncertainty_m(&response));
        uavs_post(twin, twin, UAVS_TIMER, twin->now_ns + period_ns, GROWTH,
                  (int64_t)uavs_get(twin, SYNC_REPORT));
    }
}

static void check_contact(const struct uavs_self *twin)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    /* Past the end of the logs, "actual" knows nothing, not even that a vehicle was silent. */
    bool listening = twin->state->fork.how == UAVS_UNFORKED ||
                     (!uavs_is_future(twin->state) && twin->now_ns <= fleet->recording->end_ns);
    if (!listening) {
        return;
    }
    int64_t lost_after_ns = uavs_rules_of(twin).lost_after_ns;
    if (twin->now_ns - uavs_heard_ns(uavs_latest_report(twin)) < lost_after_ns) {
        set_watchdog(twin);
        return;
    }
    uavs_put(twin, SYNC_SILENT, true);
    settle_loss(twin);
    uavs_note(twin, "lost", "silent for %g s%s", uavs_seconds(lost_after_ns),
              uavs_is(twin, SYNC_GROUNDED) ? ", on the ground" : "");
    grow(twin);
}

static void on_timer(const struct uavs_self *twin, const struct uavs_event *event)
{
    if (event->what == WATCHDOG) {
        check_contact(twin);
    } else if ((double)event->data == uavs_get(twin, SYNC_REPORT)) {
        grow(twin);
    }
}

static void update(const struct uavs_batch *batch)
{
    if (!uavs_is_future(batch->state)) {
        return;
    }
    UAVS_EACH (twin, batch) {
        take_modelled_motion(&twin);
    }
}

/* Distances count from where the vehicle is at the fork, and not from its last report. */
static void fork_twin(const struct uavs_self *twin)
{
    const struct uavs_track *track = uavs_track_of(twin);
    const struct uavs_report *report = uavs_latest_report(twin);
    if (uavs_is_future(twin->state)) {
        uavs_put(twin, SYNC_REPLAYING, false);
        if (uavs_is(twin, SYNC_CRASHED) ||
            (!uavs_is(twin, SYNC_GROUNDED) && uavs_is_tumbling(track, report))) {
            struct uavs_self response = uavs_sibling(twin, uavs_fleet_of(twin)->response);
            uavs_response_disable(&response);
        }
        take_modelled_motion(twin);
    } else if (report + 1 < track->reports + track->nreports) {
        uavs_put3(twin, SYNC_POSITION, uavs_between_reports(report, twin->now_ns));
    }
}

const struct uavs_kind uavs_sync_kind = {
    .name = "sync",
    .help = "keeps a twin in step with its log, scores its predictions and flags surprises",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    .prepare = uavs_fleet_check,
    .start = generate,
    .update = update,
    .event = on_timer,
    .fork = fork_twin,
};
