"""Usage: quadrotors.py DRONES STEPS

Prints MuJoCo's vehicle-steps per CPU-second, inside mj_step alone. Each quadrotor is a free body
under an applied force and torque, with collisions checked, but no motors, drag or controller.
"""

import math
import sys
import time

try:
    import mujoco
except ImportError:
    sys.exit(77)

MASS_KG, GRAVITY_MPS2, STEP_S, SPACING_M, HEIGHT_M, SPEED_MPS = 2, 9.81, 0.002, 10, 50, 8
YAW_TORQUE_NM = 1e-4


def swarm(drones):
    side = math.ceil(math.sqrt(drones))
    bodies = "".join(
        f'<body pos="{i % side * SPACING_M} {i // side * SPACING_M} {HEIGHT_M}"><freejoint/>'
        f'<geom type="box" size="0.25 0.25 0.05" mass="{MASS_KG}"/></body>'
        for i in range(drones)
    )
    return mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{STEP_S}" integrator="Euler" gravity="0 0 -{GRAVITY_MPS2}"/>'
        f'<worldbody><geom type="plane" size="0 0 1"/>{bodies}</worldbody></mujoco>'
    )


def main():
    drones, steps = map(int, sys.argv[1:])
    model = swarm(drones)
    data = mujoco.MjData(model)
    data.xfrc_applied[1:] = (0, 0, MASS_KG * GRAVITY_MPS2, 0, 0, YAW_TORQUE_NM)
    data.qvel[::6] = SPEED_MPS

    start_s = time.process_time()
    mujoco.mj_step(model, data, nstep=steps)
    spent_s = time.process_time() - start_s

    if math.dist(data.qpos[:3], (SPEED_MPS * steps * STEP_S, 0, HEIGHT_M)) > 0.01:
        sys.exit(f"the first quadrotor strayed to {data.qpos[:3]}")
    print(drones * steps / spent_s)


main()
