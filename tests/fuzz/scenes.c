#include "tests/fuzz/scenes.h"

/* clang-format off */

#define SCENE(elements) "<scenario><clock step='50ms'/>" elements "</scenario>"

#define STATION(id, at) "<station id='" id "' at='" at "' radio='net'/>"
#define ROW STATION("a", "0 0") STATION("b", "80 0") STATION("c", "160 0") STATION("d", "240 0")
#define SLOW_RADIO "<radio id='net' rate='100kbps' delay='120ms'/>" STATION("base", "0 -9")

#define SWARM(id, count, elements) \
    "<swarm id='" id "' count='" count "' model='x500' dynamics='point-mass' radio='net'>" \
    "<start at='0 0 5' spacing='4'/>" elements "</swarm>"

#define BROADCAST(id, from, to, contents) \
    "<flow id='" id "' from='" from "' to='" to "' every='200ms' size='16' broadcast='true'>" \
    contents "</flow>"

const char *const fuzz_scenes[FUZZ_SCENES] = {
    /* Datagrams. */
    SCENE("<radio id='net' delay='50ms' jitter='40ms'/>" STATION("a", "0 0") STATION("b", "9 0")
          "<flow id='chat' from='a' to='b' every='30ms' size='60B'/>"),

    /* Rigid bodies in wind and over hills, and full queues. */
    SCENE("<wind speed='3' turbulence='light' shear='log'/><collisions near-miss='4'/>"
          "<terrain relief='3' size='200' cell='40'/><geofence id='fence' radius='60'/>"
          "<radio id='net' rate='20kbps' delay='150ms' queue='4'/>"
          "<swarm id='s' count='3' model='x500' radio='net'>"
          "<start at='0 0' height='5' spacing='3'/>"
          "<plan><goto at='20 0' height='5'/><land/></plan></swarm>"
          "<flow id='chat' from='s' to='s' every='100ms' size='160B' deadline='1s' keep='both'/>"),

    /* Wi-Fi, with contention and interference. */
    SCENE("<radio id='net' mac='dcf' rate='30kbps' propagation='log-distance' shadowing='3dB'/>"
          STATION("a", "0 0") STATION("b", "20 0") STATION("c", "0 30")
          "<flow id='ask' from='a b' to='c' every='150ms' size='90' reply='20'/>"
          BROADCAST("all", "c", "a b", "")
          "<fault for='net' kind='interference' at='1s' place='9 9 5' power='-20dBm' period='90ms' "
          "duty='0.5'/>"),

    /* Streams over link-state routes. */
    SCENE("<radio id='net' range='100' rate='200kbps' delay='20ms' loss='10%' mtu='80' "
          "routing='link-state' beacon='300ms'/>" ROW
          "<flow id='file' from='a' to='c d' every='400ms' size='150' transport='reliable' "
          "window='4' min-rto='200ms' reply='9'/>"),

    /* Geographic routes in turns, with a store and a node that comes and goes. */
    SCENE("<radio id='net' range='100' mac='tdma' slot='20ms' routing='geographic' beacon='400ms' "
          "store='1s'/>" ROW "<flow id='far' from='a' to='d' every='150ms' size='50'/>"
          "<fault for='c' kind='node' at='1.2s' duration='0.4s' every='1s'/>"),

    /* Floods in fragments. */
    SCENE("<radio id='net' range='100' delay='60ms' mtu='60' routing='flood' hops='3' "
          "stagger='50ms' loss='10%' burst-start='0.1'/>" ROW
          "<flow id='news' from='a' to='b c d' every='170ms' size='100' broadcast='true' "
          "keep='receiver'/>"
          "<fault for='net' kind='degradation' at='1s' delay='9ms' duration='0.3s' every='0.5s' "
          "random='true'/>"),

    /* A formation that follows, and then flocks. */
    SCENE(SLOW_RADIO
          SWARM("s", "3",
                "<plan><formation shape='wedge'><follow leader='base' offset='0 9 9' for='2.3s'/>"
                "</formation><repeat><flock height='8' for='0.1s'/><hold for='0.1s'/></repeat>"
                "</plan>")
          BROADCAST("beacon", "s base", "s", "<motion/>") BROADCAST("gossip", "s", "s", "<scene/>")
          "<avoid for='s' separation='2'/>"),

    /* Tasks, by bids and by a station. */
    SCENE(SLOW_RADIO SWARM("s", "2", "<plan><serve tasks='jobs'/></plan>")
          SWARM("t", "1", "<join at='1s'/><plan><serve tasks='chores'/></plan>")
          "<tasks id='jobs'><task at='2 1' height='5'/><task at='9 3' height='5'/>"
          "<task at='-9 3'/></tasks>"
          "<tasks id='chores' method='central' by='base'><task at='0 9'/><task at='9 9'/></tasks>"
          BROADCAST("bids", "s", "s", "<claims tasks='jobs'/>")
          BROADCAST("roster", "t base", "t base", "<claims tasks='chores'/>")),

    /* Orders, failsafes and faults. */
    SCENE(SLOW_RADIO
          SWARM("s", "2",
                "<join every='2.2s'/><plan><goto at='30 0 5'/>"
                "<interrupt at='2.3s'><hold for='0.1s'/></interrupt></plan>")
          "<flow id='orders' from='base' to='s' size='30'>"
          "<order at='2s' then='resume' times='2' every='300ms'><hold for='0.1s'/></order></flow>"
          "<flow id='pulse' from='base' to='s' every='1s' size='9'/>"
          "<failsafe for='s' flows='pulse' timeout='0.4s' action='hold'/>"
          "<low-battery for='s' level='0.25'/>"
          "<navigation for='s'/><fault for='s' kind='gnss' at='1s' duration='1.3s'/>"
          "<fault for='s.0' kind='battery' level='0.2' at='2.4s'/>"
          "<fault for='s' kind='battery' level='0.9' mtbf='1s'/>"),

    /* Perception, and what it sets off. */
    SCENE(SLOW_RADIO SWARM("s", "2", "<plan><hold/></plan>")
          "<party id='walkers' count='2' at='9 9' route='12 9, 20 20' speed='2'/>"
          "<sound for='walkers' class='steps' level='80dB'/>"
          "<hearing id='ear' for='s' of='walkers' every='300ms'/>"
          "<sight id='eye' for='s' of='walkers' chance='0 90%, 90m 0' every='200ms' "
          "false-every='1s'/>"
          "<flow id='news' from='s' to='base' every='200ms' size='20'><contacts/></flow>"
          "<reaction id='look' for='s' on='detection'><approach above='5' for='1s'/></reaction>"
          "<encounter id='catch' for='s' against='walkers' hit='0 10%, 60m 0' every='400ms'/>"),

    /* Coverage, by planned paths. */
    SCENE(SLOW_RADIO
          "<obstacle id='kite' at='9 14 6' radius='2'/><box at='-12 2' size='3 3' height='9'/>"
          SWARM("s", "2",
                "<planner cell='8' sight='30'/>"
                "<plan><cover points='-20 -9, 20 -9, 20 9, -20 9' height='5' swath='9'/></plan>")
          BROADCAST("shares", "s", "s", "<progress timeout='1s'/>")),

    /* A script, with timers and mail, and a learner with an event camera. */
    SCENE(SLOW_RADIO
          SWARM("s", "2",
                "<rangefinder/><script period='200ms'>"
                "function ring(self, what) uavs.send(what) end "
                "function start(self) self.heard = {} uavs.every(0.15, ring, 'hello') end "
                "function receive(self, text) self.heard[text] = 0.5 end "
                "function update(self) uavs.set_velocity(1, 1, 0) end</script>")
          "<flow id='post' from='s' to='s' size='8'><mail/></flow>"
          SWARM("t", "1", "<camera width='4' height='3' rate='4Hz' threshold='0.05'/>")
          "<agent for='t' every='200ms'><observe of='velocity'/>"
          "<option do='hold'/><option do='land'/></agent>"),
};

/* clang-format on */
