/* Footprints from GeoJSON (RFC 7946), with the "crs" member of its forerunner. A city's file
 * is large, so only one feature at a time is made into Jansson's values. */
#include <string.h>
#include <strings.h>

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "scenarios/maps/estate.h"

struct reader {
    struct uavs_estate *estate;
    const struct uavs_map_source *source;
    const char *property;
    struct uavs_json_text text;
    struct uavs_crs *crs;
    size_t feature; /* from 1 */
    size_t nskipped;
    bool has_heights, has_crs;
};

static bool has_type(const json_t *object, const char *type)
{
    const char *its = json_string_value(json_object_get(object, "type"));
    return its && strcasecmp(its, type) == 0;
}

/* The first of the named members that holds something, in any case. */
static json_t *find_property(json_t *properties, const char *names, bool is_list)
{
    const char *key;
    json_t *value;
    for (struct uavs_words words = {.rest = names}; uavs_words_next(&words);) {
        size_t length = is_list ? words.length : strlen(words.word);
        json_object_foreach(properties, key, value)
        {
            bool empty =
                json_is_null(value) || (json_is_string(value) && !json_string_length(value));
            if (!empty && strlen(key) == length && strncasecmp(key, words.word, length) == 0) {
                return value;
            }
        }
    }
    return NULL;
}

