/* Users' files as text: their encodings, and the formats that are given by mistake. */
#ifndef UAVS_BASE_ENCODING_H
#define UAVS_BASE_ENCODING_H

#include "base/memory.h"

enum uavs_encoding { UAVS_BYTES, UAVS_UTF16_LITTLE, UAVS_UTF16_BIG };

/* How a file that begins so is encoded, and the length of its byte-order mark or 0. */
enum uavs_encoding uavs_encoding_of(const void *head, size_t size, size_t *mark_bytes);

/* A string past its byte-order mark, if it has that of UTF-8. */
const char *uavs_past_mark(const char *text);

/* A whole file, which a NUL must follow, as a string without a byte-order mark. UTF-16 becomes
 * UTF-8 in the arena; other text stays where it is. NULL if it is no text, or memory runs out. */
const char *uavs_decoded(struct uavs_arena *arena, const char *bytes, size_t size);

/* A text that is not UTF-8 is converted from Windows-1252, as spreadsheets save it, if it can be.
 * Any other is given back. */
const char *uavs_as_utf8(struct uavs_arena *arena, const char *text);

/* For a file that a reader cannot read: what it is and what to do, where its first bytes show that,
 * and else `otherwise`. */
const char *uavs_format_remedy(const void *head, size_t size, const char *otherwise);

#endif
