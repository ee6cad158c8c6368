/* A Wavefront OBJ mesh. Only its vertices, faces and names matter. */
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "scenarios/maps/estate.h"

enum { OBJECT, GROUP, MATERIAL, LABELS };

struct reader {
    struct uavs_estate *estate;
    const struct uavs_map_source *source;
    const char *parts;
    struct uavs_scanner scanner;
    struct uavs_vec3 *vertices;
    size_t nvertices, vertices_room;
    struct uavs_vec3 *corners; /* of the face being read */
    size_t corners_room;
    const char *labels[LABELS];
    bool renamed;          /* the next face begins another solid */
    struct uavs_text seen; /* every label */
};

static enum uavs_status read_vertex(struct reader *reader)
{
    double numbers[3];
    for (size_t i = 0; i < UAVS_COUNT(numbers); i++) {
        if (!uavs_scan_word(&reader->scanner) ||
            !uavs_scanned_number(&reader->scanner, &numbers[i])) {
            return uavs_source_fail(reader->source, reader->scanner.line,
                                    "this vertex has \"%.*s\"; give it three numbers",
                                    UAVS_SCANNED(&reader->scanner));
        }
    }
    if (!UAVS_RESERVE(reader->vertices, reader->vertices_room, reader->nvertices + 1)) {
        return uavs_no_memory(reader->source->err);
    }
    reader->vertices[reader->nvertices++] = (struct uavs_vec3){numbers[0], numbers[1], numbers[2]};
    return UAVS_OK;
}

static enum uavs_status read_label(struct reader *reader, int which)
{
    struct uavs_scanner *scanner = &reader->scanner;
    bool named = uavs_scan_word(scanner);
    const char *label =
        uavs_arena_bytes(reader->source->arena, scanner->word, (size_t)scanner->length);
    reader->labels[which] = named ? label : NULL;
    reader->renamed |= which != MATERIAL;
    if (label && reader->parts) {
        uavs_text_printf(&reader->seen, "%s ", label);
    }
    return label && !reader->seen.failed ? UAVS_OK : uavs_no_memory(reader->source->err);
}

static bool is_wanted(const struct reader *reader)
{
    bool wanted = !reader->parts;
    for (int i = 0; i < LABELS; i++) {
        wanted |= reader->labels[i] && uavs_words_find(reader->parts, reader->labels[i]) >= 0;
    }
    return wanted;
}

static enum uavs_status check_count(const struct reader *reader, size_t triangles)
{
    return triangles < UAVS_MOST_FACES
               ? UAVS_OK
               : uavs_source_fail(reader->source, 0,
                                  "this mesh has %d triangles or more; simplify it, or give "
                                  "<buildings> fewer parts",
                                  UAVS_MOST_FACES);
}

static enum uavs_status add_triangle(struct reader *reader, struct uavs_triangle triangle)
{
    struct uavs_estate *estate = reader->estate;
    struct uavs_arena *arena = reader->source->arena;
    UAVS_TRY(check_count(reader, estate->nfaces + 1));
    if (reader->renamed) {
        const char *label = reader->labels[reader->labels[OBJECT] ? OBJECT : GROUP];
        if (!UAVS_APPEND(arena, estate->names, estate->nnames)) {
            return uavs_no_memory(reader->source->err);
        }
        estate->names[estate->nnames - 1] = label ? label : "the mesh";
        reader->renamed = false;
    }
    if (!UAVS_APPEND(arena, estate->faces, estate->nfaces)) {
        return uavs_no_memory(reader->source->err);
    }
    estate->faces[estate->nfaces - 1] = (struct uavs_face){triangle, estate->nnames - 1};
    return UAVS_OK;
}

/* Whether the corner is convex, and the triangle there holds no other. */
static bool is_ear(const struct uavs_vec3 *corners, size_t count, size_t tip,
                   struct uavs_vec3 normal)
{
    const struct uavs_vec3 ear[] = {corners[(tip + count - 1) % count], corners[tip],
                                    corners[(tip + 1) % count]};
    bool clear =
        uavs_dot(uavs_cross(uavs_sub(ear[1], ear[0]), uavs_sub(ear[2], ear[1])), normal) >= 0;
    for (size_t i = 2; clear && i + 1 < count; i++) {
        struct uavs_vec3 other = corners[(tip + i) % count];
        bool inside = true;
        for (size_t e = 0; e < 3; e++) {
            inside &=
                uavs_dot(uavs_cross(uavs_sub(ear[(e + 1) % 3], ear[e]), uavs_sub(other, ear[e])),
                         normal) >= 0;
        }
        clear = !inside;
    }
    return clear;
}

/* Clips ears, as a roof may have hollow corners. An outline that crosses itself may have none, and
 * then any corner goes. */
