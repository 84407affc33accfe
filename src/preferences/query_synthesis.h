// Query synthesis: finds the pair of model rollouts that maximizes an acquisition function.
//
// Bıyık et al. (2019) take the best of a fixed list of pairs. Here a search alternates between the
// two sides over a trajectory library, then optimizes the best pair's controls in the dynamics
// model, and its initial states if those are free. Clips whose model uncertainty exceeds the
// library's threshold are excluded.
#pragma once

#include "preferences/candidate_set.h"
#include "preferences/reward_model.h"

namespace unfog {

// The controls of the left and right clips.
using Query = std::array<Eigen::VectorXf, 2>;

// Whether `features` are similar to a column of `excluded`.
bool is_near_excluded(const Eigen::MatrixXf& excluded, const Eigen::VectorXf& features);

class SynthesizedClips final : public CandidateSet<Eigen::VectorXf> {
 public:
  // The search starts from `initial_clips`. It and `rollout_engine` must use the feature map of
  // `model`, and all three must outlive this object.
  // `excluded` has the features of skipped clips; similar clips are not selected.
  SynthesizedClips(const RewardModel& model, const TrajectoryLibrary& initial_clips,
                   const RolloutEngine& rollout_engine, Eigen::MatrixXf excluded = {})
      : CandidateSet(model.get_library().features, model.is_linear()),
        library_(initial_clips),
        rollout_engine_(rollout_engine),
        excluded_(std::move(excluded)) {}

  // Both clips have uniformly random controls.
  Query sample_pair(Random& random) const override;
  Query maximize_acquisition(const AcquisitionFunction& acquisition, const Posterior& posterior,
                             Random& random) const override;

 private:
  const TrajectoryLibrary& library_;
  const RolloutEngine& rollout_engine_;
  Eigen::MatrixXf excluded_;
};

}  // namespace unfog
