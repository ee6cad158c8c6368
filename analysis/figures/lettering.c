#include "analysis/figures/lettering.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/print/escape.h"

static const double em_mm = UAVS_FONT_PT * 25.4 / 72;

enum { FIRST_TRAILING = 0x80, FIRST_OF_TWO = 0xc0, FIRST_OF_WIDE = 0xe3 };

/* Near the widths of DejaVu Sans, the widest of the usual sans-serif fonts. */
static double letter_em(unsigned char first)
{
    if (first >= FIRST_TRAILING) {
        return first < FIRST_OF_WIDE ? 0.7 : 1;
    }
    if (strchr(" .,:;'!|()[]/-fijlrtI", first)) {
        return 0.37;
    }
    if (strchr("mwMW@%", first)) {
        return 0.97;
    }
    return islower(first) || isdigit(first) ? 0.63 : 0.78;
}

/* A character's width is all in its first byte. */
static double byte_mm(const struct uavs_figure *figure, char letter)
{
    unsigned char byte = (unsigned char)letter;
    if (byte >= FIRST_TRAILING && byte < FIRST_OF_TWO) {
        return 0;
    }
    return figure->as_text ? UAVS_CHARACTER_MM : letter_em(byte) * em_mm;
}

double uavs_lettering_mm(const struct uavs_figure *figure, const char *text)
{
    double width_mm = 0;
    for (; *text; text++) {
        width_mm += byte_mm(figure, *text);
    }
    return width_mm;
}

double uavs_lettering_widest_mm(const struct uavs_figure *figure, const char *const *texts,
                                size_t count)
{
    double widest_mm = 0;
    for (size_t i = 0; i < count; i++) {
        widest_mm = fmax(widest_mm, uavs_lettering_mm(figure, texts[i]));
    }
    return widest_mm;
}

static void quote(struct uavs_figure *figure, const char *text, double room_mm)
{
    const double slack_mm = 1e-6;
    struct uavs_text *out = &figure->commands;
    if (uavs_lettering_mm(figure, text) <= room_mm + slack_mm) {
        uavs_escape_gnuplot(out, text);
        return;
    }
    double half_mm = (room_mm - (figure->as_text ? UAVS_CHARACTER_MM : em_mm)) / 2;
    size_t head = 0;
    size_t tail = strlen(text);
    for (double used_mm = 0; text[head]; head++) {
        used_mm += byte_mm(figure, text[head]);
        if (used_mm > half_mm) {
            break;
        }
    }
    double used_mm = 0;
    for (size_t i = tail; i > head && used_mm < half_mm; i--) {
        double width_mm = byte_mm(figure, text[i - 1]);
        used_mm += width_mm;
        tail = width_mm > 0 && used_mm <= half_mm ? i - 1 : tail;
    }
    struct uavs_text cut = {0};
    uavs_text_printf(&cut, "%.*s…%s", (int)head, text, text + tail);
    uavs_escape_gnuplot(out, uavs_text_of(&cut));
    out->failed |= cut.failed;
    uavs_text_free(&cut);
}

int uavs_lettering_row(double y_mm)
{
    return (int)floor(y_mm / UAVS_LINE_MM);
}

int uavs_lettering_column(double x_mm)
{
    return (int)floor(x_mm / UAVS_CHARACTER_MM + 1e-6);
}

void uavs_lettering_label(struct uavs_figure *figure, const char *text, double room_mm, double x_mm,
                          double y_mm, const char *manner)
{
    struct uavs_text *out = &figure->commands;
    if (!*text) {
        return;
    }
    uavs_text_add(out, "set label ");
    quote(figure, text, room_mm);
    if (figure->as_text) {
        uavs_text_printf(out, " at character %d, height-%d front %s\n", uavs_lettering_column(x_mm),
                         uavs_lettering_row(y_mm) + 1, manner);
    } else {
        uavs_text_printf(out, " at screen %.2f/width, 1-%.2f/height front %s\n", x_mm, y_mm,
                         manner);
    }
}

struct uavs_digits uavs_percent_text(double share)
{
    double edge = 100 * fmin(share, 1 - share);
    int decimals = edge > 0 ? (int)fmax(edge < 10, -floor(log10(edge))) : 0;
    struct uavs_digits digits;
    snprintf(digits.text, sizeof digits.text, "%.*f%%", decimals, 100 * share);
    return digits;
}

void uavs_say_undelivered(struct uavs_text *text, double least, double most)
{
    struct uavs_digits low = uavs_percent_text(least);
    struct uavs_digits high = uavs_percent_text(most);
    if (strcmp(low.text, high.text) != 0) {
        uavs_text_printf(text, "%s to ", low.text);
    }
    uavs_text_printf(text, "%s lost or in flight", high.text);
}
