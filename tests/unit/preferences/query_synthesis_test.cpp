#include "preferences/query_synthesis.h"

#include "support/preference_fixture.h"

namespace unfog {
namespace {

class QuerySynthesisTest : public testing::Test, public PreferenceFixture {
 protected:
  QuerySynthesisTest() : PreferenceFixture("driver") { learner.fit_pending(); }

  void add_answers(int answer_count) {
    for (int i = 0; i < answer_count; ++i) {
      const Trajectory left = sample_clip();
      const Trajectory right = sample_clip();
      const double return_difference =
          true_weights.dot(task.compute_features(left) - task.compute_features(right));
      learner.add(make_pair(left, right, return_difference > 0 ? Choice::kLeft : Choice::kRight));
    }
    learner.fit_pending();
  }

  Eigen::VectorXd true_weights = sample_true_weights(4, random);
  RewardLearner learner = make_linear_learner();
};

TEST_F(QuerySynthesisTest, SynthesisOutperformsRandomSearchForEveryAcquisition) {
  add_answers(12);
  const PosteriorSamples samples = learner.get_model().sample(1024, random);
  const Eigen::MatrixXf clips =
      simulator.evaluate_controls(simulator.get_start(), sample_uniform_controls(task, 200, random))
          .features;
  for (const std::string& rule : get_query_rules()) {
    if (rule == "random") continue;
    const AcquisitionFunction acquisition =
        make_acquisition(rule, learner.get_model(), library.features, true, random);
    float best = -1e9;
    for (int i = 0; i < 200; i += 2)
      best = std::max(best, acquisition.evaluate(samples, clips.col(i), clips.col(i + 1)));
    const auto [left, right] = SynthesizedClips(learner.get_model(), library, simulator)
                                   .maximize_acquisition(acquisition, learner.get_model(), random);
    EXPECT_GT(
        std::max(acquisition.evaluate(samples, compute_features(left), compute_features(right)),
                 acquisition.evaluate(samples, compute_features(right), compute_features(left))),
        best - 0.01F)
        << rule;
  }
}

class OrderedCandidates final : public CandidateSet<int> {
 public:
  using CandidateSet::CandidateSet;

  Pair sample_pair(Random& /*random*/) const override { return {0, 1}; }
  Pair maximize_acquisition(const AcquisitionFunction& /*acquisition*/,
                            const Posterior& /*posterior*/, Random& /*random*/) const override {
    return {0, 1};
  }
};

TEST_F(QuerySynthesisTest, RandomizesSides) {
  int left_count = 0;
  for (int i = 0; i < 24; ++i)
    left_count +=
        static_cast<int>(OrderedCandidates(library.features, true)
                             .select_query("volume", learner.get_model(), random)[0] == 0);
  EXPECT_NEAR(left_count, 12, 7);
}

// The simulator, with high uncertainty at any step at which the car reverses.
class UncertainReverseDynamics final : public DynamicsModel {
 public:
  explicit UncertainReverseDynamics(Environment& environment) : environment_(environment) {}

  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override {
    environment_.predict_next_states(states, actions, uncertainty);
    for (int q = 0; q < states.get_packet_count(); ++q)
      uncertainty.packet_at(0, q) = states.packet_at(3, q) < -0.5F ? splat(100) : Float4{};
  }

 private:
  Environment& environment_;
};

TEST_F(QuerySynthesisTest, ExcludesClipsAboveUncertaintyThreshold) {
  const AcquisitionFunction slowest{[](const PosteriorSamples&, const auto& first,
                                       const auto& second) { return first[1] + second[1]; }};
  const auto min_speed = [&](DynamicsModel& model) {
    const RolloutEngine rollout_engine(task, model);
    const TrajectoryLibrary model_library = rollout_engine.build_library(library.controls);
    const LinearReward reward(task, model_library, 1);
    const auto [left, right] = SynthesizedClips(reward, model_library, rollout_engine)
                                   .maximize_acquisition(slowest, reward, random);
    return std::min(run_episode(left).states.row(3).minCoeff(),
                    run_episode(right).states.row(3).minCoeff());
  };
  UncertainReverseDynamics uncertain_model(*environment);
  EXPECT_LT(min_speed(*environment), -0.9);
  EXPECT_GT(min_speed(uncertain_model), -0.501);
}

}  // namespace
}  // namespace unfog
