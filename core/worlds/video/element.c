/* Builds a <video>: its world beside the flow's, and a coder at each end. */
#include "worlds/camera/camera.h"
#include "worlds/video/video.h"

#define TALLY .role = UAVS_STATE

const struct uavs_field uavs_video_fields[VIDEO_FIELDS] = {
    [VIDEO_CAMERA] = {"camera", "the id of each sender's camera; by default its first",
                      .type = UAVS_TEXT},
    [VIDEO_BITRATE] = {"bitrate", "what each encoder aims at", .role = UAVS_PARAMETER,
                       .unit = "bit/s", .fallback = "500kbps", .min = 1e3, .max = 1e8},
    [VIDEO_KEY_EVERY] = {"key-every", "the time between key frames", .role = UAVS_PARAMETER,
                         .unit = "s", .fallback = "1s", .min = 1e-3, .max = 600},
    [VIDEO_PACKET] = {"packet", "the most video in one message", .type = UAVS_WHOLE, .unit = "B",
                      .fallback = "1200B", .min = UAVS_H264_LEAST_PACKET, .max = 1e6},
    [VIDEO_PLAYOUT] = {"playout", "how long after its taking a frame is due on the screen",
                       .unit = "s", .fallback = "200ms", .min = 1e-3, .max = 60},
    [VIDEO_DAMAGED] = {"damaged",
                       "a frame that lacks packets is patched, is skipped, or stops the picture "
                       "until a whole key frame",
                       .type = UAVS_CHOICE, .choices = "conceal drop freeze",
                       .fallback = "conceal"},
    [VIDEO_FATES] = {"fates", "the frames that were intact, concealed and frozen", TALLY,
                     .type = UAVS_WHOLE, .width = UAVS_FRAME_FATES},
    [VIDEO_LATE] = {"late", "the frozen that have been decoded since", TALLY, .type = UAVS_WHOLE},
    [VIDEO_WATCHED] = {"watched", "how long they all last", TALLY, .unit = "s"},
    [VIDEO_BYTES] = {"bytes", "their size", TALLY, .type = UAVS_WHOLE},
    [VIDEO_SHOWN_ERROR] = {"shown-error", "the sum of the mean squared errors of the shown", TALLY},
    [VIDEO_FROZEN_ERROR] = {"frozen-error", "that of the frozen", TALLY},
    [VIDEO_LATENCY_SUM] = {"latency-sum", "of the decoded", TALLY, .unit = "ns"},
    [VIDEO_LATENCY_MIN] = {"latency-min", "likewise", TALLY, .unit = "ns"},
    [VIDEO_LATENCY_MAX] = {"latency-max", "likewise", TALLY, .unit = "ns"},
};

static enum uavs_status find_camera(struct uavs_builder *builder, const struct uavs_module *video,
                                    const struct uavs_system *system,
                                    const struct uavs_module **camera)
{
    const char *id = video->values[VIDEO_CAMERA].given ? video->values[VIDEO_CAMERA].text : NULL;
    if (!(*camera = uavs_camera_of(system, id))) {
        return uavs_fail(builder->err, UAVS_EINPUT, video->where,
                         "flow %s sends video from %s, which has no camera%s%s; give it a <camera>",
                         video->system->name, system->name, id ? " with the id " : "",
                         id ? id : "");
    }
    size_t width = uavs_camera_width(*camera), height = uavs_camera_height(*camera);
    if (width % 2 || height % 2 || width < UAVS_H264_LEAST_SIDE || height < UAVS_H264_LEAST_SIDE ||
        width * height > UAVS_H264_MOST_PIXELS) {
        return uavs_fail(builder->err, UAVS_EINPUT, (*camera)->where,
                         "flow %s cannot encode pictures of %zu by %zu; make each side even and "
                         "at least %d, with at most %d pixels in all",
                         video->system->name, width, height, UAVS_H264_LEAST_SIDE,
                         UAVS_H264_MOST_PIXELS);
    }
    return UAVS_OK;
}

/* A flow without an `every` takes its cameras' rate, on which they must then agree. */
static enum uavs_status take_rate(struct uavs_builder *builder, struct uavs_module *flow,
                                  const struct uavs_module *camera)
{
    struct uavs_value *every = &flow->values[FLOW_EVERY];
    double every_s = 1 / uavs_camera_rate_hz(camera);
    if (every->given && every->number[0] != every_s) {
        return uavs_fail(builder->err, UAVS_EINPUT, flow->where,
                         "the cameras of flow %s differ in rate; give it every=\"...\", the time "
                         "between frames",
                         flow->system->name);
    }
    *every = (struct uavs_value){.given = true, .count = 1, .number = {every_s}};
    return UAVS_OK;
}

