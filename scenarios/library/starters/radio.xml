<?xml version="1.0" encoding="UTF-8"?>
<!-- Nothing flies: a camera's frames and its alarms share one sender's queue.
     Sweep the rate to find the slowest link that still delivers the alarms in time. -->
<scenario version="1" name="radio" seed="1">
  <param name="rate" value="2Mbps"/>
  <param name="loss" value="0.5%"/>

  <!-- Messages have exact times between the steps, so a long step loses nothing. -->
  <clock step="100ms" duration="120s"/>

  <radio id="link" range="2km" rate="${rate}" delay="3ms" jitter="1ms" loss="${loss}" queue="50"/>
  <station id="mast" at="800 0 12" radio="link"/>
  <station id="base" at="0 0 2" radio="link"/>

  <!-- Frames are evenly spaced. Alarms come at random, with this mean gap. -->
  <flow id="frames" from="mast" to="base" every="40ms" size="6000B" deadline="100ms"/>
  <flow id="alarms" from="mast" to="base" every="250ms" arrivals="poisson" size="80B"
        deadline="40ms"/>

  <success id="prompt">
    <require metric="alarms.on_time" min="0.97"/>
  </success>
</scenario>
