#include "base/text.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/decimal.h"
#include "base/memory.h"

static bool make_room(struct uavs_text *text, size_t more)
{
    if (!text->failed && !UAVS_RESERVE(text->bytes, text->capacity, text->length + more + 1)) {
        text->failed = true;
    }
    return !text->failed;
}

void uavs_text_bytes(struct uavs_text *text, const void *bytes, size_t length)
{
    if (length > 0 && make_room(text, length)) {
        memcpy(text->bytes + text->length, bytes, length);
        text->length += length;
        text->bytes[text->length] = '\0';
    }
}

void uavs_text_add(struct uavs_text *text, const char *more)
{
    uavs_text_bytes(text, more, strlen(more));
}

void uavs_text_printf(struct uavs_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed |= length < 0;
    if (make_room(text, (size_t)length)) {
        va_start(arguments, format);
        vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
        va_end(arguments);
        text->length += (size_t)length;
    }
}

const char *uavs_text_of(const struct uavs_text *text)
{
    return text->length > 0 ? text->bytes : "";
}

void uavs_text_clear(struct uavs_text *text)
{
    text->length = 0;
}

void uavs_text_free(struct uavs_text *text)
{
    free(text->bytes);
    *text = (struct uavs_text){0};
}

struct uavs_digits uavs_digits(double number)
{
    struct uavs_digits digits;
    if (uavs_decimal_write(number, &digits)) {
        return digits;
    }
    locale_t outer = uavs_c_locale_enter();
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, number);
        if (strtod(digits.text, NULL) == number) {
            break;
        }
    }
    uavs_c_locale_leave(outer);
    return digits;
}

bool uavs_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void uavs_blank_controls(char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7f') {
            *text = ' ';
        }
    }
}

bool uavs_words_next(struct uavs_words *words)
{
    static const char space[] = " \t\r\n";
    if (!words->rest) {
        return false;
    }
    words->word = words->rest + strspn(words->rest, space);
    words->length = strcspn(words->word, space);
    words->rest = words->word + words->length;
    return words->length > 0;
}

bool uavs_words_is(const struct uavs_words *words, const char *name)
{
    return strncmp(words->word, name, words->length) == 0 && name[words->length] == '\0';
}

int uavs_words_find(const char *list, const char *name)
{
    struct uavs_words words = {.rest = list};
    for (int place = 0; uavs_words_next(&words); place++) {
        if (uavs_words_is(&words, name)) {
            return place;
        }
    }
    return -1;
}

size_t uavs_words_count(const char *list)
{
    size_t count = 0;
    for (struct uavs_words words = {.rest = list}; uavs_words_next(&words);) {
        count++;
    }
    return count;
}
