/* An episode to and from a snapshot's file. */
#include "api/stepping/episode.h"
#include "store/codec.h"
#include "store/snapshot/snapshot.h"

enum uavs_status uavs_episode_save(const struct uavs_episode *episode,
                                   const struct uavs_theatre *theatre,
                                   const struct uavs_request *request, const char *path,
                                   struct uavs_error *err)
{
    if (uavs_would_replace(request->path, path)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "this is the scenario; save to another file");
    }
    struct uavs_output output;
    UAVS_TRY(uavs_output_open(&output, path, err));
    enum uavs_status status = uavs_snapshot_write(&output, episode->state, theatre->spec,
                                                  request->sets, request->nsets, err);
    if (status != UAVS_OK) {
        uavs_output_discard(&output);
        return status;
    }
    return uavs_output_commit(&output, err);
}

/* The value that counts is the last. NULL if there is none. */
static const char *value_of(const struct uavs_override *sets, size_t count, const char *name)
{
    while (count > 0 && strcmp(sets[count - 1].name, name) != 0) {
        count--;
    }
    return count > 0 ? sets[count - 1].value : NULL;
}

static enum uavs_status check_sets(const struct uavs_snapshot *snapshot,
                                   const struct uavs_request *request, struct uavs_error *err)
{
    for (size_t i = 0; i < snapshot->noverrides + request->nsets; i++) {
        const char *name = i < request->nsets ? request->sets[i].name
                                              : snapshot->overrides[i - request->nsets].name;
        const char *stored = value_of(snapshot->overrides, snapshot->noverrides, name);
        const char *given = value_of(request->sets, request->nsets, name);
        if (!stored || !given || strcmp(stored, given) != 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(snapshot->source),
                             "it was saved with %s%s%s; open the environments likewise", name,
                             stored ? "=" : " not set", stored ? stored : "");
        }
    }
    return UAVS_OK;
}

/* The store's own remedies are for the commands, which can take the scenario from the snapshot. */
static enum uavs_status check_files(const struct uavs_snapshot *snapshot,
                                    const struct uavs_spec *spec, struct uavs_error *err)
{
    UAVS_TRY(uavs_codec_match(snapshot->reader, snapshot->source, false, err));
    struct uavs_error found = {0};
    enum uavs_status status = uavs_snapshot_check_spec(snapshot, spec, &found);
    uavs_error_free(&found);
    return status == UAVS_OK
               ? UAVS_OK
               : uavs_fail(err, status, UAVS_IN_FILE(snapshot->source),
                           "it was saved with another scenario, or other files, plug-ins or logs; "
                           "open the environments with the same, unchanged");
}

static enum uavs_status resume(struct uavs_episode *episode, const struct uavs_theatre *theatre,
                               const struct uavs_request *request,
                               const struct uavs_snapshot *snapshot, struct uavs_error *err)
{
    const struct uavs_design *design = &theatre->spec->design;
    if (strcmp(snapshot->design, design->name) != 0 || snapshot->design_size != design->size) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(snapshot->source),
                         "its draws are of another design than the scenario's; take it without "
                         "--design");
    }
    UAVS_TRY(check_sets(snapshot, request, err));
    UAVS_TRY(check_files(snapshot, theatre->spec, err));
    UAVS_TRY(
        uavs_episode_start(episode, theatre, snapshot->luck.seed, snapshot->luck.replication, err));
    return uavs_snapshot_restore(snapshot, episode->state, err);
}

enum uavs_status uavs_episode_load(struct uavs_episode *episode, const struct uavs_theatre *theatre,
                                   const struct uavs_request *request, const char *path,
                                   struct uavs_error *err)
{
    struct uavs_snapshot snapshot;
    UAVS_TRY(uavs_snapshot_open(&snapshot, path, err));
    enum uavs_status status = resume(episode, theatre, request, &snapshot, err);
    episode->is_sound = status == UAVS_OK;
    uavs_snapshot_close(&snapshot);
    return status;
}
