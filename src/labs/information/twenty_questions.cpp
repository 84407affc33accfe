// 20 questions about an animal, with noisy answers.
#include <algorithm>
#include <cctype>

#include "core/string_utils.h"
#include "envs/tabular/twenty_questions_data.h"
#include "exploration/information_gain.h"
#include "labs/common/command.h"
#include "labs/common/lecture_labs.h"
#include "math/top_k.h"

namespace unfog {
namespace {

constexpr int kQuestionsPerTrial = 20;
constexpr double kConfidenceThreshold = 0.95;

enum class Command : std::uint8_t { kSetAnswers };
constexpr std::array<CommandName<Command>, 1> kCommands{{{Command::kSetAnswers, "answers"}}};

struct TwentyQuestionsConfig {
  double error_probability;
  std::string answers;  // A letter per question: uppercase for yes, lowercase for no.
};

class TwentyQuestionsBelief {
 public:
  explicit TwentyQuestionsBelief(double error_probability) : error_probability_(error_probability) {
    entropies.add(0, compute_entropy(probabilities));
  }

  static Eigen::VectorXd get_true_answers(int question) {
    Eigen::VectorXd answers(kAnimals.size());
    for (int i = 0; i < answers.size(); ++i)
      answers[i] = !kAnimals[i].attributes.contains(static_cast<char>('a' + question)) ? 0 : 1;
    return answers;
  }

  // A user's errors are not independent across repeats, so `excluded_questions` are skipped.
  int select_question(const std::string& excluded_questions, Random& random) const {
    Eigen::VectorXd gains(kQuestions.size());
    for (int question = 0; question < gains.size(); ++question) {
      const bool is_excluded = std::ranges::any_of(
          excluded_questions, [&](char letter) { return std::tolower(letter) == 'a' + question; });
      gains[question] =
          is_excluded ? -1
                      : compute_binary_information_gain(
                            probabilities.dot(get_true_answers(question)), error_probability_);
    }
    return argmax(gains, random);
  }

  void add_answer(int question, bool is_yes) {
    const Eigen::VectorXd consistency =
        is_yes ? get_true_answers(question)
               : Eigen::VectorXd(1 - get_true_answers(question).array());
    probabilities = compute_posterior(
        probabilities,
        (error_probability_ + (1 - 2 * error_probability_) * consistency.array()).matrix());
    entropies.add(static_cast<double>(entropies.x.size()), compute_entropy(probabilities));
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const {
    constexpr int kBarCount = 8;
    Scene scene{
        .caption = format_fixed(compute_entropy(probabilities), 1) + " bits of doubt are left.",
        .ground = "card",
        .camera = {{-0.6F, -kBarCount, 1.05F, 0}},
        .stretched = true,
        .framed = true};
    float y = -0.5F;
    for (const int animal : find_top_k(probabilities, kBarCount)) {
      const auto probability = static_cast<float>(probabilities[animal]);
      scene.scenery.push_back({"polygon",
                               color,
                               {{0, y - 0.35F},
                                {0, y + 0.35F},
                                {probability + 0.003F, y + 0.35F},
                                {probability + 0.003F, y - 0.35F}}});
      scene.labels.push_back(
          {kAnimals[animal].name + (" " + format_percent(probability)), {0, y--}, {1, 0.5F}});
    }
    return scene;
  }

  Eigen::VectorXd probabilities = Eigen::VectorXd::Constant(kAnimals.size(), 1.0 / kAnimals.size());
  Curve entropies;

 private:
  double error_probability_;
};

// Queries a simulated player whose errors are independent across questions.
class TwentyQuestionsTrial final : public Trial {
 public:
  TwentyQuestionsTrial(const TwentyQuestionsConfig& config, const std::string& method,
                       std::uint64_t seed)
      : belief_(config.error_probability),
        is_greedy_(method == "greedy"),
        error_probability_(config.error_probability),
        random_(seed, "questions"),
        true_animal_(random_.sample_index(kAnimals.size())) {}

