/* The hashes by which a snapshot knows its own state and its logs again. */
#include <inttypes.h>

#include "base/hash.h"
#include "store/snapshot/parts.h"
#include "telemetry/recording.h"

static uint64_t hash_words(uint64_t hash, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, (const unsigned char *)words + i * sizeof word, sizeof word);
        hash = uavs_hash_word(hash, word);
    }
    return hash;
}

static uint64_t hash_origins(uint64_t hash, struct uavs_snapshot_origins origins)
{
    for (size_t i = 0; i < origins.nresources; i++) {
        const struct uavs_resource *resource = &origins.resources[i];
        hash = uavs_hash_word(hash, resource->size);
        for (size_t at = 0; at < resource->size; at++) {
            hash = uavs_hash_word(hash, (unsigned char)resource->bytes[at]);
        }
    }
    for (size_t i = 0; i < origins.noverrides; i++) {
        const struct uavs_override *set = &origins.overrides[i];
        hash = uavs_hash_text(uavs_hash_text(hash, set->name), set->value);
    }
    for (size_t i = 0; i < origins.structure.count; i++) {
        const struct uavs_fact *fact = &origins.structure.items[i];
        hash = uavs_hash_text(uavs_hash_text(hash, fact->name), fact->value);
    }
    return hash;
}

uint64_t uavs_checksum_of_root(const struct uavs_state *state, struct uavs_snapshot_origins origins)
{
    const struct uavs_luck *luck = &state->luck;
    const uint64_t scalars[] = {
        luck->seed,
        luck->replication,
        luck->fork,
        luck->future,
        state->fork.how,
        (uint64_t)state->fork.time_ns,
        (uint64_t)state->ticks,
        (uint64_t)state->now_ns,
    };
    uint64_t hash = hash_words(0, scalars, UAVS_COUNT(scalars));
    for (size_t i = 0; i < state->graph->nsystems; i++) {
        hash = uavs_hash_word(hash, state->groups[i].spawned);
    }
    return hash_origins(hash, origins);
}

uint64_t uavs_checksum_of_column(const struct uavs_part *part,
                                 const struct uavs_part_column *column,
                                 const struct uavs_state *state)
{
    uint64_t hash = uavs_hash_text(uavs_hash_text(0, part->path), column->about.name);
    for (size_t row = 0; row < uavs_part_rows(part, state); row++) {
        hash = uavs_hash_word(hash, uavs_part_word(uavs_part_row(part, state, row, false), column));
    }
    return hash;
}

/* Every NaN counts as the same, as its bits depend on the CPU. */
static uint64_t hash_reals(uint64_t hash, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = isnan(numbers[i]) ? uavs_hash_word(hash, 1) : hash_words(hash, &numbers[i], 1);
    }
    return hash;
}

static uint64_t hash_vector(uint64_t hash, struct uavs_vec3 vector)
{
    const double numbers[] = {vector.x, vector.y, vector.z};
    return hash_reals(hash, numbers, UAVS_COUNT(numbers));
}

static uint64_t hash_report(uint64_t hash, const struct uavs_report *report)
{
    const struct uavs_vec3 vectors[] = {
        report->position_m,          report->velocity_mps, report->target_position_m,
        report->target_velocity_mps, report->waypoint_m,   report->home_m,
    };
    const double numbers[] = {report->battery, report->voltage_v,    report->current_a,
                              report->armed,   report->mission_item, report->broken};
    hash = uavs_hash_word(hash, (uint64_t)report->time_ns);
    for (size_t i = 0; i < UAVS_COUNT(vectors); i++) {
        hash = hash_vector(hash, vectors[i]);
    }
    hash = hash_reals(hash, report->attitude, UAVS_COUNT(report->attitude));
    return hash_reals(hash, numbers, UAVS_COUNT(numbers));
}

/* Of what was read, so that it covers --map and --offset, and a log from a pipe. */
static uint64_t hash_track(const struct uavs_track *track)
{
    uint64_t hash = uavs_hash_word(uavs_hash_word(0, track->nreports), track->nevents);
    for (size_t i = 0; i < track->nreports; i++) {
        hash = hash_report(hash, &track->reports[i]);
    }
    for (size_t i = 0; i < track->nitems; i++) {
        const struct uavs_logged_item *item = &track->items[i];
        const int64_t wholes[] = {item->known_ns, item->number, item->command};
        hash = hash_vector(hash_words(hash, wholes, UAVS_COUNT(wholes)), item->at_m);
        hash = hash_reals(hash, item->params, UAVS_COUNT(item->params));
    }
    return hash;
}

bool uavs_snapshot_tracks(struct uavs_facts *tracks, const struct uavs_spec *spec,
                          struct uavs_arena *arena)
{
    tracks->count = spec->recording ? spec->recording->ntracks : 0;
    tracks->items = uavs_arena_alloc(arena, tracks->count, sizeof *tracks->items);
    for (size_t i = 0; tracks->items && i < tracks->count; i++) {
        const struct uavs_track *track = &spec->recording->tracks[i];
        const char *digest = uavs_arena_printf(arena, "%016" PRIx64, hash_track(track));
        if (!digest) {
            return false;
        }
        tracks->items[i] = (struct uavs_fact){track->name, .value = digest};
    }
    return tracks->items != NULL;
}
