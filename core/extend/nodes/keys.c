#include "extend/nodes/keys.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/key_file.h"
#include "base/memory.h"
#include "extend/nodes/zeromq.h"

static const char *const labels[] = {"uavs-public-key", "uavs-secret-key"};
static const char *const suffixes[] = {".pub", ".key"};

/* Each five letters are one 32-bit number, in base 85 (ZeroMQ RFC 32). */
static bool is_key(struct uavs_words word)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                 ".-:+=^!/*?&<>()[]{}@%$#";
    uint64_t number = 0;
    for (size_t i = 0; i < word.length; i++) {
        const char *digit = strchr(digits, word.word[i]);
        if (!digit) {
            return false;
        }
        number = (i % 5 ? number * 85 : 0) + (uint64_t)(digit - digits);
        if (number > UINT32_MAX) {
            return false;
        }
    }
    return word.length == UAVS_KEY_LETTERS;
}

static enum uavs_status parse(struct uavs_curve_key *key, enum uavs_key_half half, const char *text,
                              const char *path, struct uavs_error *err)
{
    struct uavs_words words = {.rest = uavs_past_mark(text)};
    bool has_label = uavs_words_next(&words);
    if (has_label && uavs_words_is(&words, labels[!half])) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "it is the wrong half of its pair; give the file that ends in %s",
                         suffixes[half]);
    }
    if (has_label && uavs_words_is(&words, labels[half]) && uavs_words_next(&words) &&
        is_key(words)) {
        snprintf(key->z85, sizeof key->z85, "%.*s", UAVS_KEY_LETTERS, words.word);
        if (!uavs_words_next(&words)) {
            return UAVS_OK;
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                     "it is not one key; give a %s file that uavs-keygen made", suffixes[half]);
}

enum uavs_status uavs_curve_key_read(struct uavs_curve_key *key, enum uavs_key_half half,
                                     const char *path, struct uavs_error *err)
{
    enum { MOST_BYTES = 1024 * 1024 };
    struct uavs_text text = {0};
    enum uavs_status status = uavs_file_read(path, MOST_BYTES, UAVS_NOWHERE, &text, err);
    if (status == UAVS_OK) {
        status = parse(key, half, uavs_text_of(&text), path, err);
    }
    uavs_text_free(&text);
    return status;
}

static enum uavs_status create(const char *path, enum uavs_key_half half,
                               const struct uavs_curve_key *key, struct uavs_error *err)
{
    return uavs_key_file_create(path, half == UAVS_SECRET_KEY, labels[half], key->z85, err);
}

enum uavs_status uavs_curve_keys_make(const char *name, struct uavs_error *err)
{
    struct uavs_curve_key public, secret;
    UAVS_TRY(uavs_curve_pair(&public, &secret, err));
    struct uavs_arena arena = {0};
    const char *public_path = uavs_arena_printf(&arena, "%s%s", name, suffixes[UAVS_PUBLIC_KEY]);
    const char *secret_path = uavs_arena_printf(&arena, "%s%s", name, suffixes[UAVS_SECRET_KEY]);
    enum uavs_status status = public_path && secret_path
                                  ? create(secret_path, UAVS_SECRET_KEY, &secret, err)
                                  : uavs_no_memory(err);
    if (status == UAVS_OK &&
        (status = create(public_path, UAVS_PUBLIC_KEY, &public, err)) != UAVS_OK) {
        unlink(secret_path);
    }
    uavs_arena_free(&arena);
    return status;
}
