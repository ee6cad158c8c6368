<?xml version="1.0" encoding="UTF-8"?>
<!-- 100 drones that a small script steers round circles, a million calls a run. -->
<scenario version="1" name="bench-lua" seed="1">
  <param name="period" value="20ms"/>
  <clock step="20ms" duration="200s"/>
  <swarm id="fleet" count="100" model="x500" dynamics="point-mass">
    <start at="0 0 10" spacing="30m"/>
    <script period="${period}">
      <metric name="calls" take="sum"/>
      function start(self)
        self.x, self.y = uavs.home()
        self.angle = 0
      end

      function update(self, dt)
        local x, y, z = uavs.position()
        self.angle = self.angle + 0.3 * dt
        uavs.set_velocity(self.x + 10 * math.cos(self.angle) - x,
                          self.y + 10 * math.sin(self.angle) - y, 10 - z)
        uavs.measure("calls", 1)
      end
    </script>
  </swarm>
</scenario>
