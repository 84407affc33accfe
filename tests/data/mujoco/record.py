"""Writes walker.csv from native MuJoCo. The file here came from conda-forge's mujoco-python 3.12.0.

The model is written apart from the engine's, with its frames at the centres of the capsules, and
the rewards read MuJoCo's own sensors.
"""

import mujoco
import numpy as np


def leg(side, y):
    return f"""
    <body pos="0 {y} -0.525">
      <joint name="{side}_hip" pos="0 0 0.225" range="-20 100"/><geom size="0.05 0.225"/>
      <body pos="0 0 -0.475">
        <joint name="{side}_knee" pos="0 0 0.25" range="-150 0"/><geom size="0.04 0.25"/>
        <body pos="0.06 0 -0.25">
          <joint name="{side}_ankle" pos="-0.06 0 0" range="-45 45"/>
          <geom size="0.05 0.1" zaxis="1 0 0"/>
        </body>
      </body>
    </body>"""


motors = "".join(
    f'<motor joint="{side}_{joint}" gear="{torque}"/>'
    for side in ("right", "left")
    for joint, torque in (("hip", 100), ("knee", 50), ("ankle", 20))
)
free = 'damping="0" armature="0"'
model = mujoco.MjModel.from_xml_string(f"""
<mujoco>
  <option timestep="0.0025"/>
  <default>
    <joint axis="0 -1 0" damping="0.1" armature="0.01" solimplimit="0 0.99 0.01"/>
    <geom type="capsule" conaffinity="0" friction="0.7 0.1 0.1"/>
  </default>
  <worldbody>
    <geom type="plane" size="0 0 1" conaffinity="1"/>
    <body name="torso">
      <joint type="slide" axis="1 0 0" {free}/><joint type="slide" axis="0 0 1" {free}/>
      <joint axis="0 1 0" {free}/><geom size="0.07 0.3"/>
      {leg("right", -0.05)}{leg("left", 0.05)}
    </body>
  </worldbody>
  <actuator>{motors}</actuator>
</mujoco>""")
data = mujoco.MjData(model)
torso = data.body("torso")
random = np.random.default_rng(1)
data.qpos[:] = [0, 1.3, 0.3, 0.5, -0.6, 0.1, -0.2, -0.3, 0.2]
data.qvel[0] = 2

rows = []
for _ in range(120):
    data.ctrl[:] = random.integers(-8, 9, 6) / 8
    mujoco.mj_forward(model, data)
    mujoco.mj_subtreeVel(model, data)
    height, speed = torso.xpos[2], torso.subtree_linvel[0]
    tall = 1 if height >= 1.2 else 0.1 ** (((1.2 - height) / 0.6) ** 2)
    stand = (3 * tall + (1 + torso.xmat[8]) / 2) / 4
    moving = [stand * (5 * np.clip(speed / wanted, 0, 1) + 1) / 6 for wanted in (1, 8)]
    momentum = torso.subtree_angmom[1] / model.body_mass.sum()
    whole = [torso.subtree_com[2], speed, torso.subtree_linvel[2], momentum]
    rows.append([*data.qpos, *data.qvel, *data.ctrl, *whole, stand, *moving])
    mujoco.mj_step(model, data, 10)

names = [f"{part}{i}" for part, count in (("qpos", 9), ("qvel", 9), ("ctrl", 6)) for i in range(count)]
names += ["height", "speed", "climb", "momentum", "stand", "walk", "run"]
np.savetxt("walker.csv", rows, "%.11g", ",", header=",".join(names), comments="")
