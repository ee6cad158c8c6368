<?xml version="1.0" encoding="UTF-8"?>
<!-- A swarm flies out, holds and comes home, and reports to its base over a lossy radio.
     Fly it with uavs-run, or many times with uavs-batch.
     `uavs-scenario describe ELEMENT` gives an element's attributes. -->
<scenario version="1" name="swarm" seed="1">
  <!-- Set or sweep these from the command line. A quantity may carry its unit. -->
  <param name="drones" value="9"/>
  <param name="distance" value="250m"/>
  <param name="breeze" value="4m/s"/>
  <param name="loss" value="0.02"/>

  <!-- A run ends when every plan has, or else at the duration. -->
  <clock step="10ms" duration="600s" until="done"/>
  <wind speed="${breeze}" from="270" turbulence="light"/>

  <!-- Positions are east, north and up, in metres. -->
  <radio id="link" range="400m" rate="250kbps" delay="5ms" jitter="2ms" loss="${loss}"/>
  <station id="base" at="0 0 2" radio="link"/>

  <!-- The members start on a grid, and keep their offsets along the plan. -->
  <swarm id="fleet" count="${drones}" model="x500" radio="link">
    <start at="20 0 0" spacing="8m"/>
    <plan speed="8m/s">
      <takeoff height="25m"/>
      <goto at="${distance} 0 25"/>
      <hold for="15s"/>
      <return/>
    </plan>
  </swarm>

  <!-- Each member sends this to the base. -->
  <flow id="status" from="fleet" to="base" every="200ms" size="100B" deadline="50ms"/>

  <!-- A run succeeds when all of these hold. `uavs-stats metrics` lists the other metrics. -->
  <success id="mission">
    <require metric="fleet.home" min="1"/>
    <require metric="collisions" max="0"/>
    <require metric="status.on_time" min="0.95"/>
  </success>
</scenario>
