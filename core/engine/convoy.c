#include "engine/convoy.h"

#include "engine/link.h"

static const struct uavs_step *first_step(const struct uavs_graph *graph,
                                          const struct uavs_system *system)
{
    return &graph->schedule[system->first_step];
}

/* Whether the idle lanes of a system's first step cost more than the copies would. Beside a full
 * block they do not, as the CPU overlaps the two. */
static bool gains_by_riding(const struct uavs_graph *graph, const struct uavs_system *system)
{
    const size_t fare = 3; /* an entity's copies, in rounds of one lane */
    const struct uavs_step *step = system->nsteps > 0 ? first_step(graph, system) : NULL;
    if (!step || !step->fusion || !step->fusion->alike) {
        return false;
    }
    size_t rounds = (step->nupdates + step->nmodules - 1) / step->nmodules;
    size_t taken = system->count;
    return taken < UAVS_LANES && (UAVS_LANES - taken) * rounds > fare * taken;
}

static bool are_alike(const struct uavs_step *a, const struct uavs_step *b)
{
    bool alike = a->fusion == b->fusion && a->nupdates == b->nupdates;
    for (size_t i = 0; alike && i < a->nmodules; i++) {
        alike = a->after_ns[i] == b->after_ns[i] &&
                a->modules[i]->period_ns == b->modules[i]->period_ns &&
                a->fusion->alike(a->modules[i], b->modules[i]);
    }
    return alike;
}

enum seating { SEATED, MISFIT, NO_MEMORY };

/* Fields that share their room in one of the two layouts must share it in the other. */
static enum seating add_seat(struct uavs_arena *arena, struct uavs_rider *rider,
                             struct uavs_convoy_seat seat)
{
    for (size_t i = 0; i < rider->nseats; i++) {
        bool same_own = rider->seats[i].own == seat.own;
        bool same_shared = rider->seats[i].shared == seat.shared;
        if (same_own || same_shared) {
            return same_own && same_shared ? SEATED : MISFIT;
        }
    }
    struct uavs_convoy_seat *added = UAVS_APPEND(arena, rider->seats, rider->nseats);
    if (added) {
        *added = seat;
    }
    return added ? SEATED : NO_MEMORY;
}

/* Seats the fields of a step that it may change, or else the others. */
static enum seating seat_fields(struct uavs_arena *arena, struct uavs_rider *rider,
                                const struct uavs_step *own, const struct uavs_step *shared,
                                bool changed)
{
    enum seating seating = SEATED;
    for (size_t m = 0; m < own->nmodules; m++) {
        const struct uavs_kind *kind = own->modules[m]->kind;
        for (size_t f = 0; f < kind->nfields; f++) {
            enum uavs_role role = kind->fields[f].role;
            bool wanted =
                role != UAVS_SETTING && changed == (role == UAVS_OUTPUT || role == UAVS_STATE);
            size_t end = wanted ? uavs_field_width(&kind->fields[f]) * UAVS_LANES : 0;
            for (uint32_t at = 0; at < end && seating == SEATED; at += UAVS_LANES) {
                seating = add_seat(arena, rider,
                                   (struct uavs_convoy_seat){own->modules[m]->offset[f] + at,
                                                             shared->modules[m]->offset[f] + at});
            }
        }
    }
    return seating;
}

static enum seating join(struct uavs_graph *graph, struct uavs_convoy *convoy,
                         const struct uavs_system *system)
{
    const struct uavs_step *own = first_step(graph, system);
    const struct uavs_step *shared =
        convoy->nriders > 0 ? first_step(graph, convoy->riders->system) : own;
    if (!are_alike(own, shared)) {
        return MISFIT;
    }
    struct uavs_rider rider = {.system = system};
    enum seating seating = seat_fields(&graph->arena, &rider, own, shared, true);
    rider.nchanged = rider.nseats;
    seating = seating == SEATED ? seat_fields(&graph->arena, &rider, own, shared, false) : seating;
    if (seating != SEATED) {
        return seating;
    }
    if (!UAVS_APPEND(&graph->arena, convoy->riders, convoy->nriders)) {
        return NO_MEMORY;
    }
    convoy->riders[convoy->nriders - 1] = rider;
    return SEATED;
}

