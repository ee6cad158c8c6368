#include "analysis/lettering.h"

#include <ctype.h>
#include <string.h>

#include "analysis/escape.h"
#include "analysis/figure.h"

static const double em_mm = UAVS_FONT_PT * 25.4 / 72;

/* Near the widths of DejaVu Sans, the widest of the usual sans-serif fonts. */
static double byte_em(unsigned char byte)
{
    enum { FIRST_TRAILING = 0x80, FIRST_OF_TWO = 0xc0, FIRST_OF_WIDE = 0xe3 };
    if (byte >= FIRST_TRAILING) {
        return byte < FIRST_OF_TWO ? 0 : byte < FIRST_OF_WIDE ? 0.7 : 1;
    }
    if (strchr(" .,:;'!|()[]/-fijlrtI", byte)) {
        return 0.37;
    }
    if (strchr("mwMW@%", byte)) {
        return 0.97;
    }
    return islower(byte) || isdigit(byte) ? 0.63 : 0.78;
}

double uavs_lettering_mm(const char *text)
{
    double width_em = 0;
    for (; *text; text++) {
        width_em += byte_em((unsigned char)*text);
    }
    return width_em * em_mm;
}

static void quote(struct uavs_text *out, const char *text, double room_mm)
{
    if (uavs_lettering_mm(text) <= room_mm) {
        uavs_escape_gnuplot(out, text);
        return;
    }
    /* A character's width is all in its first byte, so neither cut falls within one. */
    double half_em = (room_mm / em_mm - 1) / 2;
    size_t head = 0;
    size_t tail = strlen(text);
    for (double used_em = 0; text[head]; head++) {
        used_em += byte_em((unsigned char)text[head]);
        if (used_em > half_em) {
            break;
        }
    }
    double used_em = 0;
    for (size_t i = tail; i > head && used_em < half_em; i--) {
        double width_em = byte_em((unsigned char)text[i - 1]);
        used_em += width_em;
        tail = width_em > 0 && used_em <= half_em ? i - 1 : tail;
    }
    struct uavs_text cut = {0};
    uavs_text_printf(&cut, "%.*s…%s", (int)head, text, text + tail);
    uavs_escape_gnuplot(out, uavs_text_of(&cut));
    out->failed |= cut.failed;
    uavs_text_free(&cut);
}

void uavs_lettering_label(struct uavs_text *out, const char *text, double room_mm, double x_mm,
                          double y_mm, const char *manner)
{
    if (!*text) {
        return;
    }
    uavs_text_add(out, "set label ");
    quote(out, text, room_mm);
    uavs_text_printf(out, " at screen %.2f/width, 1-%.2f/height %s\n", x_mm, y_mm, manner);
}
