#!/usr/bin/env bats
# The task, the policy and the C program of uavs-learning(7), as a user would try them.
# shellcheck disable=SC2030,SC2031 # bats' `run` sets $output and $lines in each test.

load ../support/common

# block FIRST LAST: prints the manual's example between lines that match these.
block() {
    sed -n "/^    $1/,/^    $2/s/^    //p" "$ROOT/man/uavs-learning.7.md"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    block '<scenario' '<\/scenario' >goal.xml
    block '{"format"' '.*}]}' >goal.json
}

column() {
    uavs-stats runs "$2" --format tsv | values_of "$1"
}

@test "the manual's policy reaches the goal, and without it the drone stays" {
    uavs-batch goal.xml -n 5 --set agent.policy=goal.json -o with.h5
    uavs-batch goal.xml -n 5 -o without.h5
    [ "$(column arrived with.h5 | xargs)" = "1 1 1 1 1" ]
    [ "$(column drone.steps without.h5 | uniq)" = 100 ]
}

@test "a policy gives the same bytes across jobs, kernels, a snapshot, a package and a rerun" {
    sed -i 's/<agent /<agent policy="goal.json" /' goal.xml
    uavs-batch goal.xml -n 6 -j1 -o one.h5
    UAVS_KERNEL=baseline GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA uavs-batch goal.xml -n 6 -j3 -o three.h5
    cmp one.h5 three.h5
    for time in 1s 1.1s; do
        uavs-run goal.xml --snapshot-at "$time" --snapshot state.h5
        uavs-run goal.xml --from state.h5 -o resumed.h5
        [ "$(column fingerprint resumed.h5)" = "$(column fingerprint one.h5 | head -1)" ]
    done
    uavs-scenario pack goal.xml -o goal.tar.gz
    rm goal.json goal.xml
    uavs-batch goal.tar.gz -n 6 -o packed.h5
    [ "$(column fingerprint packed.h5)" = "$(column fingerprint one.h5)" ]
    uavs-stats verify one.h5
}

@test "the manual's C program earns what uavs-run does with the same actions" {
    if nm -D "$BUILD/lib/libuavs.so" | grep -q __asan_init; then
        sanitizers=(-fsanitize='address,undefined')
    fi
    block '#include <stdio' '}' >north.c
    PKG_CONFIG_PATH=$BUILD/lib/pkgconfig \
        with_uavs '--cflags --libs' cc -Wall -Wextra -Werror "${sanitizers[@]}" north.c -o north
    echo '{"format": "uavs-policy", "version": 1, "action": "continuous", "layers":
        [{"weights": [[0, 0, 0, 0], [0, 0, 0, 0]], "bias": [0, 1], "activation": "relu"}]}' >north.json
    uavs-run goal.xml --seed 7 --set agent.policy=north.json -o north.h5
    return=$(column drone.return north.h5)
    between "$(./north)" "$return" "$return"
    rm goal.xml
    run -1 ./north
    contains "$output" "goal.xml: error:"
}

# refused EDIT MESSAGE: the policy, changed by sed, draws that message alone.
refused() {
    sed "$1" goal.json >bad.json
    run -2 uavs-run goal.xml --set agent.policy=bad.json
    contains "$output" "$2"
    [ "${#lines[@]}" = 1 ]
}

@test "a flawed policy is explained" {
    refused '3d' 'bad.json:3: error: malformed JSON'
    refused 's/uavs-policy/other/' 'this is not a policy'
    refused 's/"version": 1/"version": 2/' 'version 2, is newer than the 1'
    refused 's/normalise/normalize/' 'did you mean "normalise"'
    refused 's/tanh/gelu/' 'layers[0]: "activation" must be one of: linear tanh relu'
    refused 's/0, -4, 0, -1/0, -4, 0/' 'layers[0]: weights[1] must be an array of 4 numbers'
    refused 's/"bias": \[0/"bias": ["0"/' 'bias must be an array of 2 numbers'
    refused 's/\[1, 1,/[1, 0,/' 'normalise: deviation[1] must be above 0'
    refused 's/}]}/}, {"weights": [[1]], "bias": [0], "activation": "relu"}]}/' 'layer before has 2'
    refused 's/continuous/discrete/' 'goal.xml:5: error: this <agent> observes 4 numbers and has 2 to'
    run -2 uavs-run goal.xml --set agent.policy=absent.json
    contains "$output" absent.json
    run -2 uavs-batch goal.xml --sweep agent.policy=goal.json,bad.json
    contains "$output" "cannot sweep"
}

@test "a policy that overflows fails its run" {
    sed -i 's/-4/-1.7e308/g; s/\[1, 1,/[0.1, 0.1,/; s/tanh/linear/' goal.json
    run -3 uavs-batch goal.xml -n 1 --set agent.policy=goal.json
    contains "$output" "the policy of drone.0 gave a number that is not finite"
}
