#include "scenarios/markup.h"

#include <string.h>

#include "base/encoding.h"

enum { MOST_ATTRIBUTES = 256, MOST_ELEMENTS = 1000000, MEBIBYTE = 1024 * 1024 };
enum { LONGEST_MARKUP = 8 * 1024 * 1024 }; /* libxml2 itself stops at ten million bytes */

struct piece {
    const char *start, *end;
    size_t nattributes;
    bool is_element;
};

static const char *past(const char *from, const char *closing)
{
    const char *found = strstr(from, closing);
    return found ? found + strlen(closing) : from + strlen(from);
}

/* What begins at a '<'. */
static struct piece piece_at(const char *start)
{
    static const char *const brackets[][2] = {{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}};
    for (size_t i = 0; i < UAVS_COUNT(brackets) && strchr("!?", start[1]); i++) {
        if (strncmp(start, brackets[i][0], strlen(brackets[i][0])) == 0) {
            return (struct piece){start, .end = past(start, brackets[i][1])};
        }
    }
    struct piece tag = {start, start + 1, .is_element = start[1] != '/'};
    /* No value holds a '<', so one without its closing quote ends there. */
    while (*(tag.end += strcspn(tag.end, "<>\"'")) == '"' || *tag.end == '\'') {
        const char stops[] = {*tag.end, '<', '\0'};
        tag.end += 1 + strcspn(tag.end + 1, stops);
        tag.end += *tag.end == stops[0];
        tag.nattributes++;
    }
    return tag;
}

static struct uavs_where place_of(const char *file, const char *text, const char *at)
{
    struct uavs_where where = {file, 1};
    for (; text < at; text++) {
        where.line += *text == '\n';
    }
    return where;
}

static enum uavs_status check_text(const char *file, const char *text, struct uavs_error *err)
{
    size_t nelements = 0;
    for (const char *at = text; (at = strchr(at, '<'));) {
        struct piece piece = piece_at(at);
        if (piece.nattributes > MOST_ATTRIBUTES) {
            return uavs_fail(err, UAVS_EINPUT, place_of(file, text, at),
                             "<%.*s> has %zu attributes; the limit is %d",
                             (int)strcspn(at + 1, " \t\r\n=\"'"), at + 1, piece.nattributes,
                             MOST_ATTRIBUTES);
        }
        if (piece.end - piece.start > LONGEST_MARKUP) {
            return uavs_fail(err, UAVS_EINPUT, place_of(file, text, at),
                             "this tag, comment or CDATA section is longer than the limit of %d "
                             "MiB; close it, or split it",
                             LONGEST_MARKUP / MEBIBYTE);
        }
        if ((nelements += piece.is_element) > MOST_ELEMENTS) {
            return uavs_fail(err, UAVS_EINPUT, place_of(file, text, at),
                             "the file has more than the limit of %d elements; use count, <repeat> "
                             "or a map's file",
                             MOST_ELEMENTS);
        }
        at = piece.end;
    }
    return UAVS_OK;
}

enum uavs_status uavs_markup_check(const char *file, const char *bytes, size_t size,
                                   struct uavs_error *err)
{
    struct uavs_arena arena = {0};
    const char *text = uavs_decoded(&arena, bytes, size);
    enum uavs_status status = check_text(file, text ? text : bytes, err);
    uavs_arena_free(&arena);
    return status;
}
