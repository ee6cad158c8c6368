/* A field is one row of the tables that describe XML elements and module kinds. The same row drives
 * validation, the schema, `describe`, --set, the state's layout, tracing and hashing. */
#ifndef UAVS_ENGINE_FIELD_H
#define UAVS_ENGINE_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { UAVS_WIDEST = 8 }; /* numbers in one field */

enum uavs_role {
    UAVS_SETTING,   /* an attribute that is constant in the model */
    UAVS_PARAMETER, /* an attribute that each instance holds as state, and a patch may change */
    UAVS_INPUT,     /* a connector that reads another module's output, or else `fallback` */
    UAVS_OUTPUT,
    UAVS_STATE,
};

enum uavs_type {
    UAVS_REAL,   /* `width` quantities in `unit` */
    UAVS_WHOLE,  /* a whole number of `unit` */
    UAVS_FLAG,   /* "true" or "false", held as 1 or 0 */
    UAVS_CHOICE, /* one of the words of `choices`, held as its place */
    UAVS_STREAM, /* a random stream, keyed by its entity, module and name; state only */
    /* The rest are for settings only. */
    UAVS_LIST, /* from one to `width` quantities */
    UAVS_TEXT,
    UAVS_ID,         /* a name that other elements refer to; never an expression */
    UAVS_REFERENCE,  /* the id of an element whose name is among `choices` */
    UAVS_REFERENCES, /* one or more such ids */
};

struct uavs_field {
    const char *name;
    const char *help; /* one line, without a full stop */
    enum uavs_role role;
    enum uavs_type type;
    const char *unit;     /* what a bare number means; NULL for a pure number */
    size_t width;         /* 0 means 1 */
    const char *fallback; /* the default, as a user would write it; NULL for none */
    double min, max;      /* inclusive, in `unit`; both 0 for any number */
    const char *choices;
    const char *trace; /* for an output, the trace columns that it always fills, as words */
    bool required;     /* an attribute that must be given, or an input that must be connected */
    bool initial;      /* a parameter that is read only when the instance starts */
    bool own;          /* an attribute that takes no value that its airframe or swarm offers */
    bool seldom;       /* for an input without a default: unconnected, it takes no room */
    bool watched;      /* for an input: a change of it calls the kind's event handler */
};

/* A field's value as the scenario gives it. */
struct uavs_value {
    bool given; /* false where the fallback stands, or nothing does */
    size_t count;
    double number[UAVS_WIDEST];
    const char *text; /* with its expressions worked out; NULL where nothing stands */
};

static inline size_t uavs_field_width(const struct uavs_field *field)
{
    enum { STREAM_WORDS = 4 };
    return field->type == UAVS_STREAM ? STREAM_WORDS : field->width ? field->width : 1;
}

static inline bool uavs_field_is_attribute(const struct uavs_field *field)
{
    return field->role == UAVS_SETTING || field->role == UAVS_PARAMETER;
}

static inline bool uavs_field_is_bounded(const struct uavs_field *field)
{
    return field->min != 0 || field->max != 0;
}

static inline const char *uavs_field_unit(const struct uavs_field *field)
{
    return field->unit ? field->unit : "";
}

/* The attribute of this name among some fields, or NULL. */
static inline const struct uavs_field *uavs_find_attribute(const struct uavs_field *fields,
                                                           size_t nfields, const char *name)
{
    for (size_t f = 0; f < nfields; f++) {
        if (uavs_field_is_attribute(&fields[f]) && strcmp(fields[f].name, name) == 0) {
            return &fields[f];
        }
    }
    return NULL;
}

#endif
