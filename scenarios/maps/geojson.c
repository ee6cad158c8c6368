/* Footprints from GeoJSON (RFC 7946), with the "crs" member of its forerunner. */
#include <string.h>
#include <strings.h>

#include <jansson.h>

#include "base/text.h"
#include "base/units.h"
#include "scenarios/maps/estate.h"

struct reader {
    struct uavs_estate *estate;
    const struct uavs_map_source *source;
    const char *property;
    size_t feature; /* from 1 */
    size_t nskipped;
    bool has_heights;
    struct uavs_footprint common; /* to the feature's polygons */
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

static enum uavs_status describe(struct reader *reader, const json_t *feature)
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
    reader->common = (struct uavs_footprint){
        .name = name, .storeys = {base_m > 0 && base_m < height_m ? base_m : 0, height_m}};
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
    *footprint =
        (struct uavs_footprint){reader->common.name, rings, nrings, reader->common.storeys};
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
    UAVS_TRY(describe(reader, feature));
    UAVS_TRY(read_geometry(reader, geometry ? geometry : feature));
    reader->nskipped += reader->estate->nfootprints == before;
    return UAVS_OK;
}

static enum uavs_status read_root(struct reader *reader, const json_t *root)
{
    const json_t *features = json_is_array(root) ? root : json_object_get(root, "features");
    UAVS_TRY(features ? UAVS_OK : read_feature(reader, root));
    for (size_t i = 0; i < json_array_size(features); i++) {
        UAVS_TRY(read_feature(reader, json_array_get(features, i)));
    }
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

/* Texts that follow each other, as in a file of one feature a line, become a list. On a fault this
 * gives NULL, with the line in the whole. */
static json_t *parse(const char *text, json_error_t *fault)
{
    json_t *list = json_array();
    const char *rest = text, *end = text + strlen(text);
    while (*(rest += strspn(rest, " \t\r\n\x1e"))) {
        json_t *item = json_loadb(rest, (size_t)(end - rest),
                                  JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, fault);
        if (json_array_append_new(list, item) != 0) {
            for (; text < rest; text++) {
                fault->line += *text == '\n';
            }
            json_decref(list);
            return NULL;
        }
        rest += fault->position;
    }
    json_t *root = json_incref(json_array_size(list) == 1 ? json_array_get(list, 0) : list);
    json_decref(list);
    return root;
}

enum uavs_status uavs_geojson_read(struct uavs_estate *estate, struct uavs_crs *crs,
                                   const struct uavs_map_source *source, const char *text,
                                   const char *property)
{
    json_error_t fault = {0};
    json_t *root = parse(text, &fault);
    if (!root && !*fault.text) { /* Jansson says nothing when memory runs out. */
        return uavs_no_memory(source->err);
    }
    if (!root) {
        return uavs_source_fail(source, fault.line > 0 ? fault.line : 0,
                                "malformed JSON: %s; mend it, or export it again as UTF-8 GeoJSON",
                                fault.text);
    }
    const json_t *system = json_object_get(root, "crs");
    const char *name =
        json_string_value(json_object_get(json_object_get(system, "properties"), "name"));
    *crs = uavs_crs_named(name ? name : json_is_object(system) ? "" : "CRS84");
    enum uavs_status status =
        read_root(&(struct reader){.estate = estate, .source = source, .property = property}, root);
    json_decref(root);
    return status;
}
