/* The records of a ULog (docs.px4.io/main/en/dev_log/ulog_file_format.html). */
#include "base/text.h"
#include "telemetry/bytes.h"
#include "telemetry/px4.h"
#include "telemetry/ulog_layout.h"

#include <stdio.h>
#include <stdlib.h>

enum { FILE_HEADER = 16, RECORD_HEADER = 3, ID_BYTES = 2, APPENDICES = 3, MAX_NAME = 128 };

static const uint8_t magic[] = {'U', 'L', 'o', 'g', 0x01, 0x12, 0x35};

struct subscription {
    struct uavs_ulog_size size;        /* all 0 if there is none */
    struct uavs_topic_layout *binding; /* or NULL */
};

struct ulog {
    struct uavs_intake *intake;
    struct uavs_px4 px4;
    struct uavs_ulog_formats formats;
    struct subscription *subscriptions; /* by id */
    size_t nsubscriptions, capacity;
    int64_t appended[APPENDICES]; /* offsets at which a record starts, whatever came before */
    size_t dropouts;
    double dropout_ms;
};

static bool sniff(const uint8_t *head, size_t size)
{
    return size >= sizeof magic && memcmp(head, magic, sizeof magic) == 0;
}

static enum uavs_status read_flags(struct ulog *log, const uint8_t *body, size_t size)
{
    enum { INCOMPATIBLE = 8, OFFSETS = 16, BYTES = 40, APPENDED = 1 };
    if (size < BYTES) {
        return UAVS_OK;
    }
    uint64_t flags = uavs_u64_at(body + INCOMPATIBLE);
    if (flags & ~(uint64_t)APPENDED) {
        return uavs_fail(log->intake->err, UAVS_EINPUT, UAVS_IN_FILE(log->intake->log->path),
                         "this ULog is marked as incompatible with the version that we read; "
                         "export its positions as CSV");
    }
    for (size_t i = 0; flags && i < APPENDICES; i++) {
        log->appended[i] = (int64_t)uavs_u64_at(body + OFFSETS + i * sizeof(uint64_t));
    }
    return UAVS_OK;
}

/* The body is a length, a key such as "int32_t MAV_TYPE", and the value. */
static enum uavs_status read_parameter(struct ulog *log, const uint8_t *body, size_t size)
{
    const char *key = (const char *)body + 1;
    const char *space = size > 0 && body[0] < size ? memchr(key, ' ', body[0]) : NULL;
    struct uavs_slot slot;
    if (!space || !uavs_ulog_basic_type(key, (size_t)(space - key), &slot)) {
        return UAVS_OK;
    }
    slot.offset = 1 + (size_t)body[0];
    return uavs_latest_parameter(&log->px4.latest, space + 1, (size_t)(key + body[0] - space - 1),
                                 uavs_slot_read(&slot, body, size));
}

static enum uavs_status subscribe(struct ulog *log, const uint8_t *body, size_t size)
{
    enum { INSTANCE = 0, ID = 1, NAME = 3 };
    if (size <= NAME) {
        return UAVS_OK;
    }
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)(size - NAME), (const char *)body + NAME);
    struct uavs_topic_layout binding = {
        .topic = body[INSTANCE] == 0 ? uavs_topic_named(uavs_px4_topics, name) : NULL};
    struct uavs_ulog_size sizes;
    if (!uavs_ulog_lay_out(&log->formats, name, &binding, &sizes)) {
        uavs_intake_drop(log->intake, 1, "topic", "without a sound definition");
        binding.topic = NULL;
        sizes = (struct uavs_ulog_size){0, UINT16_MAX};
    }

    size_t id = uavs_u16_at(body + ID);
    if (!UAVS_RESERVE(log->subscriptions, log->capacity, id + 1)) {
        return uavs_no_memory(log->intake->err);
    }
    while (log->nsubscriptions <= id) {
        log->subscriptions[log->nsubscriptions++] = (struct subscription){0};
    }
    struct subscription *subscription = &log->subscriptions[id];
    free(subscription->binding);
    *subscription = (struct subscription){.size = sizes};
    if (binding.topic) {
        subscription->binding = malloc(sizeof binding);
        if (!subscription->binding) {
            return uavs_no_memory(log->intake->err);
        }
        *subscription->binding = binding;
    }
    return UAVS_OK;
}

/* `time` is where the time is; the text follows it. */
static enum uavs_status read_text(struct ulog *log, const uint8_t *body, size_t size, size_t time)
{
    size_t text = time + sizeof(uint64_t);
    if (size <= text) {
        return UAVS_OK;
    }
    log->px4.latest.now_ns = uavs_log_time_ns((double)uavs_u64_at(body + time), UAVS_NS_PER_US);
    return uavs_latest_status(&log->px4.latest, (const char *)body + text, size - text);
}

static enum uavs_status read_record(struct ulog *log, int type, const uint8_t *body, size_t size)
{
    enum { AFTER_LEVEL = 1, AFTER_LEVEL_AND_TAG = 3 };
    switch (type) {
    case 'D': {
        const struct uavs_topic_layout *binding = log->subscriptions[uavs_u16_at(body)].binding;
        return binding ? uavs_topic_hear(binding, &log->px4, body + ID_BYTES, size - ID_BYTES)
                       : UAVS_OK;
    }
    case 'F':
        return uavs_ulog_define(&log->formats, (const char *)body, size)
                   ? UAVS_OK
                   : uavs_no_memory(log->intake->err);
    case 'A':
        return subscribe(log, body, size);
    case 'P':
        return read_parameter(log, body, size);
    case 'L':
        return read_text(log, body, size, AFTER_LEVEL);
    case 'C':
        return read_text(log, body, size, AFTER_LEVEL_AND_TAG);
    case 'O':
        log->dropouts++;
        log->dropout_ms += size >= sizeof(uint16_t) ? uavs_u16_at(body) : 0;
        return UAVS_OK;
    case 'B':
        return uavs_stream_offset(log->intake->stream) == FILE_HEADER ? read_flags(log, body, size)
                                                                      : UAVS_OK;
    default:
        return UAVS_OK;
    }
}

