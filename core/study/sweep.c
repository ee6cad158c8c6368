/* From the text of sweeps to the values and the spec of each cell. */
#include "study/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "study/elements.h"
#include "study/range.h"

/* One sweep's own values, before they are multiplied by the others'. */
struct uavs_sweep_axis {
    struct uavs_override given;
    struct uavs_where where; /* of its <sweep>, if it has one */
    const char *separators;
    const char **texts;
    double *numbers; /* NULL if they are not all numbers of one kind */
    size_t count;
    struct uavs_unit_name unit;
};

#define refuse(err, axis, format, ...)                                                            \
    uavs_fail(err, UAVS_EINPUT, (axis)->where, "cannot sweep %s=%s: " format, (axis)->given.name, \
              (axis)->given.value, __VA_ARGS__)

static enum uavs_status read_range(struct uavs_sweep_axis *axis, struct uavs_arena *arena,
                                   struct uavs_error *err)
{
    struct uavs_range range;
    const char *fault = uavs_range_parse(&range, axis->given.value);
    if (fault) {
        return refuse(err, axis, "%s", fault);
    }
    if (range.count > UAVS_MOST_CELLS) {
        return refuse(err, axis, "that is %" PRIu64 " values; use a larger step, for at most %d",
                      range.count, UAVS_MOST_CELLS);
    }
    if (range.overshoots) {
        uavs_warn(err, axis->where,
                  "the sweep %s=%s has one value, as its step passes its end; the order is "
                  "FROM:TO:STEP",
                  axis->given.name, axis->given.value);
    }
    for (uint64_t i = 0; i < range.count; i++) {
        const char *text =
            uavs_arena_printf(arena, "%s%s", uavs_range_digits(&range, i).text, range.unit.text);
        const char **place = UAVS_APPEND(arena, axis->texts, axis->count);
        if (!text || !place) {
            return uavs_no_memory(err);
        }
        *place = text;
    }
    return UAVS_OK;
}

/* The length of `text` before the first of `marks` that is outside every ${...}. */
static size_t length_before(const char *text, const char *marks)
{
    size_t length = 0;
    for (bool inside = false; text[length] && (inside || !strchr(marks, text[length])); length++) {
        inside = text[length] == '{' || (inside && text[length] != '}');
    }
    return length;
}

static enum uavs_status read_list(struct uavs_sweep_axis *axis, struct uavs_arena *arena,
                                  struct uavs_error *err)
{
    for (const char *rest = axis->given.value; rest;) {
        rest += strspn(rest, " ");
        size_t end = length_before(rest, axis->separators);
        size_t length = end;
        while (length > 0 && rest[length - 1] == ' ') {
            length--;
        }
        if (length == 0) {
            return refuse(err, axis, "value %zu is empty; write A,B,C or FROM:TO:STEP",
                          axis->count + 1);
        }
        const char *text = uavs_arena_bytes(arena, rest, length);
        const char **place = UAVS_APPEND(arena, axis->texts, axis->count);
        if (!text || !place) {
            return uavs_no_memory(err);
        }
        *place = text;
        rest += end;
        rest = rest[strspn(rest, " ")] ? rest + 1 : NULL;
    }
    return UAVS_OK;
}

/* A bare number agrees with any other until uavs_sweeps_validate finds its unit. */
static enum uavs_status read_numbers(struct uavs_sweep_axis *axis, struct uavs_arena *arena,
                                     struct uavs_error *err)
{
    double *numbers = uavs_arena_alloc(arena, axis->count, sizeof *numbers);
    if (!numbers) {
        return uavs_no_memory(err);
    }
    struct uavs_unit_name shared = {""};
    for (size_t i = 0; i < axis->count; i++) {
        struct uavs_quantity quantity;
        struct uavs_unit_name unit;
        if (!uavs_quantity_parse(axis->texts[i], &quantity)) {
            return UAVS_OK;
        }
        numbers[i] = uavs_quantity_shown(quantity, &unit);
        if (*unit.text && *shared.text && strcmp(unit.text, shared.text) != 0) {
            return refuse(err, axis, "%s is not in %s like the values before it; check its unit",
                          axis->texts[i], shared.text);
        }
        shared = *unit.text ? unit : shared;
    }
    axis->numbers = numbers;
    axis->unit = shared;
    return UAVS_OK;
}

