#include "tests/support/replay.h"

#include "api/registry.h"
#include "scenarios/load.h"

struct uavs_track *replay_add(struct replay *replay, const char *name,
                              struct uavs_vec3 (*position_m)(double time_s), double from_s,
                              double to_s, double every_s)
{
    const double instant_s = 1e-4;
    const struct uavs_vec3 unknown = {NAN, NAN, NAN};
    struct uavs_recording *recording = &replay->recording;
    require(recording->ntracks < REPLAY_MOST_TRACKS);
    struct uavs_track *track = &replay->tracks[recording->ntracks++];
    *track =
        (struct uavs_track){name, "made.csv", .mass_kg = NAN, .size_m = NAN, .battery_mah = NAN};
    for (int64_t time_ns = uavs_ns(from_s); time_ns <= uavs_ns(to_s); time_ns += uavs_ns(every_s)) {
        struct uavs_report *report =
            UAVS_APPEND(&replay->trial.arena, track->reports, track->nreports);
        require(report);
        struct uavs_vec3 at_m = position_m(uavs_seconds(time_ns));
        struct uavs_vec3 step_m = uavs_sub(at_m, position_m(uavs_seconds(time_ns) - instant_s));
        *report = (struct uavs_report){time_ns,
                                       at_m,
                                       uavs_scale(step_m, 1 / instant_s),
                                       .attitude = {NAN, NAN, NAN, NAN},
                                       .target_position_m = unknown,
                                       .target_velocity_mps = unknown,
                                       .waypoint_m = unknown,
                                       .battery = NAN,
                                       .voltage_v = NAN,
                                       .current_a = NAN,
                                       .armed = NAN,
                                       .mission_item = NAN};
        recording->end_ns = time_ns > recording->end_ns ? time_ns : recording->end_ns;
    }
    recording->tracks = replay->tracks;
    recording->has_origin = true;
    return track;
}

void replay_cut(struct uavs_track *track, double from_s, double to_s)
{
    size_t kept = 0;
    for (size_t i = 0; i < track->nreports; i++) {
        int64_t time_ns = track->reports[i].time_ns;
        if (time_ns <= uavs_ns(from_s) || time_ns >= uavs_ns(to_s)) {
            track->reports[kept++] = track->reports[i];
        }
    }
    track->nreports = kept;
}

enum uavs_status replay_try(struct replay *replay, const char *inside)
{
    struct trial *trial = &replay->trial;
    const char *xml = uavs_arena_printf(&trial->arena, "<scenario>%s</scenario>", inside);
    require(xml);
    UAVS_TRY(uavs_scenario_parse(&trial->spec, "trial.xml", xml, &uavs_stock_registry, NULL, 0,
                                 &trial->err));
    trial->spec.recording = &replay->recording;
    return uavs_runner_open(&trial->runner, &trial->spec, &uavs_stock_registry,
                            (struct uavs_luck){.seed = 1}, &trial->err);
}

void replay_open(struct replay *replay, const char *inside)
{
    assert_ok(replay_try(replay, inside), &replay->trial.err);
}

size_t replay_count(const struct replay *replay, const char *words)
{
    size_t count = 0;
    for (const char *at = uavs_text_of(&replay->trial.events); (at = strstr(at, words)); at++) {
        count++;
    }
    return count;
}
