#include "envs/mujoco/simulation.h"

#include "core/error.h"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>

// The host stores MuJoCo in Module.mujoco. Compiled models are cached by their XML.
// clang-format off
EM_JS_DEPS(mujoco, "$UTF8ToString");

EM_JS(int, compile_model, (const char* text), {
  const mujoco = Module["mujoco"];
  if (!mujoco) return -1;
  const xml = UTF8ToString(text);
  const simulations = (Module["simulations"] ||= []);
  const known = simulations.findIndex((each) => each.xml === xml);
  if (known >= 0) return known;
  const model = mujoco.MjModel.from_xml_string(xml);
  return simulations.push({xml, model, data: new mujoco.MjData(model)}) - 1;
});

EM_JS(void, advance_model, (int handle, double* state, const double* controls, int step_count), {
  const {model, data} = Module["simulations"][handle];
  const {qpos, qvel, ctrl} = data;
  const positions = state >>> 3;
  const velocities = positions + qpos.length;
  for (let i = 0; i < qpos.length; i++) {
    qpos[i] = HEAPF64[positions + i];
    qvel[i] = HEAPF64[velocities + i];
  }
  for (let i = 0; i < ctrl.length; i++) ctrl[i] = HEAPF64[(controls >>> 3) + i];
  data.qacc_warmstart.fill(0);
  for (let i = 0; i < step_count; i++) Module["mujoco"].mj_step(model, data);
  HEAPF64.set(data.qpos, positions);
  HEAPF64.set(data.qvel, velocities);
});
// clang-format on
#else
namespace {

// MuJoCo is unavailable in a native build.
int compile_model(const char* /*text*/) { return -1; }
void advance_model(int /*handle*/, double* /*state*/, const double* /*controls*/, int /*steps*/) {}

}  // namespace
#endif

namespace unfog {

MujocoSimulation::MujocoSimulation(const std::string& model)
    : handle_(compile_model(model.c_str())) {
  if (handle_ < 0) throw MujocoNotLoadedError();
}

void MujocoSimulation::advance(Eigen::Ref<Eigen::VectorXd> state, const Eigen::VectorXd& controls,
                               int step_count) const {
  advance_model(handle_, state.data(), controls.data(), step_count);
}

}  // namespace unfog
