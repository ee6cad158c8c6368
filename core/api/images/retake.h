/* A result file holds no images, but its runs can be flown again to take them. */
#ifndef UAVS_API_IMAGES_RETAKE_H
#define UAVS_API_IMAGES_RETAKE_H

#include "analysis/similarity/shots.h"
#include "api/rerun/rerun.h"

/* Whether a file of the stored scenario names a <camera>. It loads nothing, so is only a hint. */
bool uavs_may_have_cameras(const struct uavs_results *results);

/* Whether two flights can be compared only by their images: one is a folder, or both are results
 * that may have cameras, and not both are traced. */
bool uavs_have_only_images(const char *const paths[2]);

/* Adds the event images of a stored run, or of the first for UAVS_EVERY_RUN, and fails unless the
 * flight has the stored fingerprint. The caller sets up the rerun, and frees it. */
enum uavs_status uavs_retake_events(struct uavs_rerun *rerun, const struct uavs_registry *registry,
                                    uint64_t run, struct uavs_shots *shots, struct uavs_error *err);

#endif
