// Answers that stay valid as long as the files that they came from.
#ifndef WARPLINT_TOOL_CACHE_CACHE_H
#define WARPLINT_TOOL_CACHE_CACHE_H

#include "support/Sources.h"
#include "llvm/Support/MemoryBuffer.h"
#include <mutex>

namespace warplint {

/// What the parser asked of the file system, and what it was told. A header
/// that was looked for and not found counts too: a new one would shadow
/// another.
class Observations {
public:
  enum Kind : char {
    Absent = 'A',
    Present = 'P',
    Folder = 'F',
    Content = 'C',
    RealName = 'R',
    Listing = 'L'
  };

  void add(Kind What, llvm::StringRef Path, llvm::StringRef Digest = "-",
           llvm::StringRef Stamp = "-");
  /// Adds the lines of another one's text.
  void addAll(llvm::StringRef Text);
  /// The digest that each file had when it was first read, by the digest of its
  /// canonical path.
  llvm::StringMap<std::string> firstContents() const;
  /// Of the files that were found, and what they held, in any order.
  uint64_t digestWithout(llvm::StringRef File) const;
  /// One line for each.
  const std::string &text() const { return Text; }

private:
  llvm::StringMap<bool> Seen;
  std::string Text;
};

/// Changes whenever the file does. "-" for a file so new that another change
/// could still get the same times.
std::string stampOf(llvm::StringRef Path);
std::string listingOf(llvm::StringRef Folder);

/// Entries are written whole and checked when read, so runs can share a cache,
/// and one that is damaged, full or read-only costs only time.
class Cache {
public:
  /// The bitcode of a precompiled header must start on a word.
  static constexpr size_t PayloadAlignment = 16;

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> File;
    llvm::StringRef Digest, Observed, Payload;
  };

  /// With an empty \p Folder, nothing is found or kept.
  Cache(std::string Folder, const Overlay &Texts)
      : Folder(std::move(Folder)), Texts(Texts) {}
  static std::string defaultFolder();
  static uint64_t chosenSize();

  std::string pathOf(llvm::StringRef Key) const;
  /// The entry, if all that it observed still holds.
  std::optional<Entry> find(llvm::StringRef Key);
  bool store(llvm::StringRef Key, llvm::StringRef Observed,
             llvm::StringRef Payload) const;
  /// Removes the entries that were used least recently, down to \p Bytes.
  /// LLVM's pruneCache goes by access times, which many systems do not keep.
  void trim(uint64_t Bytes = chosenSize()) const;

private:
  bool holds(llvm::StringRef Line);

  const std::string Folder;
  const Overlay &Texts;
  std::mutex Lock;
  llvm::StringMap<bool> Verdicts;
};

} // namespace warplint

#endif // WARPLINT_TOOL_CACHE_CACHE_H
