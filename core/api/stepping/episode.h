/* One run of a scenario that has agents, flown a step at a time.
 *
 * Episodes share one compiled model, which keeps it in the cache. Only where a draw changes the
 * model's structure does each have its own, which its copies then share. */
#ifndef UAVS_API_STEPPING_EPISODE_H
#define UAVS_API_STEPPING_EPISODE_H

#include "api/inspect.h"
#include "engine/state.h"
#include "model/runner.h"

/* A runner, and the episodes that use its model. */
struct uavs_shared_runner;

/* What episodes are made from. */
struct uavs_theatre {
    const struct uavs_spec *spec;
    const struct uavs_registry *registry;
    struct uavs_shared_runner *first; /* its model stays as it was compiled */
};

/* Start from {0}. */
struct uavs_episode {
    struct uavs_shared_runner *stage;
    struct uavs_state *state;
    bool is_sound; /* it has been started, and has not failed */
};

/* Takes the runner over, whether or not it succeeds. */
enum uavs_status uavs_theatre_open(struct uavs_theatre *theatre, const struct uavs_spec *spec,
                                   const struct uavs_registry *registry, struct uavs_runner *runner,
                                   struct uavs_error *err);
void uavs_theatre_close(struct uavs_theatre *theatre);

const struct uavs_model *uavs_stage_model(const struct uavs_shared_runner *stage);

/* Goes to time zero, where the agents have made their first observation. */
enum uavs_status uavs_episode_start(struct uavs_episode *episode,
                                    const struct uavs_theatre *theatre, uint64_t seed,
                                    uint32_t replication, struct uavs_error *err);

/* Starts to bring the episodes that are to be stepped next into the cache. A state is reached
 * through two pointers, so each is followed one turn before what it leads to is fetched. */
void uavs_episodes_prefetch(const struct uavs_episode *next, size_t count);

/* Flies to the end of the agents' step. */
enum uavs_status uavs_episode_step(struct uavs_episode *episode, struct uavs_error *err);

bool uavs_episode_is_out_of_time(const struct uavs_episode *episode);

/* The outcome is valid until the next use of any episode. */
enum uavs_status uavs_episode_measure(struct uavs_episode *episode, struct uavs_outcome *outcome,
                                      struct uavs_error *err);

enum uavs_status uavs_episode_copy(struct uavs_episode *copy, const struct uavs_episode *original,
                                   struct uavs_error *err);

/* These write and read a snapshot's file. `request` is what the theatre's spec was loaded with. */
enum uavs_status uavs_episode_save(const struct uavs_episode *episode,
                                   const struct uavs_theatre *theatre,
                                   const struct uavs_request *request, const char *path,
                                   struct uavs_error *err);
enum uavs_status uavs_episode_load(struct uavs_episode *episode, const struct uavs_theatre *theatre,
                                   const struct uavs_request *request, const char *path,
                                   struct uavs_error *err);

/* Leaves it as {0}. */
void uavs_episode_free(struct uavs_episode *episode);

#endif
