#include "output/Page.h"
#include "output/Listing.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

Page::Page(raw_ostream &Out, const Report &Found, Sources &Text, size_t Most)
    : Out(Out), Found(Found), Text(Text), Groups(groupsOf(Found.Findings)) {
  stable_sort(Groups, [](auto &A, auto &B) { return outranks(*A[0], *B[0]); });
  Groups.resize(std::min(Groups.size(), Most));
  for (const Outline &F : Found.Functions) {
    add({F.At.Path,
         F.Name,
         F.At.Line,
         F.At.EndLine,
         {F.Kernels.begin(), F.Kernels.end()},
         F.tints()});
    if (is_contained(F.Kernels, F.id()))
      Kernels[F.id()] = &F;
  }
  for (const Group &Own : Groups)
    for (const Reported *One : Own) {
      ByLine[{One->At.Path, One->At.Line}].emplace_back(One, &Own);
      // An old report has no outlines.
      if (!sectionAt(One->At))
        add({One->At.Path, One->Function, One->At.Line, One->At.Line});
      if (One->isBug())
        markBug(*One);
    }
}

Section *Page::sectionAt(const Span &At) {
  auto After = Sections.upper_bound({At.Path, At.Line});
  if (After == Sections.begin())
    return nullptr;
  Section &Part = std::prev(After)->second;
  return Part.Path == At.Path && At.Line <= Part.Last ? &Part : nullptr;
}

void Page::add(Section New) {
  Section *Outer = sectionAt({New.Path, New.First});
  if (!Outer) {
    SectionKey Key{New.Path, New.First};
    Sections.emplace(std::move(Key), std::move(New));
    return;
  }
  Outer->Last = std::max(Outer->Last, New.Last);
  Outer->Kernels.merge(New.Kernels);
  append_range(Outer->Tints, New.Tints);
}

const Outline *Page::kernelIn(const Section &Part) const {
  for (const std::string &Id : Part.Kernels)
    if (const auto Own = Kernels.find(Id);
        Own != Kernels.end() && Own->second->At.Path == Part.Path &&
        Part.First <= Own->second->At.Line && Own->second->At.Line <= Part.Last)
      return Own->second;
  return nullptr;
}

std::set<std::string> Page::kernelsOf(ArrayRef<const Reported *> Own) {
  std::set<std::string> Ids;
  for (const Reported *One : Own)
    for (const std::string &Id : sectionAt(One->At)->Kernels)
      if (const auto Kernel = Kernels.find(Id);
          Kernel != Kernels.end() &&
          is_contained(One->Kernels, Kernel->second->Name))
        Ids.insert(Id);
  return Ids;
}

void Page::markBug(const Reported &One) {
  SmallVector<Span> Places{One.At};
  append_range(Places, One.Causes);
  for (const Span &At : Places)
    if (Section *Part = sectionAt(At))
      for (Tint &Own : Part->Tints)
        if (Own.At.start() == At.start() && Own.Class == "efficient")
          Own = {Own.At, "bug",
                 "see " + One.Check + " on line " + utostr(One.At.Line)};
}

std::string Page::idOf(const Reported &One) {
  return digest(formatv("{0}:{1} {2}", place(One.At), One.At.Column, One.Check)
                    .str())
      .substr(0, 10);
}

std::string Page::place(const Span &At) {
  return displayPath(At.Path) + ":" + utostr(At.Line);
}

StringRef Page::levelOf(const Reported &One) {
  return One.IsWarning ? "warning" : "remark";
}

std::string Page::facets(ArrayRef<const Reported *> Own) {
  std::set<std::string> Paths;
  for (const Reported *One : Own)
    Paths.insert(displayPath(One->At.Path));
  return formatv("data-check=\"{0}\" data-category={1} data-level={2} "
                 "data-file=\"{3}\"",
                 escaped(Own[0]->Check), nameOf(Own[0]->Kind), levelOf(*Own[0]),
                 escaped(join(Paths, "\n")));
}

} // namespace warplint
