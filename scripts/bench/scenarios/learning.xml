<?xml version="1.0" encoding="UTF-8"?>
<!-- One vehicle learns to stay at a goal. A step is one tick of its flight. -->
<scenario version="1" name="hover" seed="1">
  <param name="east" dist="uniform" min="-5m" max="5m"/>
  <clock step="10ms" duration="10s"/>
  <swarm id="drone" model="x500">
    <start at="0 0 20"/>
  </swarm>
  <agent for="drone" every="10ms">
    <observe of="position" from="${east} 0 20" scale="10"/>
    <observe of="velocity" scale="3"/>
    <act do="velocity" min="-3 -3 -1" max="3 3 1"/>
    <reward of="position" from="${east} 0 20" take="length" weight="-0.01"/>
    <end of="position" from="${east} 0 20" take="length" above="15" outcome="failure"/>
  </agent>
</scenario>
