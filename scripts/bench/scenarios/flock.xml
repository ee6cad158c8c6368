<?xml version="1.0" encoding="UTF-8"?>
<!-- A flock of any size at one density, with the rule's defaults. -->
<scenario version="1" name="bench-flock">
  <param name="drones" value="100"/>
  <param name="delay" value="5ms"/>

  <clock step="50ms" duration="10s"/>
  <radio id="air" range="60m" delay="${delay}" loss="10%"/>
  <swarm id="birds" count="${drones}" model="x500" dynamics="point-mass" radio="air">
    <start at="0 0 30" spacing="25m"/>
    <plan speed="8m/s" acceleration="6"><flock radius="${20m * sqrt(drones)}"/></plan>
  </swarm>
  <flow id="beacon" from="birds" to="birds" every="200ms" size="40B" broadcast="true">
    <motion/>
  </flow>
  <avoid/>
</scenario>
