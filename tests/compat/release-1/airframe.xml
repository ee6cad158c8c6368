<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1">
  <airframe id="fitted-1"
            mass="2.064kg"
            inertia="0.0216667 0.0216667 0.04"
            rotors="4"
            arm="0.246m"
            rotor-radius="0.127m"
            thrust-coefficient="8.54858e-06"
            torque-ratio="0.016m"
            max-rotor-speed="1000rad/s"
            motor-lag="0.0125s"
            rotor-drag="5.44323e-05"
            rotor-axial-drag="0"
            body-drag="0.0121497"
            battery="265631J"
            hover-power="246.667W">
    <source for="rotor-drag body-drag"
            status="measured" text="fitted to a flight log, given the assumed figures"/>
    <source for="mass inertia rotors arm rotor-radius thrust-coefficient torque-ratio max-rotor-speed motor-lag rotor-axial-drag battery hover-power"
            status="assumed" text="the log does not show these, so they follow the matched airframe"/>
  </airframe>
</scenario>
