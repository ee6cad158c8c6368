/* A video's encoders and decoders, as a guest of the state. They are made when first needed, and
 * brought up to date from the pools. */
#include <stdlib.h>

#include "engine/guest.h"
#include "worlds/video/video.h"

/* For the source and for the view that have this index. */
struct pair {
    struct uavs_h264_encoder *encoder;
    struct uavs_h264_decoder *decoder;
};

struct coders {
    struct uavs_guest guest;
    struct pair *pairs;
    size_t count, capacity;
};

/* The pools are never behind. */
static void settle(struct uavs_guest *guest)
{
    (void)guest;
}

static void forget(struct uavs_guest *guest)
{
    struct coders *coders = (struct coders *)guest;
    for (size_t i = 0; i < coders->count; i++) {
        uavs_h264_encoder_free(coders->pairs[i].encoder);
        uavs_h264_decoder_free(coders->pairs[i].decoder);
    }
    coders->count = 0;
}

static void release(struct uavs_guest *guest)
{
    forget(guest);
    free(((struct coders *)guest)->pairs);
    free(guest);
}

static struct coders *coders_of(const struct uavs_self *video)
{
    struct uavs_state *state = video->state;
    struct coders *coders = (struct coders *)uavs_find_guest(video);
    if (coders) {
        return coders;
    }
    coders = calloc(1, sizeof *coders);
    if (coders) {
        coders->guest =
            (struct uavs_guest){video->module, state, settle, forget, release, state->guests};
        state->guests = &coders->guest;
    }
    return coders;
}

static struct pair *pair_at(const struct uavs_self *video, int64_t index)
{
    struct coders *coders = coders_of(video);
    if (!coders || !uavs_reserve(&coders->pairs, &coders->capacity, (size_t)index + 1,
                                 sizeof *coders->pairs)) {
        uavs_state_fail(video->state, "out of memory");
        return NULL;
    }
    while (coders->count <= (size_t)index) {
        coders->pairs[coders->count++] = (struct pair){0};
    }
    return &coders->pairs[index];
}

static struct uavs_h264_encoder *restore_encoder(const struct uavs_self *video,
                                                 const struct uavs_video_source *source)
{
    struct uavs_h264_encoder *encoder = uavs_h264_encoder_alloc((struct uavs_h264_format){
        (size_t)source->width, (size_t)source->height,
        (size_t)uavs_setting(video->module, VIDEO_PACKET), source->rate_hz, source->bitrate});
    for (int64_t at = source->stills.first; encoder && at; at = uavs_blob_at(video, at)->next) {
        const struct uavs_still *still = uavs_blob_contents(video, at);
        const struct uavs_h264_packet *packets;
        if (still->frame >= source->key && !uavs_h264_encode(encoder, still->pixels, &packets)) {
            uavs_h264_encoder_free(encoder);
            return NULL;
        }
    }
    return encoder;
}

struct uavs_h264_encoder *uavs_encoder_of(const struct uavs_self *video, int64_t source,
                                          bool afresh)
{
    struct pair *pair = pair_at(video, source);
    if (pair && (afresh || !pair->encoder)) {
        uavs_h264_encoder_free(pair->encoder);
        if (!(pair->encoder = restore_encoder(video, uavs_source_at(video, source)))) {
            uavs_state_fail(video->state,
                            "OpenH264 cannot start an encoder for flow %s; lower its bitrate or "
                            "its camera's size",
                            video->module->system->name);
        }
    }
    return pair ? pair->encoder : NULL;
}

static struct uavs_h264_decoder *restore_decoder(const struct uavs_self *video,
                                                 const struct uavs_video_view *view)
{
    const struct uavs_video_source *source = uavs_source_at(video, view->source);
    struct uavs_h264_decoder *decoder =
        uavs_h264_decoder_alloc((size_t)source->width, (size_t)source->height);
    for (int64_t at = view->decoded.first; decoder && at; at = uavs_blob_at(video, at)->next) {
        if (uavs_h264_decode(decoder, uavs_blob_contents(video, at),
                             (size_t)uavs_blob_at(video, at)->size, NULL) == UAVS_H264_NO_MEMORY) {
            uavs_h264_decoder_free(decoder);
            return NULL;
        }
    }
    return decoder;
}

struct uavs_h264_decoder *uavs_decoder_of(const struct uavs_self *video, int64_t view, bool afresh)
{
    struct pair *pair = pair_at(video, view);
    if (pair && (afresh || !pair->decoder)) {
        uavs_h264_decoder_free(pair->decoder);
        if (!(pair->decoder = restore_decoder(video, uavs_view_at(video, view)))) {
            uavs_state_fail(video->state, "out of memory");
        }
    }
    return pair ? pair->decoder : NULL;
}
