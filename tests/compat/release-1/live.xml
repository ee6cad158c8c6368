<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="live" seed="9">
  <include file="review.xml"/>
  <branch id="land"><plan for="fleet"><land/></plan></branch>
  <decision every="5s" futures="2" horizon="3s" maximize="fleet.distance_m"/>
</scenario>
