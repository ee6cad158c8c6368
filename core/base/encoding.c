#include "base/encoding.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/utf8.h"

static bool begins(const void *head, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(head, magic, strlen(magic)) == 0;
}

static const char *const marks[] = {
    [UAVS_BYTES] = "\xef\xbb\xbf", [UAVS_UTF16_LITTLE] = "\xff\xfe", [UAVS_UTF16_BIG] = "\xfe\xff"};

const char *uavs_past_mark(const char *text)
{
    size_t length = strlen(marks[UAVS_BYTES]);
    return strncmp(text, marks[UAVS_BYTES], length) == 0 ? text + length : text;
}

enum uavs_encoding uavs_encoding_of(const void *head, size_t size, size_t *mark_bytes)
{
    for (enum uavs_encoding encoding = 0; encoding < UAVS_COUNT(marks); encoding++) {
        if (begins(head, size, marks[encoding])) {
            *mark_bytes = strlen(marks[encoding]);
            return encoding;
        }
    }
    /* Without a mark, UTF-16 shows by the zero halves of its first two letters. */
    const uint8_t *at = head;
    *mark_bytes = 0;
    if (size >= 4 && at[0] && !at[1] && at[2] && !at[3]) {
        return UAVS_UTF16_LITTLE;
    }
    return size >= 4 && !at[0] && at[1] && !at[2] && at[3] ? UAVS_UTF16_BIG : UAVS_BYTES;
}

static const char *to_utf8(struct uavs_arena *arena, const char *from, const char *bytes,
                           size_t *size)
{
    iconv_t converter = iconv_open("UTF-8", from);
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    size_t left = *size, room = 3 * left;
    char *text = uavs_arena_alloc(arena, room + 1, 1);
    char *in = (char *)bytes, *out = text;
    bool converted = text && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *size = converted ? (size_t)(out - text) : 0;
    return converted ? text : NULL;
}

const char *uavs_decoded(struct uavs_arena *arena, const char *bytes, size_t size)
{
    size_t mark_bytes;
    enum uavs_encoding encoding = uavs_encoding_of(bytes, size, &mark_bytes);
    const char *text = bytes + mark_bytes;
    size -= mark_bytes;
    if (encoding != UAVS_BYTES) {
        text = to_utf8(arena, encoding == UAVS_UTF16_BIG ? "UTF-16BE" : "UTF-16LE", text, &size);
    }
    return text && strlen(text) == size ? text : NULL;
}

const char *uavs_as_utf8(struct uavs_arena *arena, const char *text)
{
    size_t size = strlen(text);
    const char *converted = uavs_utf8_is_valid(text) ? NULL : to_utf8(arena, "CP1252", text, &size);
    return converted ? converted : text;
}

const char *uavs_format_remedy(const void *head, size_t size, const char *otherwise)
{
    static const struct {
        const char *magic, *remedy;
    } formats[] = {
        {"\x1f\x8b", "it is compressed, so pipe it through zcat"},
        {"\3757zXZ", "it is compressed, so pipe it through xzcat"},
        {"\x28\xb5\x2f\xfd", "it is compressed, so pipe it through zstdcat"},
        {"PK\x03\x04", "it is an archive or a spreadsheet, so unpack it or save it as CSV"},
        {"\xd0\xcf\x11\xe0", "it is a spreadsheet or a document, so save it as CSV or plain text"},
        {"{\\rtf", "it is rich text, so save it as plain text"},
        {"version https://git-lfs", "it only points to the file, so run `git lfs pull`"},
        {"ULogEnc", "it is encrypted, so decrypt it first"},
        {"#ROSBAG", "it is a ROS bag, so export a topic as CSV"},
    };
    for (size_t i = 0; i < UAVS_COUNT(formats); i++) {
        if (begins(head, size, formats[i].magic)) {
            return formats[i].remedy;
        }
    }
    return otherwise;
}
