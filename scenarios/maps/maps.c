#include "scenarios/maps/maps.h"

#include "model/elements.h"
#include "model/patch.h"
#include "model/value.h"

static enum uavs_status read_setting(struct uavs_mapper *mapper, struct uavs_params *params,
                                     const struct uavs_node *node, const struct uavs_field *field,
                                     struct uavs_value *value)
{
    struct uavs_text text = {0};
    bool drawn = false;
    enum uavs_status status =
        uavs_value_read(params, node, field, value, &text, &drawn, mapper->err);
    if (status == UAVS_OK && value->given &&
        !(value->text = uavs_arena_text(&mapper->spec->arena, value->text))) {
        status = uavs_no_memory(mapper->err);
    }
    uavs_text_free(&text);
    return status;
}

enum uavs_status uavs_map_settings(struct uavs_mapper *mapper, struct uavs_node *node,
                                   const struct uavs_element *element, size_t count,
                                   struct uavs_value *values)
{
    for (size_t f = 0; f < count; f++) {
        struct uavs_attribute *attribute = uavs_node_attribute(node, element->fields[f].name);
        UAVS_TRY(attribute && !attribute->frozen
                     ? uavs_spec_freeze(mapper->spec, node, attribute, mapper->err)
                     : UAVS_OK);
    }
    struct uavs_params params;
    enum uavs_status status = uavs_params_open(&params, mapper->spec, mapper->err);
    for (size_t f = 0; status == UAVS_OK && f < count; f++) {
        status = read_setting(mapper, &params, node, &element->fields[f], &values[f]);
    }
    uavs_params_free(&params);
    return status;
}

static bool can_hold(struct uavs_crs crs, struct uavs_vec3 point)
{
    const double overhang_deg = 1; /* a cell may be centred on the pole */
    return crs.kind == UAVS_CRS_GEOGRAPHIC
               ? fabs(point.x) <= 360 && fabs(point.y) <= 90 + overhang_deg
           : crs.kind == UAVS_CRS_UTM
               ? point.x > 1e3 && point.x < 1.5e6 && point.y > -1e6 && point.y < 11e6
               : fabs(point.x) + fabs(point.y) + fabs(point.z) < 1e9;
}

enum uavs_status uavs_map_crs(struct uavs_mapper *mapper, const struct uavs_node *node,
                              const struct uavs_map_source *source, const struct uavs_value *given,
                              const struct uavs_vec3 bounds[2], struct uavs_crs *crs)
{
    if (given->given && (*crs = uavs_crs_named(given->text)).kind == UAVS_CRS_UNSUPPORTED) {
        return uavs_fail(mapper->err, UAVS_EINPUT, node->where,
                         "<%s> crs=\"%s\" is a coordinate system that is not supported; give the "
                         "EPSG code of " UAVS_SUPPORTED_CRS
                         ", or \"local\" for any other in metres",
                         node->name, given->text);
    }
    if (crs->kind == UAVS_CRS_UNSUPPORTED) {
        return uavs_source_fail(
            source, 0,
            "its coordinate system, %s%s, is not supported; convert it to " UAVS_SUPPORTED_CRS
            " with GDAL or, if it is in metres, give <%s> crs=\"local\"",
            crs->epsg ? "EPSG:" : "which has no EPSG code",
            crs->epsg ? uavs_digits(crs->epsg).text : "", node->name);
    }
    crs->kind = crs->kind == UAVS_CRS_UNSTATED ? UAVS_CRS_LOCAL : crs->kind;
    for (int i = 0; i < 2; i++) {
        if (!can_hold(*crs, bounds[i])) {
            return uavs_source_fail(
                source, 0,
                "its coordinates reach %.10g %.10g, which are not %s; give <%s> "
                "the crs that they are in",
                bounds[i].x, bounds[i].y,
                crs->kind == UAVS_CRS_GEOGRAPHIC ? "a longitude and a latitude"
                : crs->kind == UAVS_CRS_UTM      ? "in a zone of UTM"
                                                 : "metres on the Earth",
                node->name);
        }
    }
    return UAVS_OK;
}

enum { LAT, LON, ALT, ORIGIN_FIELDS };

enum uavs_status uavs_map_origin(struct uavs_mapper *mapper, struct uavs_geodetic middle,
                                 struct uavs_geodetic *origin)
{
    struct uavs_node *node = uavs_node_child(mapper->spec->root, uavs_origin_element.name);
    *origin = (struct uavs_geodetic){middle.lat_deg, middle.lon_deg, NAN};
    if (!node) {
        return UAVS_OK;
    }
    struct uavs_value values[ORIGIN_FIELDS];
    UAVS_TRY(uavs_map_settings(mapper, node, &uavs_origin_element, ORIGIN_FIELDS, values));
    *origin = (struct uavs_geodetic){values[LAT].given ? values[LAT].number[0] : middle.lat_deg,
                                     values[LON].given ? values[LON].number[0] : middle.lon_deg,
                                     values[ALT].given ? values[ALT].number[0] : NAN};
    return UAVS_OK;
}

enum uavs_status uavs_map_fix_origin(struct uavs_mapper *mapper, struct uavs_where where,
                                     struct uavs_geodetic origin)
{
    struct uavs_spec *spec = mapper->spec;
    const double numbers[ORIGIN_FIELDS] = {origin.lat_deg, origin.lon_deg, origin.alt_m};
    struct uavs_node *node = uavs_node_child(spec->root, uavs_origin_element.name);
    node = node ? node : uavs_node_add(spec, spec->root, uavs_origin_element.name, where);
    for (size_t f = 0; f < ORIGIN_FIELDS; f++) {
        const char *name = uavs_origin_element.fields[f].name;
        struct uavs_attribute *attribute = node ? uavs_node_attribute(node, name) : NULL;
        if (!node || (!attribute && !(attribute = uavs_node_set(spec, node, name,
                                                                uavs_digits(numbers[f]).text)))) {
            return uavs_no_memory(mapper->err);
        }
        attribute->frozen = true;
    }
    return UAVS_OK;
}
