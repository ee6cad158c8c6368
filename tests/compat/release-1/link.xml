<?xml version="1.0" encoding="UTF-8"?>
<!-- A message takes 20 ms of delay, and 10 ms on the air. -->
<scenario version="1" name="link" seed="3">
  <param name="loss" value="0"/>
  <param name="gap" dist="uniform" min="10m" max="20m"/>
  <clock duration="10s"/>
  <radio id="air" rate="100kbps" delay="20ms" loss="${loss}"/>
  <station id="base" at="0 0 2" radio="air"/>
  <station id="post" at="${gap} 0 2" count="2" radio="air"/>
  <flow id="data" from="post" to="base" every="100ms" size="125B" deadline="50ms" keep="sender"/>
  <success id="timely"><require metric="data.on_time" min="90%"/></success>
</scenario>
