#!/usr/bin/env bats
# Point masses, navigation, failures, low batteries and late members, all in one run.

load ../support/common

write_waves() {
    cat >waves.xml <<'EOF'
<scenario version="1">
  <param name="when" dist="uniform" min="9s" max="11s"/>
  <clock step="20ms" duration="60s"/>
  <wind speed="3" turbulence="light"/>
  <navigation/>
  <low-battery level="97%"/>
  <radio id="mesh" preset="802.11g" routing="link-state"/>
  <station id="base" at="0 0 2" radio="mesh"/>
  <swarm id="first" count="2" model="x500" radio="mesh">
    <start at="20 0 0" spacing="15"/>
    <plan><goto at="400 0 20"/></plan>
  </swarm>
  <swarm id="second" count="6" model="iris" dynamics="point-mass" radio="mesh">
    <start at="20 0 0" spacing="15"/>
    <join at="${when}" every="2s"/>
    <plan><goto at="0 400 20"/></plan>
  </swarm>
  <flow id="status" from="first second" to="base" every="500ms" size="60B"/>
  <fault for="second" kind="gnss" every="20s" duration="3s" random="true"/>
  <fault for="second" kind="vehicle" mtbf="60s"/>
</scenario>
EOF
}

runs_of() {
    uavs-run -q "$@" -o - | uavs-stats runs - --format tsv
}

@test "a snapshot before, among or after the joins resumes to the same bits" {
    write_waves
    uavs-scenario validate --strict waves.xml
    runs_of waves.xml >whole
    between "$(values_of second.lost_fault <whole)" 1 5
    [ "$(values_of first.low_battery <whole)" = 2 ]
    for time in 0s 5s 14s 45s; do
        runs_of waves.xml --snapshot-at $time --snapshot half.h5 | cmp whole -
        runs_of --from half.h5 | cmp whole -
    done
}

@test "a late member's trace starts when it joins, and the report takes it" {
    write_waves
    uavs-run -q waves.xml --set when=10s --trace -o run.h5
    first=$(uavs-stats trace run.h5 --format csv | grep -m1 ',second\.3,' | cut -d, -f1)
    between "$first" 16 16.1
    uavs-stats report run.h5 -o page.html
}

@test "a fault warns of a level or rotor that its kind does not read" {
    check_fault() {
        echo "<scenario name='f'><swarm id='s' model='x500'/><fault for='s' $1/></scenario>" >f.xml
        run -0 uavs-scenario validate f.xml
    }
    check_fault "kind='battery' level='0.5' rotor='1'"
    contains "$output" 'f.xml:1: warning: <fault> kind="battery" has no rotor'
    [[ $output != *"no level"* ]]
    check_fault "kind='vehicle' level='0.5' rotor='1'"
    contains "$output" "has no level"
    contains "$output" "has no rotor"
    check_fault "kind='motor' level='0.5' rotor='1'"
    [[ $output != *warning* ]]
}
