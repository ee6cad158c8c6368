#include "base/utf8.h"

#include <string.h>

static bool continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* What a first byte promises, or 0 if it is none. */
static size_t length_by(char first)
{
    uint8_t byte = (uint8_t)first;
    return byte < 0x80   ? 1
           : byte < 0xc0 ? 0
           : byte < 0xe0 ? 2
           : byte < 0xf0 ? 3
           : byte < 0xf8 ? 4
                         : 0;
}

size_t uavs_utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = length_by(*text);
    *code = (uint8_t)*text;
    if (length < 2) {
        return length;
    }
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!continues(text[i])) {
            return 0;
        }
        *code = *code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

bool uavs_utf8_is_valid(const char *text)
{
    uint32_t code;
    for (size_t length = 1; *text && length > 0; text += length) {
        length = uavs_utf8_decode(text, &code);
    }
    return !*text;
}

bool uavs_is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0);
}

size_t uavs_utf8_fit(const char *text, size_t most)
{
    size_t length = strnlen(text, most), tail = 0;
    while (tail < length && continues(text[length - 1 - tail])) {
        tail++;
    }
    bool is_cut = tail < length && length_by(text[length - 1 - tail]) > tail + 1;
    return is_cut ? length - 1 - tail : length;
}

void uavs_utf8_trim(char *text)
{
    text[uavs_utf8_fit(text, strlen(text))] = '\0';
}

void uavs_utf8_mend(char *text)
{
    char *end = text;
    bool was_bad = false;
    while (*text) {
        uint32_t code;
        size_t length = uavs_utf8_decode(text, &code);
        memmove(end, text, length);
        end += length;
        if (length == 0 && !was_bad) {
            *end++ = '?';
        }
        was_bad = length == 0;
        text += was_bad ? 1 : length;
    }
    *end = '\0';
}
