/* A live run's link and recording, and its hooks (uavs-live(7)).
 *
 *     uavs_live_open()      then uavs_twin_attach_live(), which waits for the first position
 *     fly one history of that spec, in this process
 *     uavs_live_finish(), uavs_live_close()
 *
 * For the replay of a recording, add only the hooks, and point the feed's `live` at it. */
#ifndef UAVS_TWIN_LIVE_LISTENER_H
#define UAVS_TWIN_LIVE_LISTENER_H

#include <signal.h>

#include "telemetry/feed.h"
#include "telemetry/wire/wire.h"
#include "twin/live/adviser.h"
#include "twin/live/hooks.h"

enum { UAVS_MOST_HOOKS = 16 };

/* Start from {0}, set `stop`, and add any hooks. */
struct uavs_live {
    const volatile sig_atomic_t *stop; /* ends the run in good order */
    struct uavs_live_hooks hooks[UAVS_MOST_HOOKS];
    size_t nhooks;

    struct uavs_wire *wire; /* NULL in a replay */
    struct uavs_recorder *recorder;
    struct uavs_feed *feed;
    struct uavs_adviser adviser;
    bool is_recording;        /* no write has failed */
    bool has_begun;           /* the hooks have */
    double received_s;        /* of the latest frame */
    double stopped_s;         /* when `stop` was first seen; else 0 */
    double longest_wait_s;    /* of any frame, until it was read */
    enum uavs_status failure; /* of uavs_live_write() */
};

#define UAVS_CALL_HOOKS(live, name, ...)                       \
    for (const struct uavs_live_hooks *hooks_ = (live)->hooks; \
         hooks_ < (live)->hooks + (live)->nhooks; hooks_++) {  \
        if (hooks_->name) {                                    \
            hooks_->name(hooks_->context, __VA_ARGS__);        \
        }                                                      \
    }

/* They are called in the order in which they were added. */
void uavs_live_add_hooks(struct uavs_live *live, struct uavs_live_hooks hooks);

/* Opens the link, and then the recording, which must be a new file. The path is not copied. Close
 * the run whether or not this succeeds. */
enum uavs_status uavs_live_open(struct uavs_live *live, const struct uavs_wire_options *link,
                                const char *recording_path, struct uavs_error *err);

/* Pushes frames into the feed until it has its first position. It is an error to be stopped first.
 */
enum uavs_status uavs_live_begin(struct uavs_live *live, struct uavs_feed *feed,
                                 struct uavs_error *err);

/* Gives a frame that has come. Else it waits a while for one, but not past `end_ns` on the run's
 * clock; once that has passed it sets `is_over`, and no frame will be stamped before it. */
bool uavs_live_await(struct uavs_live *live, int64_t end_ns, struct uavs_wire_heard *heard,
                     bool *is_over);

/* Whether the run is to end with the tick that lasts until `end_ns`. After `stop`, it goes on
 * through the frames that had come by then, for a few seconds at most. */
bool uavs_live_must_end(struct uavs_live *live, int64_t end_ns);

/* After the flight: ends the hooks, completes the recording, and warns of what was dropped. */
enum uavs_status uavs_live_finish(struct uavs_live *live, struct uavs_error *err);

void uavs_live_close(struct uavs_live *live);

#endif
