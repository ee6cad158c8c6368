/* Keeps the score of a flight from the truth, and notes each lift-off and touchdown. */
#include "engine/audit.h"
#include "engine/event.h"
#include "engine/lanes.h"
#include "vehicle/loss.h"
#include "vehicle/vocabulary.h"

enum {
    DISTANCE,
    LAST_POSITION,
    HOME_RADIUS,
    POSITION,
    HOME,
    GROUNDED,
    CRASHED,
    STRUCK,
    LOST,
    CAUSE
};

static const struct uavs_field fields[] = {
    [DISTANCE] = {"distance", "flown horizontally so far", .role = UAVS_OUTPUT, .unit = "m"},
    [LAST_POSITION] = {"last-position", "at the update before", .role = UAVS_STATE, .unit = "m",
                       .width = 3},
    [HOME_RADIUS] = {"home-radius", "how near home a landing must be to count",
                     .role = UAVS_SETTING, .unit = "m", .fallback = "5", .max = 1e6},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
    [HOME] = {"home", "where the vehicle started", .role = UAVS_INPUT, .unit = "m", .width = 3},
    [GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_INPUT, .type = UAVS_FLAG,
                  .watched = true},
    [CRASHED] = {"crashed", "it has met the ground too fast", .role = UAVS_INPUT,
                 .type = UAVS_FLAG},
    [STRUCK] = {"struck", "a collision has wrecked it", .role = UAVS_INPUT, .type = UAVS_FLAG},
    [LOST] = {"lost", "its motors have stopped for good", .role = UAVS_INPUT, .type = UAVS_FLAG},
    [CAUSE] = {"cause", "of that", .role = UAVS_INPUT, .type = UAVS_CHOICE,
               .choices = UAVS_LOSS_CHOICES},
};

/* The metric of each cause of loss comes so many after ARE_LOST. */
enum { AT_HOME, ARE_LOST, MEAN_DISTANCE = ARE_LOST + UAVS_LOST_TO_ENCOUNTER + 1 };

#define LOSSES .whole = true, .worse = UAVS_IF_MORE

static const struct uavs_metric metrics[] = {
    [AT_HOME] = {"home", .help = "the share that stands, unharmed, within 5 m of home",
                 .share = true, .worse = UAVS_IF_LESS},
    [ARE_LOST] = {"lost", .help = "how many were lost, to any cause", LOSSES},
    [ARE_LOST + UAVS_LOST_TO_COLLISION] = {"lost_collision",
                                           .help = "how many were wrecked by a collision", LOSSES},
    [ARE_LOST +
        UAVS_LOST_TO_CRASH] = {"lost_crash", .help = "how many met the ground too fast", LOSSES},
    [ARE_LOST +
        UAVS_LOST_TO_BATTERY] = {"lost_battery", .help = "how many ran out of battery", LOSSES},
    [ARE_LOST +
        UAVS_LOST_TO_FAULT] = {"lost_fault", .help = "how many were stopped by a fault", LOSSES},
    [ARE_LOST + UAVS_LOST_TO_ENCOUNTER] = {"lost_encounter",
                                           .help = "how many were disabled in an encounter",
                                           LOSSES},
    [MEAN_DISTANCE] = {"distance_m", .unit = "m", .help = "the mean horizontal distance flown",
                       .worse = UAVS_IF_MORE},
};

static void start(const struct uavs_self *self)
{
    uavs_put3(self, LAST_POSITION, uavs_get3(self, POSITION));
}

static double distance_m(const struct uavs_self *self)
{
    struct uavs_vec3 moved = uavs_sub(uavs_get3(self, POSITION), uavs_get3(self, LAST_POSITION));
    return uavs_get(self, DISTANCE) + uavs_level_length(moved);
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH_VECTOR (lanes, batch) {
        uavs_vector moved[3];
        UAVS_EACH_AXIS (i) {
            moved[i] = uavs_load(lanes, POSITION, i) - uavs_load(lanes, LAST_POSITION, i);
            uavs_store(lanes, LAST_POSITION, i, uavs_load(lanes, POSITION, i));
        }
        uavs_vector level_m = uavs_roots(moved[0] * moved[0] + moved[1] * moved[1]);
        uavs_store(lanes, DISTANCE, 0, uavs_load(lanes, DISTANCE, 0) + level_m);
    }
}

static void fork_count(const struct uavs_self *self)
{
    uavs_put(self, DISTANCE, 0);
    start(self);
}

static void note_contact(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    struct uavs_vec3 at = uavs_get3(self, POSITION);
    const char *kind = !uavs_is(self, GROUNDED) ? "airborne"
                       : uavs_is(self, CRASHED) ? "crash"
                                                : "touchdown";
    uavs_note(self, kind, "at %.1f %.1f", uavs_tenths(at.x), uavs_tenths(at.y));
}

/* The arbiter may not yet have heard of what happened in the last tick. */
bool uavs_tally_is_lost(const struct uavs_self *self)
{
    return uavs_is(self, LOST) || uavs_is(self, CRASHED) || uavs_is(self, STRUCK);
}

bool uavs_is_in_flight(const struct uavs_self *any)
{
    const struct uavs_module *tally = uavs_system_module(any->module->system, "tally");
    if (!tally || tally->kind != &uavs_tally_kind) {
        return true;
    }
    struct uavs_self self = uavs_sibling(any, tally);
    return !uavs_is(&self, GROUNDED) && !uavs_tally_is_lost(&self);
}

/* Of a vehicle that is lost. A twin's log may end in a loss of which nothing more is known. */
static enum uavs_loss cause_of_loss(const struct uavs_self *self)
{
    return uavs_is(self, CAUSE)     ? (enum uavs_loss)uavs_get(self, CAUSE)
           : uavs_is(self, STRUCK)  ? UAVS_LOST_TO_COLLISION
           : uavs_is(self, CRASHED) ? UAVS_LOST_TO_CRASH
                                    : UAVS_LOST_TO_FAULT;
}

/* A wreck that is still falling may yet hit another vehicle. */
static bool busy(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (uavs_tally_is_lost(&self) && !uavs_is(&self, GROUNDED)) {
            return true;
        }
    }
    return false;
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double count = 0;
    UAVS_EACH (self, batch) {
        bool lost = uavs_tally_is_lost(&self);
        double away_m =
            uavs_level_length(uavs_sub(uavs_get3(&self, POSITION), uavs_get3(&self, HOME)));
        values[AT_HOME] +=
            !lost && uavs_is(&self, GROUNDED) && away_m <= uavs_setting(batch->module, HOME_RADIUS);
        values[ARE_LOST] += lost;
        values[ARE_LOST + cause_of_loss(&self)] += lost;
        values[MEAN_DISTANCE] += distance_m(&self);
        count++;
    }
    values[AT_HOME] /= uavs_max(count, (double)batch->module->system->count);
    values[MEAN_DISTANCE] = count > 0 ? values[MEAN_DISTANCE] / count : NAN;
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    return uavs_audit_fields(audit, batch, CAUSE, UAVS_NOT_LOST, UAVS_LOST_TO_ENCOUNTER);
}

const struct uavs_kind uavs_tally_kind = {
    .name = "tally",
    .help = "measures how far a vehicle flew and how its flight ended",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    .period_s = 0.1,
    .start = start,
    .update = update,
    .event = note_contact,
    .fork = fork_count,
    .busy = busy,
    .measure = measure,
    .audit = audit,
};
