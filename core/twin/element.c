/* <twin>: a system whose entities come from the logs, and the replay that feeds it. */
#include "autonomy/plan.h"
#include "base/nearest.h"
#include "model/elements.h"
#include "places/site.h"
#include "telemetry/feed.h"
#include "twin/conduct.h"
#include "twin/fed.h"
#include "twin/fit/response.h"
#include "twin/fleet.h"
#include "twin/itinerary.h"
#include "twin/landing.h"
#include "twin/rules.h"
#include "twin/score.h"
#include "twin/vocabulary.h"
#include "worlds/vocabulary.h"

enum { ID, MODEL, LOST_AFTER, PRIORITY, SEPARATION, RESERVE, RADIO, CAPABILITIES, TWIN_FIELDS };

static const struct uavs_field fields[TWIN_FIELDS] = {
    [ID] = {"id", "the name of the fleet; its vehicles keep the names in their logs",
            .type = UAVS_ID, .required = true},
    [MODEL] = {"model", "the airframe that each fit starts from, or \"auto\" to match one",
               .type = UAVS_TEXT, .fallback = "auto"},
    [LOST_AFTER] = {"lost-after", "the silence after which a vehicle is lost", .unit = "s",
                    .fallback = "5s", .min = 1e-3, .max = UAVS_LONGEST_TIME_S},
    [PRIORITY] = {"priority", "vehicles whose reports go first among simultaneous ones, in order",
                  .type = UAVS_TEXT},
    [SEPARATION] = {"separation",
                    "a closer predicted pass is a conflict; by default twice the contact distance",
                    .unit = "m", .min = 1e-3, .max = UAVS_FARTHEST_M},
    [RESERVE] = {"reserve", "flying on a lower share of a full battery is a breach",
                 .fallback = "15%", .max = 1},
    [RADIO] = {"radio", "the radios that they use", .type = UAVS_REFERENCES, .choices = "radio"},
    [CAPABILITIES] = {"capabilities", "capabilities to add, in order", .type = UAVS_REFERENCES,
                      .choices = "capability"},
};

/* Finds a stock module that the replay cannot do without. */
static enum uavs_status find_part(struct uavs_builder *builder, const struct uavs_kind *kind,
                                  struct uavs_module **module)
{
    *module = uavs_system_module(builder->system, kind->name);
    if (*module && (*module)->kind == kind) {
        return UAVS_OK;
    }
    return uavs_fail(builder->err, UAVS_EINPUT, *module ? (*module)->where : builder->system->where,
                     "a twin needs its stock %s module; adjust that without changing its kind",
                     kind->name);
}

static enum uavs_status compose(struct uavs_builder *builder, const struct uavs_node *node,
                                const char *capabilities, struct uavs_fleet *fleet)
{
    UAVS_TRY(uavs_build_system(builder, uavs_node_text(node, "id"), node->where));
    builder->system->count = 0;
    const struct uavs_site *site = builder->model->graph.site;
    if (site && site->terrain) { /* The air takes the terrain's height off the position. */
        UAVS_TRY(
            uavs_build_wire(builder, (struct uavs_connection){builder->system, "response.position",
                                                              "airflow.position", .stock = true}));
    }
    UAVS_TRY(uavs_build_capabilities(builder, "twin"));
    /* The distance flown is summed over every report. */
    struct uavs_module *tally = uavs_system_module(builder->system, "tally");
    if (tally) {
        tally->period_ns = builder->model->graph.tick_ns;
    }
    UAVS_TRY(uavs_build_capabilities(builder, capabilities));
    UAVS_TRY(uavs_build_children(builder, node, "camera module connect"));

    struct uavs_module *response, *sync, *course, *body, *plan;
    UAVS_TRY(find_part(builder, &uavs_response_kind, &response));
    UAVS_TRY(find_part(builder, &uavs_sync_kind, &sync));
    UAVS_TRY(find_part(builder, &uavs_course_kind, &course));
    UAVS_TRY(find_part(builder, &uavs_body_kind, &body));
    UAVS_TRY(find_part(builder, &uavs_plan_kind, &plan));
    response->setup = sync->setup = course->setup = fleet;
    fleet->response = response;
    fleet->sync = sync;
    fleet->body = body;
    fleet->plan = plan;
    fleet->body_radius = uavs_field_find(body->kind->fields, body->kind->nfields, "radius");
    fleet->body_position = uavs_field_find(body->kind->fields, body->kind->nfields, "position");
    fleet->radius_given = body->values[fleet->body_radius].given;
    body->values[fleet->body_radius].given = true; /* or else each twin's airframe gives it */
    return uavs_build_conduct(builder, fleet);
}

