/* A QGroundControl plan or a waypoint list: imported, and flown by a <mission> with its fence. */
#include <unistd.h>

#include "scenarios/import.h"
#include "tests/fuzz/scenario.h"

static bool run(struct fuzz_input input)
{
    struct fuzz_file file = fuzz_file(input.bytes, input.size);
    struct uavs_error err = {0};
    struct uavs_text xml = {0};
    struct uavs_import import;
    bool imported = fuzz_verdict(uavs_scenario_import(file.path, &xml, &import, &err), &err);
    close(file.fd);
    fuzz_require(!imported || isfinite(import.listing.length_m + import.flown_m));
    if (imported && fuzz_has_time(input, 3)) {
        const char *const uses[] = {
            uavs_text_of(&xml),
            "<scenario><swarm id='s' model='x500'><plan><mission file='input'/></plan></swarm>"
            "</scenario>",
            "<scenario><geofence id='f' file='input'/><swarm id='s' model='x500'><plan>"
            "<mission file='input'/></plan></swarm></scenario>",
        };
        fuzz_try_scenario(uses[input.size % UAVS_COUNT(uses)], input);
    }
    uavs_text_free(&xml);
    return imported;
}

const struct fuzz_target fuzz_missions = {"missions", .run = run};
