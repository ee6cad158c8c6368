#include "analysis/print/escape.h"

#include <locale.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/units.h"
#include "base/utf8.h"

enum { ASCII_END = 0x80, REPLACEMENT = 0xfffd };

/* One character of a text. Start from {.rest = text}. */
struct letter {
    const char *rest;
    const char *bytes;
    size_t length;
    uint32_t code;
};

static bool next_letter(struct letter *letter)
{
    if (!*letter->rest) {
        return false;
    }
    letter->bytes = letter->rest;
    letter->length = uavs_utf8_decode(letter->rest, &letter->code);
    letter->rest += letter->length > 0 ? letter->length : 1;
    if (letter->length == 0) {
        letter->code = REPLACEMENT;
        letter->bytes = "\ufffd";
        letter->length = strlen(letter->bytes);
    }
    return true;
}

static bool next_printable(struct letter *letter)
{
    if (!next_letter(letter)) {
        return false;
    }
    if (uavs_is_control(letter->code)) {
        *letter = (struct letter){letter->rest, " ", 1, ' '};
    }
    return true;
}

static bool is_one_of(struct letter letter, const char *set)
{
    return letter.code < ASCII_END && strchr(set, (int)letter.code);
}

/* A list of numbers, such as the position "-5 0 2", is left as it is. */
static bool looks_like_formula(const char *text)
{
    if (!*text || !strchr("=+-@\t\r", *text)) {
        return false;
    }
    for (struct uavs_words words = {.rest = text}; uavs_words_next(&words);) {
        double number;
        if (uavs_number_scan(words.word, &number) != words.rest) {
            return true;
        }
    }
    return false;
}

void uavs_escape_csv(struct uavs_text *out, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    uavs_text_add(out, quote);
    uavs_text_add(out, looks_like_formula(text) ? "'" : "");
    for (; *text; text++) {
        uavs_text_add(out, *text == '"' ? "\"" : "");
        uavs_text_bytes(out, text, 1);
    }
    uavs_text_add(out, quote);
}

void uavs_escape_tsv(struct uavs_text *out, const char *text)
{
    static const char special[] = "\t\n\r\\";
    static const char *const escaped[] = {"\\t", "\\n", "\\r", "\\\\"};
    /* Many readers take a leading quote to open a field that runs on over tabs and lines. */
    uavs_text_add(out, looks_like_formula(text) || *text == '"' ? "'" : "");
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found) {
            uavs_text_add(out, escaped[found - special]);
        } else {
            uavs_text_bytes(out, text, 1);
        }
    }
}

void uavs_escape_json(struct uavs_text *out, const char *text)
{
    uavs_text_add(out, "\"");
    for (struct letter letter = {.rest = text}; next_letter(&letter);) {
        if (uavs_is_control(letter.code)) {
            uavs_text_printf(out, "\\u%04x", letter.code);
        } else {
            uavs_text_add(out, is_one_of(letter, "\"\\") ? "\\" : "");
            uavs_text_bytes(out, letter.bytes, letter.length);
        }
    }
    uavs_text_add(out, "\"");
}

void uavs_escape_terminal(struct uavs_text *out, const char *text)
{
    for (struct letter letter = {.rest = text}; next_printable(&letter);) {
        uavs_text_bytes(out, letter.bytes, letter.length);
    }
}

static bool is_ascii_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_ascii_word(char byte)
{
    return is_ascii_letter(byte) || (byte >= '0' && byte <= '9');
}

void uavs_escape_markdown(struct uavs_text *out, const char *text)
{
    for (struct letter letter = {.rest = text}; next_printable(&letter);) {
        /* CommonMark reads no emphasis into an underscore within a word, as in mean_ms. */
        bool within_word = letter.code == '_' && letter.bytes > text &&
                           is_ascii_word(letter.bytes[-1]) && is_ascii_word(*letter.rest);
        uavs_text_add(out, !within_word && is_one_of(letter, "\\`*_[]<>|&~$#") ? "\\" : "");
        uavs_text_bytes(out, letter.bytes, letter.length);
    }
}

