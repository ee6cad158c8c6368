#include "scenarios/package/archive.h"

#include <string.h>

#include "scenarios/package/gzip.h"

static bool begins(const char *head, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(head, magic, strlen(magic)) == 0;
}

const char *uavs_other_compressor(const char *head, size_t size)
{
    return begins(head, size, "\3757zXZ")           ? "xz"
           : begins(head, size, "BZh")              ? "bzip2"
           : begins(head, size, "\x28\xb5\x2f\xfd") ? "zstd"
                                                    : NULL;
}

bool uavs_seems_archive(const char *head, size_t size)
{
    enum { TAR_MAGIC_AT = 257 };
    return uavs_seems_gzip(head, size) || begins(head, size, "PK\3\4") ||
           uavs_other_compressor(head, size) ||
           (size >= UAVS_ARCHIVE_HEAD_BYTES && memchr(head, '\0', TAR_MAGIC_AT) &&
            memcmp(head + TAR_MAGIC_AT, "ustar", strlen("ustar")) == 0);
}

#ifndef UAVS_ARCHIVE_LIBRARY

static enum uavs_status refuse(const char *path, struct uavs_error *err)
{
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                     "this uavs was built without packages; install libarchive-dev and build it "
                     "again, or use tar");
}

enum uavs_status uavs_archive_read(struct uavs_members *members, const char *path,
                                   const char *bytes, size_t size, struct uavs_arena *arena,
                                   struct uavs_error *err)
{
    (void)members, (void)bytes, (void)size, (void)arena;
    return refuse(path, err);
}

enum uavs_status uavs_archive_write(struct uavs_members members, struct uavs_text *out,
                                    struct uavs_error *err)
{
    (void)members, (void)out;
    return refuse(NULL, err);
}

#else

#include <limits.h>
#include <locale.h>

#include <archive.h>
#include <archive_entry.h>

#include "base/dynamic.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(archive_entry_filetype) X(archive_entry_free) X(archive_entry_hardlink) X(archive_entry_new) \
    X(archive_entry_pathname) X(archive_entry_set_mode) X(archive_entry_set_pathname) \
    X(archive_entry_set_size) X(archive_entry_size) X(archive_error_string) X(archive_read_data) \
    X(archive_read_free) X(archive_read_new) X(archive_read_next_header) X(archive_read_open) \
    X(archive_read_open_memory) X(archive_read_support_format_tar) \
    X(archive_read_support_format_zip_seekable) X(archive_write_close) X(archive_write_data) \
    X(archive_write_free) X(archive_write_header) X(archive_write_new) X(archive_write_open) \
    X(archive_write_set_format_gnutar)
/* clang-format on */

enum { BLOCK_BYTES = 64 * 1024, MEBIBYTE = 1024 * 1024, MOST_DOUBTED_BYTES = 32 * MEBIBYTE };

struct library {
    FUNCTIONS(UAVS_DYNAMIC_MEMBER)
};

static enum uavs_status load(struct library *lib, const char *path, struct uavs_error *err)
{
    const char *cause = uavs_dynamic_load(UAVS_ARCHIVE_LIBRARY, FUNCTIONS(UAVS_DYNAMIC_NAME), lib);
    return cause ? uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                             "a package needs libarchive: %s; install libarchive-dev, or use tar",
                             cause)
                 : UAVS_OK;
}

struct reading {
    const char *path;
    struct uavs_arena *arena;
    struct uavs_error *err;
    struct library lib;
    struct archive *archive;
    struct uavs_gunzip gunzip; /* libarchive's own would not check the CRC */
    bool is_doubted;           /* it ends as a gzip that is too large does, or one cut short may */
    size_t unpacked;           /* bytes of members */
    struct uavs_text member;
    bool lacks_memory; /* and only reads on to tell whether it is past the limit */
};

static enum uavs_status refuse_size(const struct reading *reading)
{
    return uavs_fail(reading->err, UAVS_EINPUT, UAVS_IN_FILE(reading->path),
                     "the package %s past the limit of %d MiB or %d entries; leave out what "
                     "the scenario does not need%s",
                     reading->is_doubted ? "is cut short, or unpacks" : "unpacks",
                     UAVS_MOST_PACKAGE_BYTES / MEBIBYTE, UAVS_MOST_PACKAGE_ENTRIES,
                     reading->is_doubted ? ", or copy it again if gzip -t finds it cut short" : "");
}

static bool has_inflated_too_much(const struct reading *reading)
{
    return reading->gunzip.total >
           (size_t)(reading->is_doubted ? MOST_DOUBTED_BYTES : UAVS_MOST_PACKAGE_BYTES);
}

