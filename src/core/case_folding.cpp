#include "core/case_folding.h"

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwctype>

namespace unfog {

std::string fold_case(const std::string& text) {
  static auto* const kUtf8Locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous_locale = uselocale(kUtf8Locale);
  std::wstring wide(text.size() + 1, L'\0');
  std::mbstowcs(wide.data(), text.c_str(), text.size());
  // Upper case first, which unifies letters that have two lower-case forms, such as sigma.
  std::ranges::transform(wide, wide.begin(), [](wchar_t letter) {
    return static_cast<wchar_t>(std::towlower(std::towupper(letter)));
  });
  std::string folded(2 * text.size() + 1, '\0');
  std::wcstombs(folded.data(), wide.c_str(), folded.size() - 1);
  uselocale(previous_locale);
  return folded.substr(0, folded.find('\0'));
}

}  // namespace unfog
