#include "scenarios/maps/source.h"

#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/units.h"

static bool starts_with(const struct uavs_map_source *source, const char *magic)
{
    return strncmp(source->bytes, magic, strlen(magic)) == 0;
}

enum uavs_status uavs_source_check(const struct uavs_map_source *source)
{
    if (source->size == 0) {
        return uavs_source_fail(source, 0, "the file is empty; fetch or export it again");
    }
    if (starts_with(source, "PK\3\4") || starts_with(source, "\x1f\x8b\x08")) {
        return uavs_source_fail(source, 0, "the file is a zip or gzip archive; unpack it first");
    }
    const char *remedy = uavs_format_remedy(source->bytes, source->size, NULL);
    return remedy ? uavs_source_fail(source, 0, "the file is no map; %s", remedy) : UAVS_OK;
}

enum uavs_status uavs_source_text(const struct uavs_map_source *source, const char *wanted,
                                  const char **text)
{
    *text = uavs_decoded(source->arena, source->bytes, source->size);
    return *text ? UAVS_OK
                 : uavs_source_fail(source, 0, "the file's format is not known; give %s", wanted);
}

bool uavs_scan_word(struct uavs_scanner *scanner)
{
    scanner->word = scanner->rest + strspn(scanner->rest, " \t");
    size_t length = *scanner->word == '#' ? 0 : strcspn(scanner->word, " \t\r\n\x1a");
    scanner->rest = scanner->word + length;
    scanner->length = (int)length;
    return length > 0;
}

bool uavs_scan_line(struct uavs_scanner *scanner)
{
    const char *end = scanner->rest + strcspn(scanner->rest, "\r\n");
    scanner->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    scanner->line += *scanner->rest != '\0';
    return *scanner->rest;
}

bool uavs_scanned_is(const struct uavs_scanner *scanner, const char *word)
{
    return strlen(word) == (size_t)scanner->length &&
           strncasecmp(scanner->word, word, strlen(word)) == 0;
}

bool uavs_scanned_number(const struct uavs_scanner *scanner, double *number)
{
    char copy[64] = "";
    if ((size_t)scanner->length >= sizeof copy) {
        return false;
    }
    memcpy(copy, scanner->word, (size_t)scanner->length);
    char *comma = strchr(copy, ',');
    if (comma && comma[1]) {
        *comma = '.';
    }
    const char *end = uavs_number_scan(copy, number);
    return end && !*end;
}
