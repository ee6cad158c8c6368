/* A first look at XML's tags, before libxml2 gets them: its time for a tag grows with the square of
 * the attributes, and no callback comes until the tag has ended. */
#ifndef UAVS_SCENARIOS_MARKUP_H
#define UAVS_SCENARIOS_MARKUP_H

#include "base/error.h"

/* Refuses a tag with too many attributes, and a tag, comment or CDATA section that is too long.
 * Whether the XML is well formed is left to the parser. A NUL follows the bytes. */
enum uavs_status uavs_markup_check(const char *file, const char *bytes, size_t size,
                                   struct uavs_error *err);

#endif
