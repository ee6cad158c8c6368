<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="review" seed="9">
  <clock step="50ms"/>
  <trace every="1s"/>
  <twin id="fleet" model="x500"/>
</scenario>
