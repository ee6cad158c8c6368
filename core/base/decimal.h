/* Doubles to and from decimals, in exact integer arithmetic. For numbers of everyday size this
 * gives what the C library does, several times as fast. */
#ifndef UAVS_BASE_DECIMAL_H
#define UAVS_BASE_DECIMAL_H

#include <stdbool.h>

struct uavs_digits {
    char text[32];
};

/* Writes what uavs_digits() promises. False unless the magnitude is 0, or from 1e-10 to 1e15. */
bool uavs_decimal_write(double number, struct uavs_digits *digits);

/* As strtod(), which it calls for all but plain decimals of up to 19 digits. */
double uavs_decimal_read(const char *text, const char **end);

#endif
