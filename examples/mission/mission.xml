<?xml version="1.0" encoding="UTF-8"?>
<!-- In how much wind can a part-charged drone fly this ground-station mission and keep its reserve?
     Put your own .plan or .waypoints file in the place of field.waypoints. -->
<scenario version="1" name="mission" seed="1">
  <param name="charge" dist="uniform" min="38%" max="48%"/>
  <param name="bearing" dist="uniform" min="0deg" max="360deg"/>

  <clock duration="20min" until="done"/>
  <wind speed="3m/s" from="${bearing}" shear="log" turbulence="moderate"/>
  <radio id="link" range="2km" rate="57.6kbps" delay="20ms" jitter="15ms" loss="2%"/>

  <station id="base" at="0 0 2" radio="link"/>
  <swarm id="drone" model="x500" radio="link">
    <start charge="${charge}"/>
    <plan>
      <mission file="field.waypoints"/>
    </plan>
  </swarm>

  <flow id="telemetry" from="drone" to="base" every="100ms" arrivals="poisson" size="280B"
        deadline="200ms"/>

  <success id="reserve">
    <require metric="drone.home" min="1"/>
    <require metric="drone.reserve" min="15%"/>
  </success>
</scenario>
