<?xml version="1.0" encoding="UTF-8"?>
<!-- Five vehicles in flight, each heard at the start and then a hundred times. Their names let
     their twins match an airframe by id. -->
<scenario version="1" name="synchronisation" seed="1">
  <clock duration="50s"/>
  <origin lat="47.3977" lon="8.5456" alt="488m"/>
  <wind speed="3m/s" from="250" turbulence="light"/>
  <trace every="500ms"/>

  <swarm id="x500" count="5" model="x500">
    <start spacing="15m"/>
    <plan speed="8m/s">
      <takeoff height="20m"/>
      <goto at="120 0 25"/>
      <goto at="120 100 30"/>
      <return/>
    </plan>
  </swarm>
</scenario>
