#include "labs/study/clip_dataset.h"

#include "planning/rollout.h"
#include "preferences/clip_pool.h"

namespace unfog {

ClipDataset::ClipDataset(std::shared_ptr<const ClipSet> source, const Record& record)
    : source_clips_(std::move(source)),
      selection_(select_columns(*source_clips_, record)),
      clips_(project_columns(source_clips_, selection_.features)) {
  for (int clip = 0; clip < clips_->size(); ++clip) {
    if (!clip_indices_.emplace(clips_->names[clip], clip).second)
      throw InputError(ErrorCode::kInvalidData,
                       "Two clips are named " + quote_text(clips_->names[clip]) + ".");
  }
}

ClipDataset::ClipDataset(const std::string& task) : environments_(task) {}

void ClipDataset::generate_clips(std::uint64_t seed) {
  constexpr int kEpisodeCount = 512;
  Random random(seed, "gallery");
  const Eigen::MatrixXf controls =
      sample_diverse_controls(get_environment()->get_task(), kEpisodeCount, random);
  for (const auto& column : controls.colwise())
    add_episode(encode_open_loop(get_environment()->get_task(), column),
                get_environment()->get_info().map);
}

int ClipDataset::add_episode(const EncodedClip& code, const std::string& map) {
  std::string key = map;
  const auto append = [&](const std::vector<int>& numbers) {
    for (const int number : numbers) key += std::to_string(number) + ",";
    key += ";";
  };
  append(code.start);
  append(code.controls);
  for (const std::vector<int>& residuals : code.residuals) append(residuals);
  if (!clip_indices_.contains(key)) {
    episodes_.push_back({code, map,
                         environments_->get_environment(map).get_task().compute_step_features(
                             environments_->decode(code, map))});
    clip_indices_[key] = static_cast<int>(episodes_.size()) - 1;
  }
  return clip_indices_[key];
}

IndexLabel ClipDataset::make_label(const Answer& answer) {
  const auto find_index = [&](int side) {
    if (environments_) return add_episode(side == 0 ? answer.left : answer.right, answer.map);
    const auto entry = clip_indices_.find(answer.clip_names[side]);
    if (entry == clip_indices_.end())
      throw InputError(ErrorCode::kUnknownName,
                       "There is no clip named " + quote_text(answer.clip_names[side]) + ".");
    return entry->second;
  };
  return {.clips = {find_index(0), find_index(1)},
          .choice = answer.choice,
          .milliseconds = answer.milliseconds};
}

void ClipDataset::finalize() {
  if (!environments_) return;
  const PreferenceTask& task = get_environment()->get_task();
  auto clips = std::make_shared<ClipSet>();
  for (const Feature& feature : task.features) clips->table.names.push_back(feature.name);
  clips->table.values.resize(std::ssize(episodes_) * task.get_step_count(),
                             task.get_feature_count());
  for (const Episode& episode : episodes_) {
    clips->table.values.middleRows(clips->row_offsets.back(), task.get_step_count()) =
        episode.step_features.transpose().cast<double>();
    clips->names.push_back(std::to_string(clips->size() + 1));
    clips->row_offsets.push_back(clips->row_offsets.back() + task.get_step_count());
  }
  clips_ = clips;
}

ClipFeatureSets ClipDataset::compute_features(const std::string& reward, std::uint64_t seed) const {
  ClipFeatureSets features{{*clips_, false, seed}};
  const bool is_raw_state = environments_ && !get_environment()->get_task().has_engineered_features;
  if (reward == "neural" || (reward == "auto" && is_raw_state))
    features.neural.emplace(*clips_, true, seed);
  return features;
}

std::vector<ClipPair> ClipDataset::select_fixed_pairs(int count, std::uint64_t seed) const {
  return unfog::select_fixed_pairs(ClipFeatures(*clips_, false, seed).get_matrix(), count,
                                   Random(seed, "pairs"));
}

Answer ClipDataset::make_answer(ClipPair pair) const {
  if (!environments_) return {.clip_names = {clips_->names[pair[0]], clips_->names[pair[1]]}};
  return {.left = episodes_[pair[0]].code,
          .right = episodes_[pair[1]].code,
          .map = episodes_[pair[0]].map};
}

Scene ClipDataset::render_clip(ClipPair pair, int side) const {
  const int clip = pair[side];
  if (environments_) {
    const Episode& episode = episodes_[clip];
    return environments_->get_environment(episode.map)
        .render_clip(environments_->decode(episode.code, episode.map),
                     side == 0 ? "left" : "right");
  }
  if (clips_->has_video[clip])
    return {.ground = "card", .camera = {{0, 0, 1, 1}}, .video = clips_->names[clip]};
  if (ranges_.size() == 0) {
    const Eigen::MatrixXd& values = source_clips_->table.values;
    ranges_.resize(values.cols(), 2);
    for (int column = 0; column < ranges_.rows(); ++column)
      ranges_.row(column) << values.col(column).minCoeff(), values.col(column).maxCoeff();
  }
  return plot_clip(*source_clips_, selection_, ranges_, pair, side);
}

std::vector<Feature> ClipDataset::get_features() const {
  if (environments_) return get_environment()->get_task().features;
  std::vector<Feature> features;
  for (const std::string& name : clips_->table.names)
    features.push_back({name, "less " + name, "more " + name});
  return features;
}

}  // namespace unfog
