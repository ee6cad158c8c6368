<?xml version="1.0" encoding="UTF-8"?>
<!-- The airframe library. Every figure has a <source>. "model" figures come from other simulators'
     models, and are not certified measurements. Where a model has two motor lags, this takes the
     one for speeding up. A body drag is 0.5 x 1.225 kg/m^3 x the drag area. -->
<scenario version="1">
  <airframe id="crazyflie" mass="30g" inertia="1.43e-5 1.43e-5 2.89e-5" arm="43mm"
            rotor-radius="23.1mm" thrust-coefficient="2.3e-8" torque-ratio="0.03391"
            max-rotor-speed="2500" motor-lag="72ms" rotor-drag="1.02506e-6"
            rotor-axial-drag="7.553e-7" body-drag="0.0006" battery="0.925Wh" endurance="7min">
    <source for="mass inertia arm thrust-coefficient max-rotor-speed motor-lag rotor-drag rotor-axial-drag"
            status="model" text="spencerfolk/rotorpy, vehicles/crazyflie_params.py"/>
    <source for="torque-ratio" status="derived" text="the same model's kQ of 7.8e-10 over its kT"/>
    <source for="rotor-radius" status="model" text="utiasDSL/gym-pybullet-drones, assets/cf2x.urdf"/>
    <source for="body-drag" status="estimate" text="a drag area of 0.001 m^2"/>
    <source for="battery" status="derived"
            text="250 mAh (Bitcraze's Crazyflie 2.1 datasheet, second-hand) at 3.7 V"/>
    <source for="endurance" status="calibrated"
            text="hover power is calibrated to the maker's 7 min (same datasheet), not measured"/>
  </airframe>

  <airframe id="hummingbird" mass="0.5kg" inertia="0.00365 0.00368 0.00703" arm="0.17m"
            rotor-radius="0.1m" thrust-coefficient="5.57e-6" torque-ratio="0.02442"
            max-rotor-speed="1500" motor-lag="5ms" rotor-drag="1.19e-4" rotor-axial-drag="2.32e-4"
            body-drag="0.005" battery="23.31Wh" endurance="20min">
    <source for="mass inertia arm rotor-radius thrust-coefficient max-rotor-speed motor-lag rotor-drag rotor-axial-drag"
            status="model" text="spencerfolk/rotorpy, vehicles/hummingbird_params.py"/>
    <source for="torque-ratio" status="derived" text="the same model's kQ of 1.36e-7 over its kT"/>
    <source for="body-drag" status="model" text="the same model's level figure, used on every axis"/>
    <source for="battery" status="estimate" text="2100 mAh at 11.1 V; AscTec's figure, unchecked"/>
    <source for="endurance" status="calibrated"
            text="hover power is calibrated to AscTec's 20 min (unchecked), not measured"/>
  </airframe>

  <airframe id="iris" mass="1.52kg" inertia="0.0347563 0.0458929 0.0977"
            rotor-x="0.13 -0.13 -0.13 0.13" rotor-y="0.22 0.2 -0.2 -0.22" rotor-spin="-1 1 -1 1"
            rotor-radius="0.1m" thrust-coefficient="8.54858e-6" torque-ratio="0.016"
            max-rotor-speed="838" motor-lag="12.5ms" rotor-drag="8.06428e-5" body-drag="0.015"
            battery="56.61Wh" endurance="16min">
    <source for="inertia rotor-x rotor-y rotor-spin rotor-radius thrust-coefficient torque-ratio max-rotor-speed motor-lag rotor-drag"
            status="model" text="ethz-asl/rotors_simulator, urdf/iris.xacro; its motor constants are generic"/>
    <source for="mass" status="derived" text="the same model's 1.5 kg body and four 5 g rotors"/>
    <source for="body-drag" status="estimate" text="a drag area of 0.025 m^2"/>
    <source for="battery" status="estimate" text="5100 mAh at 11.1 V; 3DR's Iris+ figure, unchecked"/>
    <source for="endurance" status="calibrated"
            text="hover power is calibrated to the low end of 3DR's 16 to 22 min (unchecked), not measured"/>
  </airframe>

  <airframe id="x500" mass="2.064kg" inertia="0.0216667 0.0216667 0.04" arm="0.246m"
            rotor-radius="5in" thrust-coefficient="8.54858e-6" torque-ratio="0.016"
            max-rotor-speed="1000" motor-lag="12.5ms" rotor-drag="8.06428e-5" body-drag="0.018"
            battery="74Wh" endurance="18min">
    <source for="inertia thrust-coefficient torque-ratio max-rotor-speed motor-lag rotor-drag"
            status="model" text="PX4/PX4-gazebo-models, models/x500 and x500_base; its motor constants are generic"/>
    <source for="mass arm" status="derived"
            text="the same model's 2 kg body and four 16 g rotors, 0.174 m out on each axis"/>
    <source for="rotor-radius body-drag" status="estimate" text="10-inch propellers; a drag area of 0.03 m^2"/>
    <source for="battery" status="derived"
            text="5000 mAh (Holybro's X500 V2 kit page, second-hand) at 14.8 V"/>
    <source for="endurance" status="calibrated"
            text="hover power is calibrated to the maker's 18 min (same page, mass not stated), not measured"/>
  </airframe>

  <airframe id="f450" mass="1.4kg" inertia="0.019 0.019 0.0252" arm="0.2335m"
            rotor-radius="0.11938m" thrust-coefficient="1.299e-5" torque-ratio="0.01965"
            max-rotor-speed="800" motor-lag="40ms" rotor-drag="8e-5" body-drag="0.015"
            battery="59.2Wh" endurance="16min">
    <source for="mass inertia rotor-radius" status="model"
            text="JSBSim-Team/jsbsim, aircraft/F450 and engine/DJI_9450.xml"/>
    <source for="arm thrust-coefficient torque-ratio" status="derived"
            text="the same model's rotors, 0.1651 m out on each axis, and its static CT and CP at 1.225 kg/m^3"/>
    <source for="max-rotor-speed motor-lag rotor-drag body-drag battery" status="estimate"
            text="0.85 kg of thrust a rotor; the x500's rotor drag; a drag area of 0.025 m^2; 4000 mAh at 14.8 V"/>
    <source for="endurance" status="estimate"
            text="the kit has no maker's endurance; hover power is calibrated to this estimate, not measured"/>
  </airframe>

  <airframe id="hexacopter" mass="1.53kg" inertia="0.0347563 0.0458929 0.0977" rotors="6"
            arm="0.215m" rotor-radius="0.1m" thrust-coefficient="8.54858e-6" torque-ratio="0.016"
            max-rotor-speed="838" motor-lag="12.5ms" rotor-drag="8.06428e-5" body-drag="0.018"
            battery="54.39Wh" endurance="13min">
    <source for="inertia rotors arm rotor-radius thrust-coefficient torque-ratio max-rotor-speed motor-lag rotor-drag"
            status="model" text="the AscTec Firefly of ethz-asl/rotors_simulator, urdf/firefly.xacro; its motor constants are generic"/>
    <source for="mass" status="derived" text="the same model's 1.5 kg body and six 5 g rotors"/>
    <source for="body-drag battery" status="estimate" text="a drag area of 0.03 m^2; 4900 mAh at 11.1 V"/>
    <source for="endurance" status="estimate"
            text="hover power is calibrated to this estimate, not measured"/>
  </airframe>

  <airframe id="octocopter" mass="9.5kg" inertia="0.42 0.42 0.76" rotors="8" arm="0.52m"
            rotor-radius="7.5in" thrust-coefficient="5.5e-5" torque-ratio="0.022"
            max-rotor-speed="670" motor-lag="50ms" rotor-drag="2e-4" body-drag="0.09"
            battery="333Wh" endurance="15min">
    <source for="mass inertia rotors arm rotor-radius thrust-coefficient torque-ratio max-rotor-speed motor-lag rotor-drag body-drag battery"
            status="estimate" text="a typical 1 m camera carrier: 15-inch propellers, 2.5 kg of thrust a rotor, a drag area of 0.15 m^2, 15 Ah at 22.2 V"/>
    <source for="endurance" status="estimate"
            text="hover power is calibrated to this estimate, not measured"/>
  </airframe>
</scenario>
