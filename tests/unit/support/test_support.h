#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Eigen/Core>
#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>

#include "core/error.h"
#include "math/random.h"

namespace unfog {

inline std::string read_test_data(const std::string& name) {
  std::stringstream text;
  text << std::ifstream(std::string(UNFOG_TEST_DATA) + "/" + name).rdbuf();
  return text.str();
}

// Reads a numeric CSV file, transposed: each CSV row becomes a column.
inline Eigen::MatrixXd read_test_table(const std::string& name, int column_count, int row_count) {
  std::string text = read_test_data(name);
  std::ranges::replace(text, ',', ' ');
  std::istringstream numbers(text.substr(text.find('\n')));
  Eigen::MatrixXd table(column_count, row_count);
  for (double& value : table.reshaped()) numbers >> value;
  EXPECT_FALSE(numbers.fail()) << name;
  return table;
}

inline Eigen::MatrixXf make_normal_matrix(int rows, int columns, Random& random) {
  Eigen::MatrixXf matrix(rows, columns);
  for (float& value : matrix.reshaped()) value = random.sample_normal();
  return matrix;
}

// MuJoCo is available only as Wasm, so its environments are tested only in the Wasm build.
#ifdef __EMSCRIPTEN__
inline constexpr bool kHasMujoco = true;
#else
inline constexpr bool kHasMujoco = false;
#endif

class MujocoTest : public testing::Test {
  void SetUp() override {
    if (!kHasMujoco) GTEST_SKIP();
  }
};

// Runs `check`. In a native build, a MujocoNotLoadedError is ignored.
template <class Check>
void run_if_mujoco_available(Check check) {
  try {
    check();
  } catch (const MujocoNotLoadedError&) {
    EXPECT_FALSE(kHasMujoco);
  }
}

// Matches a function that throws an InputError whose message contains `substring`.
inline auto throws_input_error(const std::string& substring) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(substring));
}

// Also requires the error to have `code`.
inline auto throws_input_error(ErrorCode code, const std::string& substring) {
  return testing::Throws<InputError>(
      testing::AllOf(testing::Property(&InputError::get_code, code),
                     testing::Property(&InputError::what, testing::HasSubstr(substring))));
}

}  // namespace unfog
