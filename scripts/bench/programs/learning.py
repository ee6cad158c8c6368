"""Usage: learning.py SCENARIO|pendulum ENVIRONMENTS

Prints a vector environment's steps per CPU-second, with its resets, under random actions that are
drawn beforehand.
"""

import sys
import time

import gymnasium
import numpy as np

from uavs.gym import VectorEnv

SECONDS = 0.6


def rate(env, actions):
    steps, resets, start = 0, 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            resets += np.count_nonzero(terminated) + np.count_nonzero(truncated)
        steps += env.num_envs * len(actions)
    return (steps - resets) / spent  # The step after an episode's end only resets it.


def main():
    task, count = sys.argv[1], int(sys.argv[2])
    if task == "pendulum":
        env = gymnasium.make_vec("Pendulum-v1", count, "sync")
    else:
        env = VectorEnv(task, count)
    env.reset(seed=1)
    env.action_space.seed(1)
    print(rate(env, [env.action_space.sample() for _ in range(100)]))


main()
