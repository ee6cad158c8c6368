/* The records of ArduPilot's DataFlash logs: binary, and the text that ground stations make of
 * them. In both, FMT records define the others. */
#include "telemetry/ardupilot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"

enum {
    HEAD_1 = 0xA3,
    HEAD_2 = 0x95,
    HEADER = 3, /* those two, and the type */
    TYPES = 256,
    FMT = 128,
    FMT_BYTES = 89,
    NAME_BYTES = 4,
    LETTERS_BYTES = 16,
    COLUMNS_BYTES = 64,
    MAX_CELLS = 32,
};

struct definition {
    char name[NAME_BYTES + 1];
    size_t length; /* with the header; 0 if undefined */
    size_t columns;
    struct uavs_topic_layout binding;
};

struct dataflash {
    struct uavs_intake *intake;
    struct uavs_ardupilot pilot;
    struct definition types[TYPES];
    uint8_t wanted[TYPES]; /* the types that have a topic */
    size_t nwanted;
};

/* From AP_Logger/LogStructure.h. Its size is 0 for an unknown letter. */
static struct uavs_slot slot_of(char letter)
{
    static const struct {
        char letter;
        enum uavs_scalar type;
        size_t size;
        double scale;
    } letters[] = {
        {'b', UAVS_SCALAR_I8, 1, 1},     {'B', UAVS_SCALAR_U8, 1, 1},
        {'h', UAVS_SCALAR_I16, 2, 1},    {'H', UAVS_SCALAR_U16, 2, 1},
        {'i', UAVS_SCALAR_I32, 4, 1},    {'I', UAVS_SCALAR_U32, 4, 1},
        {'q', UAVS_SCALAR_I64, 8, 1},    {'Q', UAVS_SCALAR_U64, 8, 1},
        {'f', UAVS_SCALAR_F32, 4, 1},    {'d', UAVS_SCALAR_F64, 8, 1},
        {'c', UAVS_SCALAR_I16, 2, 0.01}, {'C', UAVS_SCALAR_U16, 2, 0.01},
        {'e', UAVS_SCALAR_I32, 4, 0.01}, {'E', UAVS_SCALAR_U32, 4, 0.01},
        {'L', UAVS_SCALAR_I32, 4, 1e-7}, {'M', UAVS_SCALAR_U8, 1, 1},
        {'n', UAVS_SCALAR_TEXT, 4, 1},   {'N', UAVS_SCALAR_TEXT, 16, 1},
        {'Z', UAVS_SCALAR_TEXT, 64, 1},  {'a', UAVS_SCALAR_NONE, 64, 1},
        {'g', UAVS_SCALAR_NONE, 2, 1},
    };
    for (size_t i = 0; i < UAVS_COUNT(letters); i++) {
        if (letters[i].letter == letter) {
            return (struct uavs_slot){
                .type = letters[i].type, .size = letters[i].size, .scale = letters[i].scale};
        }
    }
    return (struct uavs_slot){0};
}

/* Splits a line at its commas, in place, and trims the cells. The last of `most` takes the rest. */
static size_t split(char *line, char **cells, size_t most)
{
    size_t count = 0;
    while (line && count < most) {
        while (*line == ' ') {
            line++;
        }
        cells[count++] = line;
        line = count < most ? strchr(line, ',') : NULL;
        if (line) {
            *line++ = '\0';
        }
    }
    return count;
}

static void list_wanted(struct dataflash *log)
{
    log->nwanted = 0;
    for (size_t type = 0; type < TYPES; type++) {
        if (log->types[type].binding.topic) {
            log->wanted[log->nwanted++] = (uint8_t)type;
        }
    }
}

/* Gives the size that the letters add up to, with the header. `columns` is overwritten. */
static size_t lay_out(struct definition *definition, const char *name, const char *letters,
                      char *columns)
{
    char *names[MAX_CELLS];
    size_t nnames = split(columns, names, MAX_CELLS), offset = 0;
    *definition = (struct definition){.columns = strlen(letters),
                                      .binding.topic = uavs_ardupilot_topic(name)};
    snprintf(definition->name, sizeof definition->name, "%s", name);
    for (size_t i = 0; letters[i]; i++) {
        struct uavs_slot slot = slot_of(letters[i]);
        slot.offset = offset;
        slot.column = i;
        offset += slot.size;
        if (i < nnames) {
            uavs_topic_offer(&definition->binding, names[i], slot);
        }
    }
    return HEADER + offset;
}

