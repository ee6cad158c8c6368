#!/usr/bin/env bats
# Video from the commands: repeatability, saved files against ffmpeg, and bad input.
# shellcheck disable=SC2154 # bats' `run` sets $output.

load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    sed -e 's/duration="20s"/duration="3.2s"/; s/width="160" height="96"/width="98" height="62"/' \
        -e 's/<flow /&stop="3s" /' "$ROOT/examples/video/video.xml" >v.xml
    run uavs-scenario validate v.xml
    [[ $output != *"built without it; install libopenh264-dev"* ]] || skip "no OpenH264"
}

# metric NAME ARGUMENT...: one metric of a run.
metric() {
    uavs-run "${@:2}" -o - | uavs-stats runs - --format tsv | values_of "feed.$1"
}

# agrees PSNR SHOWN: whether ffmpeg finds that PSNR between a file and the camera's.
agrees() {
    local theirs
    theirs=$(ffmpeg -nostdin -i "$2" -i clips/feed.scout.0.y4m -lavfi psnr -f null - 2>&1 |
        sed -nE 's/.*average:([0-9.]+).*/\1/p')
    between "$(awk "BEGIN { print $1 - $theirs }")" -0.0001 0.0001
}

# refused EDIT MESSAGE
refused() {
    sed "$1" v.xml >bad.xml
    run ! uavs-scenario validate --strict bad.xml
    contains "$output" bad.xml:
    contains "$output" "$2"
}

@test "results do not depend on workers, on fresh memory or on saving, and nothing is printed" {
    study=(v.xml -n 2 --sweep "transport=datagram,reliable" --set loss=25% --set damaged=conceal)
    uavs-batch "${study[@]}" -j 1 -o one.h5 >/dev/null 2>said
    MALLOC_PERTURB_=85 uavs-batch "${study[@]}" -j 3 -o three.h5 >/dev/null 2>>said
    cmp one.h5 three.h5
    uavs-run v.xml -o - >plain.h5 2>>said
    uavs-run v.xml --video clips -o - >saved.h5 2>>said
    cmp plain.h5 saved.h5
    [ ! -s said ]
}

@test "the summary tells of a bitrate that the encoder cannot keep to" {
    run -0 uavs-run v.xml --set video.bitrate=20Mbps
    contains "$output" "% of its bitrate; the pictures need no more"
    between "$(metric bitrate_use v.xml --set video.bitrate=20Mbps)" 0 0.1
    run -0 uavs-run v.xml --set video.bitrate=60kbps
    [[ $output != *"of its bitrate"* ]]
}

# backdate FILE: makes it say that OpenH264 1.8.0 coded it.
backdate() {
    /usr/bin/python3 - "$1" <<'END'
import sys, h5py
attributes = h5py.File(sys.argv[1], "r+").attrs
version = attributes["openh264_version"]
for name in {"openh264_version", "identity"} & set(attributes):
    attributes.modify(name, attributes[name].replace(version, b"1.8.0"))
END
}

@test "files record OpenH264's version, and runs of two versions are never mixed" {
    /usr/bin/python3 -c 'import h5py' || skip "no h5py"
    version=$(pkg-config --modversion openh264)
    uavs-run v.xml --snapshot-at 1s --snapshot half.h5 -o whole.h5
    uavs-batch v.xml -n 1 -o batch.h5
    uavs-run --rerun whole.h5 --strict
    for file in half.h5 whole.h5 batch.h5; do backdate $file; done
    run -0 uavs-run --rerun whole.h5
    contains "$output" "warning: its video was made with OpenH264 1.8.0, and this is $version;"
    run -2 uavs-run --from half.h5
    contains "$output" "error: its video was made with OpenH264 1.8.0"
    run -0 uavs-batch v.xml -n 2 --resume -o batch.h5
    contains "$output" "version of OpenH264 is 1.8.0, and this batch's is $version, so none"
    for part in 0 1; do uavs-batch v.xml -n 2 --shard $part/2 -o $part.h5; done
    uavs-batch merge 0.h5 1.h5 -o merged.h5
    cmp merged.h5 batch.h5
    backdate 1.h5
    run -2 uavs-batch merge 0.h5 1.h5 -o mixed.h5
    contains "$output" "OpenH264"
}

