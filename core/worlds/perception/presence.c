#include "worlds/perception/presence.h"

#include "engine/event.h"
#include "places/site.h"
#include "worlds/perception/company.h"
#include "worlds/perception/vocabulary.h"

#define MOVING_MPS 0.3 /* above the drift of a hover */
#define LOWEST_M 0.1   /* a ray that starts on the ground has met it */

enum { FRONT, SIDE, BACK, ABOVE, COVER, EXTENT, LOOKS };
enum { DISABLED = LOOKS, DOOMED, FACING, POSITION, VELOCITY, YAW, GROUNDED, LOST, FIELDS };

/* clang-format off */
#define SIZE .role = UAVS_PARAMETER, .fallback = "1", .max = 1000
#define LOOK_ROWS \
    [FRONT] = {"front", "its apparent size from ahead, which multiplies the ranges of sight", SIZE}, \
    [SIDE] = {"side", "likewise from either side", SIZE}, \
    [BACK] = {"back", "likewise from behind", SIZE}, \
    [ABOVE] = {"above", "likewise from above or below", SIZE}, \
    [COVER] = {"cover", "the share of looks that foliage or camouflage defeats", \
               .role = UAVS_PARAMETER, .fallback = "0", .max = 1}, \
    [EXTENT] = {"extent", "how far it reaches below its position, so that it can be partly hidden", \
                .role = UAVS_PARAMETER, .unit = "m", .fallback = "0", .max = 1000}
/* clang-format on */

static const struct uavs_field fields[FIELDS] = {
    LOOK_ROWS,
    [DISABLED] = {"disabled", "an encounter has taken it out of action", .role = UAVS_OUTPUT,
                  .type = UAVS_FLAG},
    [DOOMED] = {"doomed", "that is so by the end of this tick", .role = UAVS_STATE,
                .type = UAVS_FLAG},
    [FACING] = {"facing", "the direction in which it last moved", .role = UAVS_STATE, .width = 3},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3},
    [VELOCITY] = {"velocity", "the true one", .role = UAVS_INPUT, .unit = "m/s", .width = 3},
    [YAW] = {"yaw", "where it faces until it moves, anticlockwise from east", .role = UAVS_INPUT,
             .unit = "rad", .fallback = "90deg"},
    [GROUNDED] = {"grounded", "it is a vehicle that stands on the ground", .role = UAVS_INPUT,
                  .type = UAVS_FLAG},
    [LOST] = {"lost", "it is a vehicle whose motors have stopped for good", .role = UAVS_INPUT,
              .type = UAVS_FLAG},
};

static struct uavs_vec3 lifted(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    place_m.z =
        uavs_max(place_m.z, uavs_site_ground_m(self->state->graph->site, place_m) + LOWEST_M);
    return place_m;
}

struct uavs_vec3 uavs_presence_place_m(const struct uavs_self *self)
{
    double since_s = uavs_seconds(self->now_ns - self->state->ticks * self->state->graph->tick_ns);
    return lifted(
        self, uavs_add(uavs_get3(self, POSITION), uavs_scale(uavs_get3(self, VELOCITY), since_s)));
}

struct uavs_vec3 uavs_presence_tick_place_m(const struct uavs_self *self)
{
    return uavs_get3(self, POSITION);
}

struct uavs_vec3 uavs_presence_velocity_mps(const struct uavs_self *self)
{
    return uavs_get3(self, VELOCITY);
}

struct uavs_vec3 uavs_presence_facing(const struct uavs_self *self)
{
    struct uavs_vec3 velocity_mps = uavs_get3(self, VELOCITY);
    double speed_mps = uavs_level_length(velocity_mps);
    return speed_mps < MOVING_MPS
               ? uavs_get3(self, FACING)
               : (struct uavs_vec3){velocity_mps.x / speed_mps, velocity_mps.y / speed_mps, 0};
}

bool uavs_presence_is_active(const struct uavs_self *self)
{
    return !uavs_is(self, DISABLED) && !uavs_is(self, LOST);
}

bool uavs_presence_survives(const struct uavs_self *self)
{
    return !uavs_is(self, DOOMED) && !uavs_is(self, LOST);
}

bool uavs_presence_makes(const struct uavs_self *self, const struct uavs_sound *sound)
{
    return !uavs_is(self, GROUNDED) &&
           (!sound->needs_motion || uavs_length(uavs_get3(self, VELOCITY)) >= MOVING_MPS);
}

/* The squares of the direction's cosines add up to 1, and weigh the sizes along the axes. */
double uavs_presence_size(const struct uavs_self *self, struct uavs_vec3 direction)
{
    double ahead = uavs_dot(direction, uavs_presence_facing(self));
    double side = uavs_get(self, SIDE);
    return side + (uavs_get(self, ahead >= 0 ? FRONT : BACK) - side) * ahead * ahead +
           (uavs_get(self, ABOVE) - side) * direction.z * direction.z;
}

