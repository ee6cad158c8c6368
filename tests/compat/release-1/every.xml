<?xml version="1.0" encoding="UTF-8"?>
<!-- With sortie.xml, every element. -->
<scenario version="1" name="every">
  <include file="sortie.xml"/>
  <twin id="fleet"/>
  <flow id="film" from="pupil" to="base" size="40B"><video bitrate="50kbps"/></flow>

  <swarm id="rival" model="iris"><start at="200 200 20"/></swarm>
  <agent id="chooser" for="rival" every="200ms">
    <observe of="velocity"/>
    <option do="hold"/>
    <option do="land"/>
  </agent>

  <role id="watching"><file path="policy.json"/></role>
  <node id="watcher" role="watching"/>
  <feed id="eyes" from="courier" to="watcher"/>
</scenario>
