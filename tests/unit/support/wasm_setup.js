// Runs before the Wasm unit tests: loads MuJoCo as a host does, and copies the environment, which holds
// GoogleTest's shard variables.
Module.preRun = async () => {
  Object.assign(ENV, process.env);
  addRunDependency("mujoco");
  const { default: createMujoco } = await import("@mujoco/mujoco");
  Module.mujoco = await createMujoco();
  removeRunDependency("mujoco");
};
