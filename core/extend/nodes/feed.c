/* <feed>: its ends, its times and its queue. */
#include <string.h>

#include "extend/nodes/cargo.h"
#include "model/elements.h"
#include "worlds/obstacle.h"

enum { ID, FROM, TO, CARRIES, FIELDS, PERIOD, START, DELAY, QUEUE, FEED_FIELDS };
enum { SPARE_PLACES = 4, LONGEST_QUEUE = 100000 };

static const struct uavs_field fields[] = {
    [ID] = {"id", "its name", .type = UAVS_ID, .required = true},
    [FROM] = {"from", "a node, or a swarm, member, station or obstacle of the run",
              .type = UAVS_TEXT, .required = true},
    [TO] = {"to", "likewise; at least one end is a node", .type = UAVS_TEXT, .required = true},
    [CARRIES] = {"carries", "what its messages are; by default what its ends and fields suggest",
                 .type = UAVS_CHOICE, .choices = UAVS_CARGO_CHOICES},
    [FIELDS] = {"fields", "the values that it reads or the inputs that it sets, as MODULE.FIELD",
                .type = UAVS_TEXT},
    [PERIOD] = {"period", "between its stamps, until a node that sends it says otherwise",
                .unit = "s", .fallback = "100ms", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [START] = {"start", "its first stamp", .unit = "s", .fallback = "0s",
               .max = UAVS_LONGEST_TIME_S},
    [DELAY] = {"delay", "from a message's stamp to its delivery", .unit = "s", .fallback = "0s",
               .max = UAVS_LONGEST_TIME_S},
    [QUEUE] = {"queue", "messages that may be on their way; by default 4 more than the delay holds",
               .type = UAVS_WHOLE, .min = 1, .max = LONGEST_QUEUE},
};

static enum uavs_status read_end(struct uavs_builder *builder, const struct uavs_node *node,
                                 const char *attribute, const char *name,
                                 struct uavs_node_feed *feed, int *end)
{
    if (uavs_spec_find(builder->spec, "node", name)) {
        *end = uavs_troupe_find(builder->model->outsiders.troupe, name);
        return *end >= 0 ? UAVS_OK : UAVS_EINPUT;
    }
    *end = UAVS_THE_RUN;
    const char *dot = strchr(name, '.');
    const char *owner = uavs_arena_bytes(builder->arena, name, dot ? (size_t)(dot - name) : 0);
    if (owner && uavs_spec_find(builder->spec, "node", owner)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<feed> %s: node %s has no members; name it alone", attribute, owner);
    }
    return uavs_read_members_among(builder, node, attribute, "node swarm station obstacle", name,
                                   &feed->system, &feed->member);
}

static enum uavs_cargo usual_cargo(const struct uavs_node_feed *feed)
{
    if (!feed->system) {
        return UAVS_CARRIES_BYTES;
    }
    if (feed->fields) {
        return UAVS_CARRIES_VALUES;
    }
    if (feed->from == UAVS_THE_RUN) {
        return UAVS_CARRIES_SENSES;
    }
    return feed->system->modules[0]->kind == &uavs_obstacle_kind ? UAVS_CARRIES_MOTION
                                                                 : UAVS_CARRIES_COMMANDS;
}

static const char *flaw_of(const struct uavs_node_feed *feed)
{
    bool leaves = feed->from == UAVS_THE_RUN, enters = feed->to == UAVS_THE_RUN;
    if (feed->from == feed->to) {
        return leaves ? "has no node at either end; use a <flow> between vehicles"
                      : "goes from a node to itself; give it two ends";
    }
    if (!leaves && !enters) {
        return feed->cargo == UAVS_CARRIES_BYTES && !feed->fields
                   ? NULL
                   : "is between nodes, and so carries their own bytes; remove carries and fields";
    }
    if ((feed->cargo == UAVS_CARRIES_VALUES) != (feed->fields != NULL)) {
        return "needs fields if it carries values, and otherwise takes none";
    }
    if (leaves && feed->cargo != UAVS_CARRIES_SENSES && feed->cargo != UAVS_CARRIES_VALUES &&
        feed->cargo != UAVS_CARRIES_MAIL) {
        return "leaves the run, and so carries senses, values or mail";
    }
    if (enters && (feed->cargo == UAVS_CARRIES_SENSES || feed->cargo == UAVS_CARRIES_BYTES)) {
        return "enters the run, and so carries commands, motion, values or mail";
    }
    return NULL;
}

static enum uavs_status read_times(struct uavs_builder *builder, const struct uavs_value *values,
                                   struct uavs_node_feed *feed)
{
    const struct uavs_model *model = builder->model;
    int64_t tick_ns = model->graph.tick_ns;
    feed->start_ns = uavs_ns(values[START].number[0]);
    feed->period_ns = uavs_ns(values[PERIOD].number[0]);
    feed->delay_ns = uavs_ns(values[DELAY].number[0]);
    if (feed->from != UAVS_THE_RUN) {
        feed->delay_ns += model->outsiders.troupe->actors[feed->from].delay_ns;
    } else if (feed->start_ns % tick_ns != 0 || feed->period_ns % tick_ns != 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                         "feed %s leaves the run, which is seen only between steps; make its "
                         "period and start whole steps of %s ms",
                         feed->id, uavs_digits((double)tick_ns / 1e6).text);
    }
    feed->queue = values[QUEUE].given ? (int64_t)values[QUEUE].number[0]
                                      : feed->delay_ns / feed->period_ns + SPARE_PLACES;
    if (feed->queue > LONGEST_QUEUE) {
        return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                         "the delay of feed %s would hold over %d messages; lengthen its period",
                         feed->id, LONGEST_QUEUE);
    }
    return UAVS_OK;
}

