/* What a scene has beside its trace: the site, stations, fences, obstacles' sizes and links. */
#include <math.h>
#include <string.h>

#include "analysis/report/scene.h"
#include "analysis/sample/cursor.h"
#include "analysis/sample/sample.h"

enum { MOST_STATIONS = 200, MOST_SHAPE_ROWS = 5000, MOST_LINK_CHANGES = 10000, MOST_FACES = 16000 };

struct record {
    const char *name;
    const char *label;
    const char *columns[9]; /* any that are left over are NULL */
    uint64_t most_rows;
    const char *rows; /* what they are, in words */
};

static const struct record stations = {
    "stations", "station", {"x_m", "y_m", "z_m"}, MOST_STATIONS, "stations"};
static const struct record fences = {"fences",
                                     "fence",
                                     {"keep", "x_m", "y_m", "radius_m", "ceiling_m"},
                                     MOST_SHAPE_ROWS,
                                     "corners of fences"};
static const struct record obstacles = {
    "obstacles", "obstacle", {"radius_m"}, MOST_SHAPE_ROWS, "sizes of obstacles"};

static const struct record ground = {"ground", "grid", {"x_m", "y_m", "z_m"}, UINT64_MAX, "posts"};
static const struct record faces = {
    "faces",
    "solid",
    {"x1_m", "y1_m", "z1_m", "x2_m", "y2_m", "z2_m", "x3_m", "y3_m", "z3_m"},
    MOST_FACES,
    "recorded faces of solids, those nearest to 0 0"};

/* These never change, so a future has those of its history. `labels` may be NULL. */
static enum uavs_status write_record(struct uavs_scene *scene, const struct record *record,
                                     struct uavs_names *labels, struct uavs_error *err)
{
    const double mm_per_m = 1000;
    FILE *out = scene->html->out;
    struct uavs_arena *arena = &scene->cast.arena;
    struct uavs_cursor cursor;
    UAVS_TRY(uavs_cursor_on_rows(&cursor, uavs_results_record(scene->results, record->name),
                                 scene->history, err));
    uavs_scene_omit(scene, record->most_rows, cursor.end - cursor.next, record->rows, "");
    size_t label = uavs_cursor_column(&cursor, record->label);
    size_t last = label;
    for (size_t i = 0; i < UAVS_COUNT(record->columns) && record->columns[i]; i++) {
        last = uavs_cursor_column(&cursor, record->columns[i]);
    }
    fprintf(out, ",\n\"%s\":[", record->name);
    for (uint64_t row = 0; row < record->most_rows && uavs_cursor_next(&cursor, err); row++) {
        const char *name = uavs_cursor_text(&cursor, label);
        fputs(row > 0 ? ",\n[" : "\n[", out);
        uavs_html_json(scene->html, name);
        for (size_t column = label + 1; column <= last; column++) {
            fputs(",", out);
            uavs_scene_number(scene,
                              rint(uavs_cursor_number(&cursor, column) * mm_per_m) / mm_per_m);
        }
        fputs("]", out);
        if (labels) {
            const char **kept = UAVS_APPEND(arena, labels->items, labels->count);
            scene->html->failed |= !kept || !(*kept = uavs_arena_text(arena, name ? name : ""));
        }
    }
    fputs("]", out);
    UAVS_TRY(uavs_cursor_close(&cursor));
    return scene->html->failed ? uavs_no_memory(err) : UAVS_OK;
}

enum { LINK, TIME, UP };

struct network {
    struct uavs_scene *scene;
    struct uavs_names stations;
    size_t nends;
    uint64_t *changes; /* by sender and receiver; then 0 for a link that is left out */
};

static size_t end_named(const struct network *network, const char *name)
{
    for (size_t i = 0; i < network->stations.count; i++) {
        if (strcmp(network->stations.items[i], name) == 0) {
            return network->scene->cast.nshown + i;
        }
    }
    return uavs_cast_place(&network->scene->cast, name);
}

