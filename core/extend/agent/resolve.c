/* From a signal's attributes to its source. */
#include <stdio.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "extend/agent/signal.h"
#include "extend/agent/source.h"
#include "model/stages.h"
#include "vehicle/vocabulary.h"

#define HELM_SENSES "position velocity attitude home battery grounded"

#define REFUSE(builder, signal, format, ...)                                      \
    uavs_fail((builder)->err, UAVS_EINPUT, (signal)->node->where, "<%s> " format, \
              (signal)->node->name, __VA_ARGS__)

enum uavs_status uavs_signal_build(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_kind *kind, const struct uavs_module *helm,
                                   struct uavs_agent_signal *signal)
{
    size_t number = 1;
    for (const struct uavs_node *other = node->parent->children; other != node;
         other = other->next) {
        number += strcmp(other->name, node->name) == 0;
    }
    const char *id = uavs_node_text(node, "id");
    id = id ? id : uavs_arena_printf(builder->arena, "%s-%zu", node->name, number);
    struct uavs_module *module;
    UAVS_TRY(uavs_build_module(builder, helm->system, id, kind, node->where, &module));
    UAVS_TRY(uavs_configure(builder, module, node));
    *signal = (struct uavs_agent_signal){node, module, .helm = helm};

    const struct uavs_value *values = module->values;
    if (values[SIGNAL_OF].given + values[SIGNAL_METRIC].given + values[SIGNAL_VALUE].given != 1) {
        return REFUSE(builder, signal, "needs just one of %s", "of, metric and value");
    }
    return UAVS_OK;
}

static enum uavs_status find_metric(struct uavs_builder *builder, struct uavs_agent_signal *signal,
                                    const char *name)
{
    size_t column;
    UAVS_TRY(uavs_find_metric(builder, signal->node, name, &column));
    if (column < builder->params->count) {
        return REFUSE(builder, signal, "names the parameter %s as a metric; write value=\"${%s}\"",
                      name, name);
    }
    struct uavs_module *const *module = builder->model->graph.modules;
    for (column -= builder->params->count; column >= (*module)->kind->nmetrics; module++) {
        column -= (*module)->kind->nmetrics;
    }
    if (!(*module)->kind->measure || (*module)->kind->nmetrics > UAVS_MOST_SIGNAL_METRICS) {
        return REFUSE(builder, signal, "cannot follow %s as the run goes; name a field with of",
                      name);
    }
    signal->source = SOURCE_METRIC;
    signal->owner = *module;
    signal->index = column;
    return UAVS_OK;
}

static void take_field(struct uavs_agent_signal *signal, const struct uavs_module *module,
                       size_t field)
{
    signal->source = SOURCE_FIELD;
    signal->owner = module;
    signal->index = field;
    signal->raw_width = uavs_field_width(&module->kind->fields[field]);
}

static enum uavs_status find_field(struct uavs_builder *builder, struct uavs_agent_signal *signal,
                                   const char *name)
{
    const struct uavs_system *swarm = signal->helm->system;
    struct uavs_nearest nearest = {.wanted = name};
    uavs_nearest_offer_words(&nearest, HELM_SENSES " " UAVS_WORKED_SENSES);
    for (size_t m = 0; strchr(name, '.') && m < swarm->nmodules; m++) {
        const struct uavs_module *module = swarm->modules[m];
        for (size_t f = 0; f < module->kind->nfields; f++) {
            const struct uavs_field *field = &module->kind->fields[f];
            if (field->role == UAVS_SETTING || field->type == UAVS_STREAM) {
                continue;
            }
            char offered[2 * sizeof nearest.best];
            snprintf(offered, sizeof offered, "%s.%s", module->id, field->name);
            if (strcmp(offered, name) == 0) {
                take_field(signal, module, f);
                return UAVS_OK;
            }
            uavs_nearest_offer(&nearest, offered);
        }
    }
    return REFUSE(builder, signal, "of: %s has no \"%s\"; %s", swarm->name, name,
                  uavs_nearest_hint(&nearest));
}

/* The module that has a vehicle's true position, or NULL. */
static const struct uavs_module *body_of(const struct uavs_system *system)
{
    const struct uavs_module *module = uavs_system_module(system, "dynamics");
    bool stock =
        module && (module->kind == &uavs_dynamics_kind || module->kind == &uavs_point_mass_kind);
    return stock ? module : NULL;
}

static enum uavs_status find_others(struct uavs_builder *builder, struct uavs_agent_signal *signal)
{
    const struct uavs_graph *graph = &builder->model->graph;
    if (!(signal->owner = body_of(signal->helm->system))) {
        return REFUSE(builder, signal, "of=\"others\" needs the stock dynamics, which %s lacks",
                      signal->helm->system->name);
    }
    signal->raw_width = 3 * (size_t)uavs_setting(signal->module, SIGNAL_COUNT);
    for (size_t i = 0; i < graph->nsystems; i++) {
        const struct uavs_module *body = body_of(graph->systems[i]);
        if (body) {
            if (!UAVS_APPEND(builder->arena, signal->bodies, signal->nbodies)) {
                return uavs_no_memory(builder->err);
            }
            signal->bodies[signal->nbodies - 1] = body;
        }
    }
    return UAVS_OK;
}

