/* The world that judges one flow's frames, and its metrics. */
#include "worlds/latencies.h"
#include "worlds/video/tape.h"
#include "worlds/video/video.h"

static const struct uavs_pool_type pools[] = {
    [VIDEO_SOURCES] = {"senders of video",
                       "module member frames due key next_key width height rate_hz bitrate "
                       "first_still last_still view",
                       sizeof(struct uavs_video_source), .limit = 1 << 16},
    [VIDEO_VIEWS] = {"pairs of a sender and a receiver of video",
                     "next source module slot member awaited unjudged last_intact screen "
                     "first_waiting last_waiting first_decoded last_decoded",
                     sizeof(struct uavs_video_view), .limit = 1 << 12},
    [VIDEO_WORDS] = {"words of video frames; shorten key-every or playout, or shrink the camera",
                     "word", sizeof(int64_t), .limit = 1 << 27},
    [VIDEO_LATENCIES] = {"latency bins", "count", sizeof(int64_t), .limit = UAVS_BINS},
};

enum { FRAMES, DECODED_FPS, INTACT_FPS, SHARES, LATE = SHARES + UAVS_FRAME_FATES, MEAN, P50, P95 };
enum { MAX = P95 + 1, PSNR, SHOWN_PSNR, BITRATE, BITRATE_USE, METRICS };

#define SHARE .share = true, .worse = UAVS_IF_MORE
#define LATENCY .unit = "ms", .worse = UAVS_IF_MORE

static const struct uavs_metric metrics[METRICS] = {
    [FRAMES] = {"frames", .help = "frames past their playout, counted once for each receiver",
                .whole = true},
    [DECODED_FPS] = {"decoded_fps", "Hz", "those that gave a picture, even a damaged or late one",
                     .worse = UAVS_IF_LESS},
    [INTACT_FPS] = {"intact_fps", "Hz", "those that were undamaged and in time",
                    .worse = UAVS_IF_LESS},
    [SHARES + UAVS_INTACT] = {"intact", .help = "the same, as a share of the frames", .share = true,
                              .worse = UAVS_IF_LESS},
    [SHARES +
        UAVS_CONCEALED] = {"concealed", .help = "the share that was in time, but damaged", SHARE},
    [SHARES + UAVS_FROZEN] = {"frozen", .help = "the share that gave no picture in time", SHARE},
    [LATE] = {"late", .help = "the share that was frozen, and decoded afterwards", SHARE},
    [MEAN] = {"frame_mean_ms", .help = "the mean time from taking a frame to decoding it", LATENCY},
    [P50] = {"frame_p50_ms", .help = "its median, within 0.4%", LATENCY},
    [P95] = {"frame_p95_ms", .help = "its 95th percentile, within 0.4%", LATENCY},
    [MAX] = {"frame_max_ms", .help = "the longest such time", LATENCY},
    [PSNR] = {"psnr_db", "dB", "of the screen against the camera, over all frames",
              .worse = UAVS_IF_LESS},
    [SHOWN_PSNR] = {"shown_psnr_db", "dB", "the same, without the frozen", .worse = UAVS_IF_LESS},
    [BITRATE] = {"bitrate_bps", "bit/s",
                 .help = "what an encoder gave, without the packets' headers"},
    [BITRATE_USE] = {"bitrate_use", .help = "that, over the bitrate that it was asked for"},
};

enum { ROW_FRAME, ROW_TAKEN, ROW_FATE, ROW_PSNR, ROW_FIELDS };

static const struct uavs_field row_fields[ROW_FIELDS] = {
    [ROW_FRAME] = {"frame", "its number, from 0 for each sender", .type = UAVS_WHOLE},
    [ROW_TAKEN] = {"taken_s", "when the camera took it", .unit = "s"},
    [ROW_FATE] = {"fate", "what the receiver made of it in time", .type = UAVS_CHOICE,
                  .choices = "intact concealed frozen"},
    [ROW_PSNR] = {"psnr_db", "of the screen against it", .unit = "dB"},
};

static const struct uavs_record_type frames_record = {"frames", "view", UAVS_FIELDS(row_fields)};
static const struct uavs_record_type *const records[] = {&frames_record};

static double ratio(double amount, double whole)
{
    return whole > 0 ? amount / whole : NAN;
}

static double psnr_db(double error_sum, double pictures)
{
    const double peak = 255, perfect_db = 100;
    if (pictures == 0) {
        return NAN;
    }
    return error_sum > 0 ? uavs_min(10 * uavs_log10(peak * peak * pictures / error_sum), perfect_db)
                         : perfect_db;
}

static double mean_squared_error(const unsigned char *one, const unsigned char *other, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t difference = one[i] - other[i];
        sum += difference * difference;
    }
    return (double)sum / (double)count;
}

void uavs_video_judge(const struct uavs_self *video, int64_t index, enum uavs_frame_fate fate)
{
    struct uavs_video_view *view = uavs_view_at(video, index);
    struct uavs_still *still = uavs_still_of(video, view->source, view->unjudged++);
    double error = mean_squared_error(still->pixels, uavs_blob_contents(video, view->screen),
                                      uavs_source_pixels(uavs_source_at(video, view->source)));
    still->fates[fate]++;
    *(fate == UAVS_FROZEN ? &still->frozen_error : &still->shown_error) += error;
    const double row[ROW_FIELDS] = {(double)still->frame, uavs_seconds(still->taken_ns), fate,
                                    psnr_db(error, 1)};
    uavs_record(video, &frames_record, uavs_view_name(video, index).text, row);
    uavs_tape_screen(video, index);
}

