<?xml version="1.0" encoding="UTF-8"?>
<!-- The review knows only the log. At each fork, which order would have brought the vehicle down
     whole, and as near home as could be? -->
<scenario version="1" name="review" seed="1">
  <wind turbulence="light"/>
  <twin id="fleet" model="x500"/>

  <branch id="return">
    <plan for="fleet" speed="8m/s"><return/></plan>
  </branch>
  <branch id="land">
    <plan for="fleet"><land/></plan>
  </branch>

  <success id="whole">
    <require metric="fleet.completed" min="1"/>
    <require metric="fleet.lost" max="0"/>
  </success>
  <decision horizon="240s" success="whole" threshold="0.9" maximize="fleet.home"/>
</scenario>
