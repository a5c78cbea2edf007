// The YAML that clang-apply-replacements reads.
#include "output/Formats.h"
#include "report/Edits.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "clang/Tooling/DiagnosticsYaml.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace warplint {

std::string exportFixes(const Report &Found, Sources &Text, bool AllowsUnsafe) {
  tooling::TranslationUnitDiagnostics All;
  // That tool gives up on a file in which two replacements overlap.
  DenseSet<const Reported *> Chosen;
  Chosen.insert_range(compatibleFixes(fixable(Found, AllowsUnsafe)));

  for (const Reported &One : Found.Findings) {
    tooling::Diagnostic &Entry = All.Diagnostics.emplace_back(
        One.Check,
        One.IsWarning ? tooling::Diagnostic::Warning
                      : tooling::Diagnostic::Remark,
        canonicalPath("."));
    Entry.Message.Message = One.Text;
    Entry.Message.FilePath = One.At.Path;
    if (const StringRef Line = Text.line(One.At.Path, One.At.Line);
        !Line.empty())
      Entry.Message.FileOffset =
          Line.data() - Text.text(One.At.Path).data() + One.At.Column - 1;
    if (One.Fix && Chosen.contains(&One))
      for (const TextEdit &Edit : One.Fix->Edits)
        consumeError(Entry.Message.Fix[Edit.At.Path].add(
            {Edit.At.Path, Edit.Offset, Edit.Length, Edit.Text}));
  }
  std::string Yaml;
  raw_string_ostream Out(Yaml);
  yaml::Output Writer(Out);
  Writer << All;
  return Yaml;
}

} // namespace warplint
