#include "view/view_serialization.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "math/serializer.h"

// Lists a type's members once for both JSON and binary serialization. Omitting a member is a
// compile error.
#define UNFOG_DEFINE_SERIALIZATION(Type, ...)                                         \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Type, __VA_ARGS__)                \
  void serialize_fields(Serializer& serializer, std::type_identity_t<Type>& object) { \
    auto& [__VA_ARGS__] = object;                                                     \
    serializer(__VA_ARGS__);                                                          \
  }

namespace unfog {

UNFOG_DEFINE_SERIALIZATION(Shape, kind, colour, points, size)
UNFOG_DEFINE_SERIALIZATION(Sprite, colour, body, poses, trail, opacity)
UNFOG_DEFINE_SERIALIZATION(ScalarField, box, columns, values)
UNFOG_DEFINE_SERIALIZATION(Label, text, at, anchor)
UNFOG_DEFINE_SERIALIZATION(Scene, title, caption, ground, scenery, actors, camera, seconds, still,
                           stretched, framed, heat, fog, labels, touch, video)
UNFOG_DEFINE_SERIALIZATION(Question, id, left, right)
UNFOG_DEFINE_SERIALIZATION(WeightEstimate, verdict, less, more, mean, low, high, sure, truth)
UNFOG_DEFINE_SERIALIZATION(Series, name, colour, x, y, low, high, dots, guide)
UNFOG_DEFINE_SERIALIZATION(Plot, title, x_label, y_label, logarithmic, series, logarithmic_x)
UNFOG_DEFINE_SERIALIZATION(TableView, title, note, rows)
UNFOG_DEFINE_SERIALIZATION(Slider, label, setting, value, low, high, step)
UNFOG_DEFINE_SERIALIZATION(Control, label, action, subject, value, enabled, selected, key)
UNFOG_DEFINE_SERIALIZATION(ControlGroup, title, controls)
UNFOG_DEFINE_SERIALIZATION(Formula, latex, text, note, controls)
UNFOG_DEFINE_SERIALIZATION(FormulaGroup, title, formulas)
UNFOG_DEFINE_SERIALIZATION(HistoryEntry, title, note, flagged, scenes, controls)
UNFOG_DEFINE_SERIALIZATION(History, title, controls, memories)
UNFOG_DEFINE_SERIALIZATION(View, status, tally, takes_answers, controls, formulas, headline, note,
                           progress, fogs, tools, maps, history, stage, question, can_answer,
                           can_undo, behaviour, estimates_title, estimates_note, estimates, plots,
                           sliders, sheets, bare)

namespace {

// Rounds floats to 5 significant digits, which is enough for display. Printed as doubles, they
// would take 17.
void round_floats(Json& json) {
  if (json.is_structured()) {
    for (Json& element : json) round_floats(element);
  } else if (json.is_number_float()) {
    const auto value = json.get<double>();
    if (!std::isfinite(value)) return;
    double scale = 1;
    while (std::fabs(value) * scale < 1e4 && scale < 1e22) scale *= 10;
    json = std::round(value * scale) / scale;
  }
}

}  // namespace

Json view_to_json(const View& view) {
  Json json = view;
  round_floats(json);
  return json;
}

std::string serialize_view(View view) {
  Serializer serializer;
  serializer(view);
  return std::move(serializer).finish_writing();
}

View deserialize_view(std::string_view bytes) {
  View view;
  Serializer::open_reader(bytes).value()(view);
  return view;
}

}  // namespace unfog
