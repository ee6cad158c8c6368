#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"

const struct fuzz_target *const fuzz_targets[] = {
    &fuzz_logs,        &fuzz_mavlink,  &fuzz_csv,       &fuzz_missions, &fuzz_terrain,
    &fuzz_expressions, &fuzz_journals, &fuzz_snapshots, &fuzz_nodes,    NULL,
};

void fuzz_fail(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, what);
    abort();
}

bool fuzz_verdict(enum uavs_status status, struct uavs_error *err)
{
    for (size_t i = 0; i < err->count && getenv("FUZZ_VERBOSE"); i++) {
        fprintf(stderr, "line %d: %s\n", err->messages[i].line, err->messages[i].text);
    }
    fuzz_require(status == UAVS_OK || err->errors > 0);
    fuzz_require(status != UAVS_ENOMEM);
    uavs_error_free(err);
    return status == UAVS_OK;
}

bool fuzz_is_searching;

bool fuzz_has_time(struct fuzz_input input, unsigned one_in)
{
    return !fuzz_is_searching || crc32_z(0, input.bytes, input.size) % one_in == 0;
}

struct fuzz_input fuzz_take_bytes(struct fuzz_input *input, size_t size)
{
    struct fuzz_input taken = {input->bytes, size < input->size ? size : input->size};
    input->bytes += taken.size;
    input->size -= taken.size;
    return taken;
}

uint64_t fuzz_take(struct fuzz_input *input, size_t size)
{
    struct fuzz_input taken = fuzz_take_bytes(input, size);
    uint64_t number = 0;
    for (size_t i = 0; i < taken.size; i++) {
        number |= (uint64_t)taken.bytes[i] << 8 * i;
    }
    return number;
}

struct fuzz_input fuzz_take_line(struct fuzz_input *input)
{
    const uint8_t *end = memchr(input->bytes, '\n', input->size);
    struct fuzz_input line = fuzz_take_bytes(input, end ? (size_t)(end - input->bytes) : SIZE_MAX);
    fuzz_take(input, 1);
    return line;
}

void fuzz_put(struct uavs_text *seed, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uavs_text_bytes(seed, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
    }
}

char *fuzz_string(struct fuzz_input input)
{
    char *text = malloc(input.size + 1);
    fuzz_require(text);
    memcpy(text, input.bytes, input.size);
    text[input.size] = '\0';
    return text;
}

struct fuzz_file fuzz_file(const void *bytes, size_t size)
{
    struct fuzz_file file = {.fd = memfd_create("fuzz", MFD_CLOEXEC)};
    fuzz_require(file.fd >= 0 && uavs_write_all(file.fd, bytes, size));
    fuzz_require(lseek(file.fd, 0, SEEK_SET) == 0);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

FILE *fuzz_nowhere(void)
{
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
    fuzz_require(nowhere);
    return nowhere;
}
