#include "engine/link_recovery.h"

#include "engine/link.h"
#include "engine/registry.h"
#include "support/test_support.h"

namespace unfog {
namespace {

using testing::HasSubstr;

Record make_result(int milliseconds) {
  Record record = make_record(
      "study",
      {{"role", "participant"}, {"task", "clips"}, {"instructions", "Pick 50% & say \"why\"..."}});
  record.participant = "p0123456789ab";
  record.revision = 2;
  for (int index = 0; index < 6; ++index) {
    record.answers.push_back({.choice = static_cast<Choice>(index % 4),
                              .labeller = "human",
                              .milliseconds = milliseconds + 37 * index,
                              .clip_names = {"walk-" + std::to_string(index), "run"},
                              .revision = index / 3});
  }
  return record;
}

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (auto offset = text.find(from); offset != std::string::npos;
       offset = text.find(from, offset + to.size()))
    text.replace(offset, from.size(), to);
  return text;
}

std::string wrap_in_redirect(std::string url) {
  for (const auto& [from, to] : Assignments{
           {"%", "%25"}, {"#", "%23"}, {"&", "%26"}, {"=", "%3D"}, {"/", "%2F"}, {":", "%3A"}})
    url = replace_all(url, from, to);
  return "https://redirect.example/?url=" + url + "&data=05%7C01&reserved=0";
}

std::string wrap_lines(const std::string& text, std::size_t width, const std::string& line_break) {
  std::string wrapped;
  for (std::size_t offset = 0; offset < text.size(); offset += width)
    wrapped += (offset > 0 ? line_break : "") + text.substr(offset, width);
  return wrapped;
}

std::vector<std::string> mangle_url(const std::string& url) {
  std::vector<std::string> variants{url + ".",
                                    "(" + url + "),",
                                    "<" + url + ">",
                                    "<a href=\"" + replace_all(url, "&", "&amp;") + "\">mine</a>",
                                    replace_all(url, "#", "%23"),
                                    wrap_in_redirect(url),
                                    wrap_in_redirect(wrap_in_redirect(url))};
  for (std::size_t width = 17; width < 80; ++width) {
    variants.push_back(wrap_lines(url, width, "\r\n"));
    variants.push_back(wrap_lines(wrap_in_redirect(url), width, "\n> "));
  }
  return variants;
}

TEST(LinkRecoveryTest, RecoversOneLinkAfterEachKindOfMangling) {
  const Record invitation = make_record(
      "study", {{"role", "participant"}, {"instructions", "Be safe."}, {"name", "Ana B."}});
  for (const Record& record : {make_result(900), invitation, make_record("teach", {{"seed", "7"}}),
                               make_record("explore", {{"map", "S../.#./..."}})}) {
    for (const std::string& text : mangle_url("https://example.org/s/" + encode_link(record)))
      ASSERT_EQ(recover_link(text), record) << text;
  }
}

TEST(LinkRecoveryTest, FindsBothLinksInAMessage) {
  const Record first = make_result(900);
  const Record second = make_result(1700);
  const std::string url = "https://example.org/s/" + encode_link(first);
  std::vector<std::string> variants = mangle_url(url);
  variants.push_back(wrap_lines(url, 60, " "));
  variants.push_back(url + "&utm_source=mail");
  for (const std::string& mangled : variants) {
    const auto matches =
        find_links("Mine:\n" + mangled + "\nThanks\nhttps://example.org/" + encode_link(second));
    ASSERT_EQ(matches.size(), 2U) << mangled;
    ASSERT_EQ(matches[0].record, first) << mangled;
    ASSERT_EQ(matches[1].record, second) << mangled;
  }
}

TEST(LinkRecoveryTest, ReadsQuotedPrintableMail) {
  const std::string encoded =
      replace_all("https://example.org/" + encode_link(make_result(9)), "=", "=3D");
  const auto matches = find_links(replace_all(encoded, "&lab", "&l=\r\nab") + "\r\nBye");
  ASSERT_EQ(matches.size(), 1U);
  EXPECT_EQ(matches[0].record, make_result(9));
}

TEST(LinkRecoveryTest, ReportsEverythingThatLooksLikeALink) {
  const std::string link = encode_link(make_result(900));
  const auto matches = find_links("https://example.org/" + link.substr(0, link.size() - 9) +
                                  "\nhttps://short.example/x1\n" + "https://example.org/" + link +
                                  "\n\n" + link.substr(40) + "\n" + link + "&seed=5");
  ASSERT_EQ(matches.size(), 5U);
  EXPECT_THAT(matches[0].error, HasSubstr("cut short"));
  EXPECT_TRUE(matches[1].is_foreign);
  EXPECT_EQ(matches[2].record, make_result(900));
  EXPECT_THAT(matches[3].error, HasSubstr("its start"));
  EXPECT_EQ(matches[3].line_index, 4);
  EXPECT_THAT(matches[4].error, HasSubstr("altered"));
}

TEST(LinkRecoveryTest, NeverAcceptsATruncatedOrAlteredInvitation) {
  const Record record =
      make_record("study", {{"role", "participant"}, {"instructions", "Be safe."}, {"seed", "12"}});
  const std::string link = encode_link(record);
  for (std::size_t length = 4; length < link.size(); ++length) {
    ASSERT_THAT([&] { recover_link(link.substr(0, length)); }, throws_input_error("The link"))
        << length;
  }
  EXPECT_THAT([&] { recover_link(replace_all(link, "seed=12", "seed=13")); },
              throws_input_error("altered"));
  EXPECT_THAT([&] { recover_link(link + "&questions=3"); }, throws_input_error("altered"));
  EXPECT_EQ(recover_link(link + "&name=Zo%C3%AB").settings.get_string("name"), "Zoë");
}

TEST(LinkRecoveryTest, HandlesRandomFragmentsOfLinks) {
  const std::string link =
      wrap_in_redirect(encode_link(make_result(1))) + encode_link(make_result(2));
  Random random(3);
  for (int trial = 0; trial < 500; ++trial) {
    std::string text;
    for (int part = 0; part < 4; ++part)
      text += link.substr(random.sample_index(std::ssize(link)), random.sample_index(400)) +
              "\n &"[trial % 3];
    for (const LinkMatch& match : find_links(text))
      ASSERT_NE(match.record.has_value(), !match.error.empty()) << text;
  }
}

}  // namespace
}  // namespace unfog