static bool counts(const struct uavs_self *video, int64_t taken_ns)
{
    const struct uavs_video_setup *setup = video->module->setup;
    return taken_ns >= uavs_ns(uavs_setting(setup->flow, FLOW_WARMUP)) &&
           taken_ns >= video->state->fork.time_ns;
}

void uavs_video_count_decoded(const struct uavs_self *video, int64_t taken_ns, bool is_late)
{
    if (!counts(video, taken_ns)) {
        return;
    }
    struct uavs_pool *histogram = uavs_video_pool(video, VIDEO_LATENCIES);
    double latency_ns = (double)(video->now_ns - taken_ns);
    double least_ns = histogram->count > 0 ? uavs_get(video, VIDEO_LATENCY_MIN) : latency_ns;
    uavs_count_latency(video->state, histogram, video->now_ns - taken_ns);
    uavs_put(video, VIDEO_LATENCY_MIN, uavs_min(latency_ns, least_ns));
    uavs_put(video, VIDEO_LATENCY_MAX, uavs_max(latency_ns, uavs_get(video, VIDEO_LATENCY_MAX)));
    uavs_increase(video, VIDEO_LATENCY_SUM, latency_ns);
    uavs_increase(video, VIDEO_LATE, is_late);
}

void uavs_video_count_due(const struct uavs_self *video, const struct uavs_still *still)
{
    if (!counts(video, still->taken_ns)) {
        return;
    }
    double receivers = 0;
    for (size_t fate = 0; fate < UAVS_FRAME_FATES; fate++) {
        *uavs_at(video, VIDEO_FATES, fate) += (double)still->fates[fate];
        receivers += (double)still->fates[fate];
    }
    uavs_increase(video, VIDEO_WATCHED, receivers * still->lasts_s);
    uavs_increase(video, VIDEO_BYTES, receivers * (double)still->coded_bytes);
    uavs_increase(video, VIDEO_SHOWN_ERROR, still->shown_error);
    uavs_increase(video, VIDEO_FROZEN_ERROR, still->frozen_error);
}

static void fork_counts(const struct uavs_self *video)
{
    uavs_video_pool(video, VIDEO_LATENCIES)->count = 0;
    for (int field = VIDEO_FATES; field < VIDEO_FIELDS; field++) {
        for (size_t i = 0; i < uavs_field_width(&uavs_video_fields[field]); i++) {
            *uavs_at(video, field, i) = 0;
        }
    }
}

static void measure_latency(const struct uavs_self *video, double *values)
{
    const struct uavs_pool *histogram = uavs_video_pool(video, VIDEO_LATENCIES);
    struct uavs_bin bins[UAVS_BINS];
    size_t nbins = uavs_histogram_compact(uavs_pool_records(histogram), histogram->count, bins);
    double decoded = 0;
    for (size_t i = 0; i < nbins; i++) {
        decoded += (double)bins[i].count;
    }
    double min_ns = uavs_get(video, VIDEO_LATENCY_MIN), max_ns = uavs_get(video, VIDEO_LATENCY_MAX);
    values[MEAN] = ratio(uavs_get(video, VIDEO_LATENCY_SUM), decoded) / UAVS_NS_PER_MS;
    values[P50] = uavs_histogram_quantile_ns(bins, nbins, 0.5, min_ns, max_ns) / UAVS_NS_PER_MS;
    values[P95] = uavs_histogram_quantile_ns(bins, nbins, 0.95, min_ns, max_ns) / UAVS_NS_PER_MS;
    values[MAX] = nbins > 0 ? max_ns / UAVS_NS_PER_MS : NAN;
}

static void measure(const struct uavs_batch *batch, double *values)
{
    const struct uavs_self world = uavs_world_self(batch->state, batch->module), *video = &world;
    double intact = *uavs_at(video, VIDEO_FATES, UAVS_INTACT);
    double shown = intact + *uavs_at(video, VIDEO_FATES, UAVS_CONCEALED);
    double frames = shown + *uavs_at(video, VIDEO_FATES, UAVS_FROZEN);
    double watched_s = uavs_get(video, VIDEO_WATCHED), late = uavs_get(video, VIDEO_LATE);
    double shown_error = uavs_get(video, VIDEO_SHOWN_ERROR);
    values[FRAMES] = frames;
    values[DECODED_FPS] = ratio(shown + late, watched_s);
    values[INTACT_FPS] = ratio(intact, watched_s);
    for (size_t fate = 0; fate < UAVS_FRAME_FATES; fate++) {
        values[SHARES + fate] = ratio(*uavs_at(video, VIDEO_FATES, fate), frames);
    }
    values[LATE] = ratio(late, frames);
    values[PSNR] = psnr_db(shown_error + uavs_get(video, VIDEO_FROZEN_ERROR), frames);
    values[SHOWN_PSNR] = psnr_db(shown_error, shown);
    values[BITRATE] = ratio(8 * uavs_get(video, VIDEO_BYTES), watched_s);
    values[BITRATE_USE] = ratio(values[BITRATE], uavs_get(video, VIDEO_BITRATE));
    measure_latency(video, values);
}

const struct uavs_kind uavs_video_kind = {
    .name = "video",
    .help = "the world that holds one flow's frames, and judges what its receivers see",
    UAVS_FIELDS(uavs_video_fields),
    UAVS_POOLS(pools),
    UAVS_METRICS(metrics),
    UAVS_RECORDS(records),
    .is_world = true,
    .internal = true,
    .event = uavs_video_play_out,
    .fork = fork_counts,
    .measure = measure,
};
