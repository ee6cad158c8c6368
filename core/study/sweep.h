/* Sweeps: lists of values for parameters, whose combinations are the cells of a study. */
#ifndef UAVS_STUDY_SWEEP_H
#define UAVS_STUDY_SWEEP_H

#include "base/random.h"
#include "model/outcome.h"
#include "model/patch.h"
#include "store/results.h"

enum { UAVS_MOST_CELLS = 100000 };

/* The arena owns everything. The last sweep changes fastest from cell to cell. */
struct uavs_sweeps {
    struct uavs_arena arena;
    struct uavs_sweep_axis *axes; /* the parser's own */
    size_t naxes;
    struct uavs_swept *swept;
    size_t nswept;
    size_t ncells;         /* 1 without a sweep */
    bool refuses_futility; /* a model's futility is an error, if there is no sweep */
    /* That of every cell; set by uavs_sweeps_validate. Where the cells differ in them, the
     * judging's threshold is NaN and its futures are 0. */
    struct uavs_layout layout;
};

/* Reads sweeps whose values are A,B,C or FROM:TO:STEP. A range includes TO where a step lands on
 * it, and is counted in decimal, so 0.1:0.3:0.1 ends with exactly 0.3. `sets` are the overrides
 * that hold in every cell; no sweep may have the name of one. With no sweeps there is one cell.
 * Free `sweeps` whether or not this succeeds. */
enum uavs_status uavs_sweeps_parse(struct uavs_sweeps *sweeps, const struct uavs_override *given,
                                   size_t ngiven, const struct uavs_override *sets, size_t nsets,
                                   struct uavs_error *err);

/* Puts the sweeps of the scenario's <study> before those that were parsed, but for any whose name
 * those or `sets` have. */
enum uavs_status uavs_sweeps_adopt(struct uavs_sweeps *sweeps, const struct uavs_spec *spec,
                                   const struct uavs_registry *registry,
                                   const struct uavs_override *sets, size_t nsets,
                                   struct uavs_error *err);

/* Makes the spec of one cell. Free it before `spec`, whether or not this succeeds. */
enum uavs_status uavs_sweeps_cell(const struct uavs_sweeps *sweeps, size_t cell,
                                  const struct uavs_spec *spec,
                                  const struct uavs_registry *registry, struct uavs_spec *patched,
                                  struct uavs_error *err);

/* Checks every cell as uavs_runner_open does, and that all give the same columns. Each message is
 * given once, and names the first cell that it belongs to unless it belongs to them all. Bare
 * values then take the unit of their attribute. */
enum uavs_status uavs_sweeps_validate(struct uavs_sweeps *sweeps, const struct uavs_spec *spec,
                                      const struct uavs_registry *registry, struct uavs_luck luck,
                                      struct uavs_error *err);

void uavs_sweeps_free(struct uavs_sweeps *sweeps);

#endif