static void define_binary(struct dataflash *log, const uint8_t *body)
{
    enum { TYPE, LENGTH, NAME, LETTERS = NAME + NAME_BYTES, COLUMNS = LETTERS + LETTERS_BYTES };
    char name[NAME_BYTES + 1] = "", letters[LETTERS_BYTES + 1] = "",
                           columns[COLUMNS_BYTES + 1] = "";
    memcpy(name, body + NAME, NAME_BYTES);
    memcpy(letters, body + LETTERS, LETTERS_BYTES);
    memcpy(columns, body + COLUMNS, COLUMNS_BYTES);
    log->pilot.restarted |= log->types[body[TYPE]].columns > 0;
    if (body[TYPE] == FMT || body[LENGTH] < HEADER) {
        return;
    }
    struct definition definition;
    if (lay_out(&definition, name, letters, columns) > body[LENGTH]) {
        uavs_intake_drop(log->intake, 1, "definition", "with more fields than bytes");
        definition.binding.topic = NULL;
    }
    definition.length = body[LENGTH];
    log->types[body[TYPE]] = definition;
}

static bool is_head(const uint8_t *at)
{
    return at[0] == HEAD_1 && at[1] == HEAD_2;
}

static bool sniff_binary(const uint8_t *head, size_t size)
{
    static const uint8_t first[] = {HEAD_1, HEAD_2, FMT, FMT, FMT_BYTES, 'F', 'M', 'T'};
    return (size >= HEADER && memcmp(head, first, HEADER) == 0) ||
           memmem(head, size, first, sizeof first);
}

/* There is no checksum. A record that has lost its end shows by another that starts within it,
 * where none follows it. */
static bool is_whole(const struct dataflash *log, const uint8_t *at, size_t length, size_t have)
{
    if (have < length + HEADER || is_head(at + length)) {
        return true;
    }
    for (size_t i = HEADER; i < length; i++) {
        if (is_head(at + i) && log->types[at[i + 2]].length > 0) {
            return false;
        }
    }
    return true;
}

static enum uavs_status read_records(struct dataflash *log)
{
    struct uavs_stream *stream = log->intake->stream;
    size_t damaged = 0, blank = 0; /* flash that was never written is all 0 or all 1 bits */
    log->types[FMT].length = FMT_BYTES;
    for (size_t have; (have = uavs_stream_peek(stream, UINT8_MAX + HEADER)) > 0;) {
        const uint8_t *at = stream->at;
        const struct definition *type = have >= HEADER && is_head(at) ? &log->types[at[2]] : NULL;
        if (type ? type->length > have : have < HEADER && at[0] == HEAD_1) {
            uavs_intake_drop(log->intake, 1, "record", "cut off by the end of the log");
            break;
        }
        if (!type || type->length == 0 || !is_whole(log, at, type->length, have)) {
            blank = at[0] == 0 || at[0] == UINT8_MAX ? blank + 1 : 0;
            damaged++;
            stream->at++;
            continue;
        }
        blank = 0;
        stream->at += type->length;
        uavs_stream_fence(stream, stream->at);
        if (at[2] == FMT) {
            define_binary(log, at + HEADER);
        } else if (type->binding.topic) {
            UAVS_TRY(
                uavs_topic_hear(&type->binding, &log->pilot, at + HEADER, type->length - HEADER));
        }
    }
    uavs_intake_drop(log->intake, damaged - blank, "byte", "of damaged records");
    return UAVS_OK;
}

/* Some line starts with FMT; the first may follow a byte-order mark. */
static bool sniff_text(const uint8_t *head, size_t size)
{
    enum { MARK_BYTES = 3 };
    static const char line[] = "\nFMT,";
    const uint8_t *first = memmem(head, size, line + 1, strlen(line + 1));
    return first && (first - head <= MARK_BYTES || memmem(head, size, line, strlen(line)));
}

