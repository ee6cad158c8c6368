#include "scenarios/import.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/units.h"
#include "scenarios/attach.h"
#include "scenarios/load.h"
#include "scenarios/qgc_fence.h"
#include "scenarios/write.h"

/* For a rough flying time: a plan's default speeds, and what stopping costs at each step. */
static const double usual_mps[UAVS_PACES] = {5, 3, 1.5};
#define STOP_S 4.0

#define SPARE_TIMES 5.0 /* lets a sweep of the speed go well below the mission's own */
#define LONGEST_RUN_S 8.64e6
#define USABLE_CHARGE 0.9
#define SPARE_ENDURANCE 2.0
#define ENDLESS_HOLD_S 60.0
#define SPARE_RANGE_M 200.0
#define RANGE_STEP_M 100.0
#define MINUTE_S 60.0

#define AIRFRAME "x500"
#define STRETCHED_AIRFRAME "long-range"

enum { LONGEST_NAME = 48, STEP_DEPTH = 3 };

/* One pass over the route. */
struct measures {
    double speed_mps;
    double flown_m, reach_m, time_s;
    bool endless, returns;
};

static void measure_leg(struct measures *measures, const struct uavs_route_step *step,
                        struct uavs_vec3 leg_m)
{
    enum uavs_route_pace upright = leg_m.z > 0 ? UAVS_PACE_CLIMB : UAVS_PACE_DESCENT;
    double level_mps = step->speed_mps[UAVS_PACE_LEVEL];
    double upright_mps = step->speed_mps[upright];
    double level_s = uavs_level_length(leg_m) / (level_mps > 0 ? level_mps : measures->speed_mps);
    double upright_s = fabs(leg_m.z) / (upright_mps > 0 ? upright_mps : usual_mps[upright]);
    measures->flown_m += uavs_level_length(leg_m);
    measures->time_s += level_s + upright_s + STOP_S;
}

static struct measures measure(const struct uavs_route *route)
{
    const struct uavs_mission *mission = route->mission;
    struct measures measures = {
        .speed_mps = mission->speed_mps > 0 ? mission->speed_mps : usual_mps[UAVS_PACE_LEVEL],
        .endless = route->loop < route->nsteps,
    };
    struct uavs_vec3 at_m = {0};
    for (size_t i = 0; i < route->nsteps; i++) {
        const struct uavs_route_step *step = &route->steps[i];
        if (step->action == UAVS_ROUTE_HOLD) {
            measures.endless |= isnan(step->hold_s);
            measures.time_s += isnan(step->hold_s) ? ENDLESS_HOLD_S : step->hold_s;
            continue;
        }
        struct uavs_vec3 to_m =
            isnan(step->to.lat_deg) ? at_m : uavs_to_local(mission->home, step->to);
        to_m.z = isnan(step->to.alt_m) ? at_m.z : step->to.alt_m;
        measures.returns = step->action == UAVS_ROUTE_RETURN;
        if (measures.returns) {
            to_m = (struct uavs_vec3){0};
        } else if (step->action == UAVS_ROUTE_LAND) {
            to_m.z = 0;
        }
        measure_leg(&measures, step, uavs_sub(to_m, at_m));
        measures.reach_m = uavs_max(measures.reach_m, uavs_length(to_m));
        at_m = to_m;
    }
    return measures;
}

/* The file's base name, in characters that are safe anywhere. */
static void name_after(const char *path, char name[LONGEST_NAME])
{
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    const char *dot = strrchr(base, '.');
    size_t length = 0;
    for (const char *at = base; *at && at != dot && length + 1 < LONGEST_NAME; at++) {
        if (isalnum((unsigned char)*at)) {
            name[length++] = *at;
        } else if (length > 0 && name[length - 1] != '_') {
            name[length++] = '_';
        }
    }
    name[length] = '\0';
    if (length == 0) {
        memcpy(name, "mission", sizeof "mission");
    }
}

static double whole_minutes(double time_s)
{
    return ceil(uavs_min(time_s, LONGEST_RUN_S) / MINUTE_S);
}

