<?xml version="1.0" encoding="UTF-8"?>
<!-- How fast a link does a survey need? Twelve drones fly a loop, and send status reports and
     pictures to their base. The wind and the size of the pictures differ from run to run. -->
<scenario version="1" name="relay" seed="1">
  <param name="link" value="125kbps"/>
  <param name="picture" dist="uniform" min="1000B" max="2400B"/>
  <param name="breeze" dist="uniform" min="0m/s" max="7m/s"/>

  <clock step="10ms" duration="300s" until="done"/>
  <wind speed="${breeze}" from="250" shear="log" turbulence="light"/>
  <radio id="mesh" range="450m" rate="${link}" delay="5ms" jitter="3ms" loss="1%"/>

  <station id="base" at="0 0 2" radio="mesh"/>
  <swarm id="scout" count="12" model="x500" radio="mesh">
    <start at="30 0 0" spacing="8m"/>
    <plan speed="10m/s">
      <takeoff height="30m"/>
      <goto at="350 0 40"/>
      <goto at="280 150 40"/>
      <hold for="5s"/>
      <return/>
    </plan>
  </swarm>

  <!-- Both flows share each drone's transmitter, so a status report may wait behind a picture. -->
  <flow id="status" from="scout" to="base" every="200ms" size="120B" deadline="100ms"/>
  <flow id="pictures" from="scout" to="base" every="500ms" arrivals="poisson"
        size="${round(picture)}" deadline="1s"/>

  <success id="mission">
    <require metric="scout.home" min="1"/>
    <require metric="collisions" max="0"/>
    <require metric="status.on_time" min="90%"/>
  </success>
</scenario>
