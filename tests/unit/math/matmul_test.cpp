#include "math/matmul.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(MatmulTest, MatchesEigenOnRandomShapes) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int inner_size = 1 + random.sample_index(20);
    const int rows = 1 + random.sample_index(20);
    const int columns = 1 + random.sample_index(20);
    const Eigen::MatrixXf a = make_normal_matrix(inner_size + 1, rows, random);
    const Eigen::MatrixXf b = make_normal_matrix(inner_size, columns, random);
    const Eigen::MatrixXf mask = make_normal_matrix(rows, columns, random);
    const Eigen::ArrayXXf unbiased = a.topRows(inner_size).transpose().lazyProduct(b);
    const Eigen::ArrayXXf biased = unbiased.colwise() + a.row(inner_size).transpose().array();
    Batch out(rows, columns);
    const auto compute_max_error = [&](const Eigen::ArrayXXf& expected) {
      return (to_matrix(out).array() - expected).abs().maxCoeff();
    };
    matmul(to_batch(a), to_batch(b), out);
    ASSERT_LT(compute_max_error(unbiased), 1e-4);
    matmul_bias(to_batch(a), to_batch(b), out);
    ASSERT_LT(compute_max_error(biased), 1e-4);
    matmul_bias_relu(to_batch(a), to_batch(b), out);
    ASSERT_LT(compute_max_error(biased.max(0)), 1e-4);
    matmul_masked(to_batch(a), to_batch(b), to_batch(mask), out);
    ASSERT_LT(compute_max_error(unbiased * (mask.array() > 0).cast<float>()), 1e-4);
    transpose(to_batch(b), out);
    ASSERT_EQ(compute_max_error(b.transpose()), 0);
  }
}

}  // namespace
}  // namespace unfog
