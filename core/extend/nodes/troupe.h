/* The troupe: a scenario's <node>, <role> and <feed> elements, compiled. It is part of the model.
 */
#ifndef UAVS_EXTEND_NODES_TROUPE_H
#define UAVS_EXTEND_NODES_TROUPE_H

#include "model/builder.h"

enum { UAVS_THE_RUN = -1 }; /* in place of an actor's number */

struct uavs_actor {
    const char *id, *arguments;
    struct uavs_where where;
    int64_t delay_ns;
    struct uavs_resource *files; /* of its role, by the names that it is given */
    size_t nfiles;
};

#define UAVS_CARGO_CHOICES "senses commands motion values mail bytes"

enum uavs_cargo {
    UAVS_CARRIES_SENSES,
    UAVS_CARRIES_COMMANDS,
    UAVS_CARRIES_MOTION,
    UAVS_CARRIES_VALUES,
    UAVS_CARRIES_MAIL,
    UAVS_CARRIES_BYTES,
};

struct uavs_tap {
    const struct uavs_module *module;
    int field;
};

struct uavs_node_feed {
    const char *id;
    struct uavs_where where;
    const struct uavs_node *element; /* only while the model is built */
    int from, to;                    /* actors, or UAVS_THE_RUN */
    const char *from_name, *to_name; /* as written */
    enum uavs_cargo cargo;
    int64_t start_ns, period_ns, delay_ns, queue;

    /* Where one end is the run, a message is letters, or rows of numbers for its entities. */
    struct uavs_system *system;
    int64_t member;      /* or UAVS_ALL_MEMBERS */
    const char *columns; /* as words */
    size_t ncolumns;
    const struct uavs_module *module; /* the helm, what moves, the values' holder or the mailbox */
    const struct uavs_module *liaison, *rangefinder;
    const char *fields; /* as written */
    struct uavs_tap *taps;
    size_t ntaps;
};

struct uavs_troupe {
    struct uavs_actor *actors;
    size_t nactors;
    /* In the order that settles ties: those from the run, those between nodes, and those to the
     * run; and then as in the file. */
    struct uavs_node_feed *feeds;
    size_t nfeeds;
};

/* The node's number, or -1. */
int uavs_troupe_find(const struct uavs_troupe *troupe, const char *id);

/* The asset that loading gives a <file>. */
struct uavs_role_file {
    const char *path;
    struct uavs_resource stored;
};

extern const struct uavs_element uavs_node_element, uavs_role_element, uavs_file_element;
extern const struct uavs_element uavs_feed_element;
extern const struct uavs_kind uavs_puppet_kind, uavs_liaison_kind;

#endif
