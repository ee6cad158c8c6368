<?xml version="1.0" encoding="UTF-8"?>
<!-- A patrol flies laps of a square, and leaves it once to look at something.
     Will it be home in time, with charge to spare, whatever the wind? -->
<scenario version="1" name="patrol" seed="1">
  <param name="drones" value="2"/>
  <param name="laps" value="3"/>
  <param name="side" value="100m"/>
  <!-- These are drawn anew for each replication. Setting one fixes it. -->
  <param name="breeze" dist="uniform" min="0m/s" max="8m/s"/>
  <param name="bearing" dist="uniform" min="0deg" max="360deg"/>

  <clock step="10ms" duration="900s" until="done"/>
  <wind speed="${breeze}" from="${bearing}" turbulence="light"/>

  <swarm id="guard" count="${drones}" model="x500">
    <start at="0 0 0" spacing="10m"/>
    <plan speed="7m/s">
      <takeoff height="30m"/>
      <repeat times="${laps}">
        <goto at="${side} 0 30"/>
        <goto at="${side} ${side} 30"/>
        <goto at="0 ${side} 30"/>
        <goto at="0 0 30"/>
      </repeat>
      <return/>

      <!-- After a minute the plan breaks off for these steps, and then goes on. -->
      <interrupt at="60s" resume="true">
        <goto at="${side / 2} ${side / 2} 15" speed="10m/s"/>
        <hold for="20s"/>
      </interrupt>
    </plan>
  </swarm>

  <success id="mission">
    <require metric="guard.home" min="1"/>
    <require metric="guard.time_s" max="360"/>
    <require metric="guard.reserve" min="30%"/>
  </success>
</scenario>