/* Two cells with one value could not be told apart in a table. */
static enum uavs_status check_distinct(const struct uavs_sweep_axis *axis, struct uavs_error *err)
{
    for (size_t i = 0; i < axis->count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (axis->numbers ? axis->numbers[i] == axis->numbers[j]
                              : strcmp(axis->texts[i], axis->texts[j]) == 0) {
                return refuse(err, axis, "%s repeats an earlier value; give each value once",
                              axis->texts[i]);
            }
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_axis(struct uavs_sweep_axis *axis, struct uavs_arena *arena,
                                  struct uavs_error *err)
{
    const char *text = axis->given.value;
    bool is_range = text[length_before(text, ":")] && !text[length_before(text, ",")];
    UAVS_TRY(is_range ? read_range(axis, arena, err) : read_list(axis, arena, err));
    UAVS_TRY(read_numbers(axis, arena, err));
    return is_range ? UAVS_OK : check_distinct(axis, err);
}

static bool has_name(const struct uavs_override *list, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(list[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Lists an axis by cell, where each of its values holds for `stride` cells in a row. */
static enum uavs_status spread(struct uavs_sweeps *sweeps, const struct uavs_sweep_axis *axis,
                               size_t stride, struct uavs_error *err)
{
    struct uavs_arena *arena = &sweeps->arena;
    const char **texts = uavs_arena_alloc(arena, sweeps->ncells, sizeof *texts);
    double *numbers = uavs_arena_alloc(arena, sweeps->ncells, sizeof *numbers);
    const char *name = uavs_arena_text(arena, axis->given.name);
    const char *unit = uavs_arena_text(arena, axis->unit.text);
    struct uavs_swept *swept = UAVS_APPEND(arena, sweeps->swept, sweeps->nswept);
    if (!texts || !numbers || !name || !unit || !swept) {
        return uavs_no_memory(err);
    }
    for (size_t cell = 0; cell < sweeps->ncells; cell++) {
        size_t place = cell / stride % axis->count;
        texts[cell] = axis->texts[place];
        numbers[cell] = axis->numbers ? axis->numbers[place] : 0;
    }
    *swept = (struct uavs_swept){name, unit, axis->numbers ? numbers : NULL, texts};
    return UAVS_OK;
}

static enum uavs_status multiply(struct uavs_sweeps *sweeps, struct uavs_sweep_axis *axes,
                                 size_t naxes, struct uavs_error *err)
{
    *sweeps = (struct uavs_sweeps){sweeps->arena, axes, naxes, .ncells = 1};
    double ncells = 1; /* a double, as the product may be huge */
    for (size_t i = 0; i < naxes; i++) {
        ncells *= (double)axes[i].count;
    }
    if (ncells > UAVS_MOST_CELLS) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "the sweeps multiply to %.15g cells; use fewer values, for at most %d",
                         ncells, UAVS_MOST_CELLS);
    }
    sweeps->ncells = (size_t)ncells;
    size_t stride = sweeps->ncells;
    for (size_t i = 0; i < naxes; i++) {
        stride /= axes[i].count;
        UAVS_TRY(spread(sweeps, &axes[i], stride, err));
    }
    return UAVS_OK;
}

enum uavs_status uavs_sweeps_parse(struct uavs_sweeps *sweeps, const struct uavs_override *given,
                                   size_t ngiven, const struct uavs_override *sets, size_t nsets,
                                   struct uavs_error *err)
{
    *sweeps = (struct uavs_sweeps){.ncells = 1};
    struct uavs_sweep_axis *axes = uavs_arena_alloc(&sweeps->arena, ngiven, sizeof *axes);
    if (!axes) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < ngiven; i++) {
        struct uavs_sweep_axis *axis = &axes[i];
        const char *name = given[i].name;
        *axis = (struct uavs_sweep_axis){given[i], .separators = ","};
        if (has_name(given, i, name)) {
            status = refuse(err, axis, "%s is swept twice; list its values in one --sweep", name);
        } else if (has_name(sets, nsets, name)) {
            status = refuse(err, axis, "--set also gives %s; leave out one of the two", name);
        } else {
            status = uavs_first_failure(status, read_axis(axis, &sweeps->arena, err));
        }
    }
    return status == UAVS_OK ? multiply(sweeps, axes, ngiven, err) : status;
}

static bool has_axis(const struct uavs_sweep_axis *axes, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(axes[i].given.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static enum uavs_status append_axis(struct uavs_arena *arena, struct uavs_sweep_axis **axes,
                                    size_t *count, const struct uavs_sweep_axis *axis,
                                    struct uavs_error *err)
{
    struct uavs_sweep_axis *added = UAVS_APPEND(arena, *axes, *count);
    if (!added) {
        return uavs_no_memory(err);
    }
    *added = *axis;
    return UAVS_OK;
}

/* A patch knows no place, so its errors are given that of the <sweep>. */
static enum uavs_status check_target(const struct uavs_sweep_axis *axis,
                                     const struct uavs_spec *spec,
                                     const struct uavs_registry *registry, struct uavs_error *err)
{
    struct uavs_spec patched = {0};
    struct uavs_error own = {0};
    enum uavs_status status = uavs_spec_branch(&patched, spec, &own);
    if (status == UAVS_OK) {
        struct uavs_override first = {axis->given.name, axis->texts[0]};
        status = uavs_spec_patch(&patched, registry, first, &own);
    }
    for (size_t i = 0; i < own.count; i++) {
        uavs_error_add(err, own.messages[i].warning, axis->where, "%s", own.messages[i].text);
    }
    uavs_error_free(&own);
    uavs_spec_free(&patched);
    return status;
}

/* False for a node that is no whole <sweep>, which the validator reports. */
static bool describe_axis(struct uavs_sweep_axis *axis, const struct uavs_node *node)
{
    struct uavs_override given = {uavs_node_text(node, "name"), uavs_node_text(node, "values")};
    if (strcmp(node->name, uavs_sweep_element.name) != 0 || !given.name || !given.value) {
        return false;
    }
    bool has_commas = given.value[length_before(given.value, ",")] != '\0';
    *axis = (struct uavs_sweep_axis){given, node->where, .separators = has_commas ? "," : " "};
    return true;
}

enum uavs_status uavs_sweeps_adopt(struct uavs_sweeps *sweeps, const struct uavs_spec *spec,
                                   const struct uavs_registry *registry,
                                   const struct uavs_override *sets, size_t nsets,
                                   struct uavs_error *err)
{
    const struct uavs_node *study = uavs_node_child(spec->root, uavs_study_element.name);
    struct uavs_sweep_axis *axes = NULL;
    size_t count = 0;
    enum uavs_status status = UAVS_OK;
    for (const struct uavs_node *node = study ? study->children : NULL; node; node = node->next) {
        struct uavs_sweep_axis axis;
        if (!describe_axis(&axis, node) || has_name(sets, nsets, axis.given.name) ||
            has_axis(sweeps->axes, sweeps->naxes, axis.given.name)) {
            continue;
        }
        enum uavs_status read =
            has_axis(axes, count, axis.given.name)
                ? refuse(err, &axis, "%s is swept twice; list its values in one <sweep>",
                         axis.given.name)
                : read_axis(&axis, &sweeps->arena, err);
        read = read == UAVS_OK ? check_target(&axis, spec, registry, err) : read;
        status = uavs_first_failure(status, read);
        UAVS_TRY(append_axis(&sweeps->arena, &axes, &count, &axis, err));
    }
    for (size_t i = 0; i < sweeps->naxes; i++) {
        UAVS_TRY(append_axis(&sweeps->arena, &axes, &count, &sweeps->axes[i], err));
    }
    return status == UAVS_OK ? multiply(sweeps, axes, count, err) : status;
}

enum uavs_status uavs_sweeps_cell(const struct uavs_sweeps *sweeps, size_t cell,
                                  const struct uavs_spec *spec,
                                  const struct uavs_registry *registry, struct uavs_spec *patched,
                                  struct uavs_error *err)
{
    *patched = (struct uavs_spec){0};
    UAVS_TRY(uavs_spec_branch(patched, spec, err));
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < sweeps->nswept; i++) {
        struct uavs_override override = {sweeps->swept[i].name, sweeps->swept[i].texts[cell]};
        status = uavs_first_failure(status, uavs_spec_patch(patched, registry, override, err));
    }
    return status;
}

void uavs_sweeps_free(struct uavs_sweeps *sweeps)
{
    uavs_arena_free(&sweeps->arena);
    *sweeps = (struct uavs_sweeps){0};
}
