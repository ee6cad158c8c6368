/* libFuzzer's way in. $FUZZ_TARGET names the target, and $FUZZ_SOW a folder for the seeds that it
 * makes.
 *
 * Coverage leads libFuzzer to new branches, but not to the numbers that overflow on an old one, so
 * some mutations put an awkward number in the place of an ordinary one. */
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const struct fuzz_target *target;

static void sow(const char *folder)
{
    struct uavs_text seed = {0}, path = {0};
    struct uavs_error err = {0};
    for (size_t i = 0; target->sow(i, &seed); i++) {
        uavs_text_printf(&path, "%s/seed-%zu", folder, i);
        fuzz_require(uavs_file_write(path.bytes, seed.bytes, seed.length, &err) == UAVS_OK);
        uavs_text_clear(&seed);
        uavs_text_clear(&path);
    }
    uavs_text_free(&seed);
    uavs_text_free(&path);
}

int LLVMFuzzerInitialize(int *argc __attribute__((unused)), char ***argv __attribute__((unused)))
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && fuzz_targets[i]; i++) {
        target = strcmp(fuzz_targets[i]->name, name) == 0 ? fuzz_targets[i] : target;
    }
    if (!target) {
        fputs("Set FUZZ_TARGET to the name of a file in tests/fuzz/targets, without .c.\n", stderr);
        exit(2);
    }
    fuzz_is_searching = true;
    const char *folder = getenv("FUZZ_SOW");
    if (folder && target->sow) {
        sow(folder);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target->run((struct fuzz_input){bytes, size});
    return 0;
}

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

static double awkward_number(unsigned *seed)
{
    static const double numbers[] = {
        0,      0.5,    1,      2,       3,       90,       180,       255,        256,
        360,    65535,  65536,  1e6,     9.2e9,   1e-10,    1e15,      0x1p31,     0x1p32,
        0x1p63, 0x1p64, 1e-300, FLT_MAX, DBL_MAX, 1e155,    1e3,       1e-3,       1e8,
        1e-6,   5e-324, 9e18,   1e30,    NAN,     INFINITY, INT32_MAX, UINT32_MAX,
    };
    return numbers[below(seed, UAVS_COUNT(numbers))] * (below(seed, 3) ? 1 : -1);
}

static size_t replace_digits(uint8_t *bytes, size_t size, size_t room, unsigned *seed)
{
    size_t start = below(seed, size);
    while (start < size && !isdigit(bytes[start])) {
        start++;
    }
    size_t end = start;
    while (start > 0 && bytes[start - 1] && strchr("0123456789.-", bytes[start - 1])) {
        start--;
    }
    while (end < size && bytes[end] && strchr("0123456789.", bytes[end])) {
        end++;
    }
    struct uavs_digits digits = uavs_digits(awkward_number(seed));
    size_t length = strlen(digits.text), new_size = size - (end - start) + length;
    if (new_size > room) {
        return size;
    }
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, digits.text, length);
    return new_size;
}

static size_t replace_bits(uint8_t *bytes, size_t size, unsigned *seed)
{
    double wide = awkward_number(seed);
    float narrow = (float)wide;
    int64_t whole = fabs(wide) < 0x1p63 ? (int64_t)wide : wide < 0 ? INT64_MIN : INT64_MAX;
    const struct {
        const void *bits;
        size_t size;
    } forms[] = {{&wide, 8}, {&narrow, 4}, {&whole, 8}, {&whole, 4}};
    size_t form = below(seed, UAVS_COUNT(forms));
    if (size >= forms[form].size) {
        memcpy(bytes + below(seed, size - forms[form].size + 1), forms[form].bits,
               forms[form].size);
    }
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    if (size == 0 || below(&seed, 3) > 0) {
        return LLVMFuzzerMutate(bytes, size, room);
    }
    bool is_text = !memchr(bytes, '\0', size);
    return is_text ? replace_digits(bytes, size, room, &seed) : replace_bits(bytes, size, &seed);
}
