<?xml version="1.0" encoding="UTF-8"?>
<!-- An airframe of your own, derived from a built-in one.
     Sweep the payload to see what it costs in charge. -->
<scenario version="1" name="airframe" seed="1">
  <param name="payload" value="0.3kg"/>

  <!-- What is not given here comes from the base: `uavs-scenario describe x500`.
       `uavs-scenario describe airframe` lists every figure. The gains follow from them. -->
  <airframe id="courier" base="x500" mass="${2.064kg + payload}" battery="96Wh">
    <source for="mass battery" status="estimate" text="a parcel, and a 6500 mAh pack at 14.8 V"/>
  </airframe>

  <clock step="10ms" duration="900s" until="done"/>
  <wind speed="4m/s" from="90" turbulence="light"/>

  <swarm id="delivery" model="courier">
    <plan speed="10m/s">
      <takeoff height="40m"/>
      <goto at="1200 0 40"/>
      <land/>
      <hold for="20s"/>
      <takeoff height="40m"/>
      <return/>
    </plan>
  </swarm>

  <success id="mission">
    <require metric="delivery.home" min="1"/>
    <require metric="delivery.reserve" min="50%"/>
  </success>
</scenario>
