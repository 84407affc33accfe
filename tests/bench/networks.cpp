// Wasm exports for the MLP benchmarks. The cases, timing and baseline are in tests/bench/*.ts.
#include <emscripten.h>

#include <vector>

#include "nn/adam.h"
#include "nn/mlp.h"

namespace unfog {
namespace {

constexpr int kBatchCount = 8;  // Used in round-robin order.

struct Member {
  Mlp network;
  Adam optimizer;
  std::vector<Batch> inputs, targets;
};

std::vector<Member>& get_members() {
  static std::vector<Member> members;
  return members;
}

Batch make_random_batch(int rows, int columns, Random& random) {
  Batch batch(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (int q = 0; q < batch.get_packet_count(); ++q)
      batch.packet_at(row, q) = random.sample_normal4();
  }
  return batch;
}

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE void prepare(int count, int inputs, int width, int outputs,
                                             int batch) {
  Random random(1);
  get_members().clear();
  for (int i = 0; i < count; ++i) {
    Member& member = get_members().emplace_back(
        Member{Mlp({inputs, width, width, outputs}, random), Adam(), {}, {}});
    for (int j = 0; j < kBatchCount; ++j) {
      member.inputs.push_back(make_random_batch(inputs, batch, random));
      member.targets.push_back(make_random_batch(outputs, batch, random));
    }
  }
}

// Returns the last loss if `train`, or else the last forward pass's first output.
extern "C" EMSCRIPTEN_KEEPALIVE float repeat(int step_count, bool train) {
  float last = 0;
  for (int step = 0; step < step_count; ++step) {
    for (auto& [network, optimizer, inputs, targets] : get_members()) {
      if (train) {
        last = network.backpropagate_mse(inputs[step % kBatchCount], targets[step % kBatchCount]);
        optimizer.step(network.get_weights(), network.get_gradients(), 1e-3F);
      } else {
        last = network.forward(inputs[step % kBatchCount])(0, 0);
      }
    }
  }
  return last;
}

}  // namespace unfog
