#include "rl/replay_buffer.h"

namespace unfog {

void ReplayBuffer::add_transition(const Eigen::VectorXf& state, const Eigen::VectorXf& action,
                                  const Eigen::VectorXf& next_state, bool terminated) {
  for (const Eigen::VectorXf* field : {&state, &action, &next_state})
    values_.insert(values_.end(), field->data(), field->data() + field->size());
  values_.push_back(terminated ? 0 : 1);
}

void ReplayBuffer::gather_batch(const std::vector<int>& indices, TransitionBatch& batch) const {
  const auto count = static_cast<int>(indices.size());
  const float* field_data = values_.data();
  for (const auto& [field, rows] : {std::pair(&batch.states, state_size_),
                                    {&batch.actions, action_size_},
                                    {&batch.next_states, state_size_},
                                    {&batch.not_done, 1}}) {
    field->reshape(rows, count);
    for (int column = 0; column < count; ++column)
      field->set_column(column,
                        Eigen::VectorXf::Map(field_data + indices[column] * get_stride(), rows));
    field_data += rows;
  }
}

std::vector<int> ReplayBuffer::sample_indices(int count, Random& random) const {
  std::vector<int> indices(count);
  for (int& index : indices) index = random.sample_index(get_size());
  return indices;
}

void ReplayBuffer::serialize(Serializer& serializer, int first, int end) {
  if (end > get_size()) values_.resize(static_cast<std::size_t>(end) * get_stride());
  serializer.serialize_bytes(values_.data() + first * get_stride(),
                             sizeof(float) * (end - first) * get_stride());
}

}  // namespace unfog
