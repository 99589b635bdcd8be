#include "tool/results/read/decode.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {
namespace {

// Lines may end in "\r\n", in a lone "\r", or in "\r\r\n" if the file was converted twice.
void UnifyLineEnds(std::string& text) {
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
    } else if (text[i + 1] != '\n' && text[i + 1] != '\r') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

// Git leaves both sides of a conflict in the file, between these lines.
void RefuseConflict(const std::string& text, std::string_view source) {
  const size_t start = text.starts_with("<<<<<<<") ? 0 : text.find("\n<<<<<<<");
  if (start == std::string::npos || text.find("\n=======", start) == std::string::npos) return;
  throw UserError(fmt::format("{}:{}: a merge conflict starts here; keep one of its two sides",
                              source, LineAt(text, start + 1)));
}

}  // namespace

std::string DecodeText(std::string bytes, std::string_view source) {
  if (bytes.starts_with("\x1f\x8b") || bytes.starts_with("PK\x03\x04")) {
    throw UserError(
        fmt::format("{} is compressed, or a workbook; unpack it, or save it as CSV", source));
  }
  const auto size = static_cast<int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark_size = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark_size, &status);
  const char* encoding = marked != nullptr ? marked : "UTF-8";
  const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  // An icu::UnicodeString would not report that it has run out of memory.
  std::u16string units(bytes.size(), 0);
  const int32_t count = ucnv_toUChars(converter.getAlias(), units.data(), size,
                                      bytes.data() + mark_size, size - mark_size, &status);
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  std::string text(bytes.size() * (marked != nullptr ? 3 : 1), '\0');
  int32_t length = 0;
  UErrorCode ignored = U_ZERO_ERROR;
  u_strToUTF8WithSub(text.data(), static_cast<int32_t>(text.size()), &length, units.data(),
                     std::min(count, size), U'\uFFFD', nullptr, &ignored);
  text.resize(static_cast<size_t>(length));
  UnifyLineEnds(text);
  if (U_FAILURE(status) != 0) {
    throw UserError(fmt::format("{}:{}: this line is not valid {}; save the file as UTF-8", source,
                                LineAt(text, text.size()), encoding));
  }
  if (text.find('\0') < 2) {
    throw UserError(fmt::format(
        "{}:1: the file has zero bytes in its text, as UTF-16 without a byte-order mark does; "
        "save it as UTF-8",
        source));
  }
  if (Trim(text).empty()) throw UserError(fmt::format("{}:1: the file is empty", source));
  RefuseConflict(text, source);
  return text;
}

std::string ReplaceInvalidUtf8(const std::string& bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
  if (text.size() < bytes.size()) throw std::bad_alloc();  // ICU would only leave it empty.
  return text;
}

size_t LineAt(std::string_view text, size_t offset) {
  return 1 + static_cast<size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace spikebench
