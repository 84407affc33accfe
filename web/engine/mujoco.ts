// All that only MuJoCo's worlds need. The build makes it a file of its own, fetched on first use.
import createMujoco from "@mujoco/mujoco";

/** Made by `unfog export walker`. */
export { default as policies } from "./walker-policies.json";

// A clip from a damaged link may start anywhere, and MuJoCo would print a warning for each step.
export const load = (): Promise<unknown> => createMujoco({ print() {}, printErr() {} });
