#include "extend/nodes/client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/nearest.h"
#include "extend/nodes/folder.h"

static const double patience_s = 0.05; /* before it says that it waits, and checks the connection */

bool uavs_lockstep_stop(struct uavs_lockstep *node, const char *format, ...)
{
    if (!uavs_lockstep_works(node)) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(node->error, sizeof node->error, format, arguments);
    va_end(arguments);
    if (node->running) {
        uavs_socket_send(
            node->socket, NULL,
            &(struct uavs_telegram){UAVS_T_FAIL, .strings = {uavs_string_of(node->error)}});
    }
    node->running = false;
    return false;
}

static bool succeeds(struct uavs_lockstep *node, enum uavs_status status)
{
    if (status == UAVS_OK) {
        return true;
    }
    if (node->err.count == 0) {
        return uavs_lockstep_stop(node, "out of memory");
    }
    const struct uavs_remark *remark = node->err.messages;
    return uavs_lockstep_stop(node, "%s%s%s", remark->file ? remark->file : "",
                              remark->file ? ": " : "", remark->text);
}

struct uavs_lockstep *uavs_lockstep_new(const char *address, const char *id)
{
    struct uavs_lockstep *node = calloc(1, sizeof *node);
    if (node) {
        node->timeout_s = 60;
        node->address = uavs_arena_text(&node->settings, address ? address : UAVS_DEFAULT_ADDRESS);
        node->id = uavs_arena_text(&node->settings, id ? id : "");
        succeeds(node, node->address && node->id ? UAVS_OK : UAVS_ENOMEM);
    }
    return node;
}

bool uavs_lockstep_use_keys(struct uavs_lockstep *node, const char *secret_file,
                            const char *run_file)
{
    if (!uavs_lockstep_works(node) || node->socket || !secret_file || !run_file) {
        return uavs_lockstep_stop(node, "give both keys, and before the node first joins");
    }
    struct uavs_error *err = &node->err;
    return succeeds(node, uavs_curve_key_read(&node->secret, UAVS_SECRET_KEY, secret_file, err)) &&
           succeeds(node, uavs_curve_key_read(&node->listeners, UAVS_PUBLIC_KEY, run_file, err));
}

bool uavs_lockstep_use_folder(struct uavs_lockstep *node, const char *folder)
{
    if (!uavs_lockstep_works(node)) {
        return false;
    }
    node->folder = folder ? uavs_arena_text(&node->settings, folder) : NULL;
    return succeeds(node, node->folder || !folder ? UAVS_OK : UAVS_ENOMEM);
}

bool uavs_lockstep_use_timeout(struct uavs_lockstep *node, double timeout_s)
{
    if (!uavs_lockstep_works(node) || !(timeout_s > 0)) {
        return uavs_lockstep_stop(node, "a timeout must be above 0 s");
    }
    node->timeout_s = timeout_s;
    return true;
}

/* A run may well end between a node's BYE and its next HELLO. */
static bool lose_run(struct uavs_lockstep *node)
{
    node->closed = !node->running && node->run.arguments;
    return !node->closed && uavs_lockstep_stop(node, "the run at %s has gone", node->address);
}

static bool heed(struct uavs_lockstep *node, const struct uavs_incoming *incoming)
{
    const struct uavs_telegram *telegram = &incoming->telegram;
    if (incoming->flaw) {
        return uavs_lockstep_stop(node, "the run sent %s", incoming->flaw);
    }
    if (telegram->type == UAVS_T_FAIL) {
        struct uavs_string reason = telegram->strings[0];
        node->running = false;
        return succeeds(node, uavs_fail(&node->err, UAVS_ERUN, UAVS_NOWHERE, "the run says: %.*s",
                                        (int)uavs_min((double)reason.size, sizeof node->error),
                                        reason.size > 0 ? reason.bytes : ""));
    }
    return true;
}