/* The place in `changes` of "SENDER RECEIVER", or UAVS_OFF_STAGE unless both are shown. */
static size_t link_named(const struct network *network, const char *label)
{
    char sender[256];
    const char *space = label ? strchr(label, ' ') : NULL;
    if (!space) {
        return UAVS_OFF_STAGE;
    }
    snprintf(sender, sizeof sender, "%.*s", (int)(space - label), label);
    size_t from = end_named(network, sender);
    size_t to = end_named(network, space + 1);
    return from == UAVS_OFF_STAGE || to == UAVS_OFF_STAGE ? UAVS_OFF_STAGE
                                                          : from * network->nends + to;
}

static enum uavs_status open_links(const struct uavs_scene *scene, struct uavs_cursor *cursor,
                                   struct uavs_error *err)
{
    UAVS_TRY(
        uavs_cursor_on_rows(cursor, uavs_results_record(scene->results, "links"), scene->run, err));
    uavs_cursor_column(cursor, "link");
    uavs_cursor_column(cursor, "t_s");
    uavs_cursor_column(cursor, "up");
    return UAVS_OK;
}

/* A link is shown with all of its changes or not at all, so that it never tells a lie. */
static void thin_links(const struct network *network)
{
    size_t npairs = network->nends * network->nends;
    uint64_t nlinks = 0;
    uint64_t nchanges = 0;
    for (size_t pair = 0; pair < npairs; pair++) {
        nlinks += network->changes[pair] > 0;
        nchanges += network->changes[pair];
    }
    uint64_t room = MOST_LINK_CHANGES / network->scene->sharers;
    uint64_t wanted = nchanges > room ? nlinks * room / nchanges + 1 : nlinks;
    uint64_t seen = 0;
    uint64_t kept = 0;
    for (uint64_t *changes = network->changes; changes < network->changes + npairs; changes++) {
        if (*changes > 0 && uavs_is_spread_pick(seen++, nlinks, wanted) && *changes <= room) {
            room -= *changes;
            kept++;
        } else {
            *changes = 0;
        }
    }
    uavs_scene_omit(network->scene, kept, nlinks, "links between those that it shows", "");
}

static enum uavs_status write_links(const struct network *network, struct uavs_error *err)
{
    const struct uavs_scene *scene = network->scene;
    FILE *out = scene->html->out;
    struct uavs_cursor cursor;
    UAVS_TRY(open_links(scene, &cursor, err));
    while (uavs_cursor_next(&cursor, err)) {
        size_t link = link_named(network, uavs_cursor_text(&cursor, LINK));
        if (link != UAVS_OFF_STAGE) {
            network->changes[link]++;
        }
    }
    UAVS_TRY(uavs_cursor_close(&cursor));
    thin_links(network);

    UAVS_TRY(open_links(scene, &cursor, err));
    fputs(",\n\"links\":[", out);
    for (const char *comma = ""; uavs_cursor_next(&cursor, err);) {
        size_t link = link_named(network, uavs_cursor_text(&cursor, LINK));
        if (link != UAVS_OFF_STAGE && network->changes[link] > 0) {
            fprintf(out, "%s[", comma);
            uavs_scene_number(scene, uavs_cursor_number(&cursor, TIME));
            fprintf(out, ",%zu,%zu,%d]", link / network->nends, link % network->nends,
                    uavs_cursor_number(&cursor, UP) > 0);
            comma = ",";
        }
    }
    fputs("]", out);
    return uavs_cursor_close(&cursor);
}

enum uavs_status uavs_scene_scenery(struct uavs_scene *scene, struct uavs_error *err)
{
    struct network network = {.scene = scene};
    struct record shared_faces = faces;
    shared_faces.most_rows /= scene->sharers;
    UAVS_TRY(write_record(scene, &ground, NULL, err));
    UAVS_TRY(write_record(scene, &shared_faces, NULL, err));
    UAVS_TRY(write_record(scene, &fences, NULL, err));
    UAVS_TRY(write_record(scene, &obstacles, NULL, err));
    UAVS_TRY(write_record(scene, &stations, &network.stations, err));
    if (scene->run != scene->history && uavs_results_record(scene->results, "links")->nrows > 0) {
        uavs_text_add(&scene->omissions, "Links are not recorded after a fork. ");
    }
    network.nends = scene->cast.nshown + network.stations.count;
    network.changes = uavs_arena_alloc(&scene->cast.arena, network.nends * network.nends,
                                       sizeof *network.changes);
    return network.changes ? write_links(&network, err) : uavs_no_memory(err);
}
