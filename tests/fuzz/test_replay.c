/* Keeps the fuzz targets working, and what they have found mended. */
#include <glob.h>
#include <stdlib.h>

#include "base/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"

/* Gives the number of the target's files in this folder of tests/fuzz. */
static size_t replay(const struct fuzz_target *target, const char *folder, bool must_accept)
{
    char pattern[64];
    glob_t files = {0};
    snprintf(pattern, sizeof pattern, "tests/fuzz/%s/%s/*", folder, target->name);
    size_t count = glob(pattern, 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = files.gl_pathv[i];
        struct uavs_text bytes = {0};
        struct uavs_error err = {0};
        print_message("# %s\n", path);
        assert_ok(uavs_file_read(path, 1 << 20, UAVS_NOWHERE, &bytes, &err), &err);
        assert_true(target->run(fuzz_input_of(&bytes)) || !must_accept);
        uavs_text_free(&bytes);
    }
    globfree(&files);
    return count;
}

TEST(each_target_has_seeds_and_accepts_them)
{
    for (const struct fuzz_target *const *target = fuzz_targets; *target; target++) {
        size_t sown = 0;
        struct uavs_text seed = {0};
        for (; (*target)->sow && (*target)->sow(sown, &seed); sown++) {
            print_message("# seed %zu of %s\n", sown, (*target)->name);
            assert_true((*target)->run(fuzz_input_of(&seed)));
            uavs_text_clear(&seed);
        }
        uavs_text_free(&seed);
        assert_true(sown + replay(*target, "seeds", true) > 0);
    }
}

/* Most of these did what only `make check-sanitizers` sees. */
TEST(no_finding_breaks_its_target)
{
    size_t count = 0;
    for (const struct fuzz_target *const *target = fuzz_targets; *target; target++) {
        count += replay(*target, "findings", false);
    }
    assert_true(count > 0);
}

TEST_MAIN(CASE(each_target_has_seeds_and_accepts_them), CASE(no_finding_breaks_its_target))
