/* Reads a policy's JSON. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/encoding.h"
#include "base/json.h"
#include "base/nearest.h"
#include "base/text.h"
#include "base/upgrade.h"
#include "extend/policy.h"

struct reader {
    const char *path;
    struct uavs_arena *arena;
    struct uavs_error *err;
    char place[48]; /* what is being read, with a colon and a space; empty at the top */
};

enum { POLICY_VERSION = 1 };

#define REFUSE(reader, format, ...)                                                  \
    uavs_fail((reader)->err, UAVS_EINPUT, UAVS_IN_FILE((reader)->path), "%s" format, \
              (reader)->place, __VA_ARGS__)

/* A key that we do not know might change what the policy does, so none is passed over. */
static enum uavs_status check_keys(struct reader *reader, json_t *object, const char *known)
{
    if (!json_is_object(object)) {
        return REFUSE(reader, "this must be an object, with the keys %s", known);
    }
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        struct uavs_nearest nearest = {.wanted = json_object_iter_key(at)};
        if (uavs_words_find(known, nearest.wanted) < 0) {
            uavs_nearest_offer_words(&nearest, known);
            return REFUSE(reader, "unknown key \"%.60s\"; %s", nearest.wanted,
                          uavs_nearest_hint(&nearest));
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_choice(struct reader *reader, const json_t *object, const char *key,
                                    const char *choices, int *choice)
{
    const char *word = json_string_value(json_object_get(object, key));
    *choice = word ? uavs_words_find(choices, word) : -1;
    return *choice >= 0 ? UAVS_OK : REFUSE(reader, "\"%s\" must be one of: %s", key, choices);
}

/* Puts the array's numbers `stride` apart. */
static enum uavs_status read_numbers(struct reader *reader, const json_t *array, const char *what,
                                     size_t count, double *numbers, size_t stride)
{
    bool sound = json_array_size(array) == count;
    for (size_t i = 0; sound && i < count; i++) {
        sound = json_is_number(json_array_get(array, i));
        numbers[i * stride] = json_number_value(json_array_get(array, i));
    }
    return sound ? UAVS_OK : REFUSE(reader, "%s must be an array of %zu numbers", what, count);
}

static enum uavs_status read_vector(struct reader *reader, const json_t *object, const char *key,
                                    size_t count, double **numbers)
{
    if (!(*numbers = uavs_arena_alloc(reader->arena, count, sizeof **numbers))) {
        return uavs_no_memory(reader->err);
    }
    return read_numbers(reader, json_object_get(object, key), key, count, *numbers, 1);
}

static enum uavs_status read_layer(struct reader *reader, json_t *object, struct uavs_layer *layer)
{
    int activation;
    UAVS_TRY(check_keys(reader, object, "weights bias activation"));
    UAVS_TRY(read_choice(reader, object, "activation", UAVS_ACTIVATION_CHOICES, &activation));
    const json_t *rows = json_object_get(object, "weights");
    size_t outputs = json_array_size(rows), inputs = json_array_size(json_array_get(rows, 0));
    if (inputs == 0 || inputs > UAVS_WIDEST_LAYER || outputs > UAVS_WIDEST_LAYER) {
        return REFUSE(reader,
                      "weights must have a row for each output, and in it a number for each "
                      "input; from 1 to %d of each",
                      UAVS_WIDEST_LAYER);
    }
    *layer = (struct uavs_layer){inputs, outputs,
                                 uavs_arena_alloc(reader->arena, inputs * outputs, sizeof(double)),
                                 .activation = (enum uavs_activation)activation};
    if (!layer->weights) {
        return uavs_no_memory(reader->err);
    }
    for (size_t o = 0; o < outputs; o++) {
        char what[48];
        snprintf(what, sizeof what, "weights[%zu]", o);
        UAVS_TRY(read_numbers(reader, json_array_get(rows, o), what, inputs, &layer->weights[o],
                              outputs));
    }
    return read_vector(reader, object, "bias", outputs, &layer->bias);
}

static enum uavs_status read_layers(struct reader *reader, const json_t *array,
                                    struct uavs_policy *policy)
{
    if ((policy->nlayers = json_array_size(array)) == 0) {
        return REFUSE(reader, "\"%s\" must be an array of at least one layer", "layers");
    }
    struct uavs_layer *layers = uavs_arena_alloc(reader->arena, policy->nlayers, sizeof *layers);
    if (!(policy->layers = layers)) {
        return uavs_no_memory(reader->err);
    }
    for (size_t i = 0; i < policy->nlayers; i++) {
        snprintf(reader->place, sizeof reader->place, "layers[%zu]: ", i);
        UAVS_TRY(read_layer(reader, json_array_get(array, i), &layers[i]));
        if (i > 0 && layers[i].inputs != layers[i - 1].outputs) {
            return REFUSE(reader,
                          "it has %zu inputs, but the layer before has %zu outputs; give weights "
                          "a row for each output",
                          layers[i].inputs, layers[i - 1].outputs);
        }
    }
    policy->inputs = layers[0].inputs;
    policy->outputs = layers[policy->nlayers - 1].outputs;
    return UAVS_OK;
}

static enum uavs_status read_standard(struct reader *reader, json_t *object,
                                      struct uavs_policy *policy)
{
    snprintf(reader->place, sizeof reader->place, "normalise: ");
    UAVS_TRY(check_keys(reader, object, "mean deviation clip"));
    UAVS_TRY(read_vector(reader, object, "mean", policy->inputs, &policy->mean));
    UAVS_TRY(read_vector(reader, object, "deviation", policy->inputs, &policy->deviation));
    for (size_t i = 0; i < policy->inputs; i++) {
        if (policy->deviation[i] <= 0) {
            return REFUSE(reader, "deviation[%zu] must be above 0", i);
        }
    }
    const json_t *clip = json_object_get(object, "clip");
    policy->clip = clip ? json_number_value(clip) : INFINITY;
    return policy->clip > 0 ? UAVS_OK : REFUSE(reader, "%s must be a number above 0", "clip");
}

static enum uavs_status read_policy(struct reader *reader, json_t *top, struct uavs_policy *policy)
{
    const char *format = json_string_value(json_object_get(top, "format"));
    if (!format || strcmp(format, "uavs-policy") != 0) {
        return REFUSE(reader, "this is not a policy, as it lacks %s; see uavs-learning(7)",
                      "\"format\": \"uavs-policy\"");
    }
    double version = json_number_value(json_object_get(top, "version"));
    if (version > POLICY_VERSION) {
        return REFUSE(reader, UAVS_NEWER_FORMAT, uavs_digits(version).text, POLICY_VERSION);
    }
    if (version != POLICY_VERSION) {
        return REFUSE(reader, "the policy has no version; give it \"version\": %d", POLICY_VERSION);
    }
    int kind;
    UAVS_TRY(check_keys(reader, top, "format version about action normalise layers"));
    UAVS_TRY(read_choice(reader, top, "action", "continuous discrete", &kind));
    policy->discrete = kind == 1;
    UAVS_TRY(read_layers(reader, json_object_get(top, "layers"), policy));
    json_t *standard = json_object_get(top, "normalise");
    return standard ? read_standard(reader, standard, policy) : UAVS_OK;
}

enum uavs_status uavs_policy_read(const struct uavs_resource *resource, const char *path,
                                  struct uavs_arena *arena, const struct uavs_policy **policy,
                                  struct uavs_error *err)
{
    const char *text = uavs_decoded(arena, resource->bytes ? resource->bytes : "", resource->size);
    const char *remedy = uavs_format_remedy(resource->bytes, resource->size, NULL);
    if (!text || remedy) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path), "this policy is not JSON; %s",
                         remedy ? remedy : "export it as uavs-learning(7) describes");
    }
    struct uavs_json_text json = {path, text, .remedy = "export it as uavs-learning(7) describes"};
    json_t *top;
    UAVS_TRY(uavs_json_take(&json, JSON_REJECT_DUPLICATES, &top, err));
    struct reader reader = {path, arena, err, ""};
    struct uavs_policy *read = uavs_arena_alloc(arena, 1, sizeof *read);
    enum uavs_status status = read ? read_policy(&reader, top, read) : uavs_no_memory(err);
    json_decref(top);
    *policy = status == UAVS_OK ? read : NULL;
    return status;
}
