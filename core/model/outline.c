#include "model/outline.h"

#include <string.h>

#define SPACE " \t\r\n"

static const char *scan(const char *text, const char *unit, double *number)
{
    struct uavs_quantity quantity;
    const char *end = text ? uavs_quantity_scan(text + strspn(text, SPACE), &quantity) : NULL;
    return end && uavs_quantity_in(quantity, unit, number) ? end + strspn(end, SPACE) : NULL;
}

static enum uavs_status refuse(struct uavs_builder *builder, const struct uavs_node *node,
                               const struct uavs_point_form *form, size_t number)
{
    return uavs_fail(builder->err, UAVS_EINPUT, node->where, "<%s> %s goes wrong at %s %zu; %s",
                     node->name, form->attribute, form->noun, number, form->remedy);
}

enum uavs_status uavs_read_points(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *text, const struct uavs_point_form *form,
                                  struct uavs_vec3 **points, size_t *count)
{
    *points = NULL;
    *count = 0;
    for (bool more = true; more; text += more) {
        struct uavs_vec3 *point = UAVS_APPEND(builder->arena, *points, *count);
        if (!point) {
            return uavs_no_memory(builder->err);
        }
        double numbers[UAVS_COUNT(form->units)] = {0};
        for (size_t i = 0; i < UAVS_COUNT(numbers) && form->units[i]; i++) {
            text = scan(text, form->units[i], &numbers[i]);
            if (text && *form->units[i] && fabs(numbers[i]) > UAVS_FARTHEST_M) {
                return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                 "<%s> %s has %.10g m in %s %zu; keep within %g km", node->name,
                                 form->attribute, numbers[i], form->noun, *count,
                                 UAVS_FARTHEST_M / 1e3);
            }
        }
        if (!text || (*text && *text != ',')) {
            return refuse(builder, node, form, *count);
        }
        *point = (struct uavs_vec3){numbers[0], numbers[1], numbers[2]};
        more = *text == ',';
    }
    return UAVS_OK;
}

static enum uavs_status read_ring(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *text, const struct uavs_point_form *form,
                                  struct uavs_ring *ring)
{
    struct uavs_vec3 *points;
    enum uavs_status status = uavs_read_points(builder, node, text, form, &points, &ring->count);
    ring->corners_m = points;
    return status;
}

enum uavs_status uavs_read_outline(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *text, size_t least, struct uavs_ring *outline)
{
    const char *remedy = least == 2 ? "give two or more, as \"0 0, 90 0, 90 50\""
                                    : "give three or more, as \"0 0, 90 0, 90 50\"";
    const struct uavs_point_form form = {"points", "corner", {"m", "m"}, remedy};
    UAVS_TRY(read_ring(builder, node, text, &form, outline));
    return outline->count >= least ? UAVS_OK : refuse(builder, node, &form, outline->count);
}

enum uavs_status uavs_read_circles(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *attribute, const char *text,
                                   struct uavs_ring *circles)
{
    const char *remedy = "give each a centre and a radius, as \"0 0 30, 200 90 15\"";
    const struct uavs_point_form form = {attribute, "circle", {"m", "m", "m"}, remedy};
    return read_ring(builder, node, text, &form, circles);
}
