#include "api/logs/sniff.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "store/source.h"
#include "telemetry/spool.h"

static enum uavs_status spool_input(const char *map, struct uavs_error *err)
{
    if (lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0) {
        return UAVS_OK;
    }
    int fd = uavs_nameless_file(NULL);
    bool spooled = fd >= 0 && uavs_spool(STDIN_FILENO, fd, map) && lseek(fd, 0, SEEK_SET) == 0 &&
                   dup2(fd, STDIN_FILENO) >= 0;
    if (!spooled) {
        uavs_error_add(err, false, UAVS_NOWHERE, "cannot copy standard input to %s: %s",
                       uavs_temp_folder(), strerror(errno));
    }
    if (fd > STDIN_FILENO) {
        close(fd);
    }
    return spooled ? UAVS_OK : UAVS_EIO;
}

static bool is_hdf5(const char *path)
{
    struct stat file;
    bool standard = uavs_is_standard(path);
    if (!standard && (stat(path, &file) != 0 || !S_ISREG(file.st_mode))) {
        return false;
    }
    int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool seems = fd >= 0 && uavs_seems_hdf5(fd, lseek(fd, 0, SEEK_CUR));
    if (!standard && fd >= 0) {
        close(fd);
    }
    return seems;
}

enum uavs_status uavs_holds_results(const char *path, const char *map, bool *holds,
                                    struct uavs_error *err)
{
    UAVS_TRY(uavs_is_standard(path) ? spool_input(map, err) : UAVS_OK);
    *holds = is_hdf5(path);
    return UAVS_OK;
}
