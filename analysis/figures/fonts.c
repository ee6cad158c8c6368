#include "analysis/figures/fonts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/figures/gnuplot_process.h"
#include "base/utf8.h"

enum { MOST_BYTES = 4, OCTAL = 8, DIGITS = 3, ESCAPE_LENGTH = 1 + DIGITS };

struct character {
    char bytes[MOST_BYTES + 1];
    uint32_t code;
};

/* The length of the octal escapes that spell one character here, or 0. */
static size_t scan_character(const char *at, struct character *character)
{
    *character = (struct character){0};
    for (size_t i = 0; i < MOST_BYTES && *at == '\\' && strspn(at + 1, "01234567") == DIGITS; i++) {
        character->bytes[i] = (char)strtol(at + 1, NULL, OCTAL);
        at += ESCAPE_LENGTH;
    }
    size_t length = *character->bytes ? uavs_utf8_decode(character->bytes, &character->code) : 0;
    character->bytes[length] = '\0';
    return length * ESCAPE_LENGTH;
}

/* Most figures have no other characters than these, and so start no second process. */
static bool is_common(uint32_t code)
{
    enum { LATIN_END = 0x180, SUPERSCRIPTS = 0x2070, SUPERSCRIPTS_END = 0x2080 };
    return code < LATIN_END || (code >= SUPERSCRIPTS && code < SUPERSCRIPTS_END) ||
           code == U'\u2212' || code == U'\u2026';
}

static bool is_missing(uint32_t code)
{
    char pattern[sizeof ":charset=ffffffff"];
    snprintf(pattern, sizeof pattern, ":charset=%" PRIx32, code);
    struct uavs_text fonts = {0};
    bool missing = uavs_fonts_list(pattern, &fonts) && fonts.length == 0;
    uavs_text_free(&fonts);
    return missing;
}

void uavs_fonts_substitute(struct uavs_text *script, const char *path, struct uavs_error *err)
{
    struct uavs_text mended = {.failed = script->failed};
    struct uavs_text asked = {0};
    struct uavs_text missing = {0};
    for (const char *at = uavs_text_of(script); *at;) {
        struct character character;
        size_t length = *at == '\\' ? scan_character(at, &character) : 0;
        bool is_rare = length > 0 && !is_common(character.code);
        if (is_rare && !strstr(uavs_text_of(&asked), character.bytes)) {
            uavs_text_add(&asked, character.bytes);
            uavs_text_add(&missing, is_missing(character.code) ? character.bytes : "");
        }
        length = length > 0 ? length : 1 + strcspn(at + 1, "\\");
        if (is_rare && strstr(uavs_text_of(&missing), character.bytes)) {
            uavs_text_add(&mended, "?");
        } else {
            uavs_text_bytes(&mended, at, length);
        }
        at += length;
    }
    if (missing.length > 0) {
        uavs_warn(err, UAVS_IN_FILE(path),
                  "no installed font has \"%s\", so \"?\" is drawn; install one that does, as "
                  "Debian's fonts-noto, or write .svg",
                  uavs_text_of(&missing));
    }
    uavs_text_free(script);
    *script = mended;
    uavs_text_free(&asked);
    uavs_text_free(&missing);
}