static enum uavs_status find_camera(struct uavs_builder *builder, struct uavs_agent_signal *signal,
                                    const char *name)
{
    const struct uavs_system *swarm = signal->helm->system;
    const char *id = signal->module->values[SIGNAL_CAMERA].text;
    if (!(signal->owner = uavs_camera_of(swarm, id))) {
        return REFUSE(builder, signal, "of=\"%s\" needs a <camera id=\"%s\">; add one to %s", name,
                      id ? id : "camera", swarm->name);
    }
    if (signal->source == SOURCE_EVENTS && !uavs_camera_has_events(signal->owner)) {
        return REFUSE(builder, signal,
                      "of=\"%s\" needs the <camera> to have a threshold, such as 0.2", name);
    }
    signal->raw_width = uavs_camera_pixels(signal->owner);
    return UAVS_OK;
}

static enum uavs_status find_sense(struct uavs_builder *builder, struct uavs_agent_signal *signal,
                                   const char *name)
{
    const struct uavs_module *helm = signal->helm;
    if (uavs_words_find(HELM_SENSES, name) >= 0) {
        take_field(signal, helm,
                   (size_t)uavs_field_find(helm->kind->fields, helm->kind->nfields, name));
        return UAVS_OK;
    }
    signal->owner = helm;
    switch (signal->source = uavs_words_find(UAVS_WORKED_SENSES, name)) {
    case SOURCE_RANGES:
        if (!(signal->owner = uavs_rangefinder_of(helm->system))) {
            return REFUSE(builder, signal, "of=\"ranges\" needs a <rangefinder>; add one to %s",
                          helm->system->name);
        }
        signal->raw_width = uavs_rangefinder_beams(signal->owner);
        return UAVS_OK;
    case SOURCE_GREY:
    case SOURCE_DEPTH:
    case SOURCE_EVENTS:
        return find_camera(builder, signal, name);
    case SOURCE_OTHERS:
        return find_others(builder, signal);
    case SOURCE_LOST:
        signal->owner = uavs_system_module(helm->system, "tally");
        return UAVS_OK;
    default:
        return signal->source < 0 ? find_field(builder, signal, name) : UAVS_OK;
    }
}

/* The place that a word names; out of range if it names none. */
static size_t part_named(const struct uavs_words *words, size_t width)
{
    if (width == 3 && words->length == 1 && strchr("xyz", *words->word)) {
        return (size_t)(*words->word - 'x');
    }
    return strspn(words->word, "0123456789") == words->length ? strtoul(words->word, NULL, 10)
                                                              : SIZE_MAX;
}

static enum uavs_status read_parts(struct uavs_builder *builder, struct uavs_agent_signal *signal,
                                   const char *text)
{
    size_t width = signal->raw_width;
    bool sound = true;
    for (struct uavs_words words = {.rest = text}; sound && uavs_words_next(&words);) {
        size_t part = part_named(&words, width), earlier = signal->nparts;
        sound = part < width && (earlier == 0 || part > signal->parts[earlier - 1]);
        if (!UAVS_APPEND(builder->arena, signal->parts, signal->nparts)) {
            return uavs_no_memory(builder->err);
        }
        signal->parts[earlier] = part;
    }
    if (sound && signal->nparts > 0) {
        return UAVS_OK;
    }
    return REFUSE(builder, signal, "parts=\"%s\" must name, in order, some of %s0 to %zu", text,
                  width == 3 ? "x, y and z, or of " : "", width - 1);
}

static enum uavs_status check_shape(struct uavs_builder *builder,
                                    const struct uavs_agent_signal *signal)
{
    bool is_others = signal->source == SOURCE_OTHERS;
    bool is_vector = signal->source == SOURCE_FIELD && signal->raw_width == 3;
    if (signal->module->values[SIGNAL_COUNT].given && !is_others) {
        return REFUSE(builder, signal, "takes count only with of=\"%s\"; remove it", "others");
    }
    if (signal->module->values[SIGNAL_CAMERA].given && !uavs_signal_is_image(signal)) {
        return REFUSE(builder, signal, "takes camera only with %s; remove it",
                      "grey, depth or events");
    }
    if ((signal->moves && !is_vector) || (signal->turns && !is_vector && !is_others)) {
        return REFUSE(builder, signal, "takes %s only for a vector, such as position; remove it",
                      signal->moves ? "from" : "frame");
    }
    return UAVS_OK;
}

enum uavs_status uavs_signal_resolve(struct uavs_builder *builder, struct uavs_agent_signal *signal)
{
    const struct uavs_value *values = signal->module->values;
    signal->raw_width = 1;
    if (values[SIGNAL_OF].given) {
        UAVS_TRY(find_sense(builder, signal, values[SIGNAL_OF].text));
    } else if (values[SIGNAL_METRIC].given) {
        UAVS_TRY(find_metric(builder, signal, values[SIGNAL_METRIC].text));
    } else {
        take_field(signal, signal->module, SIGNAL_VALUE);
    }
    signal->moves = values[SIGNAL_FROM].given;
    signal->turns = values[SIGNAL_FRAME].number[0] == UAVS_BODY_FRAME;
    signal->take = (int)values[SIGNAL_TAKE].number[0];
    UAVS_TRY(check_shape(builder, signal));
    if (values[SIGNAL_PARTS].given) {
        UAVS_TRY(read_parts(builder, signal, values[SIGNAL_PARTS].text));
    } else {
        signal->nparts = signal->raw_width;
    }
    signal->width = signal->take == TAKE_EACH ? signal->nparts : 1;
    return UAVS_OK;
}
