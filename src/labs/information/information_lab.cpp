#include "labs/common/lecture_labs.h"

namespace unfog {
namespace {

LectureSpec make_spec(const Settings& settings) {
  const std::string& problem = settings.get_string("problem");
  if (problem == "questions") return make_twenty_questions_spec(settings);
  return problem == "mapping" ? make_active_mapping_spec(settings)
                              : make_active_localization_spec(settings);
}

}  // namespace

LabDescriptor make_information_descriptor() {
  return make_lecture_lab(
      {.name = "information",
       .title = "Information",
       .guide = "When all that matters is finding out, ask whatever is expected to remove the most "
                "entropy. Looking only one "
                "step ahead is nearly the best that can be done. A wrong answer slows it down, and "
                "does not defeat it.",
       .settings = {make_choice_setting("problem", "Problem",
                                        "20 questions, mapping a building, or localising a robot.",
                                        {"questions", "mapping", "position"}),
                    make_number_setting(
                        "error", "Error",
                        "The probability that an answer or a sensor reading is wrong.", 0.05, 0,
                        0.4),
                    make_text_setting(
                        "answers", "Your answers",
                        "A letter for each question: a capital for yes, and a small one for no."),
                    add_dependencies(
                        {"problem"},
                        make_text_setting("map", "Map",
                                          "For a robot: rows joined by /, of . floor, # wall "
                                          "and one S. If empty, the problem's own."))},
       .presets = {{"questions", "20 questions", {}},
                   {"mapping", "Map a building", {{"problem", "mapping"}}},
                   {"position", "Where am I?", {{"problem", "position"}}}}},
      {"greedy", "random"}, make_spec);
}

}  // namespace unfog