static enum uavs_status refuse_damage(const struct reading *reading)
{
    if (has_inflated_too_much(reading)) {
        return refuse_size(reading);
    }
    const char *cause = reading->gunzip.flaw ? reading->gunzip.flaw
                                             : reading->lib.archive_error_string(reading->archive);
    return uavs_fail(reading->err, UAVS_EINPUT, UAVS_IN_FILE(reading->path),
                     "it is damaged, or no package (%.*s); copy it again, or make it with "
                     "uavs-scenario pack",
                     cause ? (int)strcspn(cause, "\n") : INT_MAX,
                     cause ? cause : "it is cut short");
}

static la_ssize_t inflate_some(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct reading *reading = context;
    size_t size = uavs_gunzip_next(&reading->gunzip);
    *block = reading->gunzip.block;
    return reading->gunzip.flaw || has_inflated_too_much(reading) ? ARCHIVE_FATAL
                                                                  : (la_ssize_t)size;
}

/* An entry may understate its size, so the bytes are counted as they come. */
static enum uavs_status read_bytes(struct reading *reading, int64_t stated)
{
    if (stated < 0 || (uint64_t)stated > UAVS_MOST_PACKAGE_BYTES - reading->unpacked) {
        return refuse_size(reading);
    }
    uavs_text_clear(&reading->member);
    char block[BLOCK_BYTES];
    la_ssize_t got;
    while ((got = reading->lib.archive_read_data(reading->archive, block, sizeof block)) > 0) {
        if ((reading->unpacked += (size_t)got) > UAVS_MOST_PACKAGE_BYTES) {
            return refuse_size(reading);
        }
        uavs_text_bytes(&reading->member, block, (size_t)got);
    }
    reading->lacks_memory |= reading->member.failed;
    return got < 0 ? refuse_damage(reading) : UAVS_OK;
}

static enum uavs_status read_entry(struct reading *reading, struct archive_entry *entry,
                                   struct uavs_members *members)
{
    const struct library *lib = &reading->lib;
    const char *name = lib->archive_entry_pathname(entry);
    if (!name || strlen(name) >= PATH_MAX) {
        return uavs_fail(reading->err, UAVS_EINPUT, UAVS_IN_FILE(reading->path),
                         "an entry's name is too long, or cannot be read; make the package with "
                         "uavs-scenario pack");
    }
    mode_t type = lib->archive_entry_filetype(entry);
    if (lib->archive_entry_hardlink(entry) || (type != AE_IFREG && type != AE_IFDIR)) {
        return uavs_fail(reading->err, UAVS_EINPUT, UAVS_IN_FILE(reading->path),
                         "its entry %s is a link or a special file, which could lead outside the "
                         "package; store the file itself, as uavs-scenario pack does",
                         name);
    }
    UAVS_TRY(read_bytes(reading, lib->archive_entry_size(entry)));
    if (type == AE_IFDIR || reading->lacks_memory) {
        return UAVS_OK;
    }
    const struct uavs_text *bytes = &reading->member;
    struct uavs_resource *member = UAVS_APPEND(reading->arena, members->items, members->count);
    if (member) {
        *member = (struct uavs_resource){
            uavs_arena_text(reading->arena, name),
            uavs_arena_bytes(reading->arena, uavs_text_of(bytes), bytes->length), bytes->length};
    }
    reading->lacks_memory = !member || !member->name || !member->bytes;
    return UAVS_OK;
}

static bool is_entry(int outcome)
{
    return outcome == ARCHIVE_OK || outcome == ARCHIVE_WARN;
}

static enum uavs_status read_entries(struct reading *reading, struct uavs_members *members)
{
    for (size_t count = 0;; count++) {
        struct archive_entry *entry;
        int outcome = reading->lib.archive_read_next_header(reading->archive, &entry);
        if (outcome == ARCHIVE_EOF) {
            return reading->lacks_memory ? uavs_no_memory(reading->err) : UAVS_OK;
        }
        if (!is_entry(outcome)) {
            return refuse_damage(reading);
        }
        UAVS_TRY(count < UAVS_MOST_PACKAGE_ENTRIES ? read_entry(reading, entry, members)
                                                   : refuse_size(reading));
    }
}