/* Whether a data record of a known id and of the right size starts here. */
static bool is_data(const struct ulog *log, const uint8_t *at, size_t have)
{
    if (have < RECORD_HEADER + ID_BYTES || at[2] != 'D' || uavs_u16_at(at) < ID_BYTES) {
        return false;
    }
    size_t id = uavs_u16_at(at + RECORD_HEADER), size = (size_t)uavs_u16_at(at) - ID_BYTES;
    const struct uavs_ulog_size *sizes =
        id < log->nsubscriptions ? &log->subscriptions[id].size : NULL;
    return sizes && sizes->most > 0 && size >= sizes->least && size <= sizes->most;
}

static bool is_type(int letter)
{
    return letter >= 'A' && letter <= 'Z';
}

/* Nothing vouches for the size of a record other than data, so another must follow it. */
static bool is_other_record(const uint8_t *at, size_t have)
{
    size_t next = RECORD_HEADER + (size_t)uavs_u16_at(at);
    return is_type(at[2]) && at[2] != 'D' &&
           (have < next + RECORD_HEADER || is_type(at[next + 2]) || next < UINT8_MAX);
}

/* The bytes at hand, up to the next appended part: the record before one may be cut short. */
static size_t peek(const struct ulog *log)
{
    struct uavs_stream *stream = log->intake->stream;
    size_t have = uavs_stream_peek(stream, UINT16_MAX + 2 * RECORD_HEADER);
    int64_t offset = uavs_stream_offset(stream);
    for (size_t i = 0; i < APPENDICES; i++) {
        if (log->appended[i] > offset && log->appended[i] - offset < (int64_t)have) {
            have = (size_t)(log->appended[i] - offset);
        }
    }
    return have;
}

/* Whether a definition or a parameter starts here, as far as its first letters show. */
static bool is_definition(const uint8_t *at, size_t have)
{
    enum { LETTERS = 4 };
    size_t name = RECORD_HEADER + (at[2] == 'P' ? 1 : at[2] == 'A' ? 3 : 0);
    bool likely = have >= name + LETTERS && (at[2] == 'F' || at[2] == 'P' || at[2] == 'A');
    for (size_t i = name; likely && i < name + LETTERS; i++) {
        likely = at[i] >= '0' && at[i] <= 'z';
    }
    size_t next = RECORD_HEADER + (size_t)uavs_u16_at(at);
    return likely && have >= next + RECORD_HEADER && is_type(at[next + 2]);
}

static void resynchronise(struct ulog *log, bool torn)
{
    struct uavs_stream *stream = log->intake->stream;
    size_t skipped = 0, have = peek(log);
    bool found = false;
    while (!found && have > 0) {
        stream->at++;
        skipped++;
        have = have > 1 ? peek(log) : 0;
        found = have > RECORD_HEADER &&
                (is_data(log, stream->at, have) || is_definition(stream->at, have));
    }
    if (torn && !found) {
        uavs_intake_drop(log->intake, 1, "record", "cut off by the end of the log");
    } else {
        uavs_intake_drop(log->intake, skipped, "byte", "of damaged records");
    }
}

static enum uavs_status read_records(struct ulog *log)
{
    struct uavs_stream *stream = log->intake->stream;
    if (uavs_stream_peek(stream, FILE_HEADER) < FILE_HEADER) {
        return UAVS_OK;
    }
    stream->at += FILE_HEADER;
    for (size_t have; (have = peek(log)) > 0;) {
        const uint8_t *at = stream->at;
        bool headed = have >= RECORD_HEADER + ID_BYTES;
        bool sound = headed && (is_data(log, at, have) || is_other_record(at, have));
        size_t size = sound ? uavs_u16_at(at) : 0;
        if (sound && RECORD_HEADER + size <= have) {
            uavs_stream_fence(stream, at + RECORD_HEADER + size);
            UAVS_TRY(read_record(log, at[2], at + RECORD_HEADER, size));
            stream->at += RECORD_HEADER + size;
        } else {
            resynchronise(log, sound || !headed);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_ulog(struct uavs_intake *intake)
{
    struct ulog log = {.intake = intake};
    UAVS_TRY(uavs_px4_start(&log.px4, intake));
    enum uavs_status status = read_records(&log);
    if (log.dropouts > 0) {
        uavs_warn(intake->err, UAVS_IN_FILE(intake->log->path),
                  "the logger itself lost %.0f ms of data, in %zu dropout%s", log.dropout_ms,
                  log.dropouts, uavs_plural(log.dropouts));
    }
    for (size_t i = 0; i < log.nsubscriptions; i++) {
        free(log.subscriptions[i].binding);
    }
    free(log.subscriptions);
    uavs_arena_free(&log.formats.arena);
    return status;
}

const struct uavs_log_reader uavs_ulog_format = {
    .name = "ULog",
    .sniff = sniff,
    .read = read_ulog,
    .fallbacks = UAVS_PX4_GLOBAL,
};