/* These come before the radios' own wires, which know only of a wreck. */
static enum uavs_status silence_when_lost(struct uavs_builder *builder, const char *radios)
{
    struct uavs_connection wire = {builder->system, "sync.lost", "antenna.down", .stock = true};
    UAVS_TRY(uavs_build_wire(builder, wire));
    for (struct uavs_words words = {.rest = radios}; uavs_words_next(&words);) {
        wire.to =
            uavs_arena_printf(builder->arena, "%.*s-antenna.down", (int)words.length, words.word);
        UAVS_TRY(uavs_build_wire(builder, wire));
    }
    return UAVS_OK;
}

static enum uavs_status rank_twins(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *priority, struct uavs_fleet *fleet)
{
    uint32_t rank = 0;
    for (struct uavs_words words = {.rest = priority}; uavs_words_next(&words); rank++) {
        struct uavs_nearest nearest = {
            .wanted = uavs_arena_bytes(builder->arena, words.word, words.length)};
        if (!nearest.wanted) {
            return uavs_no_memory(builder->err);
        }
        size_t i = 0;
        for (; i < fleet->ntwins && !uavs_words_is(&words, fleet->twins[i].track->name); i++) {
            uavs_nearest_offer(&nearest, fleet->twins[i].track->name);
        }
        if (i == fleet->ntwins) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "<twin> priority: the logs have no vehicle \"%s\"; %s", nearest.wanted,
                             uavs_nearest_hint(&nearest));
        }
        fleet->twins[i].rank = rank < fleet->twins[i].rank ? rank : fleet->twins[i].rank;
    }
    return UAVS_OK;
}

static enum uavs_status enlist(struct uavs_builder *builder, const struct uavs_node *node,
                               const char *priority, struct uavs_fleet *fleet)
{
    size_t count = fleet->ntwins = fleet->recording->ntracks;
    const char **names = uavs_arena_alloc(builder->arena, count, sizeof *names);
    if (!names || !(fleet->twins = uavs_arena_alloc(builder->arena, count, sizeof *fleet->twins))) {
        return uavs_no_memory(builder->err);
    }
    for (size_t i = 0; i < count; i++) {
        fleet->twins[i] = (struct uavs_twin){&fleet->recording->tracks[i], UINT32_MAX};
    }
    UAVS_TRY(rank_twins(builder, node, priority, fleet));
    UAVS_TRY(uavs_fleet_schedule(fleet, builder->arena, builder->err));
    for (size_t i = 0; i < count; i++) {
        names[i] = fleet->twins[i].track->name;
    }
    builder->system->names = names;
    builder->system->nnames = count;
    return UAVS_OK;
}

/* Any system may speak up at any time, and a branch may name it before then. */
static enum uavs_status enlist_all(struct uavs_builder *builder, struct uavs_fleet *fleet)
{
    size_t count = fleet->ntwins = UAVS_SYSTEM_IDS;
    const char **names = uavs_arena_alloc(builder->arena, count, sizeof *names);
    if (!names || !(fleet->twins = uavs_arena_alloc(builder->arena, count, sizeof *fleet->twins))) {
        return uavs_no_memory(builder->err);
    }
    for (size_t i = 0; i < count; i++) {
        fleet->twins[i].track = &fleet->recording->feed->tracks[i];
        if (!(names[i] = uavs_arena_printf(builder->arena, "%zu", i))) {
            return uavs_no_memory(builder->err);
        }
    }
    builder->system->names = names;
    builder->system->nnames = count;
    return UAVS_OK;
}

static void warn_of_strangers(struct uavs_builder *builder, const struct uavs_fleet *fleet)
{
    const struct uavs_track *first = NULL;
    size_t count = 0;
    for (const struct uavs_twin *twin = fleet->twins; twin < fleet->twins + fleet->ntwins; twin++) {
        if (twin->track->rotors < 0) {
            uavs_warn(builder->err, UAVS_IN_FILE(twin->track->file),
                      "vehicle %s is no multirotor, but its futures fly as one; trust only its "
                      "replay and its predictions",
                      twin->track->name);
        }
        if (uavs_hangar_match(&fleet->hangar, twin->track).basis == UAVS_BY_DEFAULT) {
            first = count++ == 0 ? twin->track : first;
        }
    }
    if (first) {
        struct uavs_text others = {0};
        if (count > 1) {
            uavs_text_printf(&others, " or %zu more", count - 1);
        }
        uavs_warn(builder->err, UAVS_IN_FILE(first->file),
                  "no airframe matches vehicle %s%s by id, type or size, so %s is used; choose one "
                  "with --set %s.model=AIRFRAME",
                  first->name, uavs_text_of(&others),
                  uavs_airframe_id(&fleet->hangar.frames[fleet->hangar.usual]),
                  fleet->sync->system->name);
        uavs_text_free(&others);
    }
}