/* By the headers of a zip or a plain tar, which cost little. Reading will report any damage. */
static bool states_too_much(const struct library *lib, const char *bytes, size_t size)
{
    struct archive *archive = lib->archive_read_new();
    int64_t left = UAVS_MOST_PACKAGE_BYTES;
    if (archive && lib->archive_read_support_format_tar(archive) == ARCHIVE_OK &&
        lib->archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK &&
        lib->archive_read_open_memory(archive, bytes, size) == ARCHIVE_OK) {
        struct archive_entry *entry;
        for (int count = 0; left >= 0 && count < UAVS_MOST_PACKAGE_ENTRIES &&
                            is_entry(lib->archive_read_next_header(archive, &entry));
             count++) {
            int64_t stated = lib->archive_entry_size(entry);
            left -= stated > 0 ? stated : 0;
        }
    }
    lib->archive_read_free(archive);
    return left < 0;
}

static enum uavs_status read_archive(struct reading *reading, const char *bytes, size_t size,
                                     struct uavs_members *members)
{
    const struct library *lib = &reading->lib;
    struct archive *archive = reading->archive;
    bool is_gzip = uavs_seems_gzip(bytes, size);
    lib->archive_read_support_format_tar(archive);
    if (is_gzip) {
        uavs_gunzip_open(&reading->gunzip, bytes, size);
        reading->is_doubted = uavs_gzip_stated_size(bytes, size) > UAVS_MOST_PACKAGE_BYTES;
    } else if (states_too_much(lib, bytes, size)) {
        return refuse_size(reading);
    } else {
        lib->archive_read_support_format_zip_seekable(archive);
    }
    int opened = is_gzip ? lib->archive_read_open(archive, reading, NULL, inflate_some, NULL)
                         : lib->archive_read_open_memory(archive, bytes, size);
    UAVS_TRY(opened == ARCHIVE_OK ? read_entries(reading, members) : refuse_damage(reading));

    la_ssize_t rest = is_gzip; /* The CRC comes last. */
    for (const void *block; rest > 0;) {
        rest = inflate_some(archive, reading, &block);
    }
    return rest == 0 ? UAVS_OK : refuse_damage(reading);
}

enum uavs_status uavs_archive_read(struct uavs_members *members, const char *path,
                                   const char *bytes, size_t size, struct uavs_arena *arena,
                                   struct uavs_error *err)
{
    *members = (struct uavs_members){0};
    struct reading reading = {path, arena, .err = err};
    UAVS_TRY(load(&reading.lib, path, err));
    if (!(reading.archive = reading.lib.archive_read_new())) {
        return uavs_no_memory(err);
    }
    /* libarchive gives names in the thread's character set, and a scenario has them in UTF-8. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    enum uavs_status status = read_archive(&reading, bytes, size, members);
    reading.lib.archive_read_free(reading.archive);
    uselocale(before);
    if (utf8) {
        freelocale(utf8);
    }
    uavs_gunzip_close(&reading.gunzip);
    uavs_text_free(&reading.member);
    return status;
}

static la_ssize_t gather(struct archive *archive, void *tar, const void *bytes, size_t size)
{
    (void)archive;
    uavs_text_bytes(tar, bytes, size);
    return (la_ssize_t)size;
}

/* A new entry has no time and no owner. */
static bool write_member(const struct library *lib, struct archive *archive,
                         const struct uavs_resource *member)
{
    struct archive_entry *entry = lib->archive_entry_new();
    if (!entry) {
        return false;
    }
    lib->archive_entry_set_pathname(entry, member->name);
    lib->archive_entry_set_mode(entry, AE_IFREG | S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);
    lib->archive_entry_set_size(entry, (la_int64_t)member->size);
    bool written =
        lib->archive_write_header(archive, entry) == ARCHIVE_OK &&
        lib->archive_write_data(archive, member->bytes, member->size) == (la_ssize_t)member->size;
    lib->archive_entry_free(entry);
    return written;
}

/* GNU's format takes long names, and stores their bytes whatever the locale. */
enum uavs_status uavs_archive_write(struct uavs_members members, struct uavs_text *out,
                                    struct uavs_error *err)
{
    struct library lib;
    UAVS_TRY(load(&lib, NULL, err));
    struct uavs_text tar = {0};
    struct archive *archive = lib.archive_write_new();
    bool written = archive && lib.archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
                   lib.archive_write_open(archive, &tar, NULL, gather, NULL) == ARCHIVE_OK;
    for (size_t i = 0; written && i < members.count; i++) {
        written = write_member(&lib, archive, &members.items[i]);
    }
    written = written && lib.archive_write_close(archive) == ARCHIVE_OK && !tar.failed &&
              uavs_gzip(tar.bytes, tar.length, out);
    lib.archive_write_free(archive);
    uavs_text_free(&tar);
    return written ? UAVS_OK : uavs_no_memory(err);
}

#endif
