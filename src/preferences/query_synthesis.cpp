#include "preferences/query_synthesis.h"

#include <algorithm>

#include "math/top_k.h"
#include "planning/cem.h"

namespace unfog {
namespace {

constexpr int kRestartCount = 4;
constexpr int kSweepCount = 3;     // of the alternating search, for each restart
constexpr int kScanCount = 1024;   // library clips scored in each sweep
constexpr int kShortlistSize = 8;  // best clips of a sweep, rescored with more samples
constexpr int kCoarseSampleCount = 64;
constexpr int kFineSampleCount = 512;
constexpr int kPerturbationCount = 32;  // for each refinement
constexpr float kExcludedValue = -1e30F;

struct Candidate {
  Eigen::VectorXf controls, features;
};

struct CandidatePair {
  std::array<Candidate, 2> sides;
  float value = 2 * kExcludedValue;
};

struct QueryOptimizer {
  const AcquisitionFunction& acquisition;
  PosteriorSamples coarse_samples, fine_samples;
  float max_uncertainty;
  const Eigen::MatrixXf& excluded;

  // Replaces `side` of `pair` with the best of `count` options from column `offset`, if that
  // increases the acquisition value.
  void optimize_side(CandidatePair& pair, int side, const Eigen::MatrixXf& controls,
                     const RolloutResults& options, int offset, int count) const {
    Eigen::VectorXf features;
    const auto evaluate = [&](const PosteriorSamples& samples, int option) {
      features = options.features.col(offset + option);
      if (options.uncertainty[offset + option] > max_uncertainty ||
          is_near_excluded(excluded, features))
        return kExcludedValue;
      const Eigen::VectorXf& other = pair.sides[1 - side].features;
      return side == 0 ? acquisition.evaluate(samples, features, other)
                       : acquisition.evaluate(samples, other, features);
    };
    std::vector<float> coarse_values(count);
    for (int i = 0; i < count; ++i) coarse_values[i] = evaluate(coarse_samples, i);
    for (const int i : find_top_k(coarse_values, kShortlistSize)) {
      const float fine_value = evaluate(fine_samples, i);
      if (fine_value <= pair.value) continue;
      pair.sides[side] = {controls.col(offset + i), features};
      pair.value = fine_value;
    }
  }
};

}  // namespace

bool is_near_excluded(const Eigen::MatrixXf& excluded, const Eigen::VectorXf& features) {
  constexpr float kMinDistance = 1;
  return excluded.cols() > 0 &&
         (excluded.colwise() - features).colwise().norm().minCoeff() < kMinDistance;
}

Query SynthesizedClips::maximize_acquisition(const AcquisitionFunction& acquisition,
                                             const Posterior& posterior, Random& random) const {
  const QueryOptimizer optimizer{acquisition, posterior.sample(kCoarseSampleCount, random),
                                 posterior.sample(kFineSampleCount, random),
                                 library_.max_uncertainty, excluded_};
  const auto size = static_cast<int>(library_.controls.cols());
  const int scan_count = std::min(size, kScanCount);
  CandidatePair best;
  for (int restart = 0; restart < kRestartCount; ++restart) {
    const int first = random.sample_index(size);
    const Candidate candidate{library_.controls.col(first), library_.features.col(first)};
    CandidatePair pair{{candidate, candidate}};
    for (int sweep = 0; sweep < kSweepCount; ++sweep) {
      if (sweep == 1) pair.value = CandidatePair().value;  // the initial clip may be excluded
      optimizer.optimize_side(pair, sweep % 2, library_.controls, library_,
                              random.sample_index(size - scan_count + 1), scan_count);
    }
    if (pair.value > best.value) best = pair;
  }
  const int refinement_count = rollout_engine_.get_task().is_expensive ? 4 : 18;
  for (int round = 0; round < refinement_count; ++round) {
    const Eigen::VectorXf& centre = best.sides[round % 2].controls;
    // The scale cycles from coarse to fine.
    const float noise_scale = 0.6F / static_cast<float>(1 + round / 2 % 3);
    const Eigen::VectorXf deviation = Eigen::VectorXf::Constant(centre.size(), noise_scale);
    const Eigen::MatrixXf perturbations =
        sample_gaussian_controls(centre, deviation, kPerturbationCount, random);
    optimizer.optimize_side(
        best, round % 2, perturbations,
        rollout_engine_.evaluate_controls(rollout_engine_.get_start(), perturbations), 0,
        kPerturbationCount);
  }
  return {best.sides[0].controls, best.sides[1].controls};
}

Query SynthesizedClips::sample_pair(Random& random) const {
  const Eigen::MatrixXf controls = sample_uniform_controls(rollout_engine_.get_task(), 2, random);
  return {controls.col(0), controls.col(1)};
}

}  // namespace unfog
