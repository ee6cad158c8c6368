/* Real logs, against what pyulog and pymavlink read in them, and several logs as one swarm. */
#include "tests/telemetry/fixture.h"

#include "telemetry/intake.h"

enum { PATH_BYTES = 4096 };

static const char *const one_of_each[] = {"px4_1.9_quad_motor_fault.ulg", "mav1_copter_2013.tlog",
                                          "ardu_4.1_pair.bin", "ardu_3.1_text_fault.log"};

static const char *real_log(char path[PATH_BYTES], const char *name)
{
    snprintf(path, PATH_BYTES, "%s/%s", test_shared("data/telemetry"), name);
    return path;
}

static struct uavs_text bytes_of(const char *name)
{
    char path[PATH_BYTES];
    struct uavs_text bytes = {0};
    struct uavs_error err = {0};
    assert_ok(uavs_file_read(real_log(path, name), SIZE_MAX, UAVS_NOWHERE, &bytes, &err), &err);
    return bytes;
}

static void check_against(char *const *cells)
{
    enum { FILE_NAME, VEHICLE = 2, SOURCE, SAMPLES = 9, DURATION, PATH = 13 };
    char path[PATH_BYTES];
    struct reading got = read_logs(
        &(struct uavs_log){.path = real_log(path, cells[FILE_NAME] + strlen("telemetry/"))}, 1);
    size_t samples = strtoul(cells[SAMPLES], NULL, 10);
    if (samples == 0) {
        assert_int_equal(got.status, UAVS_EINPUT);
        assert_message(&got.err, "no valid position");
    } else {
        assert_ok(got.status, &got.err);
        assert_int_equal(got.recording.ntracks, 1);
        const struct uavs_track *track = &got.recording.tracks[0];
        assert_string_equal(track->name, cells[VEHICLE]);
        assert_string_equal(track->source, cells[SOURCE]);
        assert_int_equal(track->nreports, samples);
        assert_near(uavs_seconds(got.recording.end_ns) / strtod(cells[DURATION], NULL), 1, 0.001);
        assert_near(track->summary.path_m / strtod(cells[PATH], NULL), 1, 0.001);
    }
    forget(&got);
}

TEST(every_autopilots_log_agrees_with_the_reference_readers)
{
    FILE *table = fopen(test_shared("data/expected.tsv"), "r");
    require(table);
    char line[4096], last[sizeof line] = "";
    size_t checked = 0;
    while (fgets(line, sizeof line, table)) {
        char *cells[14], *rest = line;
        for (size_t i = 0; i < UAVS_COUNT(cells); i++) {
            require(cells[i] = strsep(&rest, "\t"));
        }
        const char *dot = strrchr(line, '.');
        if (dot && uavs_words_find(".ulg .tlog .bin .log", dot) >= 0 && strcmp(line, last) != 0) {
            check_against(cells);
            checked++;
        }
        snprintf(last, sizeof last, "%s", line);
    }
    fclose(table);
    assert_true(checked >= 13);
}

TEST(cutting_a_log_short_changes_no_earlier_report)
{
    for (size_t i = 0; i < UAVS_COUNT(one_of_each); i++) {
        struct uavs_text bytes = bytes_of(one_of_each[i]);
        struct reading whole = read_part(&bytes, bytes.length);
        assert_ok(whole.status, &whole.err);
        for (size_t tenths = 3; tenths < 10; tenths += 2) {
            struct reading cut = read_part(&bytes, bytes.length * tenths / 10);
            assert_ok(cut.status, &cut.err);
            const struct uavs_track *track = &cut.recording.tracks[0];
            assert_in_range(track->nreports, 1, whole.recording.tracks[0].nreports);
            for (size_t k = 0; k < track->nreports; k++) {
                assert_memory_equal(&track->reports[k], &whole.recording.tracks[0].reports[k],
                                    offsetof(struct uavs_report, broken) + sizeof(bool));
            }
            forget(&cut);
        }
        forget(&whole);
        uavs_text_free(&bytes);
    }
}

