/* A lone response module that a test feeds with reports, beside whatever else it flies. */
#ifndef UAVS_TESTS_FOLLOWER_H
#define UAVS_TESTS_FOLLOWER_H

#include "tests/support/trial.h"
#include "twin/fit/response.h"

/* Put this in the scenario. */
#define FOLLOWER_XML \
    "<station id='twin' at='0 0 0'><module id='response' kind='response'/></station>"

/* The library's x500, with any even number of rotors on its ring. */
struct uavs_airframe follower_airframe(size_t nrotors);

/* A report that gives nothing but a position. */
struct uavs_report follower_report(double time_s, struct uavs_vec3 position_m);

struct uavs_self follower_self(const struct trial *trial);

/* Syncs and predicts, beginning as an x500 if `first`. `predictions` may be NULL. */
void follower_take(const struct trial *trial, const struct uavs_report *report, bool first,
                   struct uavs_prediction *predictions);

#endif
