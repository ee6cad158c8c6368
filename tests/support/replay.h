/* A trial whose <twin> replays tracks that a test makes from formulas. */
#ifndef UAVS_TESTS_REPLAY_H
#define UAVS_TESTS_REPLAY_H

#include "telemetry/recording.h"
#include "tests/support/trial.h"

enum { REPLAY_MOST_TRACKS = 8 };

/* Start from {0}, and end with trial_close(&replay.trial). */
struct replay {
    struct trial trial;
    struct uavs_recording recording;
    struct uavs_track tracks[REPLAY_MOST_TRACKS];
};

/* Adds a track with a report every `every_s`, from `from_s` to `to_s`. Each has a position, a
 * velocity, and a home on the ground at 0 0 0. */
struct uavs_track *replay_add(struct replay *replay, const char *name,
                              struct uavs_vec3 (*position_m)(double time_s), double from_s,
                              double to_s, double every_s);

/* Takes out the reports between two times. */
void replay_cut(struct uavs_track *track, double from_s, double to_s);

/* As trial_try and trial_open. */
enum uavs_status replay_try(struct replay *replay, const char *inside);
void replay_open(struct replay *replay, const char *inside);

/* How many of the trial's events hold these words. */
size_t replay_count(const struct replay *replay, const char *words);

#endif
