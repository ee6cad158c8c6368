<?xml version="1.0" encoding="UTF-8"?>
<!-- The incident: on the way out a battery cell fails. The survey goes on regardless, and the vehicle
     falls on the way back. -->
<scenario version="1" name="incident" seed="1">
  <clock duration="300s" until="done"/>
  <origin lat="47.3977" lon="8.5456" alt="488m"/>
  <wind speed="3m/s" from="90" turbulence="light"/>
  <trace every="200ms"/>

  <swarm id="survey" model="x500">
    <plan speed="8m/s">
      <takeoff height="30m"/>
      <goto at="600 0 30"/>
      <goto at="600 300 30"/>
      <return/>
    </plan>
  </swarm>

  <fault for="survey" kind="battery" at="45s" level="14%"/>
</scenario>