/* A number, or text such as OpenStreetMap's "12 m"; NaN for anything else. */
static double metres_of(const json_t *value)
{
    struct uavs_quantity quantity;
    double metres;
    if (json_is_string(value) && uavs_quantity_parse(json_string_value(value), &quantity) &&
        uavs_quantity_in(quantity, "m", &metres)) {
        return metres;
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Gives the footprints from `first` on the name and the storeys of their feature. */
static enum uavs_status describe(struct reader *reader, const json_t *feature, size_t first)
{
    const double storey_m = 3, highest_m = 1e4;
    json_t *properties = json_object_get(feature, "properties");
    double height_m = metres_of(
        find_property(properties, reader->property ? reader->property : "height building:height",
                      !reader->property));
    if (!(height_m > 0) && !reader->property) {
        height_m = storey_m *
                   metres_of(find_property(properties, "building:levels levels num_floors", true));
    }
    height_m = height_m > 0 && height_m <= highest_m ? height_m : NAN;
    reader->has_heights |= !isnan(height_m);
    double base_m = metres_of(find_property(properties, "min_height", true));
    if (isnan(base_m)) {
        base_m = storey_m * metres_of(find_property(properties, "building:min_level", true));
    }

    const json_t *id = find_property(properties, "name id", true);
    id = id ? id : json_object_get(feature, "id");
    struct uavs_arena *arena = reader->source->arena;
    const char *name =
        json_is_string(id) ? uavs_arena_printf(arena, "building %s", json_string_value(id))
        : json_is_number(id)
            ? uavs_arena_printf(arena, "building %s", uavs_digits(json_number_value(id)).text)
            : uavs_arena_printf(arena, "the building of feature %zu", reader->feature);
    for (size_t i = first; i < reader->estate->nfootprints; i++) {
        struct uavs_footprint *footprint = &reader->estate->footprints[i];
        footprint->name = name;
        footprint->storeys =
            (struct uavs_storeys){base_m > 0 && base_m < height_m ? base_m : 0, height_m};
    }
    return name ? UAVS_OK : uavs_no_memory(reader->source->err);
}

static enum uavs_status refuse_ring(const struct reader *reader)
{
    return uavs_source_fail(reader->source, 0,
                            "feature %zu has a broken polygon; give it a list of rings, each a "
                            "list of three or more [x, y] in numbers",
                            reader->feature);
}

static enum uavs_status read_ring(struct reader *reader, const json_t *json, struct uavs_ring *ring)
{
    size_t count = json_array_size(json);
    struct uavs_vec3 *corners = uavs_arena_alloc(reader->source->arena, count + 1, sizeof *corners);
    if (!corners) {
        return uavs_no_memory(reader->source->err);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *x = json_array_get(json_array_get(json, i), 0);
        const json_t *y = json_array_get(json_array_get(json, i), 1);
        if (!json_is_number(x) || !json_is_number(y)) {
            return refuse_ring(reader);
        }
        corners[i] = (struct uavs_vec3){json_number_value(x), json_number_value(y), 0};
    }
    count -=
        count > 0 && corners[0].x == corners[count - 1].x && corners[0].y == corners[count - 1].y;
    *ring = (struct uavs_ring){corners, count};
    return count >= 3 ? UAVS_OK : refuse_ring(reader);
}

static enum uavs_status read_polygon(struct reader *reader, const json_t *json)
{
    struct uavs_estate *estate = reader->estate;
    size_t nrings = json_array_size(json);
    if (nrings == 0) {
        return json_is_array(json) ? UAVS_OK : refuse_ring(reader);
    }
    struct uavs_ring *rings = uavs_arena_alloc(reader->source->arena, nrings, sizeof *rings);
    struct uavs_footprint *footprint =
        UAVS_APPEND(reader->source->arena, estate->footprints, estate->nfootprints);
    if (!rings || !footprint) {
        return uavs_no_memory(reader->source->err);
    }
    *footprint = (struct uavs_footprint){.rings = rings, .nrings = nrings};
    for (size_t i = 0; i < nrings; i++) {
        UAVS_TRY(read_ring(reader, json_array_get(json, i), &rings[i]));
    }
    return UAVS_OK;
}

static enum uavs_status read_geometry(struct reader *reader, const json_t *geometry)
{
    const json_t *coordinates = json_object_get(geometry, "coordinates");
    const json_t *members = json_object_get(geometry, "geometries");
    if (has_type(geometry, "Polygon")) {
        return read_polygon(reader, coordinates);
    }
    for (size_t i = 0; has_type(geometry, "MultiPolygon") && i < json_array_size(coordinates);
         i++) {
        UAVS_TRY(read_polygon(reader, json_array_get(coordinates, i)));
    }
    for (size_t i = 0; i < json_array_size(members); i++) {
        UAVS_TRY(read_geometry(reader, json_array_get(members, i)));
    }
    return UAVS_OK;
}

static enum uavs_status read_feature(struct reader *reader, const json_t *feature)
{
    const json_t *geometry = json_object_get(feature, "geometry");
    size_t before = reader->estate->nfootprints;
    reader->feature++;
    UAVS_TRY(read_geometry(reader, geometry ? geometry : feature));
    bool is_empty = reader->estate->nfootprints == before;
    reader->nskipped += is_empty;
    return is_empty ? UAVS_OK : describe(reader, feature, before);
}

static enum uavs_status take(struct reader *reader, json_t **value)
{
    return uavs_json_take(&reader->text, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, value,
                          reader->source->err);
}

static enum uavs_status expect(struct reader *reader, char mark, const char *flaw)
{
    return uavs_json_skip(&reader->text, mark)
               ? UAVS_OK
               : uavs_json_refuse(&reader->text,
                                  uavs_json_peek(&reader->text) ? flaw : "it is cut short",
                                  reader->source->err);
}

/* After the opening bracket of a list of them. */
static enum uavs_status read_features(struct reader *reader)
{
    for (bool more = uavs_json_peek(&reader->text) != ']'; more;
         more = uavs_json_skip(&reader->text, ',')) {
        json_t *feature;
        UAVS_TRY(take(reader, &feature));
        enum uavs_status status = read_feature(reader, feature);
        json_decref(feature);
        UAVS_TRY(status);
    }
    return expect(reader, ']', "',' or ']' expected");
}

/* The features are read as they come, and an empty list stands for them. */
static enum uavs_status read_member(struct reader *reader, json_t *object, const char *name)
{
    if (!name) {
        return uavs_json_refuse(&reader->text, "a name in quotes expected", reader->source->err);
    }
    UAVS_TRY(expect(reader, ':', "':' expected"));
    json_t *value;
    if (strcmp(name, "features") == 0 && uavs_json_skip(&reader->text, '[')) {
        UAVS_TRY(read_features(reader));
        value = json_array();
    } else {
        UAVS_TRY(take(reader, &value));
    }
    return json_object_set_new(object, name, value) == 0 ? UAVS_OK
                                                         : uavs_no_memory(reader->source->err);
}

/* Texts that follow each other may each state one, but the footprints are placed together. */
static enum uavs_status read_crs(struct reader *reader, const json_t *system)
{
    const char *name =
        json_string_value(json_object_get(json_object_get(system, "properties"), "name"));
    struct uavs_crs crs = uavs_crs_named(name ? name : "");
    if (reader->has_crs && (crs.kind != reader->crs->kind || crs.zone != reader->crs->zone)) {
        return uavs_source_fail(reader->source, 0,
                                "it joins texts whose crs differ; give each a file and a "
                                "<buildings> of its own");
    }
    reader->has_crs = true;
    *reader->crs = crs;
    return UAVS_OK;
}

/* After the opening brace of a collection, a feature or a geometry. `object` is empty. */
static enum uavs_status read_object(struct reader *reader, json_t *object)
{
    for (bool more = uavs_json_peek(&reader->text) != '}'; more;
         more = uavs_json_skip(&reader->text, ',')) {
        json_t *name;
        UAVS_TRY(take(reader, &name));
        enum uavs_status status = read_member(reader, object, json_string_value(name));
        json_decref(name);
        UAVS_TRY(status);
    }
    UAVS_TRY(expect(reader, '}', "',' or '}' expected"));
    const json_t *system = json_object_get(object, "crs");
    UAVS_TRY(json_is_object(system) ? read_crs(reader, system) : UAVS_OK);
    return json_object_get(object, "features") ? UAVS_OK : read_feature(reader, object);
}

static enum uavs_status read_text(struct reader *reader)
{
    if (uavs_json_skip(&reader->text, '[')) {
        return read_features(reader);
    }
    UAVS_TRY(expect(reader, '{', "'[' or '{' expected"));
    json_t *object = json_object();
    enum uavs_status status =
        object ? read_object(reader, object) : uavs_no_memory(reader->source->err);
    json_decref(object);
    return status;
}

static enum uavs_status conclude(const struct reader *reader)
{
    if (reader->estate->nfootprints == 0) {
        return uavs_source_fail(
            reader->source, 0,
            "this JSON holds no Polygon or MultiPolygon; give " UAVS_ESTATE_FORMATS);
    }
    if (reader->property && !reader->has_heights) {
        return uavs_source_fail(reader->source, 0,
                                "no feature has a height in the property \"%s\"; give <buildings> "
                                "the property that holds theirs, or none",
                                reader->property);
    }
    if (reader->nskipped > 0) {
        uavs_warn(reader->source->err, UAVS_IN_FILE(reader->source->path),
                  "%zu of its %zu features have no polygon, and are left out", reader->nskipped,
                  reader->feature);
    }
    return UAVS_OK;
}

enum uavs_status uavs_geojson_read(struct uavs_estate *estate, struct uavs_crs *crs,
                                   const struct uavs_map_source *source, const char *text,
                                   const char *property)
{
    const char record_separator = '\x1e'; /* RFC 8142 */
    struct reader reader = {
        estate, source, property, .crs = crs,
        .text = {source->path, text, .remedy = "mend it, or export it again as UTF-8 GeoJSON"}};
    *crs = uavs_crs_named("CRS84");
    /* Texts may follow each other, as in a file of one feature a line. */
    while (uavs_json_peek(&reader.text)) {
        UAVS_TRY(uavs_json_skip(&reader.text, record_separator) ? UAVS_OK : read_text(&reader));
    }
    return conclude(&reader);
}
