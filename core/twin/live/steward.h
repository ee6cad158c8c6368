/* Takes a history through a feed, whether that is growing or was recorded: it delivers what
 * arrives, carries out the lines, and has the decisions taken. */
#ifndef UAVS_TWIN_LIVE_STEWARD_H
#define UAVS_TWIN_LIVE_STEWARD_H

#include "model/flight.h"
#include "model/sets.h"
#include "telemetry/feed.h"
#include "twin/live/hooks.h"

/* None of this bears on the state but `changes`, which follow from the lines alone. */
struct uavs_live_steward {
    struct uavs_steward steward;
    struct uavs_model *model;
    struct uavs_model_source source;
    const struct uavs_fleet *fleet;
    struct uavs_feed *feed;
    struct uavs_watch *watch; /* of the tick in hand */
    size_t line;              /* that is being carried out */

    /* The decision that is under way. */
    bool deciding;
    int64_t fork_ns;
    struct uavs_trial *trials;
    double *means;

    /* The `set` lines that the scenario can take, among the first `judged` lines. */
    size_t *changes;
    size_t nchanges, judged;

    double errors_m[UAVS_SYSTEM_IDS];
};

static inline struct uavs_live_steward *uavs_steward_of(const struct uavs_model *model)
{
    return model->steward->context;
}

/* In view.c. */

struct uavs_live_view uavs_steward_view(const struct uavs_live_steward *steward);

/* Between ticks: adds an event to the results. */
void uavs_steward_tell(const struct uavs_live_steward *steward, const char *vehicle,
                       const char *kind, const char *detail);

/* The first line that is no earlier than a time, or `nlines`. */
size_t uavs_first_line_from(const struct uavs_feed *feed, int64_t time_ns);

/* What follows a line's verb, or NULL if it has another. */
static inline const char *uavs_after_verb(const char *line, const char *verb)
{
    size_t length = strlen(verb);
    return strncmp(line, verb, length) == 0 && line[length] == ' ' ? line + length + 1 : NULL;
}

/* In verbs.c: carries out a line, between ticks. */
void uavs_steward_obey(struct uavs_live_steward *steward, size_t line);

/* In changes.c: the line "set NAME=VALUE", without its verb. */
void uavs_steward_set(struct uavs_live_steward *steward, const char *rest);

/* In decisions.c. */

/* It is time for a decision. One is passed over while another is under way. */
enum uavs_status uavs_steward_fork(struct uavs_live_steward *steward, struct uavs_flier *flier,
                                   struct uavs_error *err);

/* The lines "decided FORK_NS" and "undecided FORK_NS REASON", without their verbs. */
void uavs_steward_decided(struct uavs_live_steward *steward, const char *rest);
void uavs_steward_undecided(struct uavs_live_steward *steward, const char *rest);

/* In a live run: writes one of those lines once the futures are flown, or at once if it `ends`. */
void uavs_steward_collect(struct uavs_live_steward *steward, bool ends);

#endif
