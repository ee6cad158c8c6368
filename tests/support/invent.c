/* The grammar of scenarios. Each has the radio "r", the station "base", and one to three swarms. In
 * the rules, @me is the swarm being made, @any is one of them, and @all lists them. */
#include "tests/support/invent.h"

#include "base/memory.h"
#include "tests/support/grammar.h"

static const struct grammar_rule surroundings[] = {
    {"surroundings", "@parameters @clock {@wind|@wind|}{@terrain||}{@solids||}{@collisions|}"
                     "{@obstacle||}{@geofence||}@airframe"},
    {"parameters",
     "<param name='breeze' dist='{uniform|triangular' mode='2}' min='0' max='9'/>\n"
     "<param name='pace' {value='6'|dist='normal' mean='7' sd='2' min='2' max='12'}/>\n"},
    {"clock", "<clock {step='10ms'{ substep='{2|5}ms'|}|step='{20|50|100}ms'} duration='{6~16}s'"
              "{ until='done'||}{ precision='single'|}/>\n"},
    {"wind", "<wind speed='{${breeze}|{0~12}}' from='{0..359}' shear='{none|log|power}' "
             "turbulence='{none|light|moderate|severe}'/>\n"},
    {"terrain", "<terrain relief='{2..30}' size='600' wavelength='{150..500}' cell='20' "
                "seed='{1..99}'/>\n"},
    {"solids", "{<box at='{-30..30} 25' size='{3..20} 4' height='{5..25}' heading='{0..20}'/>|"
               "<cylinder at='{-30..30} 22' radius='{1~4}' height='{5..30}'/>|"
               "<field at='0 75' size='160 100' lot='25' height='5 20' seed='{1..99}'/>}\n"},
    {"collisions", "<collisions outcome='{wreck|count}'{ near-miss='{2~6}'|}/>\n"},
    {"obstacle",
     "<obstacle id='kite' at='-60 {-8~8} {4~14}' velocity='{4~14} 0 0' radius='{1~4}'/>\n"},
    {"geofence", "<geofence id='fence' {radius='{70..90}' ceiling='{40..60}'|"
                 "keep='out' points='-20 -45, 20 -45, 0 -25'}/>\n"},
    {"airframe",
     "<airframe id='own' base='{x500|iris|f450}' {mass='{1.2~1.7}'|motor-lag='{12..60}ms'|"
     "battery='{0.3~1}Wh' hover-power='200'|body-drag='{0~0.1}'}/>\n"},
    {"xy", "{-40~40} {-15~15}"},
    {"time", "{0.2~9}s"},
    {"share", "{0~0.4}"},
    {0},
};

static const struct grammar_rule radios[] = {
    {"network", "<radio id='r' @channel @access @routing{ loss='@share'|}{ delay='{0~80}ms'|}"
                "{ jitter='{0~60}ms'|}{ queue='{2..30}'|{ queue='{8..30}'|} mtu='{60..200}'|}"
                "{ burst-start='{0.01~0.2}'||}{@readings|>|>|>}</radio>\n"
                "<station id='base' at='0 -14' height='{2..20}' radio='r'/>\n"
                "@flow_up{@flow_down|}{@flow_across|}{@radio_fault|}{@radio_fault||}"},
    {"channel",
     "{range='{25..150}' rate='{50|250|2000}kbps'|preset='{802.11a|802.11g|sik}'|"
     "propagation='@propagation' power='{-20..10}dBm'{ fading='{rayleigh|nakagami|rician}'|}"
     "{ shadowing='{1..8}dB'|}{ modulation='{bpsk|fsk|ofdm' rate='6Mbps}'|}{ "
     "obstruction='10dB'|}}"},
    {"propagation", "{free-space|log-distance|two-ray|al-hourani' environment='urban|"
                    "3gpp' environment='rural}"},
    {"access", "{|mac='none'|mac='tdma' slot='{100..140}ms'|mac='dcf' retries='{0..6}'}"},
    {"routing", "{|routing='flood' hops='{2..4}'|"
                "routing='{geographic|link-state}' beacon='{0.5~2}s'{ store='{0.1~3}s'|}}"},
    {"readings", " trace-end='{hold|repeat}'><reading at='0' loss='0'/><reading at='@time' "
                 "loss='@share' delay='{0..90}ms'/>"},
    {"flow_up", "<flow id='up' from='@all' to='base' @traffic @delivery/>\n"},
    {"flow_down",
     "<flow id='down' from='base' to='@all' @traffic {@delivery|broadcast='true'}/>\n"},
    {"flow_across",
     "<flow id='across' from='@any' to='@all base' @sparse {@delivery|broadcast='true'}/>\n"},
    {"traffic", "every='{60..600}ms' @messages"},
    {"sparse", "every='{1~3}s' @messages"},
    {"messages", "size='{10..400}'{ arrivals='poisson'|}{ deadline='{5..500}ms'|}"
                 "{ priority='{0..3}'||}{ start='{0~2}s' stop='{3~9}s'|||}{ warmup='{0~2}s'|||}"
                 "{ keep='{sender|receiver|both}'|||}"},
    {"delivery",
     "{|transport='reliable' window='{1..8}' min-rto='{50..500}ms'}{ reply='{8..200}'||}"},
    {"radio_fault",
     "<fault at='@time'{ duration='{0.1~1}s'{ every='{1.5~3}s'|}|} "
     "{for='{@any|base}' kind='{node|outage}'|"
     "for='{@any|r}' kind='degradation' loss='@share' delay='{0..99}ms' jitter='9ms'|"
     "for='r' kind='interference' place='@xy 5' power='{-10..20}dBm' duty='{0.1~1}'}/>\n"},
    {0},
};

