#include "telemetry/wire/signing.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/memops.h>
#include <nettle/sha2.h>
#include <sys/random.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/key_file.h"
#include "telemetry/bytes.h"

enum {
    TICKS_BYTES = 6,
    DIGEST_BYTES = 6,
    KEY_DIGITS = BASE16_ENCODE_LENGTH(UAVS_SIGNING_KEY_BYTES),
};

static const char label[] = "uavs-mavlink-key";

uint64_t uavs_signing_ticks(uint64_t unix_us)
{
    const uint64_t start_of_2015_us = UINT64_C(1420070400) * 1000000, us_per_tick = 10;
    return unix_us > start_of_2015_us ? (unix_us - start_of_2015_us) / us_per_tick : 0;
}

static void digest(const struct uavs_signing_key *key, const uint8_t *bytes, size_t size,
                   uint8_t out[DIGEST_BYTES])
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, sizeof key->bytes, key->bytes);
    sha256_update(&hash, size, bytes);
    sha256_digest(&hash, DIGEST_BYTES, out);
}

size_t uavs_sign(uint8_t frame[UAVS_MAVLINK_MAX_FRAME], const struct uavs_signing_key *key,
                 struct uavs_signature signature)
{
    size_t size = uavs_mavlink_flag_signed(frame);
    frame[size++] = signature.link;
    uavs_put_u64(frame + size, signature.ticks); /* the digest overwrites the top two bytes */
    size += TICKS_BYTES;
    digest(key, frame, size, frame + size);
    return size + DIGEST_BYTES;
}

bool uavs_signature_holds(const uint8_t *frame, size_t size, const struct uavs_signing_key *key,
                          struct uavs_signature *signature)
{
    uint8_t expected[DIGEST_BYTES];
    digest(key, frame, size - DIGEST_BYTES, expected);
    if (!memeql_sec(expected, frame + size - DIGEST_BYTES, DIGEST_BYTES)) {
        return false;
    }
    const uint8_t *ticks = frame + size - DIGEST_BYTES - TICKS_BYTES;
    signature->link = ticks[-1];
    signature->ticks = uavs_u32_at(ticks) | (uint64_t)uavs_u16_at(ticks + 4) << 32;
    return true;
}

static bool parse(struct uavs_signing_key *key, const char *text)
{
    struct uavs_words words = {.rest = uavs_past_mark(text)};
    if (!uavs_words_next(&words) || (uavs_words_is(&words, label) && !uavs_words_next(&words))) {
        return false;
    }
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    size_t size = sizeof key->bytes;
    return words.length == KEY_DIGITS &&
           base16_decode_update(&decoder, &size, key->bytes, KEY_DIGITS, words.word) &&
           size == sizeof key->bytes && !uavs_words_next(&words);
}

enum uavs_status uavs_signing_key_read(struct uavs_signing_key *key, const char *path,
                                       struct uavs_error *err)
{
    enum { MOST_BYTES = 1024 * 1024 };
    struct uavs_text text = {0};
    enum uavs_status status = uavs_file_read(path, MOST_BYTES, UAVS_NOWHERE, &text, err);
    if (status == UAVS_OK && !parse(key, uavs_text_of(&text))) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                           "it is not a MAVLink signing key; give a file of %d hexadecimal digits, "
                           "or make one with `uavs-keygen --mavlink NAME`",
                           KEY_DIGITS);
    }
    uavs_text_free(&text);
    return status;
}

enum uavs_status uavs_signing_key_make(const char *path, struct uavs_error *err)
{
    struct uavs_signing_key key;
    if (getentropy(key.bytes, sizeof key.bytes) != 0) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path), "cannot draw a key: %s",
                         strerror(errno));
    }
    char digits[KEY_DIGITS + 1] = {0};
    base16_encode_update(digits, sizeof key.bytes, key.bytes);
    return uavs_key_file_create(path, true, label, digits, err);
}
