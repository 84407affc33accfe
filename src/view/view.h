// The data that a lab emits for display. The UI draws these types and depends on no lab. Member
// names are the JSON keys of `engine.view()`.
//
// Colours are names from the palette in web/page/theme.css. Positions are in world units, with y
// up.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace unfog {

using Point = std::array<float, 2>;
using Pose = std::array<float, 3>;  // x, y, angle
using Box = std::array<float, 4>;   // left, bottom, right, top

struct Shape {
  std::string kind;  // "box" (two corners), "disc" or "tiles" (one at each point), "dashes" (two
                     // ends), "line" or "polygon"
  std::string colour;
  std::vector<Point> points;
  float size =
      0;  // a box's corner radius, a disc's radius, half a tile's side, or the width of a line
};

// An animated rigid body.
struct Sprite {
  std::string colour;
  std::vector<Shape> body;  // facing +x; the colour "own" means the sprite's colour
  std::vector<Pose> poses;  // one per frame
  bool trail = true;
  float opacity = 1;
};

// A grid of values over `box`, row-major from the bottom.
struct ScalarField {
  Box box{};
  int columns = 0;
  std::vector<float> values;
};

struct Label {
  std::string text;
  Point at{};
  Point anchor{};  // the point of the text's box placed at `at`; (0, 0) is top left
};

// Indices into View::fogs. Scenes in a grid index their fogs from 0.
inline constexpr int kFogCount = 4;
inline constexpr int kNoFog = -1;
inline constexpr int kModelFog = 0;
inline constexpr int kRewardFog = 1;

struct Scene {
  std::string title;
  std::string caption;  // also the text alternative for screen readers
  std::string ground;   // the background colour
  std::vector<Shape> scenery;
  std::vector<Sprite> actors;
  std::vector<Box> camera;  // the visible region per frame; one box if static
  float seconds = 0;        // the duration; 0 for a static image
  float still = 1;          // the playback position of a static image, in [0, 1]
  bool stretched = false;   // whether the camera box fills the image at any aspect ratio
  bool framed = false;      // whether the camera box avoids the title and the caption
  ScalarField heat;         // in [0, 1], drawn over `scenery`
  int fog = kNoFog;
  std::vector<Label> labels;
  std::string touch;  // the command, if any, that receives the "x,y" of a pressed pointer
  std::string video;  // the name of a clip whose video the host overlays
};

struct Question {
  int id = 0;  // submitted with the answer, so that a stale answer is rejected
  Scene left, right;
};

// A reward weight in [-1, 1], with its credible interval and a description.
struct WeightEstimate {
  std::string verdict;
  std::string less, more;
  float mean = 0, low = 0, high = 0;
  bool sure = false;
  std::vector<float> truth;  // the true weight if it is known, else empty
};

struct Series {
  std::string name;
  std::string colour;
  std::vector<float> x, y;
  std::vector<float> low, high;  // a band, or empty
  bool dots = false;             // draws a scatter plot instead of a line
  bool guide = false;            // a thin reference line, excluded from the axis ranges
};

struct Plot {
  std::string title, x_label, y_label;
  bool logarithmic = false;  // in y
  std::vector<Series> series;
  bool logarithmic_x = false;
};

struct TableView {
  std::string title, note;
  std::vector<std::vector<std::string>>
      rows;  // the first is the header; the others may hold user text
};

// A button. web/page/app.ts lists the actions.
struct Control {
  std::string label;
  std::string action, subject, value;
  bool enabled = true;
  bool selected = false;
  std::string key;
};

struct ControlGroup {
  std::string title;
  std::vector<Control> controls;
};

// Reopens the experiment with a new value of `setting`.
struct Slider {
  std::string label, setting;
  float value = 0, low = 0, high = 1, step = 0.01F;
};

struct Formula {
  std::string latex;  // in the subset that ui/latex_layout.h parses
  std::string text;   // the text alternative for screen readers
  std::string note;
  std::vector<Control> controls;
};

struct FormulaGroup {
  std::string title;
  std::vector<Formula> formulas;
};

// A past answer or demonstration.
struct HistoryEntry {
  std::string title, note;
  bool flagged = false;
  std::vector<Scene> scenes;
  std::vector<Control> controls;
};

struct History {
  std::string title;
  std::vector<ControlGroup> controls;
  std::vector<HistoryEntry> memories;
};

// Optional members are vectors of size 0 or 1.
struct View {
  std::string status;  // one line, for screen readers and scripts
  std::string tally;   // a short progress text
  std::string headline;
  std::string note;
  float progress = -1;                      // in [0, 1] during long work, else -1
  std::array<ScalarField, kFogCount> fogs;  // 0 is transparent and 1 is opaque
  std::vector<Scene> stage;                 // the main scenes; hidden while there is a question
  bool takes_answers = false;
  std::vector<Question> question;
  bool can_answer = false;
  bool can_undo = false;
  std::vector<ControlGroup> tools;  // replace the answer buttons, below `stage`
  std::vector<Scene> behaviour;
  std::vector<Scene> maps;  // laid out with the plots
  std::vector<History> history;
  std::string estimates_title, estimates_note;
  std::vector<WeightEstimate> estimates;
  std::vector<ControlGroup> controls;
  std::vector<FormulaGroup>
      formulas;  // below the plots, except the first if `takes_answers` is false
  std::vector<Plot> plots;
  std::vector<Slider> sliders;
  std::vector<TableView> sheets;
  bool bare = false;  // participant mode: hides the navigation and settings
};

}  // namespace unfog