static const struct grammar_rule vehicles[] = {
    {"swarm",
     "<swarm id='@me' count='@count' radio='r' model='@model'"
     "{ dynamics='point-mass'||}>\n"
     "  <start at='@place' spacing='{2.5~5}'{ height='{3..15}'|} heading='{0..359}'/>\n"
     "{  <join at='{0~3}s'{ every='{0.1~1}s'|}/>\n|||}{  @scatter\n||}{  @camera\n||||}"
     "{@planned|@planned|@planned|@flocking|@following|@serving|@covering|@scripted}"
     "{@navigation||}{@vehicle_fault|}{@low_battery|||}{@orders||}{@timed|||}{@sensing||}"},
    {"count", "{1|{2..6}|{2..6}|{2..6}|{7..12}}"},
    /* Enough to be flown from figures in common, and so too many for the radio. */
    {"crowd", "<swarm id='crowd' count='{64..70}' model='@model'{ dynamics='point-mass'|}>"
              "<start at='0 -150' spacing='3' height='9'/>{@scatter|}@plan @goto</plan></swarm>\n"
              "{<fault for='crowd.7' kind='motor' level='0.8' at='@time'/>\n|}"},
    {"model", "{x500|iris|f450|hummingbird|crazyflie|hexacopter|octocopter|own}"},
    {"scatter",
     "<scatter name='{dynamics.mass|charge}' as='factor' dist='uniform' min='0.9' max='1'/>"},
    {"camera", "<camera width='16' height='16' rate='2Hz' threshold='0.2' mount='{body|gimbal}'/>"},
    {"plan", "  <plan speed='{${pace}|{2~14}}'{ acceleration='{1~6}'|}>"},
    {"step", "{<takeoff height='{2~9}'/>|@goto|@goto|<hold for='{0.1~2}s'/>|"
             "<patrol points='-20 -9, 20 -9, @xy' height='{5..12}' times='1'/>|"
             "<repeat times='{1..3}'>@goto<hold for='0.3s'/></repeat>|"
             "<formation shape='{line|wedge|grid|circle}' spacing='{3~6}'>@goto</formation>}"},
    {"goto", "<goto at='@xy' height='{3~15}'/>"},
    {"ending", "{<land/>|<return/>|<return height='{4..9}'/>|}"},
    {"planned",
     "{  <planner cell='8'{ sight='30'|}/>\n|||}@plan @step{@step|}@ending"
     "{<interrupt at='@time' resume='{true|false}'>@step</interrupt>||}</plan>\n</swarm>\n"
     "{@beacon @avoid||}"},
    {"beacon", "<flow id='@me-beacon' from='@me base' to='@me' every='{150..500}ms' size='40' "
               "broadcast='true'><motion expiry='{0.5~3}s'/></flow>\n"
               "{<flow id='@me-gossip' from='@me' to='@me' every='900ms' size='9' broadcast='true'>"
               "<scene send='{all|changes}'/></flow>\n||}"},
    {"avoid", "<avoid for='@me' separation='{1~4}' extrapolate='{true|false}'/>\n"},
    {"flocking",
     "@plan<flock height='{6..15}' spacing='{4..9}'{ radius='60'|}{ for='@time'/>@ending|/>}"
     "</plan>\n</swarm>\n@beacon{@avoid|}"},
    {"following",
     "@plan<follow leader='base' offset='@xy 9'{ for='@time'|}/></plan>\n</swarm>\n@beacon"},
    {"serving", "@plan<serve tasks='@me-jobs' stagger='{0~1}'/>@ending</plan>\n</swarm>\n"
                "<tasks id='@me-jobs' method='{cbba|central}' by='base' timeout='{2..9}s'>"
                "@task @task{@task @task|}</tasks>\n"
                "<flow id='@me-bids' from='@me base' to='@me base' every='{300..900}ms' size='16' "
                "broadcast='true'><claims tasks='@me-jobs'/></flow>\n"},
    {"task", "<task at='@xy' height='{3..9}' for='{0~1}s'/>"},
    {"covering", "@plan<cover points='-30 -9, 30 -9, 30 9, -30 9' height='8' swath='{4..12}' "
                 "stagger='{0~1}'/>@ending</plan>\n</swarm>\n"
                 "{<flow id='@me-shares' from='@me' to='@me base' every='500ms' size='16' "
                 "broadcast='true'><progress timeout='{1~4}s'/></flow>\n|}"},
    {"scripted", "  <rangefinder noise='{0~0.2}'/>\n"
                 "  <script period='{100|300}ms'>function update(self) self.n = (self.n or 0) + 1 "
                 "uavs.set_velocity(3 * math.random(), 1, 1) "
                 "if self.n % 4 == 0 then uavs.send(tostring(self.n)) end end</script>\n</swarm>\n"
                 "<flow id='@me-mail' from='@me' to='@me base' size='8'><mail/></flow>\n"},
    {0},
};

