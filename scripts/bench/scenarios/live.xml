<scenario version="1" name="bench-live">
  <twin id="fleet"/>
  <branch id="home">
    <plan for="fleet"><return/></plan>
  </branch>
  <success id="safe">
    <require metric="collisions" max="0"/>
  </success>
  <decision every="2s" horizon="20s" futures="5" success="safe" maximize="fleet.reserve"/>
</scenario>
