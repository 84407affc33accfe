#include "symbolic/operators.h"

#include "support/test_support.h"

namespace unfog::symbolic {
namespace {

TEST(OperatorSetTest, RejectsUnknownOperatorByName) {
  EXPECT_THAT([] { OperatorSet(std::vector<std::string>{"add", "tan"}); },
              throws_input_error(R"(no operator "tan"; expected one of add, sub)"));
}

}  // namespace
}  // namespace unfog::symbolic
