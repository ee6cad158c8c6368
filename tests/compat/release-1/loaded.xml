<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1">
  <airframe id="loaded" base="x500" mass="2.3kg">
    <source for="mass" status="assumed" text="with a parcel"/>
  </airframe>
</scenario>
