#include "api/batch/shards.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "store/identity.h"

/* What the first file that opens says, and which file has each shard. */
struct roll {
    struct uavs_arena *arena;
    const char *source, *identity;
    uint64_t shards, replications;
    const char **holders;
};

static enum uavs_status begin_roll(struct roll *roll, const struct uavs_results *part,
                                   const char *path, struct uavs_error *err)
{
    *roll = (struct roll){roll->arena,
                          path,
                          uavs_arena_text(roll->arena, part->identity),
                          part->scope.shards,
                          part->replications,
                          uavs_arena_alloc(roll->arena, part->scope.shards, sizeof *roll->holders)};
    return roll->identity && roll->holders ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status enrol(struct roll *roll, const struct uavs_results *part, const char *path,
                              struct uavs_error *err)
{
    struct uavs_where at = UAVS_IN_FILE(path);
    const struct uavs_scope *scope = &part->scope;
    struct uavs_aspect aspects[2];
    if (scope->shards == 0) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it is a whole study, not a shard; merge what uavs-batch --shard writes, "
                         "or join studies with uavs-stats --pool");
    }
    UAVS_TRY(roll->holders && roll->identity ? UAVS_OK : begin_roll(roll, part, path, err));
    if (uavs_identities_differ(part->identity, roll->identity, UAVS_ASPECT_SHARD, aspects)) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it is a shard of another study: its %s is %s, and that of %s is %s; fly "
                         "it again as the others were flown",
                         aspects[0].name, aspects[0].value, roll->source, aspects[1].value);
    }
    if (scope->shards != roll->shards) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it is one of %" PRIu64 " shards, and %s is one of %" PRIu64
                         ", so they overlap; give the shards of one split",
                         scope->shards, roll->source, roll->shards);
    }
    if (roll->holders[scope->shard]) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it overlaps %s: both are shard %" PRIu64 "/%" PRIu64 "; leave one out",
                         roll->holders[scope->shard], scope->shard, scope->shards);
    }
    roll->holders[scope->shard] = path;
    if (part->replications != roll->replications) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it has %" PRIu64 " replications, and %s has %" PRIu64
                         "; extend the smaller with the larger's -n and --resume",
                         part->replications, roll->source, roll->replications);
    }
    return UAVS_OK;
}

static enum uavs_status check_all_there(const struct roll *roll, struct uavs_error *err)
{
    enum { LONGEST_LIST = 200 };
    struct uavs_text list = {0};
    uint64_t missing = 0;
    for (uint64_t first = 0, end; first < roll->shards; first = end + 1) {
        for (end = first; end < roll->shards && !roll->holders[end]; end++) {
        }
        if (end > first && list.length < LONGEST_LIST) {
            uavs_text_printf(&list, "%s%" PRIu64, missing ? ", " : "", first);
            if (end > first + 1) {
                uavs_text_printf(&list, "%s%" PRIu64, end > first + 2 ? " to " : ", ", end - 1);
            }
            uavs_text_add(&list, list.length < LONGEST_LIST ? "" : " and more");
        }
        missing += end - first;
    }
    if (missing > 0) {
        uavs_error_add(err, false, UAVS_NOWHERE,
                       "shard%s %s of %" PRIu64 " %s missing; finish each with --shard I/%" PRIu64
                       " --resume, and merge again",
                       missing > 1 ? "s" : "", uavs_text_of(&list), roll->shards,
                       missing > 1 ? "are" : "is", roll->shards);
    }
    uavs_text_free(&list);
    return missing > 0 ? UAVS_EINPUT : UAVS_OK;
}

static enum uavs_status call_roll(const struct uavs_shards *shards, struct roll *roll,
                                  struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    bool stranger = false;
    for (size_t i = 0; i < shards->count; i++) {
        const char *path = shards->paths[i];
        struct uavs_results part;
        if (uavs_is_standard(path) || uavs_would_replace(path, shards->rerun.output)) {
            status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                               "a shard must be a file other than the output");
        } else if (uavs_results_open(&part, path, err) == UAVS_OK) {
            stranger |= enrol(roll, &part, path, err) != UAVS_OK;
            uavs_results_close(&part);
        } else {
            status = UAVS_EINPUT;
        }
    }
    if (roll->holders) {
        status = uavs_first_failure(status, check_all_there(roll, err));
    }
    return stranger || !roll->holders ? UAVS_EINPUT : status;
}

static enum uavs_status check_same_study(const struct uavs_shards *shards, struct uavs_study *study,
                                         struct uavs_error *err)
{
    struct uavs_text identity = {0};
    struct uavs_aspect aspects[2];
    uavs_study_complete(study);
    uavs_identity_write(&identity, &study->provenance);
    bool differs = uavs_identities_differ(shards->first.identity, uavs_text_of(&identity),
                                          UAVS_ASPECT_SHARD, aspects);
    uavs_text_free(&identity);
    return !differs ? UAVS_OK
                    : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(shards->first.source),
                                "its %s is %s, and here it would be %s; merge with the uavs that "
                                "flew the shards",
                                aspects[0].name, aspects[0].value, aspects[1].value);
}

enum uavs_status uavs_shards_recall(struct uavs_shards *shards, const char *path,
                                    struct uavs_study *study, struct uavs_error *err)
{
    UAVS_TRY(uavs_results_open(&shards->first, path, err));
    struct uavs_aspect extras = uavs_identity_aspect(shards->first.identity, UAVS_ASPECT_EXTRAS);
    struct uavs_provenance *provenance = &study->provenance;
    provenance->has_trace = uavs_words_find(extras.value, "trace") >= 0;
    provenance->has_events = uavs_words_find(extras.value, "events") >= 0;
    provenance->has_all_records = uavs_words_find(extras.value, "records") >= 0;
    provenance->has_timing = uavs_words_find(extras.value, "timing") >= 0;
    shards->rerun.embeds =
        uavs_words_find(extras.value, "logs") >= 0 || uavs_words_find(extras.value, "maps") >= 0;
    shards->rerun.continues = true;
    shards->rerun.results = &shards->first;
    UAVS_TRY(uavs_rerun_study(&shards->rerun, study, err));
    provenance->forks.prunes = shards->first.forks.prunes;
    return check_same_study(shards, study, err);
}

enum uavs_status uavs_shards_open(struct uavs_shards *shards, struct uavs_study *study,
                                  struct uavs_error *err)
{
    struct roll roll = {.arena = &shards->rerun.arena};
    UAVS_TRY(call_roll(shards, &roll, err));
    return uavs_shards_recall(shards, roll.holders[0], study, err);
}

enum uavs_status uavs_shards_check(struct uavs_shards *shards, struct uavs_error *err)
{
    return call_roll(shards, &(struct roll){.arena = &shards->rerun.arena}, err);
}

enum uavs_status uavs_shards_bequeath(const struct uavs_shards *shards,
                                      struct uavs_campaign *campaign, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; status == UAVS_OK && i < shards->count; i++) {
        struct uavs_results part;
        UAVS_TRY(uavs_results_open(&part, shards->paths[i], err));
        status = uavs_campaign_inherit(campaign, &part, true, err);
        uavs_results_close(&part);
    }
    return status;
}

void uavs_shards_free(struct uavs_shards *shards)
{
    uavs_rerun_free(&shards->rerun);
    uavs_results_close(&shards->first);
}
