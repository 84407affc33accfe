#include "envs/tabular/twenty_questions_data.h"

#include <set>

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(TwentyQuestionsDataTest, AnimalsHaveDistinctTraits) {
  std::set<std::string_view> traits;
  for (const Animal& animal : kAnimals) traits.insert(animal.attributes);
  EXPECT_EQ(traits.size(), kAnimals.size());
}

}  // namespace
}  // namespace unfog
