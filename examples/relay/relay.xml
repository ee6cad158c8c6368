<?xml version="1.0" encoding="UTF-8"?>
<!-- How much radio range does a survey need? Twelve drones fly a loop in a wind that differs from
     run to run, and report to their base. Beyond the range their reports are lost. -->
<scenario version="1" name="relay" seed="1">
  <param name="range" value="400m"/>
  <param name="reach" dist="uniform" min="280m" max="420m"/>
  <param name="breeze" dist="uniform" min="0m/s" max="7m/s"/>

  <clock step="10ms" duration="300s" until="done"/>
  <wind speed="${breeze}" from="250" shear="log" turbulence="light"/>
  <radio id="link" range="${range}" rate="250kbps" delay="5ms" jitter="3ms" loss="1%"/>

  <station id="base" at="0 0 2" radio="link"/>
  <swarm id="scout" count="12" model="x500" radio="link">
    <start at="30 0 0" spacing="8m"/>
    <plan speed="10m/s">
      <takeoff height="30m"/>
      <goto at="${reach} 0 40"/>
      <goto at="${0.8 * reach} 150 40"/>
      <hold for="5s"/>
      <return/>
    </plan>
  </swarm>

  <!-- Both flows share each drone's transmitter, so a status report may wait behind a picture. -->
  <flow id="status" from="scout" to="base" every="200ms" size="120B" deadline="100ms"/>
  <flow id="pictures" from="scout" to="base" every="500ms" arrivals="poisson" size="1400B"
        deadline="500ms"/>

  <success id="mission">
    <require metric="scout.home" min="1"/>
    <require metric="collisions" max="0"/>
    <require metric="status.on_time" min="90%"/>
  </success>
</scenario>
