<?xml version="1.0" encoding="UTF-8"?>
<!-- Every element that one process can fly without a log or an optional library. The groups lie far
     apart, so that the courier's flight and the flow "tick" have known answers. -->
<scenario version="1" name="sortie" seed="7">
  <include file="loaded.xml"/>
  <param name="loss" value="5%"/>
  <param name="breeze" dist="uniform" min="1m/s" max="3m/s"/>
  <clock step="20ms" duration="24s"/>
  <origin lat="47.4" lon="8.5" alt="400m"/>
  <terrain relief="4m" size="1200m" cell="40m"/>
  <buildings file="shed.obj"/>
  <box id="wall" at="300 330" size="20 2" height="4m"/>
  <cylinder id="mast" at="330 300" radius="1m" height="9m"/>
  <field id="wood" shape="cylinder" at="400 400" size="60" lot="20" height="5 9"/>
  <wind speed="${breeze}" from="250" turbulence="light"/>
  <collisions outcome="count" near-miss="2m"/>
  <geofence id="permit" radius="550m" ceiling="120m"/>
  <obstacle id="kite" at="-300 300 30" velocity="1 0 0" radius="1m"/>

  <radio id="clear" range="2km" rate="100kbps" delay="20ms"/>
  <radio id="mesh" range="2km" loss="${loss}" jitter="5ms" mac="dcf" routing="link-state"
         trace-end="hold">
    <reading at="0s" loss="0"/>
    <reading at="9s" loss="10%" delay="5ms"/>
  </radio>
  <station id="base" at="0 -20" height="10m" radio="clear mesh"/>

  <capability id="calm"><module id="position" max-correction="4m/s"/></capability>
  <swarm id="courier" model="loaded" radio="clear" capabilities="calm">
    <start at="0 0"/>
    <plan speed="8m/s">
      <takeoff height="4m"/>
      <goto at="20 0" height="4m"/>
      <return/>
    </plan>
    <connect from="navigation.position" to="tick-sender.payload"/>
  </swarm>
  <flow id="tick" from="courier" to="base" every="500ms" size="125B" deadline="50ms"/>
  <low-battery for="courier" level="10%"/>

  <swarm id="team" count="2" model="x500" dynamics="point-mass" radio="mesh">
    <start at="-200 0" height="10m" spacing="8m"/>
    <join every="1s"/>
    <scatter name="charge" dist="uniform" min="90%" max="100%"/>
    <planner/>
    <plan speed="8m/s">
      <serve tasks="jobs"/>
      <cover points="-220 20, -180 20, -180 40, -220 40" height="10m" swath="10m"/>
      <formation shape="line"><follow leader="base" offset="-200 0 5" for="2s"/></formation>
      <repeat times="2"><patrol points="-220 0, -180 0, -200 20" height="10m" times="1"/></repeat>
      <mission file="hop.waypoints"/>
      <interrupt at="15s"><flock height="10m" for="2s"/></interrupt>
    </plan>
  </swarm>
  <tasks id="jobs"><task at="-190 10"/><task at="-210 10"/></tasks>
  <flow id="beacon" from="team base" to="team" every="400ms" size="40B" broadcast="true"><motion/></flow>
  <flow id="gossip" from="team" to="base" every="2s" size="8B" transport="reliable"><scene/></flow>
  <flow id="bids" from="team" to="team" every="1s" size="16B"><claims tasks="jobs"/></flow>
  <flow id="shares" from="team" to="team" every="2s" size="16B"><progress/></flow>
  <flow id="news" from="team" to="base" every="2s" size="20B"><contacts/></flow>
  <flow id="command" from="base" to="team" size="30B">
    <order at="18s" then="resume"><hold for="1s"/></order>
  </flow>
  <avoid for="team"/>
  <failsafe for="team" flows="beacon" timeout="5s"><land/></failsafe>
  <navigation for="team"/>
  <fault for="team.1" kind="gnss" at="5s" duration="3s"/>

  <party id="walker" at="-200 -30" route="-200 60" speed="3m/s"/>
  <side id="ours" members="team base"/>
  <side id="theirs" members="walker"/>
  <barrier id="hedge" points="-250 -10, -150 -10" delay="2s"/>
  <appearance for="walker" cover="20%"/>
  <sound for="walker" class="steps" level="60dB"/>
  <sight id="eye" for="team" chance="0 90%, 40m 0"/>
  <hearing id="ear" for="base"/>
  <reaction id="look" for="team" on="detection" times="1"><approach for="1s"/></reaction>
  <encounter id="net" for="team" hit="0 50%, 5m 0"/>

  <swarm id="pupil" model="x500" dynamics="point-mass" radio="clear">
    <start at="200 0" height="10m"/>
    <rangefinder beams="3"/>
    <camera width="16" height="16" rate="1Hz"/>
  </swarm>
  <agent for="pupil" every="200ms" policy="policy.json">
    <observe of="position" from="210 0 0" parts="x y" scale="10"/>
    <act do="velocity" min="-3 -3 0" max="3 3 0"/>
    <reward of="position" parts="x" change="true"/>
    <end of="position" parts="x" above="260" outcome="failure"/>
  </agent>

  <station id="clerk" at="0 -40" radio="clear">
    <script period="1s">
      <arg name="stride" value="2"/>
      <metric name="count" take="last"/>
      function update(self)
        self.count = (self.count or 0) + uavs.param("stride")
        uavs.measure("count", self.count)
        uavs.send(tostring(self.count))
      end
    </script>
  </station>
  <flow id="post" from="clerk" to="base" size="8B"><mail/></flow>

  <success id="delivered"><require metric="courier.home" min="1"/></success>
  <branch id="gale"><set name="wind.speed" value="9m/s"/></branch>
  <decision futures="2" horizon="2s"/>
  <trace every="1s"/>
  <study replications="2"><sweep name="loss" values="0 10%"/></study>
</scenario>
