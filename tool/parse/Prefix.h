// The #include lines at the top of a file, which can be precompiled.
#ifndef WARPLINT_TOOL_PARSE_PREFIX_H
#define WARPLINT_TOOL_PARSE_PREFIX_H

#include "driver/Job.h"

namespace warplint {

class Prefix {
public:
  Prefix(llvm::StringRef Text, const Job &J);

  /// The number of places at which it can be cut: after an #include, or after
  /// the #endif around one.
  size_t size() const { return Cuts.size(); }
  /// The directives up to cut \p Length, as a file of their own.
  std::string text(size_t Length) const;
  /// Where that file has to be for its #include lines to find the same headers.
  std::string path(const Job &J, size_t Length) const;
  /// Equal for files that can share the precompiled header.
  std::string key(const Job &J, size_t Length) const;
  /// Overwrites those directives in \p Text with spaces.
  void blank(std::string &Text, size_t Length) const;

private:
  struct Directive {
    size_t Begin, End;
    std::string Text;
  };
  llvm::ArrayRef<Directive> upTo(size_t Length) const;

  std::vector<Directive> Directives;
  std::vector<size_t> Cuts;
};

} // namespace warplint

#endif // WARPLINT_TOOL_PARSE_PREFIX_H