static void warn_of_unknown_ground(struct uavs_builder *builder, const struct uavs_fleet *fleet)
{
    for (const struct uavs_twin *twin = fleet->twins; twin < fleet->twins + fleet->ntwins; twin++) {
        const struct uavs_track *track = twin->track;
        const struct uavs_report *last = &track->reports[track->nreports - 1];
        if (uavs_track_ground_m(track, last) == track->reports->position_m.z &&
            uavs_begins_in_flight(fleet->recording, track)) {
            uavs_warn(
                builder->err, UAVS_IN_FILE(track->file),
                "vehicle %s seems to begin in flight, but its first position is taken for home and "
                "the ground, so a return \"lands\" there; give a table the columns home_x, home_y "
                "and home_z, or home_lat, home_lon and home_alt, or --map others to them",
                track->name);
            return;
        }
    }
}

/* A live run cannot tell beforehand, and its replay says the same. */
static const char *continuation_of(const struct uavs_spec *spec, const struct uavs_fleet *fleet)
{
    const struct uavs_node *decision = uavs_node_child(spec->root, "decision");
    if (!uavs_is_fed(fleet)) {
        return uavs_itinerary_summary(fleet);
    }
    return decision && uavs_node_text(decision, "every") ? "order, mission or prediction"
                                                         : "mission or track";
}

static enum uavs_status describe_replay(struct uavs_builder *builder,
                                        const struct uavs_fleet *fleet)
{
    struct uavs_model *model = builder->model;
    model->layout.has_utc = fleet->recording->has_utc;
    model->layout.start_utc_ns = fleet->recording->start_utc_ns;
    model->layout.continuation = continuation_of(builder->spec, fleet);
    if (!model->duration_given && uavs_is_fed(fleet)) {
        model->duration_ns = uavs_ns(UAVS_LONGEST_TIME_S);
    } else if (!model->duration_given) {
        /* The plan has one more update, in case the last report is the landing. */
        int64_t tick_ns = model->graph.tick_ns;
        int64_t period_ns = uavs_fit_period(uavs_ns(uavs_plan_kind.period_s), tick_ns, tick_ns);
        model->duration_ns = (fleet->recording->end_ns / period_ns + 1) * period_ns;
    }
    return model->layout.continuation ? UAVS_OK : uavs_no_memory(builder->err);
}

static enum uavs_status add_replay(struct uavs_builder *builder, const struct uavs_node *node,
                                   struct uavs_fleet *fleet)
{
    struct uavs_module *replay;
    UAVS_TRY(uavs_build_system(builder, "(replay)", node->where));
    UAVS_TRY(uavs_build_module(builder, builder->system, "replay", &uavs_replay_kind, node->where,
                               &replay));
    replay->setup = fleet;
    builder->has_work = true;
    builder->model->layout.replays = true;
    fleet->replay = replay;
    if (uavs_is_fed(fleet)) {
        UAVS_TRY(uavs_build_rules(builder, fleet));
        UAVS_TRY(uavs_build_steward(builder, fleet));
    }
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[TWIN_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, fields, values));
    struct uavs_fleet *fleet = uavs_arena_alloc(builder->arena, 1, sizeof *fleet);
    if (!fleet) {
        return uavs_no_memory(builder->err);
    }
    *fleet =
        (struct uavs_fleet){.recording = builder->spec->recording,
                            .rules = {uavs_ns(values[LOST_AFTER].number[0]),
                                      values[SEPARATION].number[0], values[RESERVE].number[0]}};
    UAVS_TRY(compose(builder, node, values[CAPABILITIES].text, fleet));
    UAVS_TRY(silence_when_lost(builder, values[RADIO].text));
    UAVS_TRY(uavs_hangar_fill(&fleet->hangar, builder, values[MODEL].text, node->where));
    if (uavs_is_fed(fleet)) {
        UAVS_TRY(enlist_all(builder, fleet));
        UAVS_TRY(describe_replay(builder, fleet));
    } else if (fleet->recording) {
        UAVS_TRY(enlist(builder, node, values[PRIORITY].text, fleet));
        warn_of_strangers(builder, fleet);
        warn_of_unknown_ground(builder, fleet);
        describe_replay(builder, fleet);
    } else if (!builder->model->duration_given) {
        builder->model->duration_ns = uavs_ns(UAVS_LONGEST_TIME_S); /* no time is after its end */
    }
    return add_replay(builder, node, fleet);
}

/* A live run cannot know its end while it is built, so its replay learns of it only now. */
static enum uavs_status review(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_model *model = builder->model;
    const struct uavs_recording *recording = builder->spec->recording;
    (void)node;
    if (recording && recording->feed && recording->feed->has_ended) {
        int64_t tick_ns = model->graph.tick_ns;
        int64_t end_ns = (recording->feed->end_ns / tick_ns + 1) * tick_ns;
        model->duration_ns = end_ns < model->duration_ns ? end_ns : model->duration_ns;
    }
    return UAVS_OK;
}

const struct uavs_element uavs_twin_element = {
    .name = "twin",
    .help = "the vehicles of the flight logs that --twin names",
    UAVS_FIELDS(fields),
    .children = "camera module connect",
    .top = true,
    .once = true,
    .phase = UAVS_ENTITIES,
    .build = build,
    .review = review,
};