static void write_settings(struct uavs_text *out, const struct uavs_mission *mission,
                           struct measures measures)
{
    uavs_text_printf(out,
                     "  <!-- Set or sweep these from the command line. -->\n"
                     "  <param name=\"drones\" value=\"1\"/>\n"
                     "  <param name=\"speed\" value=\"%gm/s\"/>\n"
                     "  <param name=\"breeze\" value=\"3m/s\"/>\n"
                     "  <param name=\"loss\" value=\"0.01\"/>\n"
                     "\n",
                     measures.speed_mps);
    double duration_s = measures.time_s * (measures.endless ? 1 : SPARE_TIMES);
    uavs_text_printf(out,
                     "  <!-- %s -->\n"
                     "  <clock step=\"10ms\" duration=\"%.0fmin\" until=\"done\"/>\n"
                     "  <!-- The mission's home. The ground is flat, at its level. -->\n"
                     "  <origin lat=\"%.12g\" lon=\"%.12g\" alt=\"%.7gm\"/>\n"
                     "  <wind speed=\"${breeze}\" from=\"270\" turbulence=\"light\"/>\n"
                     "\n",
                     measures.endless
                         ? "The mission never ends, so each run lasts the whole duration."
                         : "A run ends with the mission, or else at the duration.",
                     whole_minutes(duration_s), mission->home.lat_deg, mission->home.lon_deg,
                     mission->home.alt_m);
    uavs_text_printf(
        out,
        "  <!-- A mission says nothing of the radio: put your own figures here and in the flow.\n"
        "       The range covers the farthest waypoint, which is %.0f m from home. -->\n"
        "  <radio id=\"link\" range=\"%.0fm\" rate=\"250kbps\" delay=\"5ms\" jitter=\"2ms\""
        " loss=\"${loss}\"/>\n"
        "  <station id=\"base\" at=\"0 0 2\" radio=\"link\"/>\n"
        "  <flow id=\"status\" from=\"fleet\" to=\"base\" every=\"100ms\" size=\"120B\""
        " deadline=\"50ms\"/>\n"
        "\n",
        measures.reach_m, ceil((measures.reach_m + SPARE_RANGE_M) / RANGE_STEP_M) * RANGE_STEP_M);
}

/* Gives the id of an airframe that lasts the mission, defining one if the usual one does not. */
static const char *write_airframe(struct uavs_text *out, const struct uavs_spec *spec,
                                  const char *file, double time_s, struct uavs_error *err)
{
    const struct uavs_node *usual = uavs_spec_find(spec, "airframe", AIRFRAME);
    const char *endurance = usual ? uavs_node_text(usual, "endurance") : NULL;
    struct uavs_quantity quantity;
    if (!endurance || !uavs_quantity_parse(endurance, &quantity) ||
        time_s <= USABLE_CHARGE * uavs_quantity_base(quantity)) {
        return AIRFRAME;
    }
    uavs_warn(err, UAVS_IN_FILE(file),
              "the flight takes about %.0f min, and an " AIRFRAME " hovers for %s; the scenario "
              "makes up an airframe that lasts, so give it your own vehicle's endurance",
              whole_minutes(time_s), endurance);
    uavs_text_printf(out,
                     "  <!-- The mission is too long for an " AIRFRAME
                     ". Put your own vehicle's endurance here. -->\n"
                     "  <airframe id=\"" STRETCHED_AIRFRAME "\" base=\"" AIRFRAME
                     "\" endurance=\"%.0fmin\">\n"
                     "    <source for=\"endurance\" status=\"estimate\" text=\"made up to outlast "
                     "the mission\"/>\n"
                     "  </airframe>\n"
                     "\n",
                     whole_minutes(SPARE_ENDURANCE * time_s));
    return STRETCHED_AIRFRAME;
}

static void write_swarm(struct uavs_text *out, const char *airframe, const struct uavs_node *plan)
{
    uavs_text_printf(
        out,
        "  <!-- Several drones fly the mission side by side. `uavs-scenario describe` lists\n"
        "       the other airframes. Heights are above home. -->\n"
        "  <swarm id=\"fleet\" count=\"${drones}\" model=\"%s\" radio=\"link\">\n"
        "    <start at=\"0 0 0\" spacing=\"8m\"/>\n"
        "    <plan speed=\"${speed}\">\n",
        airframe);
    UAVS_EACH_CHILD (step, plan) {
        uavs_xml_write(out, step, STEP_DEPTH);
    }
    uavs_text_add(out, "    </plan>\n"
                       "  </swarm>\n"
                       "\n");
}

