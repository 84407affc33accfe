// The training data of a search, and the nested subsamples that its stages use.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "math/random.h"
#include "symbolic/canonical_form.h"
#include "symbolic/expression.h"
#include "symbolic/packed_dataset.h"

namespace unfog::symbolic {

class Dataset {
 public:
  // Throws InputError if there are no rows, the row counts differ, or a value is not finite.
  Dataset(const Eigen::Ref<const Eigen::MatrixXd>& inputs,
          const Eigen::Ref<const Eigen::VectorXd>& targets, Random& random);

  [[nodiscard]] int get_variable_count() const { return static_cast<int>(inputs_.cols()); }
  // At most 4,096 random rows, for fitting the final constants. An input whose range is small
  // relative to its magnitude, such as a timestamp, would be constant in single precision. For each
  // such input, an offset variable x - origin is appended after the input columns.
  [[nodiscard]] const Table& get_refinement_table() const { return refinement_table_; }
  // The first 1,024 refinement rows in working units, which fit the range of single precision:
  // columns far from magnitude 1 are divided by a power of ten, and a target far from 0 is centred.
  [[nodiscard]] const Table& get_working_table() const { return working_table_; }
  // Points in working units, inside and slightly outside the bounding box of the inputs.
  [[nodiscard]] const Table& get_probe_table() const { return probe_table_; }

  [[nodiscard]] Sum to_working_units(Sum form) const;
  [[nodiscard]] Sum to_original_units(Sum form) const;

  // Both rewrite `form`, which is in original units, in terms of the inputs only.
  // `build_expression` keeps each x - origin as a subexpression; `inline_offset_variables`
  // simplifies it.
  [[nodiscard]] Expression build_expression(const Sum& form,
                                            const OperatorSet& operators = {}) const;
  [[nodiscard]] Sum inline_offset_variables(Sum form) const;
  [[nodiscard]] bool has_offset_variables() const { return !offset_variables_.empty(); }
  [[nodiscard]] bool has_same_offset_variables(const Dataset& other) const {
    return offset_variables_ == other.offset_variables_;
  }

  // The RMSE over all rows of `expression`, and of the best constant.
  [[nodiscard]] double compute_rmse(const Expression& expression) const;
  [[nodiscard]] double get_target_stddev() const { return target_stddev_; }

  // Estimates the fraction of the squared error of `expression` that is noise, by the delta test
  // (Pi and Peterson 1994): noise is independent between nearest neighbours, and model error is
  // not.
  [[nodiscard]] double estimate_noise_fraction(const Expression& expression) const;

 private:
  struct OffsetVariable {
    int variable;
    double origin;
    bool operator==(const OffsetVariable&) const = default;
  };

  void add_offset_variables();
  [[nodiscard]] Expression substitute_offset_variables(const Expression& expression,
                                                       Op subtraction_op) const;

  Eigen::MatrixXd inputs_;
  Eigen::VectorXd targets_;
  double target_stddev_;
  Table refinement_table_, working_table_, probe_table_;
  std::vector<OffsetVariable> offset_variables_;
  std::vector<double> input_scales_;
  double target_scale_ = 1;
  double target_offset_ = 0;
};

}  // namespace unfog::symbolic
