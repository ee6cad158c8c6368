/* What the flight kinds share: the choice of a kernel, the rotors' geometry, and their fusion. */
#include "vehicle/flight.h"

#include <stdlib.h>

#include "vehicle/vocabulary.h"

static enum uavs_status choose_kernel(const struct uavs_kernel **kernel, struct uavs_error *err)
{
    *kernel = &uavs_baseline_kernel;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        *kernel = &uavs_avx2_kernel;
    }
#endif
    const char *asked = getenv("UAVS_KERNEL");
    if (!asked || !*asked || strcmp(asked, (*kernel)->name) == 0) {
        return UAVS_OK;
    }
    *kernel = &uavs_baseline_kernel;
    if (strcmp(asked, (*kernel)->name) == 0) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE,
                     "UAVS_KERNEL=%s is no kernel that this CPU has; unset it, or use baseline",
                     asked);
}

/* Solves (E E') M' = E for the mixer M, the least rotor thrusts that give each demand. E E' is
 * positive definite unless some axis cannot be steered, so elimination needs no pivoting. */
static bool invert_effects(struct uavs_flight *flight)
{
    const double negligible = 1e-9;
    double rows[UAVS_AXES][UAVS_AXES + UAVS_MOST_ROTORS] = {{0}};
    double sizes[UAVS_AXES];
    for (size_t i = 0; i < UAVS_AXES; i++) {
        for (size_t r = 0; r < flight->nrotors; r++) {
            rows[i][UAVS_AXES + r] = flight->effect[i][r];
            for (size_t j = 0; j < UAVS_AXES; j++) {
                rows[i][j] += flight->effect[i][r] * flight->effect[j][r];
            }
        }
        sizes[i] = rows[i][i];
    }
    for (size_t pivot = 0; pivot < UAVS_AXES; pivot++) {
        if (rows[pivot][pivot] <= negligible * sizes[pivot]) {
            return false;
        }
        for (size_t i = 0; i < UAVS_AXES; i++) {
            double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
            for (size_t j = 0; j < UAVS_COUNT(rows[i]); j++) {
                rows[i][j] -= factor * rows[pivot][j];
            }
        }
    }
    bool can_hover = true;
    for (size_t r = 0; r < flight->nrotors; r++) {
        for (size_t i = 0; i < UAVS_AXES; i++) {
            flight->mixer[r][i] = rows[i][UAVS_AXES + r] / rows[i][i];
            flight->single_mixer[r][i] = (float)flight->mixer[r][i];
        }
        can_hover &= flight->mixer[r][0] > 0;
    }
    return can_hover;
}

enum uavs_status uavs_flight_geometry(struct uavs_flight *flight, const struct uavs_value lists[3],
                                      struct uavs_where where, struct uavs_error *err)
{
    const struct uavs_value *x = &lists[0], *y = &lists[1], *spin = &lists[2];
    size_t count = x->count;
    if (y->count != count || spin->count != count || (count != 4 && count != 6 && count != 8)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "rotor-x, rotor-y and rotor-spin list %zu, %zu and %zu rotors; give 4, 6 "
                         "or 8 in each",
                         count, y->count, spin->count);
    }
    flight->nrotors = count;
    for (size_t r = 0; r < count; r++) {
        if (fabs(spin->number[r]) != 1) {
            return uavs_fail(err, UAVS_EINPUT, where, "rotor-spin holds %g; give 1 or -1",
                             spin->number[r]);
        }
        /* The body feels a torque against each rotor's spin. */
        const double effects[UAVS_AXES] = {1, y->number[r], -x->number[r], -spin->number[r]};
        for (size_t i = 0; i < UAVS_AXES; i++) {
            flight->effect[i][r] = effects[i];
            flight->single_effect[i][r] = (float)effects[i];
        }
    }
    if (!invert_effects(flight)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "these rotors cannot hover and steer; place them around the centre of "
                         "mass, with neighbours spinning opposite ways");
    }
    return UAVS_OK;
}