static enum uavs_status add_encoders(struct uavs_builder *builder, struct uavs_module *flow,
                                     struct uavs_module *video)
{
    const struct uavs_flow_setup *route = flow->setup;
    bool has_every = flow->values[FLOW_EVERY].given;
    for (size_t i = 0; i < route->nsenders; i++) {
        struct uavs_port *port = route->senders[i];
        const struct uavs_module *camera;
        struct uavs_module *encoder;
        UAVS_TRY(find_camera(builder, video, port->module->system, &camera));
        UAVS_TRY(has_every ? UAVS_OK : take_rate(builder, flow, camera));
        UAVS_TRY(
            uavs_build_beside(builder, port, &uavs_video_encoder_kind, video->where, &encoder));
        encoder->world = video;
        encoder->setup = camera;
        UAVS_TRY(uavs_port_add_client(builder, port,
                                      (struct uavs_client){encoder, .speak = uavs_video_speak}));
    }
    return UAVS_OK;
}

static enum uavs_status add_decoders(struct uavs_builder *builder, const struct uavs_module *flow,
                                     struct uavs_module *video)
{
    const struct uavs_flow_setup *route = flow->setup;
    struct uavs_video_setup *setup = uavs_arena_alloc(builder->arena, 1, sizeof *setup);
    const struct uavs_module **decoders =
        uavs_arena_alloc(builder->arena, route->ninboxes, sizeof *decoders);
    if (!setup || !decoders) {
        return uavs_no_memory(builder->err);
    }
    *setup = (struct uavs_video_setup){flow, decoders, route->ninboxes};
    video->setup = setup;
    for (size_t i = 0; i < route->ninboxes; i++) {
        struct uavs_port *port = route->inboxes[i];
        struct uavs_module *decoder;
        UAVS_TRY(
            uavs_build_beside(builder, port, &uavs_video_decoder_kind, video->where, &decoder));
        decoder->world = video;
        decoders[i] = decoder;
        UAVS_TRY(uavs_port_add_client(builder, port,
                                      (struct uavs_client){decoder, .listen = uavs_video_listen}));
    }
    return UAVS_OK;
}

/* Tells the radio's checks what to expect: a mean frame, in equal packets. */
static void foretell_load(const struct uavs_module *flow, const struct uavs_module *video)
{
    struct uavs_flow_setup *route = (struct uavs_flow_setup *)flow->setup;
    double frame_bytes = uavs_setting(video, VIDEO_BITRATE) * uavs_setting(flow, FLOW_EVERY) / 8;
    route->more_messages = (int64_t)(frame_bytes / uavs_setting(video, VIDEO_PACKET));
    route->full_bytes = (int64_t)frame_bytes / (route->more_messages + 1);
}

static void warn_of_repeats(struct uavs_builder *builder, const struct uavs_module *flow)
{
    if (uavs_ns(uavs_setting(flow, FLOW_EVERY)) < builder->model->graph.tick_ns) {
        uavs_warn(builder->err, flow->where,
                  "frames of flow %s will repeat, as its cameras move only at each step of the "
                  "clock; shorten the step to %.4gms or less",
                  flow->system->name, 1e3 * uavs_setting(flow, FLOW_EVERY));
    }
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_system *system = builder->system;
    struct uavs_module *flow = system->modules[0], *video;
    const struct uavs_kind *kind = &uavs_video_kind;
    UAVS_TRY(uavs_h264_load(node->where, builder->err));
    UAVS_TRY(uavs_build_module(builder, system, kind->name, kind, node->where, &video));
    UAVS_TRY(uavs_configure(builder, video, node));
    /* The flow stays its system's first module, and the metrics of both bear its id. */
    UAVS_TRY(uavs_build_wire(builder,
                             (struct uavs_connection){system, flow->id, video->id,
                                                      .orders_only = true, .where = node->where}));
    UAVS_TRY(add_encoders(builder, flow, video));
    UAVS_TRY(add_decoders(builder, flow, video));
    foretell_load(flow, video);
    warn_of_repeats(builder, flow);
    return UAVS_OK;
}

const struct uavs_element uavs_video_element = {
    .name = "video",
    .help = "makes the flow carry its senders' cameras as H.264; each slice is a message, and adds "
            "its length to the flow's size",
    UAVS_FIELDS(uavs_video_fields),
    .once = true,
    .build = build,
};
