/* Valid scenarios of a few seconds, made at random from most of the vocabulary. Left out is what
 * needs a file, an optional library or another process. */
#ifndef UAVS_TESTS_INVENT_H
#define UAVS_TESTS_INVENT_H

#include <stdint.h>

#include "base/text.h"

/* Appends what stands inside <scenario>, without a <trace>. It depends on the seed alone. */
void invent_scenario(struct uavs_text *xml, uint64_t seed);

#endif
