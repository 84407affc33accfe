// In a table stored with few digits or in single precision, the largest values have the largest
// quantization errors. Unweighted least squares treats those errors as signal and adds terms to fit
// them. This model weights each row by the inverse of its expected quantization error.
#pragma once

#include <vector>

#include "symbolic/constant_optimizer.h"
#include "symbolic/dataset.h"

namespace unfog::symbolic {

class QuantizationModel {
 public:
  explicit QuantizationModel(const Dataset& data);

  // Returns one weight per refinement row if quantization is the most likely explanation of the
  // residuals of `form`, which is in original units. Otherwise returns an empty column.
  [[nodiscard]] Column compute_row_weights(const Sum& form, OperationCount& operation_count) const;

 private:
  [[nodiscard]] std::vector<Eigen::ArrayXd> compute_input_variances(
      const Expression& formula) const;

  const Dataset& data_;
  Eigen::MatrixXd inputs_;  // The refinement rows.
  // The distance from each value to the next representable one; zero at full precision.
  Eigen::ArrayXXd input_steps_;
  Eigen::ArrayXd target_steps_;
};

}  // namespace unfog::symbolic