bool uavs_lockstep_hear(struct uavs_lockstep *node, const struct uavs_own_feed *awaited,
                        struct uavs_telegram *telegram)
{
    struct uavs_incoming incoming;
    bool connected = true;
    for (double heard_s = uavs_wall_s();;) {
        if (awaited && awaited != node->awaited && uavs_wall_s() - node->said_s >= patience_s) {
            node->awaited = awaited;
            uavs_socket_send(node->socket, NULL,
                             &(struct uavs_telegram){UAVS_T_WAITING, .numbers = {awaited->number}});
        }
        bool heard = uavs_socket_receive(node->socket, patience_s, &incoming);
        if (heard && !heed(node, &incoming)) {
            return false;
        }
        if (heard && incoming.telegram.type != UAVS_T_ALIVE) {
            *telegram = incoming.telegram;
            return true;
        }
        double now_s = uavs_wall_s();
        heard_s = heard ? now_s : heard_s;
        if (!heard && !connected) {
            return lose_run(node);
        }
        if (now_s - heard_s > node->timeout_s) {
            return uavs_lockstep_stop(node, "the run at %s has been silent for %s s", node->address,
                                      uavs_digits(node->timeout_s).text);
        }
        connected = uavs_socket_connected(node->socket, 0);
    }
}

static bool dial(struct uavs_lockstep *node)
{
    if (!succeeds(node, uavs_socket_dial(&node->socket, node->address, &node->secret,
                                         &node->listeners, &node->err))) {
        return false;
    }
    for (double began_s = uavs_wall_s(); !uavs_socket_connected(node->socket, patience_s);) {
        if (uavs_wall_s() - began_s > node->timeout_s) {
            return uavs_lockstep_stop(node,
                                      "no run at %s let this node in within %s s; start one, and "
                                      "check the address and keys",
                                      node->address, uavs_digits(node->timeout_s).text);
        }
    }
    return true;
}

static const char *copy(struct uavs_lockstep *node, struct uavs_string string)
{
    const char *text = uavs_arena_bytes(&node->arena, string.size ? string.bytes : "", string.size);
    succeeds(node, text ? UAVS_OK : UAVS_ENOMEM);
    return text ? text : "";
}

static bool hear_only(struct uavs_lockstep *node, enum uavs_telegram_type type,
                      struct uavs_telegram *telegram)
{
    return uavs_lockstep_hear(node, NULL, telegram) &&
           (telegram->type == type ||
            uavs_lockstep_stop(node, "the run sent a telegram out of turn"));
}

static bool hear_feed(struct uavs_lockstep *node)
{
    struct uavs_telegram told = {0};
    if (!hear_only(node, UAVS_T_FEED, &told)) {
        return false;
    }
    struct uavs_own_feed *feed = UAVS_APPEND(&node->arena, node->feeds, node->nfeeds);
    if (!feed) {
        return succeeds(node, UAVS_ENOMEM);
    }
    const int64_t *terms = told.numbers;
    *feed = (struct uavs_own_feed){
        {copy(node, told.strings[FEED_ID]), copy(node, told.strings[FEED_PEER]),
         copy(node, told.strings[FEED_COLUMNS]), 0, terms[FEED_SENDS], terms[FEED_DELAY]},
        terms[FEED_NUMBER],
        {terms[FEED_START], terms[FEED_PERIOD], terms[FEED_DELAY], terms[FEED_QUEUE],
         .loose = terms[FEED_LOOSE]},
        .lag_ns = 0,
    };
    feed->shown.ncolumns = uavs_words_count(feed->shown.columns);
    return uavs_lockstep_works(node);
}

static bool hear_part(struct uavs_lockstep *node)
{
    struct uavs_telegram told = {0};
    if (!hear_only(node, UAVS_T_PART, &told)) {
        return false;
    }
    struct uavs_lockstep_file *file = UAVS_APPEND(&node->arena, node->files, node->nfiles);
    if (!file) {
        return succeeds(node, UAVS_ENOMEM);
    }
    *file = (struct uavs_lockstep_file){copy(node, told.strings[PART_NAME]),
                                        copy(node, told.strings[PART_BYTES]),
                                        told.strings[PART_BYTES].size};
    if (strlen(file->name) != told.strings[PART_NAME].size || !uavs_is_inward_name(file->name)) {
        return uavs_lockstep_stop(node, "the run sent a file whose name leads out of the folder");
    }
    return uavs_lockstep_works(node) &&
           (!node->folder || succeeds(node, uavs_write_below(node->folder, file->name, file->bytes,
                                                             file->size, &node->err)));
}