static void write_success(struct uavs_text *out, struct measures measures)
{
    uavs_text_add(out, "  <success id=\"mission\">\n");
    if (!measures.endless) {
        uavs_text_add(out, "    <require metric=\"fleet.completed\" min=\"1\"/>\n");
    }
    if (measures.returns) {
        uavs_text_add(out, "    <require metric=\"fleet.home\" min=\"1\"/>\n");
    }
    uavs_text_add(out, "    <require metric=\"fleet.lost\" max=\"0\"/>\n"
                       "    <require metric=\"collisions\" max=\"0\"/>\n"
                       "    <require metric=\"status.on_time\" min=\"0.95\"/>\n"
                       "  </success>\n");
}

/* A fence that cannot be read does not stop the mission. */
static void write_fences(struct uavs_text *out, struct uavs_mission *mission,
                         const struct uavs_text *plan, struct uavs_error *err)
{
    struct uavs_error found = {0};
    const struct uavs_map_source source = {mission->file, plan->bytes, plan->length,
                                           &mission->arena, &found};
    if (uavs_fences_write(&source, mission->home, out) == UAVS_OK) {
        uavs_text_add(out, "\n");
    } else if (found.count > 0) {
        uavs_warn(err, UAVS_IN_FILE(mission->file), "the geofence is left out, as %s",
                  found.messages->text);
    }
    uavs_error_free(&found);
}

static enum uavs_status write_scenario(struct uavs_mission *mission, const char *path,
                                       const struct uavs_text *text, struct uavs_text *out,
                                       struct uavs_import *import, struct uavs_error *err)
{
    struct uavs_route route;
    UAVS_TRY(uavs_route_make(&route, mission, err));
    struct measures measures = measure(&route);
    *import = (struct uavs_import){mission->nitems, uavs_mission_listing(mission), measures.flown_m,
                                   measures.endless};

    struct uavs_spec spec = {0};
    struct uavs_node *plan = uavs_node_add(&spec, NULL, "plan", UAVS_NOWHERE);
    bool hung =
        plan && uavs_route_hang(&route, &spec, plan) && uavs_library_load(&spec, err) == UAVS_OK;
    if (hung) {
        char name[LONGEST_NAME];
        name_after(path, name);
        uavs_text_printf(out,
                         UAVS_XML_DECLARATION
                         "<!-- An imported mission: %zu waypoint%s, %.2f m as listed.\n"
                         "     Fly it with uavs-run, or many times with uavs-batch. -->\n"
                         "<scenario version=\"1\" name=\"%s\" seed=\"1\">\n",
                         import->listing.waypoints, uavs_plural(import->listing.waypoints),
                         import->listing.length_m, name);
        write_settings(out, mission, measures);
        write_swarm(out, write_airframe(out, &spec, mission->file, measures.time_s, err), plan);
        if (mission->has_fence) {
            write_fences(out, mission, text, err);
        }
        write_success(out, measures);
        uavs_text_add(out, "</scenario>\n");
    }
    uavs_spec_free(&spec);
    return hung && !out->failed ? UAVS_OK : uavs_no_memory(err);
}

enum uavs_status uavs_scenario_import(const char *path, struct uavs_text *out,
                                      struct uavs_import *import, struct uavs_error *err)
{
    struct uavs_text text = {0};
    struct uavs_mission mission = {0};
    enum uavs_status status = uavs_file_read(path, UAVS_MOST_FILE_BYTES, UAVS_NOWHERE, &text, err);
    if (status == UAVS_OK) {
        status = uavs_mission_read(&mission, uavs_shown_path(path), uavs_text_of(&text),
                                   text.length, err);
    }
    if (status == UAVS_OK) {
        status = write_scenario(&mission, path, &text, out, import, err);
    }
    uavs_mission_free(&mission);
    uavs_text_free(&text);
    return status;
}
