<?xml version="1.0" encoding="UTF-8"?>
<!-- What were the odds, had a real flight turned back? Run this with a log as the twin, and with
     the times at which to fork; uavs-run(1) has the options. -->
<scenario version="1" name="whatif" seed="1">
  <param name="speed" value="8m/s"/>

  <!-- Gusts that differ from future to future, on top of the wind that is fitted to the log. -->
  <wind turbulence="light"/>

  <!-- Each vehicle in the logs becomes a member of this fleet. -->
  <twin id="fleet" model="auto" lost-after="5s"/>

  <!-- Each fork also has "continue", and "actual" for what really happened. -->
  <branch id="return">
    <plan for="fleet" speed="${speed}"><return/></plan>
  </branch>
  <branch id="return-drained">
    <fault for="fleet" kind="battery" level="15%"/>
    <plan for="fleet" speed="${speed}"><return/></plan>
  </branch>

  <success id="safe">
    <require metric="fleet.home" min="1"/>
    <require metric="fleet.reserve" min="5%"/>
    <require metric="collisions" max="0"/>
  </success>

  <!-- Of the branches that are safe in 9 futures of 10, the one that ends soonest is best. -->
  <decision futures="50" horizon="5min" success="safe" threshold="0.9" minimize="fleet.time_s"/>
</scenario>