static bool join_any(struct uavs_graph *graph, const struct uavs_system *system)
{
    enum seating seating = MISFIT;
    for (size_t i = 0; seating == MISFIT; i++) {
        if (i == graph->nconvoys && !UAVS_APPEND(&graph->arena, graph->convoys, graph->nconvoys)) {
            return false;
        }
        seating = join(graph, &graph->convoys[i], system);
    }
    return seating == SEATED;
}

enum uavs_status uavs_link_convoys(struct uavs_graph *graph, struct uavs_error *err)
{
    for (size_t i = 0; i < graph->nsystems; i++) {
        if (gains_by_riding(graph, graph->systems[i]) && !join_any(graph, graph->systems[i])) {
            return uavs_no_memory(err);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->nconvoys; i++) {
        struct uavs_convoy convoy = graph->convoys[i];
        if (convoy.nriders < 2) {
            continue;
        }
        for (size_t r = 0; r < convoy.nriders; r++) {
            graph->systems[convoy.riders[r].system->index]->rides = true;
        }
        size_t stride = convoy.riders->system->stride;
        graph->convoy_stride = stride > graph->convoy_stride ? stride : graph->convoy_stride;
        graph->convoys[kept++] = convoy;
    }
    graph->nconvoys = kept;
    return UAVS_OK;
}

/* The rider's last block, and how many of its lanes ride. */
static double *last_block(const struct uavs_state *state, const struct uavs_rider *rider,
                          size_t *count)
{
    const struct uavs_group *group = &state->groups[rider->system->index];
    *count = group->count % UAVS_LANES;
    return *count > 0 ? group->blocks + group->count / UAVS_LANES * rider->system->stride : NULL;
}

size_t uavs_convoy_board(struct uavs_state *state, const struct uavs_convoy *convoy, size_t *next)
{
    size_t stride = state->graph->convoy_stride, taken = 0;
    for (; *next < convoy->nriders; ++*next) {
        const struct uavs_rider rider = convoy->riders[*next];
        size_t count;
        const double *block = last_block(state, &rider, &count);
        if (taken + count > UAVS_CONVOY_BLOCKS * UAVS_LANES) {
            break;
        }
        for (size_t lane = 0; lane < count; lane++) {
            double *shared = uavs_lane_at(state->convoy_blocks, stride, taken++);
            const double *own = block + lane;
            shared[UAVS_HEADER_SERIAL] = own[UAVS_HEADER_SERIAL];
#pragma GCC unroll 4
            for (size_t i = 0; i < rider.nseats; i++) {
                shared[rider.seats[i].shared] = own[rider.seats[i].own];
            }
        }
    }
    for (size_t idle = taken; idle % UAVS_LANES != 0; idle++) {
        double *lane = uavs_lane_at(state->convoy_blocks, stride, idle);
        size_t end = lane[UAVS_HEADER_SERIAL] != 0 ? stride : 0;
        for (size_t at = 0; at < end; at += UAVS_LANES) {
            lane[at] = 0;
        }
    }
    return taken;
}

void uavs_convoy_alight(struct uavs_state *state, const struct uavs_convoy *convoy, size_t first,
                        size_t end)
{
    size_t stride = state->graph->convoy_stride, taken = 0;
    for (size_t r = first; r < end; r++) {
        const struct uavs_rider rider = convoy->riders[r];
        size_t count;
        double *block = last_block(state, &rider, &count);
        for (size_t lane = 0; lane < count; lane++) {
            const double *shared = uavs_lane_at(state->convoy_blocks, stride, taken++);
            double *own = block + lane;
#pragma GCC unroll 4
            for (size_t i = 0; i < rider.nchanged; i++) {
                own[rider.seats[i].own] = shared[rider.seats[i].shared];
            }
        }
    }
}