TEST(scattered_damage_leaves_most_of_a_log_and_a_sound_track)
{
    const size_t stride = 4999; /* a prime, so that the hits fall anywhere in a record */
    for (size_t i = 0; i < UAVS_COUNT(one_of_each); i++) {
        struct uavs_text bytes = bytes_of(one_of_each[i]);
        struct reading whole = read_part(&bytes, bytes.length);
        for (size_t at = bytes.length / 4; at < bytes.length; at += stride) {
            bytes.bytes[at] = (char)(at / stride);
        }
        struct reading got = read_built(&bytes);
        const struct uavs_track *track = &got.recording.tracks[0];
        assert_true(track->nreports > whole.recording.tracks[0].nreports * 9 / 10);
        for (size_t k = 1; k < track->nreports; k++) {
            assert_true(track->reports[k].time_ns > track->reports[k - 1].time_ns);
            assert_true(uavs_length(track->reports[k].position_m) < 2000);
        }
        forget(&got);
        forget(&whole);
    }
}

/* The thrust axis must lean the way that the vehicle speeds up. */
TEST(attitude_and_velocity_are_in_the_same_frame)
{
    for (size_t i = 0; i < UAVS_COUNT(one_of_each) - 1; i++) { /* the last one is a crash */
        char path[PATH_BYTES];
        struct reading got =
            read_logs(&(struct uavs_log){.path = real_log(path, one_of_each[i])}, 1);
        assert_ok(got.status, &got.err);
        const struct uavs_track *track = &got.recording.tracks[0];
        double along = 0, across = 0;
        for (size_t k = 2; k + 1 < track->nreports; k++) {
            const double *q = track->reports[k].attitude;
            double east = q[1] * q[3] + q[0] * q[2], north = q[2] * q[3] - q[0] * q[1];
            struct uavs_vec3 gain =
                uavs_sub(track->reports[k + 1].velocity_mps, track->reports[k - 1].velocity_mps);
            along += east * gain.x + north * gain.y;
            across += east * gain.y - north * gain.x;
        }
        assert_true(along > 2 * fabs(across));
        forget(&got);
    }
}

TEST(two_logs_of_one_aircraft_line_up_by_utc_and_draw_a_warning)
{
    char first[PATH_BYTES], second[PATH_BYTES];
    struct uavs_log logs[] = {{.path = real_log(first, "ardu_4.1_pair.bin")},
                              {.path = real_log(second, "mav2_copter_4.1_pair.tlog")}};
    struct reading got = read_logs(logs, 2);
    assert_ok(got.status, &got.err);
    assert_message(&got.err, "the same aircraft");
    const struct uavs_track *tracks = got.recording.tracks;
    assert_string_equal(tracks[0].name, "mav2_copter_4.1_pair");
    assert_string_equal(tracks[1].name, "ardu_4.1_pair");
    assert_near(uavs_seconds(tracks[0].summary.last_ns - tracks[1].summary.last_ns), 0, 2);
    struct uavs_vec3 end_m = tracks[1].reports[tracks[1].nreports - 1].position_m;
    assert_vector(tracks[0].reports[tracks[0].nreports - 1].position_m, end_m.x, end_m.y, end_m.z,
                  1);
    forget(&got);
}

TEST(logs_of_other_days_and_places_draw_warnings)
{
    char first[PATH_BYTES], second[PATH_BYTES];
    struct uavs_log logs[] = {{.path = real_log(first, one_of_each[0])},
                              {.path = real_log(second, one_of_each[1])}};
    struct reading got = read_logs(logs, 2);
    assert_message(&got.err, "give it an --offset");
    assert_message(&got.err, "km from the origin");
    forget(&got);
}

static char *table_at(double east_m, double up_m)
{
    struct uavs_text text = {0};
    uavs_text_add(&text, "t,x,y,z\n");
    for (int second = 0; second < 20; second++) {
        uavs_text_printf(&text, "%d,%g,%d,%g\n", 100 + second, east_m, second, up_m);
    }
    char *path = write_temporary(&text, text.length);
    uavs_text_free(&text);
    return path;
}