void uavs_escape_latex(struct uavs_text *out, const char *text)
{
    static const char special[] = "\\~^<>|";
    static const char *const commands[] = {"textbackslash", "textasciitilde", "textasciicircum",
                                           "textless",      "textgreater",    "textbar"};
    for (struct letter letter = {.rest = text}; next_printable(&letter);) {
        if (is_one_of(letter, special)) {
            uavs_text_printf(out, "\\%s{}", commands[strchr(special, *letter.bytes) - special]);
        } else if (is_one_of(letter, "&%$#_{}")) {
            uavs_text_printf(out, "\\%c", *letter.bytes);
        } else if (is_one_of(letter, "[*`") || (letter.code == '-' && *letter.rest == '-')) {
            /* These would be an argument of the \\ that ends the row above, or a ligature. */
            uavs_text_printf(out, "{%c}", *letter.bytes);
        } else {
            uavs_text_bytes(out, letter.bytes, letter.length);
        }
    }
}

void uavs_escape_html(struct uavs_text *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (struct letter letter = {.rest = text}; next_printable(&letter);) {
        if (is_one_of(letter, special)) {
            uavs_text_add(out, entities[strchr(special, *letter.bytes) - special]);
        } else {
            uavs_text_bytes(out, letter.bytes, letter.length);
        }
    }
}

/* Appends the text on one line, with the second of each pair in the place of the first. */
static void escape_by(struct uavs_text *out, const char *text, const char *const pairs[][2],
                      size_t count)
{
    struct uavs_text line = {0};
    uavs_escape_terminal(&line, text);
    for (const char *rest = uavs_text_of(&line); *rest;) {
        size_t i = 0;
        while (i < count && strncmp(rest, pairs[i][0], strlen(pairs[i][0])) != 0) {
            i++;
        }
        uavs_text_bytes(out, i < count ? pairs[i][1] : rest, i < count ? strlen(pairs[i][1]) : 1);
        rest += i < count ? strlen(pairs[i][0]) : 1;
    }
    out->failed |= line.failed;
    uavs_text_free(&line);
}

/* In a description, "# TODO" or "# SKIP" would excuse a failure. */
void uavs_escape_tap(struct uavs_text *out, const char *text)
{
    static const char *const pairs[][2] = {{"#", "\\#"}, {"\\", "\\\\"}};
    escape_by(out, text, pairs, UAVS_COUNT(pairs));
}

/* XML has no way to write U+FFFE or U+FFFF. */
void uavs_escape_xml(struct uavs_text *out, const char *text)
{
    static const char *const pairs[][2] = {
        {"&", "&amp;"},
        {"<", "&lt;"},
        {">", "&gt;"},
        {"\"", "&quot;"},
        {"\xef\xbf\xbe", "\ufffd"},
        {"\xef\xbf\xbf", "\ufffd"},
    };
    escape_by(out, text, pairs, UAVS_COUNT(pairs));
}

/* Within double quotes gnuplot runs backquotes and reads escapes, so all but letters go in octal.
 * It takes a fourth octal digit after \0, so a digit that follows an escape is escaped too. */
void uavs_escape_gnuplot(struct uavs_text *out, const char *text)
{
    bool after_escape = false;
    uavs_text_add(out, "\"");
    for (struct letter letter = {.rest = text}; next_printable(&letter);) {
        bool plain = after_escape ? is_ascii_letter(*letter.bytes) : is_ascii_word(*letter.bytes);
        after_escape = !plain && !is_one_of(letter, " .,=()/-_:");
        for (size_t i = 0; i < letter.length; i++) {
            uavs_text_printf(out, after_escape ? "\\%03o" : "%c", (unsigned char)letter.bytes[i]);
        }
    }
    uavs_text_add(out, "\"");
}

/* wcwidth knows wide and combining characters only in a UTF-8 locale, which the user's may not be.
 */
static size_t code_width(uint32_t code)
{
    locale_t utf8 = code < ASCII_END ? NULL : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8) {
        return 1;
    }
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    freelocale(utf8);
    return width < 0 ? 1 : (size_t)width;
}

size_t uavs_text_width(const char *text)
{
    enum { FIRST_COMBINING = 0x300 };
    size_t width = 0;
    for (struct letter letter = {.rest = text}; next_printable(&letter);) {
        width += letter.code < FIRST_COMBINING ? 1 : code_width(letter.code);
    }
    return width;
}