enum uavs_status uavs_flight_prepare(struct uavs_module *module, struct uavs_arena *arena,
                                     struct uavs_error *err)
{
    struct uavs_flight *flight = uavs_arena_alloc(arena, 1, sizeof *flight);
    if (!flight) {
        return uavs_no_memory(err);
    }
    module->setup = flight;
    UAVS_TRY(choose_kernel(&flight->kernel, err));
    flight->loop =
        module->system->single ? flight->kernel->single_loop : flight->kernel->double_loop;
    int lists = uavs_field_find(module->kind->fields, module->kind->nfields, "rotor-x");
    return lists < 0 ? UAVS_OK
                     : uavs_flight_geometry(flight, &module->values[lists], module->where, err);
}

static bool reads(const struct uavs_module *reader, int input, const struct uavs_module *source,
                  int output)
{
    return reader->offset[input] == source->offset[output];
}

/* Whether none of the first `count` modules feeds an input, which then holds while they update. */
static bool is_steady(const struct uavs_link *link, const struct uavs_module *const *modules,
                      size_t count)
{
    bool steady = true;
    for (size_t i = 0; i < count; i++) {
        steady &= link->module != modules[i];
    }
    return steady;
}

/* Whether the rate loop is closed as the stock wiring has it, and by no other way. */
static bool is_stock_loop(const struct uavs_module *const modules[LOOP_PARTS])
{
    const struct uavs_module *body = modules[LOOP_BODY], *rate = modules[LOOP_RATE];
    return reads(body, DYN_COMMAND, rate, RATE_COMMAND) &&
           reads(rate, RATE_RATE, modules[LOOP_NAVIGATION], NAV_RATE) &&
           reads(rate, RATE_GROUNDED, modules[LOOP_NAVIGATION], NAV_GROUNDED) &&
           is_steady(&body->links[DYN_WIND], modules, LOOP_PARTS) &&
           is_steady(&rate->links[RATE_CONTROL], modules, LOOP_PARTS) &&
           is_steady(&rate->links[RATE_TARGET_RATE], modules, LOOP_PARTS) &&
           is_steady(&rate->links[RATE_LIFT], modules, LOOP_PARTS) &&
           rate->values[RATE_ROTOR_X].count == body->values[DYN_ROTOR_X].count;
}

/* The kernel takes whole sub-steps, and the last ends with the navigation. */
static size_t take_substeps(const struct uavs_module *const *modules, size_t nupdates)
{
    const size_t first = LOOP_NAVIGATION + 1; /* updates in the first sub-step */
    if (nupdates < first) {
        return 0;
    }
    for (int signal = 0; signal < NAV_SIGNALS; signal++) {
        if (!reads(modules[LOOP_NAVIGATION], NAV_SIGNALS + signal, modules[LOOP_BODY], signal)) {
            return 0;
        }
    }
    size_t more = (nupdates - first) / LOOP_PARTS;
    return more > 0 && is_stock_loop(modules) ? first + more * LOOP_PARTS : first;
}

static void update_fused(const struct uavs_batch *parts, size_t nupdates)
{
    uavs_flight_of(parts->module)->loop->fused(parts, nupdates / LOOP_PARTS + 1);
}

static bool fly_alike(const struct uavs_module *a, const struct uavs_module *b)
{
    /* A setup is zeroed before it is filled, so its padding is alike too. */
    return memcmp(a->setup, b->setup, sizeof(struct uavs_flight)) == 0;
}

const struct uavs_fusion uavs_flight_fusion = {
    .kinds = {[LOOP_BODY] = &uavs_dynamics_kind,
              [LOOP_NAVIGATION] = &uavs_navigation_kind,
              [LOOP_RATE] = &uavs_rate_kind},
    .nkinds = LOOP_PARTS,
    .takes = take_substeps,
    .update = update_fused,
    .alike = fly_alike,
};
