/* Small scenarios that keep much state, and change much of it, about FUZZ_SCENE_TICKS in. */
#ifndef UAVS_TESTS_FUZZ_SCENES_H
#define UAVS_TESTS_FUZZ_SCENES_H

enum { FUZZ_SCENES = 12, FUZZ_SCENE_TICKS = 41 };

extern const char *const fuzz_scenes[FUZZ_SCENES];

#endif
