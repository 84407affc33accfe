#include <algorithm>

#include "bandits/edge_cost_posterior.h"
#include "core/string_utils.h"
#include "evaluation/graph_instances.h"
#include "labs/common/lecture_labs.h"

namespace unfog {
namespace {

class ShortestPathTrial final : public Trial {
 public:
  ShortestPathTrial(int trip_count, std::string method, std::uint64_t seed)
      : method_(std::move(method)),
        trip_count_(trip_count),
        random_(seed, "bridge"),
        posteriors_(graph_.get_edge_count()) {
    for (const EdgeCostPosterior& prior : posteriors_)
      true_costs_.push_back(prior.sample_cost(random_));
    optimal_path_ = graph_.find_shortest_path(true_costs_);
  }

  bool step() override {
    const int first_trip = trip_;
    const double previous_regret = regret_;
    recent_paths_.clear();
    for (const int end =
             std::min({trip_count_, get_next_evaluation_step(trip_), trip_ + 1 + trip_count_ / 50});
         trip_ < end; ++trip_) {
      const Path path = graph_.find_shortest_path(estimate_edge_costs());
      for (const int edge : path)
        posteriors_[edge].observe_cost(true_costs_[edge] * std::exp(random_.sample_normal() - 0.5));
      const double regret =
          compute_path_length(path, true_costs_) - compute_path_length(optimal_path_, true_costs_);
      regret_ += regret;
      if (10 * trip_ >= 9 * trip_count_ - 9) late_regrets_.push_back(regret);
      if (recent_paths_.size() < 8) recent_paths_.push_back(path);
    }
    curves[0].add(trip_, (regret_ - previous_regret) / (trip_ - first_trip));
    return trip_ < trip_count_;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"regret", "Regret in all", regret_},
            {"late_regret", "A trip, in the last tenth",
             late_regrets_.empty() ? kMissingValue : compute_mean(late_regrets_)}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    Scene scene{.caption = "Trip " + std::to_string(trip_) +
                           ". Thick roads are well known. Yellow is the truly fastest way.",
                .ground = "card",
                .scenery = {{"line", "hot", graph_.get_path_positions(optimal_path_), 0.6F}},
                .camera = {{-0.5F, -6.3F, 20.5F, 6.3F}},
                .framed = true};
    for (int edge = 0; edge < graph_.get_edge_count(); ++edge)
      scene.scenery.push_back({"line", posteriors_[edge].variance < 1 ? "faint" : "line",
                               graph_.get_edge_positions(edge),
                               static_cast<float>(-0.04 * std::log(posteriors_[edge].variance))});
    for (const Path& path : recent_paths_)
      scene.scenery.push_back({"line", color, graph_.get_path_positions(path), 0.14F});
    return scene;
  }

 private:
  // For an ε-greedy random trip, the costs are sampled from the prior.
  std::vector<double> estimate_edge_costs() {
    const bool is_random_trip = method_ == "epsilon-greedy" && random_.sample_uniform() < 0.05F;
    std::vector<double> costs;
    costs.reserve(posteriors_.size());
    for (const EdgeCostPosterior& posterior : posteriors_) {
      const double estimate = method_ == "thompson" ? posterior.sample_cost(random_)
                                                    : posterior.compute_expected_cost() *
                                                          (1 + 1e-9 * random_.sample_uniform());
      costs.push_back(is_random_trip ? EdgeCostPosterior().sample_cost(random_) : estimate);
    }
    return costs;
  }

  Graph graph_ = make_binomial_bridge();
  std::string method_;
  int trip_count_, trip_ = 0;
  Random random_;
  std::vector<EdgeCostPosterior> posteriors_;
  std::vector<double> true_costs_;
  Path optimal_path_;
  std::vector<Path> recent_paths_;
  double regret_ = 0;
  std::vector<double> late_regrets_;
};

LectureSpec make_spec(const Settings& settings) {
  if (settings.get_string("problem") == "obstacles") return make_lazy_shortest_path_spec(settings);
  const int trip_count = settings.get_int("trips");
  return {
      .headline = "The way home, among 184,756",
      .note =
          "Travel times are unknown and noisy. Thompson sampling draws a time for every road and "
          "takes the fastest way. Greedy trusts its averages, and settles too soon.",
      .methods = {{"thompson", "Thompson"}, {"greedy", "Greedy"}, {"epsilon-greedy", "ε-greedy"}},
      .create_trial = make_trial_factory<ShortestPathTrial>(trip_count),
      .trial_seconds = 4e-5 * trip_count,
      .plots = {{"What each trip loses", "Trips", "Regret of a trip"}},
      .display_seconds = 0.05F,
      .default_seed_count = 32};
}

}  // namespace

LabDescriptor make_routes_descriptor() {
  return make_lecture_lab(
      {.name = "routes",
       .title = "Routes",
       .guide = "Sampling a world and solving it turns any shortest-path solver into an explorer. "
                "Where the cost is in checking roads, "
                "knowing what worlds are like saves checks. Draw a world unlike the examples, and "
                "see that gain go.",
       .settings = {make_choice_setting("problem", "Problem",
                                        "Unknown edge costs, or edges that are expensive to check.",
                                        {"bridge", "obstacles"}),
                    make_integer_setting("trips", "Trips", "Over the bridge.", 500, 1, 100'000),
                    make_text_setting("map", "Obstacles",
                                      "15 rows of 25 tiles, joined by /: # blocked and . open. If "
                                      "empty, they are sampled from the prior.")},
       .presets = {{"bridge", "Unknown times", {}},
                   {"obstacles", "Costly checks", {{"problem", "obstacles"}}}}},
      {"thompson", "greedy", "epsilon-greedy", "lazysp", "psmp", "bisect", "direct"}, make_spec);
}

}  // namespace unfog
