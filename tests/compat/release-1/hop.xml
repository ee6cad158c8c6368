<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="hop" seed="5">
  <clock step="20ms" duration="12s"/>
  <origin lat="47.4" lon="8.5" alt="400m"/>
  <wind speed="2m/s" turbulence="light"/>
  <trace every="200ms"/>
  <swarm id="scout" model="x500">
    <start at="0 0 5"/>
    <plan speed="5m/s"><goto at="30 0 5"/></plan>
  </swarm>
  <branch id="land"><plan for="scout"><land/></plan></branch>
  <success id="down"><require metric="scout.distance_m" max="15m"/></success>
  <decision futures="3" threshold="0.5"/>
</scenario>