  bool step() override {
    const int question =
        is_greedy_ ? belief_.select_question("", random_) : random_.sample_index(kQuestions.size());
    belief_.add_answer(question, (TwentyQuestionsBelief::get_true_answers(question)[true_animal_] ==
                                  1) != (random_.sample_uniform() < error_probability_));
    curves[0] = belief_.entropies;
    if (std::isnan(questions_to_confidence_) &&
        belief_.probabilities.maxCoeff() >= kConfidenceThreshold)
      questions_to_confidence_ = curves[0].x.back();
    return curves[0].x.back() < kQuestionsPerTrial;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"questions", "Questions until 95% sure", questions_to_confidence_},
            {"right", "Right after 20",
             find_top_k(belief_.probabilities, 1)[0] == true_animal_ ? 1.0 : 0}};
  }
  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    return belief_.build_scene(color);
  }

 private:
  TwentyQuestionsBelief belief_;
  bool is_greedy_;
  double error_probability_;
  Random random_;
  int true_animal_;
  double questions_to_confidence_ = kMissingValue;
};

void extend_view(const TwentyQuestionsConfig& config, View& view) {
  const std::string& answers = config.answers;
  TwentyQuestionsBelief belief(config.error_probability);
  for (const char letter : answers)
    belief.add_answer(std::tolower(letter) - 'a', std::isupper(letter) != 0);
  Random random(0, "person", answers.size());
  const int question = belief.select_question(answers, random);
  const bool is_done =
      belief.probabilities.maxCoeff() >= 0.9 || answers.size() >= kQuestions.size();
  view.tally = format_count(std::ssize(answers), "answer");
  view.headline = is_done ? std::string("Is it the ") +
                                kAnimals[find_top_k(belief.probabilities, 1)[0]].name + "?"
                          : kQuestions[question];
  view.stage.emplace_back(belief.build_scene("ink")).title = "What it believes of your animal";
  view.plots[0].series.push_back(make_line_series("With you", "ink", belief.entropies));
  const auto append_answer = [&](char first_letter) {
    return answers + static_cast<char>(first_letter + question);
  };
  view.controls = {{"",
                    {{"Yes", "nudge", "answers", append_answer('A'), !is_done, false, "y"},
                     {"No", "nudge", "answers", append_answer('a'), !is_done, false, "n"},
                     {"Undo", "nudge", "answers", answers.substr(0, answers.size() - 1),
                      !answers.empty(), false, "z"},
                     {"Another animal", "nudge", "answers", "", !answers.empty()}}}};
}

}  // namespace

LectureSpec make_twenty_questions_spec(const Settings& settings) {
  const TwentyQuestionsConfig config{settings.get_double("error"), settings.get_string("answers")};
  const auto is_question_letter = [](unsigned char letter) {
    return std::tolower(letter) >= 'a' && std::tolower(letter) < 'a' + std::ssize(kQuestions);
  };
  if (!std::ranges::all_of(config.answers, is_question_letter)) {
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting answers is " + quote_text(config.answers) +
                         "; expected letters from a to r, in either case.");
  }
  return {
      .note = "Think of one of these, and answer: " +
              join_names(kAnimals, [](const Animal& animal) { return animal.name; }) + ".",
      .methods = {{"greedy", "Most information"}, {"random", "Random questions"}},
      .create_trial = make_trial_factory<TwentyQuestionsTrial>(config),
      .plots = {{"Doubt, with simulated players and with you", "Questions", "Entropy, in bits"}},
      .scene_count = 0,
      .display_seconds = 0,
      .default_seed_count = 64,
      .extend_view = std::bind_front(extend_view, config),
      .on_command = [](const std::string& name, const std::string& value) {
        parse_command(kCommands, name);
        return Assignments{{"answers", value}};
      }};
}

}  // namespace unfog
