<?xml version="1.0" encoding="UTF-8"?>
<!-- A thousand vehicles, each heard at the start and a second later. Their names let
     their twins match an airframe by id. -->
<scenario version="1" name="generation" seed="1">
  <clock duration="1s"/>
  <origin lat="47.3977" lon="8.5456" alt="488m"/>
  <trace every="1s"/>

  <swarm id="x500" count="1000" model="x500">
    <start spacing="10m"/>
    <plan><takeoff height="10m"/></plan>
  </swarm>
</scenario>
