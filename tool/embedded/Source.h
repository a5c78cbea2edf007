// CUDA sources that are held in the strings of another file, their host.
#ifndef WARPLINT_TOOL_EMBEDDED_SOURCE_H
#define WARPLINT_TOOL_EMBEDDED_SOURCE_H

#include "launch/Guess.h"
#include <string>
#include <vector>

namespace warplint {

constexpr int64_t Nowhere = -1;

/// Characters, and the bytes of the host that they come from.
struct Piece {
  std::string Text;
  int64_t Begin = Nowhere, End = Nowhere;
  /// Which of its text's runs it is in; Nowhere if it cannot be edited.
  int64_t Run = Nowhere;
  /// The name of a value that is not known. Text is then a guess.
  std::string Hole;

  bool isVerbatim() const { return int64_t(Text.size()) == End - Begin; }
};

/// A stretch of one literal with no hole in it.
struct Run {
  /// What new text must have replaced, and by what, in this order.
  std::vector<std::vector<std::string>> Escapes;
  /// What it cannot hold.
  std::vector<std::string> Forbidden;
};

struct PiecedText {
  std::vector<Piece> Pieces;
  std::vector<Run> Runs;

  std::string text() const;
};

/// What a call passes to the compiler.
struct CallOptions {
  std::vector<std::string> Flags;
  std::vector<Guess> Guesses;
};

struct EmbeddedSource : PiecedText {
  CallOptions Options;
  /// The package that compiles it; empty if that is not seen.
  std::string Loader;
  /// Where that happens, or else where it starts.
  int64_t At = 0;
  /// The holes that stand for whole statements, and are left empty.
  std::vector<size_t> Omissions;
};

/// Files that a Python call has PyTorch compile.
struct Extension : CallOptions {
  /// Paths in which a * stands for anything.
  std::vector<std::string> Patterns;
};

struct NotebookCell : PiecedText {
  int64_t Number = 0;
};

struct HostRemark {
  std::string Text;
  int64_t At = Nowhere;
};

/// All that one file holds.
struct HostFile {
  std::string Path, Bytes;
  std::vector<EmbeddedSource> Sources;
  std::vector<Extension> Extensions;
  std::vector<NotebookCell> Cells;
  /// What kept it from being read, and the parts of kernels that make no
  /// source.
  std::vector<HostRemark> Problems, Fragments;

  /// The name under which source \p Index is parsed. No such file exists.
  std::string nameOf(size_t Index) const;
};

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_SOURCE_H