@test "a run that is split at a snapshot equals the whole" {
    for transport in datagram reliable; do
        uavs-run v.xml --set transport=$transport --set damaged=conceal --snapshot-at 1.7s \
            --snapshot half.h5 -o whole.h5
        uavs-run --from half.h5 -o split.h5
        uavs-stats runs whole.h5 --format tsv >whole
        uavs-stats runs split.h5 --format tsv >rest
        between "$(values_of feed.intact <whole)" 0.01 0.99
        for column in fingerprint feed.psnr_db feed.frame_mean_ms; do
            [ "$(values_of $column <whole)" = "$(values_of $column <rest)" ]
        done
    done
}

@test "ffmpeg decodes the same pixels, and finds the same PSNR" {
    command -v ffmpeg || skip "no ffmpeg"
    agrees "$(metric psnr_db v.xml --set loss=0 --video clips)" clips/feed.scout.0.base.y4m
    for kind in h264 y4m; do
        ffmpeg -nostdin -v error -i clips/feed.scout.0.base.$kind -vf extractplanes=y \
            -f rawvideo $kind.raw
    done
    [ "$(wc -c <h264.raw)" = $((45 * 98 * 62)) ]
    cmp h264.raw y4m.raw
    agrees "$(metric psnr_db v.xml --set loss=20% --set damaged=conceal --video clips)" \
        clips/feed.scout.0.base.y4m
}

@test "the summary shows the video's metrics" {
    run -0 uavs-run v.xml --set loss=0
    between "$(awk '$1 == "feed.decoded_fps" { print $2 }' <<<"$output")" 15 15
}

@test "a video that cannot be made is refused with its place and cause" {
    refused '/<camera/d' "scout, which has no camera"
    refused 's/<video /&camera="nose" /' "no camera with the id nose"
    refused 's/width="98"/width="97"/' "pictures of 97 by 62"
    refused 's/packet="600B"/packet="100B"/' packet
    refused 's/<video /<mail\/>&/' "cannot carry both"
    refused 's/step="20ms"/step="100ms"/' "frames of flow feed will repeat"
    refused 's/rate="6Mbps"/rate="150kbps"/' "times the rate of radio link"
    refused 's/rate="6Mbps"/& queue="2"/' "a full frame of flow feed would not fit a queue"
}

@test "--video says why it cannot save" {
    run ! uavs-run v.xml --video no/such
    contains "$output" "no/such: error: cannot make this folder"
    run ! uavs-run v.xml --video v.xml
    contains "$output" "cannot write v.xml/feed.scout.0.y4m"
    run ! uavs-run v.xml --video clips --fork-at 1s
    contains "$output" "--video saves one history"
    run ! uavs-run "$ROOT/examples/transport/transport.xml" --video clips
    contains "$output" "no video to save"
    [ ! -e clips ]
}

@test "--video leaves no stream of an earlier run, and saves more files than can be open" {
    uavs-run v.xml --set loss=0% --video clips
    [ -s clips/feed.scout.0.base.h264 ]
    uavs-run v.xml --set loss=100% --video clips
    [ ! -e clips/feed.scout.0.base.h264 ]
    sed -i 's/<station /&count="30" /' v.xml
    (ulimit -n 32 && uavs-run v.xml --set loss=0% --set clock.duration=0.4s --video many)
    [ "$(find many -name '*.h264' -size +0 | wc -l)" -eq 30 ]
}

@test "the manual's scenario is valid" {
    sed -n '/^    <scenario/,/^    <\/scenario/p' "$ROOT/man/uavs-video.7.md" |
        uavs-scenario validate --strict -
}
