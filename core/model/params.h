/* The values of a spec's <param> elements in one replication, and their use in text. */
#ifndef UAVS_MODEL_PARAMS_H
#define UAVS_MODEL_PARAMS_H

#include "base/index.h"
#include "base/random.h"
#include "base/text.h"
#include "base/units.h"
#include "model/dist.h"
#include "model/registry.h"

enum uavs_progress { UAVS_UNTOUCHED, UAVS_UNDER_WAY, UAVS_RESOLVED, UAVS_BROKEN };

struct uavs_param {
    const char *name;
    const struct uavs_node *node;
    enum uavs_progress progress;
    bool drawn;            /* it has a distribution or a column, or uses a parameter that does */
    struct uavs_text text; /* its value, as ${name} gives it */
    bool numeric;          /* the same in every replication */
    struct uavs_quantity quantity; /* if numeric */
    bool is_listed;                /* the design's points give it, in this column */
    size_t column;
    bool has_dist; /* and that has been read */
    struct uavs_dist dist;
    struct uavs_arena arena; /* the distribution's */
};

/* Which value each distribution gives. The others let a validator try the extremes. With
 * UAVS_DRAW_OPTION + N each choice gives its option N, and all else is left to luck. */
enum uavs_draw { UAVS_DRAW_LUCK, UAVS_DRAW_LOWEST, UAVS_DRAW_HIGHEST, UAVS_DRAW_OPTION };

struct uavs_params {
    struct uavs_param *list; /* in the order of the file */
    size_t count;
    struct uavs_index places; /* in the list */
    struct uavs_arena arena;
    const struct uavs_design *design;
    struct uavs_luck luck;
    enum uavs_draw draw;
    int depth;
    size_t texts_used; /* counts the uses of drawn parameters that are not numeric */
};

/* Lists the parameters, without working any out. */
enum uavs_status uavs_params_open(struct uavs_params *params, const struct uavs_spec *spec,
                                  struct uavs_error *err);

/* NULL if there is none of that name. */
struct uavs_param *uavs_param_find(const struct uavs_params *params, const char *name);

/* Works out every parameter for one replication, reporting each error. */
enum uavs_status uavs_params_draw(struct uavs_params *params, struct uavs_luck luck,
                                  enum uavs_draw draw, struct uavs_error *err);

/* Changes the luck or the draw to those of a validator's trial of that number. False if there is no
 * such trial. The parameters have been drawn before. */
bool uavs_params_trial(const struct uavs_params *params, size_t trial, struct uavs_luck *luck,
                       enum uavs_draw *draw);

/* Appends what a message about the latest draw should begin with, if anything. */
void uavs_params_occasion(const struct uavs_params *params, struct uavs_text *occasion);

/* Appends `text` to `out` with each ${...} worked out; "$$" stands for "$" before a brace. Sets
 * *drawn if the result depends on a draw, and otherwise leaves it. A parameter whose own error has
 * been reported makes this fail without another message. */
enum uavs_status uavs_substitute(struct uavs_params *params, const char *text,
                                 struct uavs_where where, struct uavs_text *out, bool *drawn,
                                 struct uavs_error *err);

void uavs_params_free(struct uavs_params *params);

extern const struct uavs_element uavs_param_element;

#endif