static int precedence(const struct uavs_node_feed *feed)
{
    return (feed->to == UAVS_THE_RUN) - (feed->from == UAVS_THE_RUN);
}

static enum uavs_status insert(struct uavs_builder *builder, const struct uavs_node_feed *feed)
{
    struct uavs_troupe *troupe = builder->model->outsiders.troupe;
    struct uavs_node_feed *place = UAVS_APPEND(builder->arena, troupe->feeds, troupe->nfeeds);
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    for (; place > troupe->feeds && precedence(place - 1) > precedence(feed); place--) {
        *place = place[-1];
    }
    *place = *feed;
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[FEED_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, fields, values));
    struct uavs_node_feed feed = {values[ID].text,
                                  node->where,
                                  node,
                                  .from_name = values[FROM].text,
                                  .to_name = values[TO].text,
                                  .fields = values[FIELDS].given ? values[FIELDS].text : NULL};
    enum uavs_status status = read_end(builder, node, "from", feed.from_name, &feed, &feed.from);
    UAVS_TRY(
        uavs_first_failure(status, read_end(builder, node, "to", feed.to_name, &feed, &feed.to)));
    feed.cargo =
        values[CARRIES].given ? (enum uavs_cargo)values[CARRIES].number[0] : usual_cargo(&feed);
    const char *flaw = flaw_of(&feed);
    if (flaw) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where, "feed %s %s", feed.id, flaw);
    }
    UAVS_TRY(read_times(builder, values, &feed));
    UAVS_TRY(feed.system ? uavs_cargo_build(builder, &feed) : UAVS_OK);
    return insert(builder, &feed);
}

/* NULL if the element failed to build, or is between nodes. */
static struct uavs_node_feed *feed_at_run(struct uavs_builder *builder,
                                          const struct uavs_node *node)
{
    struct uavs_troupe *troupe = builder->model->outsiders.troupe;
    for (size_t i = 0; troupe && i < troupe->nfeeds; i++) {
        if (troupe->feeds[i].element == node && troupe->feeds[i].system) {
            return &troupe->feeds[i];
        }
    }
    return NULL;
}

static enum uavs_status complete(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_node_feed *feed = feed_at_run(builder, node);
    return feed ? uavs_cargo_complete(builder, feed) : UAVS_OK;
}

static enum uavs_status review(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_node_feed *feed = feed_at_run(builder, node);
    return feed ? uavs_cargo_review(builder, feed) : UAVS_OK;
}

const struct uavs_element uavs_feed_element = {
    .name = "feed",
    .help = "stamped messages between a node and the run, or between two nodes",
    UAVS_FIELDS(fields),
    .top = true,
    .phase = UAVS_LINKS,
    .build = build,
    .complete = complete,
    .review = review,
};