static void forget_run(struct uavs_lockstep *node)
{
    for (size_t i = 0; i < node->nfeeds; i++) {
        uavs_feedline_free(&node->feeds[i].line);
    }
    free(node->delivered);
    uavs_arena_free(&node->arena);
    node->feeds = NULL;
    node->files = NULL;
    node->delivered = NULL;
    node->awaited = NULL;
    node->nfeeds = node->nfiles = 0;
    node->turn = (struct uavs_lockstep_turn){0};
    node->over = false;
}

static bool enter_run(struct uavs_lockstep *node, const struct uavs_telegram *run)
{
    const int64_t *numbers = run->numbers;
    forget_run(node);
    node->running = true;
    node->run =
        (struct uavs_lockstep_run){(uint64_t)numbers[RUN_SEED], (uint64_t)numbers[RUN_REPLICATION],
                                   numbers[RUN_END], copy(node, run->strings[0])};
    bool works = uavs_lockstep_works(node);
    for (int64_t i = 0; works && i < numbers[RUN_FEEDS]; i++) {
        works = hear_feed(node);
    }
    for (int64_t i = 0; works && i < numbers[RUN_PARTS]; i++) {
        works = hear_part(node);
    }
    return works;
}

const struct uavs_lockstep_run *uavs_lockstep_join(struct uavs_lockstep *node)
{
    if (node && node->running) {
        uavs_lockstep_stop(node, "it asked for another run before this one's end");
    }
    if (!uavs_lockstep_works(node) || node->closed || (!node->socket && !dial(node))) {
        return NULL;
    }
    struct uavs_telegram telegram = {
        UAVS_T_HELLO, {UAVS_PROTOCOL_VERSION}, {uavs_string_of(node->id)}};
    uavs_socket_send(node->socket, NULL, &telegram);
    /* Anything else is left over from the last run. */
    while (!node->closed && uavs_lockstep_hear(node, NULL, &telegram)) {
        if (telegram.type == UAVS_T_RUN) {
            return enter_run(node, &telegram) ? &node->run : NULL;
        }
        node->closed = telegram.type == UAVS_T_CLOSE;
    }
    return NULL;
}

const struct uavs_lockstep_feed *uavs_lockstep_find(struct uavs_lockstep *node, const char *id)
{
    struct uavs_nearest nearest = {.wanted = id};
    for (size_t i = 0; node && i < node->nfeeds; i++) {
        if (strcmp(node->feeds[i].shown.id, id) == 0) {
            return &node->feeds[i].shown;
        }
        uavs_nearest_offer(&nearest, node->feeds[i].shown.id);
    }
    uavs_lockstep_stop(node, "this node has no feed \"%s\"; %s", id,
                       nearest.offered ? uavs_nearest_hint(&nearest) : "add a <feed>");
    return NULL;
}

int uavs_lockstep_column(const struct uavs_lockstep_feed *feed, const char *name)
{
    return feed ? uavs_words_find(feed->columns, name) : -1;
}

const struct uavs_lockstep_file *uavs_lockstep_part(const struct uavs_lockstep *node, size_t index)
{
    return node && index < node->nfiles ? &node->files[index] : NULL;
}

void uavs_lockstep_fail(struct uavs_lockstep *node, const char *reason)
{
    uavs_lockstep_stop(node, "%s", reason && *reason ? reason : "it gave no reason");
}

const char *uavs_lockstep_error(const struct uavs_lockstep *node)
{
    return !node ? "out of memory" : node->error[0] ? node->error : NULL;
}

void uavs_lockstep_free(struct uavs_lockstep *node)
{
    if (!node) {
        return;
    }
    uavs_lockstep_stop(node, "it closed before the run's end");
    uavs_socket_close(node->socket);
    forget_run(node);
    uavs_arena_free(&node->settings);
    uavs_error_free(&node->err);
    free(node);
}