static enum uavs_status count_report(void *count, const struct uavs_track *track,
                                     const struct uavs_report *report, struct uavs_error *err)
{
    (void)err;
    assert_int_equal(report->time_ns, track->summary.last_ns);
    ((size_t *)count)[track->number]++;
    return UAVS_OK;
}

TEST(local_logs_share_their_frame_and_go_by_their_offsets)
{
    char *low = table_at(5, 0.5), *high = table_at(7, 300);
    struct uavs_log logs[] = {{.path = high, .name = "high", .has_offset = true, .offset_ns = 2500},
                              {.path = low, .name = "low"}};
    struct reading got = read_logs(logs, 2);
    assert_ok(got.status, &got.err);
    const struct uavs_track *tracks = got.recording.tracks;
    assert_string_equal(tracks[0].name, "low");
    assert_vector(tracks[0].reports[0].position_m, 0, 0, 0, 0);
    assert_vector(tracks[0].reports[9].home_m, 0, 0, -0.5, 0);
    assert_int_equal(tracks[1].reports[0].time_ns, 2500);
    assert_vector(tracks[1].reports[9].home_m, 2, 0, 299.5, 0);
    assert_int_equal(got.err.warnings, 0);
    forget(&got);

    size_t counts[2] = {0};
    const struct uavs_geodetic origin = {47, 8, 400};
    logs[0].offset_ns = -2500;
    assert_ok(uavs_recording_stream(&got.recording, logs, 2, &origin,
                                    (struct uavs_report_sink){count_report, counts}, &got.err),
              &got.err);
    assert_true(counts[0] == 20 && counts[1] == 20 && got.recording.tracks[0].nreports == 0);
    assert_int_equal(got.recording.tracks[1].summary.first_ns, 2500);
    forget(&got);

    logs[0].name = "low";
    got = read_logs(logs, 2);
    assert_message(&got.err, "has the name 'low' too");
    forget(&got);

    logs[0] = logs[1] = (struct uavs_log){.path = low};
    got = read_logs(logs, 2);
    assert_ok(got.status, &got.err);
    assert_string_not_equal(got.recording.tracks[0].name, got.recording.tracks[1].name);
    assert_message(&got.err, "the same aircraft");
    forget(&got);
    unlink(low);
    unlink(high);
    free(low);
    free(high);
}

TEST(what_is_no_log_says_why)
{
    static const char *const cases[][2] = {{"", "it is empty"},
                                           {"\x1f\x8b\x08\x01\x02\x03", "zcat"},
                                           {"ULog\x01\x12\x35", "no valid position"}};
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct uavs_text bytes = {0};
        uavs_text_add(&bytes, cases[i][0]);
        pack_text(&bytes, "", bytes.length);
        struct reading got = read_part(&bytes, bytes.length);
        assert_int_equal(got.status, UAVS_EINPUT);
        assert_message(&got.err, cases[i][1]);
        forget(&got);
        uavs_text_free(&bytes);
    }
}

TEST(text_from_a_log_becomes_printable_utf8)
{
    struct uavs_arena arena = {0};
    const char raw[] = " caf\xc3\xa9\x1b[1m \xc0\x80 \xed\xa0\x80 \xc2\x9b \xe2\x82\n\0more";
    assert_string_equal(uavs_clean_text(&arena, raw, sizeof raw), "caf\xc3\xa9 [1m ?? ??? ?? ??");
    uavs_arena_free(&arena);
}

TEST_MAIN(CASE(every_autopilots_log_agrees_with_the_reference_readers),
          CASE(cutting_a_log_short_changes_no_earlier_report),
          CASE(scattered_damage_leaves_most_of_a_log_and_a_sound_track),
          CASE(attitude_and_velocity_are_in_the_same_frame),
          CASE(two_logs_of_one_aircraft_line_up_by_utc_and_draw_a_warning),
          CASE(logs_of_other_days_and_places_draw_warnings),
          CASE(local_logs_share_their_frame_and_go_by_their_offsets), CASE(what_is_no_log_says_why),
          CASE(text_from_a_log_becomes_printable_utf8))
