"""Records clips from Gymnasium for Unfog, and puts the reward that it learns back in.

Usage:
    python gymnasium_reward.py record    # writes clips.csv
    # Label them on the page and press "Export reward", or run
    # unfog learn clips.csv labels.csv --out .
    python gymnasium_reward.py play      # runs an episode with reward.py
"""

import csv
import runpy
import sys
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

TASK = "Pendulum-v1"
FEATURES = ["x", "y", "spin", "effort"]


def compute_features(observation: Array, action: Array) -> list[float]:
    """What a step is judged by. Change it for your own environment."""
    cos, sin, spin = observation
    return [float(value) for value in (-sin, cos, abs(spin), action[0] ** 2)]


def record_clips(path: str = "clips.csv", clip_count: int = 200, step_count: int = 50) -> None:
    env = gym.make(TASK)
    env.action_space.seed(0)
    with open(path, "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["clip", "step", *FEATURES])
        for clip in range(clip_count):
            env.reset(seed=clip)
            for step in range(step_count):
                action = env.action_space.sample()
                observation, _, terminated, truncated, _ = env.step(action)
                table.writerow([f"clip-{clip}", step, *compute_features(observation, action)])
                if terminated or truncated:
                    break


class LearnedReward(gym.Wrapper[Array, Array, Array, Array]):
    """Pays the learned reward in place of the environment's own."""

    def __init__(self, env: gym.Env[Array, Array], path: str = "reward.py") -> None:
        super().__init__(env)
        learned = runpy.run_path(path)
        assert learned["FEATURES"] == FEATURES, "The reward was learned on other features."
        self.reward = learned["reward"]

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        observation, _, terminated, truncated, info = self.env.step(action)
        reward = float(self.reward(compute_features(observation, action)))
        return observation, reward, terminated, truncated, info


def play_episode() -> None:
    env = LearnedReward(gym.make(TASK))
    env.reset(seed=0)
    print(sum(env.step(env.action_space.sample())[1] for _ in range(200)))


if __name__ == "__main__":
    commands: dict[str, Callable[[], None]] = {"record": record_clips, "play": play_episode}
    commands[sys.argv[1]]()
