#include "analysis/figures/retouch.h"

#include <string.h>

char *uavs_image_find(const struct uavs_text *image, const char *part)
{
    return image->length > 0 ? memmem(image->bytes, image->length, part, strlen(part)) : NULL;
}

/* Spaces take the date's place, as a PDF's index holds the offsets of what follows. */
void uavs_retouch_pdf(struct uavs_text *image)
{
    char *date = uavs_image_find(image, "/CreationDate (");
    char *end = date ? strchr(date, ')') : NULL;
    if (end) {
        memset(date, ' ', (size_t)(end - date) + 1);
    }
}

/* Without a pHYs chunk, LaTeX and word processors take a dot for a point. It follows the header,
 * and holds 11,811 dots to the metre, or 300 to the inch, and its CRC. */
void uavs_retouch_png(struct uavs_text *image)
{
    static const char chunk[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
    const size_t size = sizeof chunk - 1;
    const size_t header = 33;
    size_t length = image->length;
    if (length < header || uavs_image_find(image, "pHYs")) {
        return;
    }
    uavs_text_bytes(image, chunk, size);
    if (!image->failed) {
        memmove(image->bytes + header + size, image->bytes + header, length - header);
        memcpy(image->bytes + header, chunk, size);
    }
}

/* Takes out the spaces that end lines, and the form feed that `nofeed` leaves in a multiplot.
 * That option also leaves the last line without its end. */
void uavs_retouch_text(struct uavs_text *image)
{
    uavs_text_add(image, "\n");
    size_t kept = 0;
    for (size_t i = 0; i < image->length; i++) {
        char byte = image->bytes[i];
        while (byte == '\n' && kept > 0 && image->bytes[kept - 1] == ' ') {
            kept--;
        }
        if (byte != '\f') {
            image->bytes[kept++] = byte;
        }
    }
    image->length = kept;
}