/* A cell that is not wholly a number is NaN. */
static double number_in(const char *cell)
{
    const char *end;
    double number = uavs_decimal_read(cell, &end);
    return end != cell && (!*end || !end[strspn(end, " ")]) ? number : NAN;
}

static void define_text(struct dataflash *log, char *rest)
{
    enum { TYPE, LENGTH, NAME, LETTERS, COLUMNS, CELLS };
    char *cells[CELLS];
    int type = split(rest, cells, CELLS) == CELLS ? uavs_code(number_in(cells[TYPE])) : -1;
    if (type >= 0 && type < TYPES && strlen(cells[LETTERS]) <= MAX_CELLS) {
        log->pilot.restarted |= log->types[type].columns > 0;
        lay_out(&log->types[type], cells[NAME], cells[LETTERS], cells[COLUMNS]);
        list_wanted(log);
    }
}

/* In text, numbers are already scaled, and a mode may be given by its name. */
static enum uavs_status hear_line(struct dataflash *log, const struct definition *type, char *rest)
{
    char *cells[MAX_CELLS];
    if (split(rest, cells, type->columns) < type->columns) {
        uavs_intake_drop(log->intake, 1, "line", "with too few values");
        return UAVS_OK;
    }
    struct uavs_topic_sample sample = {.slots = type->binding.slots};
    for (size_t i = 0; i < UAVS_MAX_FIELDS; i++) {
        const struct uavs_slot *slot = &sample.slots[i];
        const char *cell = slot->type == UAVS_SCALAR_NONE ? NULL : cells[slot->column];
        sample.value[i] = cell && slot->type != UAVS_SCALAR_TEXT ? number_in(cell) : NAN;
        if (cell && isnan(sample.value[i])) {
            sample.text = cell;
            sample.text_length = strlen(cell);
        }
    }
    return type->binding.topic->hear(&log->pilot, &sample);
}

static enum uavs_status read_lines(struct dataflash *log)
{
    for (struct uavs_line line; uavs_stream_line(log->intake->stream, &line);) {
        char *cells[2]; /* the name, and the rest */
        if (split(line.text, cells, UAVS_COUNT(cells)) < UAVS_COUNT(cells)) {
            continue;
        }
        if (strcmp(cells[0], "FMT") == 0) {
            define_text(log, cells[1]);
        }
        for (size_t i = 0; i < log->nwanted; i++) {
            const struct definition *type = &log->types[log->wanted[i]];
            if (type->name[0] != cells[0][0] || strcmp(type->name, cells[0]) != 0) {
                continue;
            }
            if (line.torn) {
                uavs_intake_drop(log->intake, 1, "line", "without an end");
            } else {
                UAVS_TRY(hear_line(log, type, cells[1]));
            }
            break;
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_with(struct uavs_intake *intake,
                                  enum uavs_status (*read)(struct dataflash *log))
{
    struct dataflash *log = calloc(1, sizeof *log);
    if (!log) {
        return uavs_no_memory(intake->err);
    }
    log->intake = intake;
    enum uavs_status status = uavs_ardupilot_start(&log->pilot, intake);
    if (status == UAVS_OK) {
        status = read(log);
    }
    free(log);
    return status;
}

static enum uavs_status read_binary(struct uavs_intake *intake)
{
    return read_with(intake, read_records);
}

static enum uavs_status read_text(struct uavs_intake *intake)
{
    return read_with(intake, read_lines);
}

const struct uavs_log_reader uavs_dataflash_format = {
    .name = "DataFlash",
    .sniff = sniff_binary,
    .read = read_binary,
    .fallbacks = UAVS_ARDUPILOT_EKF,
};

const struct uavs_log_reader uavs_dataflash_text_format = {
    .name = "DataFlash text",
    .sniff = sniff_text,
    .read = read_text,
    .fallbacks = UAVS_ARDUPILOT_EKF,
};
