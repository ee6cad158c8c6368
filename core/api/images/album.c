#include "api/images/album.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "worlds/camera/camera.h"

static bool encode_pgm(struct uavs_text *file, const struct uavs_self *camera,
                       enum uavs_picture picture)
{
    const struct uavs_module *module = camera->module;
    size_t width = uavs_camera_width(module), count = uavs_camera_pixels(module);
    uint8_t *levels = malloc(count);
    bool made = levels && (picture == UAVS_GREY_LEVELS ? uavs_camera_grey(camera, levels, width)
                                                       : uavs_camera_signs(camera, levels));
    if (made) {
        uavs_text_printf(file, "P5\n# rate_hz %s\n# t_s %s\n%zu %zu\n255\n",
                         uavs_digits(uavs_camera_rate_hz(module)).text,
                         uavs_digits(uavs_seconds(camera->now_ns)).text, width,
                         uavs_camera_height(module));
        uavs_text_bytes(file, levels, count);
    }
    free(levels);
    return made;
}

/* A PFM's rows go upwards, and a negative scale says that its floats are little-endian. */
static bool encode_pfm(struct uavs_text *file, const struct uavs_self *camera)
{
    size_t width = uavs_camera_width(camera->module), height = uavs_camera_height(camera->module);
    float *depths_m = calloc(width * height, sizeof *depths_m);
    bool made = depths_m && uavs_camera_depth(camera, depths_m);
    uavs_text_printf(file, "Pf\n%zu %zu\n%s\n", width, height,
                     __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0");
    for (size_t row = height; made && row-- > 0;) {
        uavs_text_bytes(file, &depths_m[row * width], width * sizeof *depths_m);
    }
    free(depths_m);
    return made;
}

/* It replaces nothing, so it need not wait for the disk, as uavs_file_write does. */
static enum uavs_status write_new(const char *path, const struct uavs_text *file,
                                  struct uavs_error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    bool written = fd >= 0 && uavs_write_all(fd, file->bytes, file->length);
    if (fd >= 0 && close(fd) == 0 && written) {
        return UAVS_OK;
    }
    int cause = errno;
    if (fd >= 0) {
        unlink(path);
    }
    return uavs_fail(err, UAVS_ERUN, UAVS_IN_FILE(path), "cannot write it: %s", strerror(cause));
}

/* A log may call its vehicle anything, but the file must show in the folder. */
static struct uavs_entity_name plain_name(const struct uavs_self *camera)
{
    struct uavs_entity_name name = uavs_entity_name(camera);
    for (char *at = name.text; *at; at++) {
        if (*at == '/' || (*at == '.' && at == name.text)) {
            *at = '_';
        }
    }
    return name;
}

static enum uavs_status store(const char *folder, const struct uavs_self *camera,
                              enum uavs_picture picture, int64_t frame, struct uavs_error *err)
{
    static const char *const names[] = {"grey", "depth", "events"};
    struct uavs_text path = {0}, file = {0};
    uavs_text_printf(&path, "%s/%s.%s.%s.%06" PRId64 ".%s", folder, plain_name(camera).text,
                     camera->module->id, names[picture], frame,
                     picture == UAVS_DEPTH ? "pfm" : "pgm");
    bool made =
        picture == UAVS_DEPTH ? encode_pfm(&file, camera) : encode_pgm(&file, camera, picture);
    enum uavs_status status = made && !path.failed && !file.failed
                                  ? write_new(path.bytes, &file, err)
                                  : uavs_no_memory(err);
    uavs_text_free(&path);
    uavs_text_free(&file);
    return status;
}

static enum uavs_status store_frames(const char *folder, struct uavs_batch cameras,
                                     struct uavs_error *err)
{
    int64_t frame = uavs_camera_frame(cameras.module, cameras.state);
    if (frame < 0) {
        return UAVS_OK;
    }
    UAVS_EACH (camera, &cameras) {
        UAVS_TRY(store(folder, &camera, UAVS_GREY_LEVELS, frame, err));
        UAVS_TRY(store(folder, &camera, UAVS_DEPTH, frame, err));
        if (uavs_camera_has_events(cameras.module) && frame > 0) {
            UAVS_TRY(store(folder, &camera, UAVS_EVENTS, frame, err));
        }
    }
    return UAVS_OK;
}

/* Frames of an earlier run would pass for this one's. */
static enum uavs_status make_folder(const char *path, struct uavs_error *err)
{
    DIR *folder = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST ? opendir(path) : NULL;
    if (!folder) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path), "cannot make a folder of images: %s",
                         strerror(errno));
    }
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(folder));) {
        empty = !uavs_is_plain_name(entry->d_name);
    }
    closedir(folder);
    return empty ? UAVS_OK
                 : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                             "this folder is not empty; give the images a new one");
}

static enum uavs_status begin(void *folder, const struct uavs_model *model,
                              struct uavs_state *state, struct uavs_error *err)
{
    (void)model;
    bool has_camera = false;
    for (size_t i = 0; i < state->graph->nsystems; i++) {
        has_camera |= uavs_camera_of(state->graph->systems[i], NULL) != NULL;
    }
    if (!has_camera) {
        return uavs_fail(
            err, UAVS_EINPUT, UAVS_NOWHERE,
            "there are no images to write; give a swarm, a station or a twin a <camera>");
    }
    return make_folder(folder, err);
}

static enum uavs_status meet(void *folder, struct uavs_state *state, struct uavs_error *err)
{
    for (size_t i = 0; i < state->graph->nmodules; i++) {
        if (state->graph->modules[i]->kind == &uavs_camera_kind) {
            UAVS_TRY(store_frames(folder, uavs_batch_of(state, state->graph->modules[i]), err));
        }
    }
    return UAVS_OK;
}

struct uavs_escort uavs_album_escort(const char *folder)
{
    return (struct uavs_escort){(void *)folder, begin, meet, .end = NULL};
}