static enum uavs_status add_polygon(struct reader *reader, size_t count)
{
    struct uavs_vec3 *corners = reader->corners, normal = {0};
    for (size_t i = 2; i < count; i++) {
        normal = uavs_add(normal, uavs_triangle_normal(&(struct uavs_triangle){
                                      {corners[0], corners[i - 1], corners[i]}}));
    }
    for (size_t tip = 1; count >= 3; count--) {
        for (size_t tried = 0;
             count > 3 && tried < count && !is_ear(corners, count, tip % count, normal); tried++) {
            tip++;
        }
        tip %= count;
        UAVS_TRY(add_triangle(reader,
                              (struct uavs_triangle){{corners[(tip + count - 1) % count],
                                                      corners[tip], corners[(tip + 1) % count]}}));
        memmove(&corners[tip], &corners[tip + 1], (count - tip - 1) * sizeof *corners);
    }
    return UAVS_OK;
}

static enum uavs_status read_face(struct reader *reader)
{
    enum { MOST_CORNERS = 1000 };
    struct uavs_scanner *scanner = &reader->scanner;
    size_t count = 0;
    while (uavs_scan_word(scanner)) {
        if (uavs_scanned_is(scanner, "\\")) {
            uavs_scan_line(scanner);
            continue;
        }
        char *end;
        long long number = strtoll(scanner->word, &end, 10), known = (long long)reader->nvertices;
        if ((end != scanner->rest && *end != '/') || number == 0 || number > known ||
            number < -known) {
            return uavs_source_fail(reader->source, scanner->line,
                                    "this face names the vertex \"%.*s\", and %lld come before it; "
                                    "count them from 1",
                                    UAVS_SCANNED(scanner), known);
        }
        if (!UAVS_RESERVE(reader->corners, reader->corners_room, count + 1)) {
            return uavs_no_memory(reader->source->err);
        }
        reader->corners[count++] = reader->vertices[number > 0 ? number - 1 : known + number];
    }
    if (count < 3 || count > MOST_CORNERS) {
        return uavs_source_fail(reader->source, scanner->line,
                                "this face has %zu corners; give it from 3 to %d", count,
                                MOST_CORNERS);
    }
    return is_wanted(reader) ? add_polygon(reader, count) : UAVS_OK;
}

static enum uavs_status read_line(struct reader *reader)
{
    static const char *const labels[LABELS] = {"o", "g", "usemtl"};
    struct uavs_scanner *scanner = &reader->scanner;
    uavs_scan_word(scanner);
    for (int i = 0; i < LABELS; i++) {
        if (uavs_scanned_is(scanner, labels[i])) {
            return read_label(reader, i);
        }
    }
    return uavs_scanned_is(scanner, "v")   ? read_vertex(reader)
           : uavs_scanned_is(scanner, "f") ? read_face(reader)
                                           : UAVS_OK;
}

static enum uavs_status check_parts(const struct reader *reader)
{
    for (struct uavs_words words = {.rest = reader->parts}; uavs_words_next(&words);) {
        const char *part = uavs_arena_bytes(reader->source->arena, words.word, words.length);
        if (part && uavs_words_find(uavs_text_of(&reader->seen), part) < 0) {
            struct uavs_nearest nearest = {.wanted = part};
            uavs_nearest_offer_words(&nearest, uavs_text_of(&reader->seen));
            return uavs_source_fail(reader->source, 0,
                                    "it has no object, group or material \"%s\"; %s", part,
                                    uavs_nearest_hint(&nearest));
        }
    }
    return UAVS_OK;
}

/* A face has two triangles fewer than corners. This is far quicker than making them. */
static size_t count_triangles(const char *text)
{
    size_t count = 0;
    for (const char *at = text; (at = strchr(at, 'f'));) {
        bool is_face =
            (at == text || at[-1] == '\n' || at[-1] == '\r') && (at[1] == ' ' || at[1] == '\t');
        size_t corners = 0;
        for (at++; *at && *at != '\n' && *at != '\r' && *at != '#' && *at != '\\'; at++) {
            corners += (unsigned char)at[-1] <= ' ' && (unsigned char)*at > ' ';
        }
        count += is_face && corners > 2 ? corners - 2 : 0;
    }
    return count;
}

static enum uavs_status read_lines(struct reader *reader)
{
    UAVS_TRY(reader->parts ? UAVS_OK : check_count(reader, count_triangles(reader->scanner.rest)));
    do {
        UAVS_TRY(read_line(reader));
    } while (uavs_scan_line(&reader->scanner));
    UAVS_TRY(reader->parts ? check_parts(reader) : UAVS_OK);
    return reader->estate->nfaces > 0
               ? UAVS_OK
               : uavs_source_fail(reader->source, 0,
                                  "the file holds no faces; give " UAVS_ESTATE_FORMATS);
}

enum uavs_status uavs_obj_read(struct uavs_estate *estate, const struct uavs_map_source *source,
                               const char *text, const char *parts)
{
    struct reader reader = {estate, source, parts, {text, .line = 1}, .renamed = true};
    enum uavs_status status = read_lines(&reader);
    free(reader.vertices);
    free(reader.corners);
    uavs_text_free(&reader.seen);
    return status;
}
