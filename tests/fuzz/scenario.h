/* Scenarios that reach a parser, and that use what it has read. None can open a file. */
#ifndef UAVS_TESTS_FUZZ_SCENARIO_H
#define UAVS_TESTS_FUZZ_SCENARIO_H

#include "model/runner.h"
#include "tests/fuzz/fuzz.h"

enum { FUZZ_FEW_TICKS = 5, FUZZ_NAME_BYTES = 32 };
#define FUZZ_LUCK ((struct uavs_luck){.seed = 1})

/* Validates a spec, and flies its first ticks unless it is large. */
enum uavs_status fuzz_try_spec(const struct uavs_spec *spec, int ticks, struct uavs_error *err);

/* Loads the XML first, in which the file "input" has these contents. */
bool fuzz_try_scenario(const char *xml, struct fuzz_input contents);

/* The same for a file of another name, which is shorter than FUZZ_NAME_BYTES. */
bool fuzz_try_named(const char *xml, const char *name, struct fuzz_input contents);

/* Steps a state, and checks it. */
enum uavs_status fuzz_step(struct uavs_state *state, int ticks, struct uavs_error *err);

/* A scenario that must be valid, compiled once for all inputs. */
struct fuzz_stage {
    const char *xml;
    struct uavs_spec spec;
    struct uavs_runner *runner;
};
struct uavs_runner *fuzz_runner(struct fuzz_stage *stage);

/* Its state at time zero. */
struct uavs_state *fuzz_start(struct fuzz_stage *stage);

#endif
