/* A scenario written in a test, and ways to fly it and look into it. Any error fails the test. */
#ifndef UAVS_TESTS_TRIAL_H
#define UAVS_TESTS_TRIAL_H

#include "engine/state.h"
#include "model/runner.h"
#include "tests/support/test.h"

/* Start from {0}, or give a registry other than the stock one. */
struct trial {
    const struct uavs_registry *registry;
    struct uavs_spec spec;
    struct uavs_runner *runner;
    struct uavs_state *state;    /* after trial_start */
    struct uavs_outcome outcome; /* after trial_fly or trial_measure */
    struct uavs_text events;     /* after trial_fly: lines of "TIME VEHICLE KIND DETAIL" */
    struct uavs_arena arena;
    struct uavs_error err;
};

/* The format gives what stands inside <scenario>, from line 1. trial_try leaves errors in `err`. */
void trial_open(struct trial *trial, const char *format, ...) UAVS_PRINTF(2);
enum uavs_status trial_try(struct trial *trial, const char *inside);

/* Flies a replication of seed 1 to its end. */
void trial_fly(struct trial *trial, uint32_t replication);

/* Or start one, step it and measure it. */
void trial_start(struct trial *trial, uint32_t replication);
void trial_run_to(struct trial *trial, double time_s);
void trial_measure(struct trial *trial);

/* A copy of the trial's state, without the caches, which may be dropped at any time. */
struct uavs_state *trial_copy_uncached(struct trial *trial);

/* Fails unless a snapshot of the state would pass its audit. */
void trial_assert_sound(struct uavs_state *state);

double trial_metric(const struct trial *trial, const char *name);

/* One member's instance of a module, and a field of it by name. */
struct uavs_self trial_self(const struct trial *trial, const char *system, uint32_t member,
                            const char *module);
int trial_field(const struct uavs_self *self, const char *name);
double trial_get(const struct uavs_self *self, const char *name);
struct uavs_vec3 trial_get3(const struct uavs_self *self, const char *name);

void trial_close(struct trial *trial);

/* The stock registry with more kinds, in the trial's arena. */
void trial_add_kinds(struct trial *trial, const struct uavs_kind *const *kinds, size_t count);

#endif
