<?xml version="1.0" encoding="UTF-8"?>
<!-- Each node of a grid broadcasts 100 B at 10 Hz to at most twelve neighbours, as radio.py has
     ns-3 do. -->
<scenario version="1" name="bench-beacons" seed="1">
  <param name="nodes" value="50"/>
  <clock step="100ms" duration="10s"/>
  <radio id="air" preset="802.11a" rate="6Mbps" queue="10" propagation="log-distance" exponent="3"/>
  <station id="grid" count="${nodes}" spacing="25m" at="0 0 10" radio="air"/>
  <flow id="load" from="grid" to="grid" broadcast="true" size="100B" every="100ms"/>
</scenario>
