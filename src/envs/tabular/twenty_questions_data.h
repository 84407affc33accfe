// The hypotheses and the attribute table of 20 questions.
#pragma once

#include <array>
#include <string_view>

namespace unfog {

struct Animal {
  const char* name;
  std::string_view attributes;  // the letters of the questions whose answer is yes
};

// Question i is identified by the letter 'a' + i. Links store these letters, so the order is fixed.
inline constexpr std::array kQuestions{"Is it a mammal?",
                                       "Does it have feathers?",
                                       "Can it fly?",
                                       "Does it spend much of its life in water?",
                                       "Is it heavier than a person?",
                                       "Does it mostly eat other animals?",
                                       "Is it often kept as a pet?",
                                       "Is it kept on farms?",
                                       "Does it have four legs?",
                                       "Does it have stripes or spots?",
                                       "Would it fit in your hand?",
                                       "Does it have horns or tusks?",
                                       "Is it known for its jump?",
                                       "Does it have a shell?",
                                       "Can it sting, or bite with venom?",
                                       "Is it most active at night?",
                                       "Do people ride it?",
                                       "Is it known for living in ice and snow?"};

inline constexpr std::array<Animal, 32> kAnimals{
    {{"dog", "afgi"},     {"cat", "afgip"},      {"horse", "aehiq"},      {"cow", "aehil"},
     {"pig", "aehi"},     {"goat", "ahil"},      {"rabbit", "agim"},      {"mouse", "aikp"},
     {"tiger", "aefijp"}, {"lion", "aefip"},     {"zebra", "aeij"},       {"elephant", "aeilq"},
     {"camel", "aeiq"},   {"kangaroo", "am"},    {"polar bear", "aefir"}, {"bat", "acfkp"},
     {"whale", "adef"},   {"eagle", "bcf"},      {"owl", "bcfp"},         {"parrot", "bcg"},
     {"chicken", "bh"},   {"duck", "bcdh"},      {"penguin", "bdfr"},     {"shark", "def"},
     {"goldfish", "dgk"}, {"crocodile", "defi"}, {"frog", "dfikm"},       {"tortoise", "gin"},
     {"cobra", "fo"},     {"bee", "cjko"},       {"spider", "fko"},       {"snail", "kn"}}};

}  // namespace unfog