/* What a swarm may have beside its plan. */
static const struct grammar_rule extras[] = {
    {"navigation",
     "<navigation id='@me-fix' for='@me' height='{barometer|gnss}' gnss-noise='{0~1}'/>\n"
     "{<fault for='@me' kind='{gnss|barometer}' at='@time'{ duration='{0.5~4}s'|}/>\n|}"},
    {"vehicle_fault", "<fault for='@me{.0|}' {at='@time'|mtbf='{3..20}s'} "
                      "{kind='vehicle'|kind='battery' level='{0|0.001|0.2}'|"
                      "kind='motor' rotor='{0..3}' level='{0~0.9}'}/>\n"},
    {"low_battery", "<low-battery for='@me' {level|reserve|critical}='{0.25|0.995}'/>\n"},
    {"orders", "<flow id='@me-orders' from='base' to='@me' size='30'{ transport='reliable'|}>"
               "<order at='@time' then='{wait|resume|end}' times='{1..3}'>@step</order></flow>\n"
               "{<flow id='@me-pulse' from='base' to='@me' every='400ms' size='9' stop='{2~9}s'/>\n"
               "<failsafe for='@me' flows='@me-pulse' timeout='{0.5~2}s' "
               "action='{hold|return|land|continue}'/>\n|}"},
    {"timed",
     "<reaction id='@me-bell' for='@me' on='timer' every='{2~6}s' then='{resume|wait|end}'>"
     "@step</reaction>\n"},
    {"sensing",
     "<party id='@me-walkers' count='{1..3}' at='@xy' route='@xy, @xy' speed='{1~5}'/>\n"
     "{<sight id='@me-sense' for='@me' of='@me-walkers' chance='0 90%, 90m 0' @sensor/>|"
     "<sound for='@me-walkers' class='steps' level='{65..85}dB'/>\n"
     "<hearing id='@me-sense' for='@me' of='@me-walkers' @sensor/>}\n"
     "{<flow id='@me-news' from='@me' to='base' every='700ms' size='20'><contacts/></flow>\n|}"
     "{<reaction id='@me-look' for='@me' on='detection'><approach above='5' for='1s'/>"
     "</reaction>\n|}"
     "{<encounter id='@me-catch' for='@me' against='@me-walkers' hit='0 80%, 60m 0'/>\n|}"},
    {"sensor", "every='{0.2~1}s' error='{0~3}'{ false-every='{2..9}s'|}"},
    {"agent",
     "<agent for='@any' every='200ms'><observe of='{velocity|position}'/>"
     "<act do='velocity' min='-1 -1 0' max='1 1 0'/><reward of='position' parts='x' change='true'/>"
     "<end of='position' parts='z' above='{9..30}' outcome='success'/></agent>\n"},
    {"choices",
     "<success id='safe'><require metric='collisions' max='0'/></success>\n"
     "<branch id='other'>{<plan for='@any'>@step @ending</plan>|"
     "<set name='r.loss' value='@share'/>|<fault for='@any' kind='vehicle' at='1s'/>}"
     "</branch>\n{<decision every='4s' futures='1' horizon='1s' minimize='a.distance_m'/>\n||||}"},
    {0},
};

void invent_scenario(struct uavs_text *xml, uint64_t seed)
{
    static const struct {
        const char *me, *place, *any, *all; /* the last two, if this is the last swarm */
    } swarms[] = {
        {"a", "0 0", "a", "a"}, {"b", "-28 0", "{a|b}", "a b"}, {"c", "28 0", "{a|b|c}", "a b c"}};
    enum { ME, PLACE, ANY, ALL, END };
    struct grammar_rule names[] = {[ME] = {"me", NULL},
                                   [PLACE] = {"place", NULL},
                                   [ANY] = {"any", NULL},
                                   [ALL] = {"all", NULL},
                                   [END] = {0}};
    const struct grammar_rule *const books[] = {names,    surroundings, radios,
                                                vehicles, extras,       NULL};
    struct grammar grammar = {books, uavs_rng_keyed((struct uavs_luck){.seed = seed}, 0, 0, 0),
                              xml};

    size_t count = 1 + uavs_rng_below(&grammar.rng, UAVS_COUNT(swarms));
    names[ANY].text = swarms[count - 1].any;
    names[ALL].text = swarms[count - 1].all;
    grammar_expand(&grammar, "@surroundings @network");
    for (size_t i = 0; i < count; i++) {
        names[ME].text = swarms[i].me;
        names[PLACE].text = swarms[i].place;
        grammar_expand(&grammar, "@swarm");
    }
    grammar_expand(&grammar, "{@crowd|||||}{@agent|||||||}@choices");
}
