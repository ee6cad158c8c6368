/* A module kind: a constant table of fields and functions. CONTRIBUTING.md walks through one. */
#ifndef UAVS_ENGINE_KIND_H
#define UAVS_ENGINE_KIND_H

#include "base/error.h"
#include "base/memory.h"
#include "engine/ends.h"
#include "engine/field.h"

struct uavs_audit;
struct uavs_batch;
struct uavs_event;
struct uavs_module;
struct uavs_self;
struct uavs_state;

/* A growable array of records that all instances of a module share. A record is a struct of 8-byte
 * members, so it has no padding, and `columns` names them in order. */
struct uavs_pool_type {
    const char *name;
    const char *columns;
    size_t size;  /* of a record, in bytes */
    size_t limit; /* a run that needs more records fails */
    bool cache;   /* its contents change no result, and are left out of the fingerprint */
};

/* Which way a figure gets worse. */
enum uavs_worse { UAVS_EITHER_WAY, UAVS_IF_MORE, UAVS_IF_LESS };

/* A figure for each run. Its column is "GROUP.name", for the swarm or world that has the module. */
struct uavs_metric {
    const char *name;
    const char *unit;
    const char *help;
    enum uavs_worse worse;
    bool whole;
    bool share;  /* from 0 to 1 */
    bool global; /* the column is the name alone */
};

/* Rows that a kind records as a run goes, for a table of that name in the results. Its columns are
 * t_s, then `label`, which is text, and then these, which are numbers or choices. */
struct uavs_record_type {
    const char *name;
    const char *label;
    const struct uavs_field *fields;
    size_t nfields;
    bool measured; /* it holds wall time, so it is recorded only on request */
};

struct uavs_kind {
    const char *name;
    const char *help;
    const struct uavs_field *fields;
    size_t nfields;
    const struct uavs_pool_type *pools;
    size_t npools;
    const struct uavs_metric *metrics;
    size_t nmetrics;
    const struct uavs_record_type *const *records;
    size_t nrecords;

    bool is_world;     /* one instance, which updates after every system */
    bool internal;     /* only an element of its own makes one; <module kind> cannot */
    const char *world; /* the kind of the one world whose children these are, or NULL */
    double period_s;   /* the longest default period; 0 for each sub-step */

    /* Every function is optional. */

    /* The input that an output of this module always repeats, or -1. The two may then share their
     * room, so that an update has nothing to copy. */
    int (*echoed)(const struct uavs_module *module, int output);
    /* Checks the settings, and may point module->setup at constants made from them. */
    enum uavs_status (*prepare)(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err);
    /* Fills the module's pools, before any entity exists. */
    void (*reset)(struct uavs_state *state, const struct uavs_module *module);
    /* An instance has been spawned, or a parameter of it has changed. */
    void (*tune)(const struct uavs_self *self);
    /* An instance has been spawned and tuned, and so have the modules that update before it. */
    void (*start)(const struct uavs_self *self);
    /* Advances some instances to batch->now_ns. Except in a world, they must not affect each other
     * or another entity. */
    void (*update)(const struct uavs_batch *batch);
    void (*event)(const struct uavs_self *self, const struct uavs_event *event);
    /* The state has been forked, and state->fork says how: count the metrics afresh and, in a
     * future, draw from whatever is uncertain. The streams are new by then. */
    void (*fork)(const struct uavs_self *self);
    /* Whether a run that lasts until it is done must go on. */
    bool (*busy)(const struct uavs_batch *batch);
    /* Gives each metric, over every instance; NaN for no value. */
    void (*measure)(const struct uavs_batch *batch, double *metrics);
    /* A traced history has been sampled, perhaps for the first time: record what a picture of it
     * needs beside the trace. It may change nothing but a pool that is a cache. */
    void (*depict)(const struct uavs_batch *batch, bool first);
    /* Makes the module a source of latencies. It names the pool of int64_t counts that is its dense
     * histogram (base/histogram.h). */
    const struct uavs_pool_type *latency;
    /* Appends what a world keeps of each sender and receiver. False when memory runs out. */
    bool (*ends)(const struct uavs_self *self, struct uavs_arena *arena, struct uavs_ends *ends);
    /* Whether the module's fields, pools and events, which have come from outside, are safe to go
     * on with. A kind needs it if it keeps an index or a time there; see audit.h. */
    bool (*audit)(struct uavs_audit *audit, const struct uavs_batch *batch);
};

enum { UAVS_MOST_FUSED = 4 };

/* One function that stands in for the updates of one module of each of several kinds, where they
 * follow each other in the schedule, round after round. It must change no bit of the result. */
struct uavs_fusion {
    const struct uavs_kind *kinds[UAVS_MOST_FUSED];
    size_t nkinds;
    /* How many it stands in for, of `nupdates` that go round these modules; 0 for none. */
    size_t (*takes)(const struct uavs_module *const *modules, size_t nupdates);
    /* `parts` are the batches of the first round. */
    void (*update)(const struct uavs_batch *parts, size_t nupdates);
    /* Optional: whether `update` would do the same to an instance of either of two modules of one
     * kind and period, in whichever lane it were. They may then share lanes (see convoy.h). */
    bool (*alike)(const struct uavs_module *a, const struct uavs_module *b);
};

#define UAVS_FIELDS(table) .fields = (table), .nfields = UAVS_COUNT(table)
#define UAVS_POOLS(table) .pools = (table), .npools = UAVS_COUNT(table)
#define UAVS_RECORDS(table) .records = (table), .nrecords = UAVS_COUNT(table)
#define UAVS_METRICS(table) .metrics = (table), .nmetrics = UAVS_COUNT(table)

/* The place of the named field in a table, or -1. */
int uavs_field_find(const struct uavs_field *fields, size_t nfields, const char *name);

#endif
