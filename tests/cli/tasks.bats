#!/usr/bin/env bats
# Path planning and task allocation, through the commands.

load ../support/common

@test "the scenarios of uavs-tasks(7) run, and their swarms complete them" {
    awk '/^    <scenario/ { file = "example" ++n ".xml" } file { print > file } /^    <\/scenario/ { file = "" }' \
        "$ROOT/man/uavs-tasks.7.md"
    for example in example{1,2,3}.xml; do
        uavs-run --strict "$example" | grep -E '\.completed +1$'
    done
}

# berth RADIUS: flies north through the place where a log has ended in a hover.
berth() {
    awk 'BEGIN { print "t,x,y,z"; for (t = 0; t <= 20; t++) print t ",0,0," (t < 10 ? 2 * t : 20) }' >log.csv
    cat >berth.xml <<XML
<scenario version="1" name="berth">
  <clock duration="100s"/>
  <radio id="r"/>
  <twin id="real" radio="r" model="x500"/>
  <flow id="f" from="real" to="s" every="500ms" size="40B"><motion/></flow>
  <swarm id="s" model="x500" radio="r">
    <start at="0 -250 20"/>
    <planner lost-radius="$1"/>
    <plan><goto at="0 100 20"/></plan>
  </swarm>
</scenario>
XML
    uavs-run berth.xml --twin log.csv --trace -o run.h5
    uavs-stats runs run.h5 --format tsv >table
}

@test "a planner goes round a lost twin, whose motion has expired" {
    berth 0
    [ "$(values_of s.lost_collision <table)" = 1 ]
    berth 40
    [ "$(values_of collisions <table)" = 0 ]
    [ "$(values_of s.completed <table)" = 1 ]
    uavs-stats events run.h5 | grep -E 's.0 +hazard +log at'
}

@test "an outline's corners are within 1000 km" {
    fence() {
        echo "<scenario name='g'><swarm id='s' model='x500'/><geofence id='g' points='$1'/></scenario>" >g.xml
        uavs-scenario validate g.xml
    }
    fence '0 0, 1000km 0, 0 -1000km'
    run -1 fence '0 0, 9 0, 9 -1e308'
    contains "$output" "g.xml:1: error: <geofence> points has -1e+308 m in corner 3"
}

# The yard is a quarter of the field, and too far off to be reached.
@test "a branch's area counts towards the coverage of that branch alone" {
    cat >yard.xml <<'XML'
<scenario version="1" name="yard">
  <clock step="100ms" duration="200s"/>
  <swarm id="s" model="x500">
    <plan speed="10"><cover points="0 0, 200 0, 200 80, 0 80" height="20" swath="20"/><hold/></plan>
  </swarm>
  <branch id="yard">
    <plan for="s"><cover points="900 0, 1000 0, 1000 40, 900 40" height="20" swath="20"/></plan>
  </branch>
  <decision horizon="5s" maximize="s.coverage"/>
</scenario>
XML
    uavs-run yard.xml --fork-at 150s --futures 2 -o yard.h5
    uavs-stats branches yard.h5 --format tsv >table
    [ "$(values_of branch <table | paste -sd' ')" = "continue yard" ]
    between "$(values_of objective <table | head -1)" 0.998 1
    between "$(values_of objective <table | tail -1)" 0.798 0.8
}