double uavs_presence_largest(const struct uavs_module *presence)
{
    double largest = 0;
    for (int field = FRONT; field <= ABOVE; field++) {
        largest = uavs_max(largest, uavs_setting(presence, field));
    }
    return largest;
}

double uavs_presence_own_largest(const struct uavs_self *self)
{
    return uavs_max(uavs_max(uavs_get(self, FRONT), uavs_get(self, BACK)),
                    uavs_max(uavs_get(self, SIDE), uavs_get(self, ABOVE)));
}

double uavs_presence_exposure(const struct uavs_self *self, struct uavs_vec3 eye_m)
{
    const int slices = uavs_is(self, EXTENT) ? 4 : 1;
    struct uavs_vec3 top_m = uavs_presence_place_m(self);
    int seen = 0;
    for (int i = 0; i < slices; i++) {
        struct uavs_vec3 middle_m = top_m;
        middle_m.z -= uavs_get(self, EXTENT) * (2 * i + 1) / (2 * slices);
        seen += !uavs_site_blocks(self->state->graph->site, eye_m, lifted(self, middle_m));
    }
    return (1 - uavs_get(self, COVER)) * seen / slices;
}

/* A message at the tick's end is handled after the tick's updates, and before any later timer. */
bool uavs_presence_disable(const struct uavs_self *self)
{
    if (uavs_is(self, DOOMED)) {
        return false;
    }
    uavs_put(self, DOOMED, true);
    uavs_post(self, self, UAVS_MESSAGE, (self->state->ticks + 1) * self->state->graph->tick_ns,
              DISABLED, 0);
    return true;
}

static void succumb(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    uavs_put(self, DISABLED, true);
    uavs_note(self, "disabled", "out of action");
}

static void start(const struct uavs_self *self)
{
    double yaw = uavs_get(self, YAW);
    uavs_put3(self, FACING, (struct uavs_vec3){uavs_cos(yaw), uavs_sin(yaw), 0});
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        uavs_put3(&self, FACING, uavs_presence_facing(&self));
    }
}

const struct uavs_kind uavs_presence_kind = {
    .name = "presence",
    .help = "what others can sense of an entity, and whether it is in action",
    UAVS_FIELDS(fields),
    .internal = true,
    .period_s = 0.1,
    .start = start,
    .update = update,
    .event = succumb,
};

enum uavs_status uavs_build_presence(struct uavs_builder *builder, struct uavs_system *system,
                                     struct uavs_module **presence)
{
    /* Of the stock wires to one input, the first whose source exists is taken. */
    static const char *const wires[][2] = {
        {"dynamics.velocity", "presence.velocity"}, {"response.velocity", "presence.velocity"},
        {"walker.velocity", "presence.velocity"},   {"dynamics.grounded", "presence.grounded"},
        {"response.grounded", "presence.grounded"}, {"pad.yaw", "presence.yaw"},
        {"arbiter.lost", "presence.lost"},
    };
    const struct uavs_kind *kind = &uavs_presence_kind;
    *presence = uavs_system_module(system, kind->name);
    if (*presence && (*presence)->kind == kind) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_build_module(builder, system, kind->name, kind, system->where, presence));
    for (size_t i = 0; i < UAVS_COUNT(wires); i++) {
        UAVS_TRY(uavs_build_wire(
            builder, (struct uavs_connection){system, wires[i][0], wires[i][1], .stock = true}));
    }
    return uavs_wire_truth(builder, system, "presence.position");
}

enum { ID = LOOKS, WHOSE, APPEARANCE_FIELDS };

static const struct uavs_field appearance_fields[APPEARANCE_FIELDS] = {
    LOOK_ROWS,
    [ID] = {"id", "its name, for --set", .type = UAVS_ID},
    [WHOSE] = {"for", "the groups or sides that look like this", UAVS_COMPANY_TYPE,
               .required = true},
};

static enum uavs_status build_appearance(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value whose;
    struct uavs_company company = {0};
    UAVS_TRY(uavs_read(builder, node, &appearance_fields[WHOSE], 1, &whose));
    UAVS_TRY(uavs_read_company(builder, whose.text, &company));
    for (size_t i = 0; i < company.count; i++) {
        struct uavs_module *presence = company.presences[i];
        for (int field = 0; field < LOOKS; field++) {
            if (presence->values[field].given) {
                return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                 "a second <appearance> for %s; keep one", presence->system->name);
            }
        }
        UAVS_TRY(uavs_configure(builder, presence, node));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_appearance_element = {
    .name = "appearance",
    .help = "how easily some groups are seen, from each aspect",
    UAVS_FIELDS(appearance_fields),
    .top = true,
    .phase = UAVS_LINKS,
    .build = build_appearance,
};
