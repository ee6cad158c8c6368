/* Characters of UTF-8 (RFC 3629). */
#ifndef UAVS_BASE_UTF8_H
#define UAVS_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the character that a string begins with, or 0 if its bytes are not allowed. */
size_t uavs_utf8_decode(const char *text, uint32_t *code);

bool uavs_utf8_is_valid(const char *text);

bool uavs_is_control(uint32_t code);

/* How many of a string's first `most` bytes can be kept, without the start of a character whose
 * end is beyond them or was cut off before. */
size_t uavs_utf8_fit(const char *text, size_t most);

/* For a string that snprintf() may have cut: drops a part of a character from its end. */
void uavs_utf8_trim(char *text);

/* For a message whose quotations a precision may have cut: each run of bytes that are no
 * characters becomes one '?'. */
void uavs_utf8_mend(char *text);

#endif
