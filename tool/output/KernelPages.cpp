// The HTML report's second view: each function's source, with its findings.
#include "output/Listing.h"
#include "output/Page.h"
#include "output/WarpPicture.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

void Page::writeSources() {
  Out << "<main id=sources><nav><a id=back href=\"#\">← All findings</a><h2 "
         "id=title tabindex=-1>Source</h2><span id=helpers></span></nav>";
  writeLegend();
  for (const Section &Part : make_second_range(Sections)) {
    const Outline *Kernel = kernelIn(Part);
    Out << formatv("\n<section data-kernels=\"{0}\" "
                   "data-kernel=\"{1}\"><h3>{2} <small>{3}</small></h3>\n",
                   escaped(join(Part.Kernels, " ")), Kernel ? Kernel->id() : "",
                   escaped(Part.Name), escaped(displayPath(Part.Path)));
    if (Kernel)
      for (const std::string &Launch : Kernel->Launches)
        Out << "<p class=contract>Launch: " << escaped(Launch) << "</p>\n";
    unsigned Number = Part.First;
    for (const std::string &Line :
         listing(Part.Path, Part.First, Part.Last, Part.Tints, Text)) {
      Out << formatv("<div id=\"{0}\"><b>{1}</b>{2}</div>\n",
                     anchor({Part.Path, Number}), Number, Line);
      if (const auto Here = ByLine.find({Part.Path, Number++});
          Here != ByLine.end())
        for (const auto &[One, Own] : Here->second)
          writeFinding(*One, *Own);
    }
    Out << "</section>";
  }
  Out << "</main>\n";
}

void Page::writeLegend() {
  constexpr std::pair<StringLiteral, StringLiteral> Classes[] = {
      {"uniform", "a condition on which the whole block agrees"},
      {"warp-uniform", "one on which each warp agrees"},
      {"edge", "one that compares the thread's index with a bound, and "
               "splits few warps"},
      {"per-thread", "one that can split any warp"},
      {"efficient",
       "an access whose lanes are side by side, or in different banks"},
      {"scattered", "one whose addresses come from data"},
      {"wasteful", "one that takes twice the sectors or wavefronts that it "
                   "needs, or more"},
      {"bug", "one that is part of a bug"},
      {"unknown", "what the code does not show"}};
  Out << "<details id=legend><summary>What the tints mean</summary><dl>";
  for (const auto &[Class, Meaning] : Classes)
    Out << formatv("<dt><mark class=\"{0}\">{0}</mark><dd>{1}", Class, Meaning);
  Out << "</dl></details>";
}

std::string Page::anchor(const Span &At) {
  return formatv("f{0}-{1}", digest(displayPath(At.Path)).substr(0, 8),
                 At.Line);
}

std::string Page::link(const Span &At, StringRef Label) {
  return sectionAt(At)
             ? formatv("<a href=\"#{0}\">{1}</a>", anchor(At), escaped(Label))
             : escaped(Label);
}

std::string Page::ownLink(const Reported &One) {
  return "<a href=\"#w" + idOf(One) + "\">link</a>";
}

void Page::writeFix(const Reported &One) {
  Out << "<p>" << (One.Fix->isSafe() ? "Safe fix" : "Unsafe fix: ")
      << escaped(One.Fix->Caveat);
  for (const Hunk &Part : preview(One, Text)) {
    if (Part.First.Path != One.At.Path)
      Out << "<p>" << escaped(displayPath(Part.First.Path)) << ":"
          << Part.First.Line;
    Out << "<pre>";
    for (const StringRef Line : splitLines(Part.Before))
      Out << "<del>- " << escaped(Line.rtrim("\r\n")) << "</del>";
    for (const StringRef Line : splitLines(Part.After))
      Out << "<ins>+ " << escaped(Line.rtrim()) << "</ins>";
    Out << "</pre>";
  }
}

void Page::writeFinding(const Reported &One, const Group &Own) {
  if (&One != Own.front()) {
    Out << formatv("<p id=\"w{0}\" tabindex=-1 class=\"finding same {1}\" "
                   "{2} data-kernels=\"{3}\">The same cause as at <a "
                   "href=\"#w{4}\">{5}</a> {6}\n",
                   idOf(One), levelOf(One), facets(&One),
                   join(kernelsOf(&One), " "), idOf(*Own.front()),
                   escaped(place(Own.front()->At)), ownLink(One));
    return;
  }
  Out << formatv("<details id=\"w{0}\" class=\"finding {1}\" {2} "
                 "data-kernels=\"{3}\"{4}><summary><b>{1}</b> {5} <small>{6} "
                 "{7}</small></summary>",
                 idOf(One), levelOf(One), facets(&One),
                 join(kernelsOf(&One), " "), One.IsWarning ? " open" : "",
                 escaped(One.Text), escaped(One.Check), ownLink(One));
  writePicture(Out, One.Picture);
  Out << "<ul>";
  auto Near = [&](const Span &At) {
    return link(At,
                At.Path == One.At.Path ? "line " + utostr(At.Line) : place(At));
  };
  for (const Message &Note : One.Notes)
    Out << "<li>" << Near(Note.At) << " " << escaped(Note.Text);
  if (Own.size() > 1)
    Out << "<li>The same cause:";
  for (const Reported *Other : drop_begin(Own))
    Out << " " << Near(Other->At);
  Out << "</ul>";
  if (One.Fix)
    writeFix(One);
  Out << "</details>\n";
}

} // namespace warplint
