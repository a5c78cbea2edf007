// The HTML report's first view: what was read, the filters and the two tables.
#include "output/Formats.h"
#include "output/Listing.h"
#include "output/Page.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

void Page::writeHeader() {
  std::string Summary;
  raw_string_ostream Words(Summary);
  writeSummary(Words, Found);
  Out << "<header><h1><a href=\"#\">warplint</a></h1><p>"
      << escaped(StringRef(Summary).split(": ").second) << "</header>\n";
  for (const FileReport &File : Found.Files)
    if (File.State != Status::Complete)
      Out << "<p class=loss>" << escaped(displayPath(File.Path)) << ": "
          << escaped(describeLoss(File)) << "\n";
  writeCoverage();
  std::set<std::string> Checks, Paths;
  for (const Reported &One : Found.Findings) {
    Checks.insert(One.Check);
    Paths.insert(displayPath(One.At.Path));
  }
  Out << "<form id=filters>";
  writeFilter("check", Checks);
  writeFilter("category", {"bug", "speed", "idiom"});
  writeFilter("level", {"warning", "remark"});
  writeFilter("file", Paths);
  Out << "<label>kernel <input type=search name=search placeholder=\"name or "
         "file\"></label>"
         "<small><kbd>j</kbd> <kbd>k</kbd> next and previous, <kbd>Esc</kbd> "
         "back</small></form>\n";
}

void Page::writeRanking() {
  Out << "<main id=overview><h2>What to fix first</h2>\n<table "
         "id=\"ranking\">"
         "<thead><tr><th>Rank<th>Saves<th>Place<th>Finding\n";
  StringRef Last;
  for (const auto [Index, Own] : enumerate(Groups)) {
    const Reported &One = *Own.front();
    const StringRef Heading =
        !One.IsWarning ? "Remarks: they rest on an assumption, or gain little"
        : One.isBug()  ? "Bugs"
                       : "Other warnings, by the share of their kernel's time "
                         "that the remedy saves";
    if (std::exchange(Last, Heading) != Heading)
      Out << "<tbody><tr class=heading><th colspan=4>" << Heading << "\n";
    Out << formatv(
        "<tr id=\"r{0}\" {1} data-kernels=\"{2}\"><td>{3}<td>{4}<td><a "
        "href=\"#w{0}\">{5}</a><br><small>{6}{7}</small><td>{8} "
        "<small>{9}</small>\n",
        idOf(One), facets(Own), join(kernelsOf(Own), " "), Index + 1,
        worth(One), escaped(One.Function), escaped(place(One.At)),
        Own.size() > 1 ? " and " + utostr(Own.size() - 1) + " more" : "",
        escaped(withoutClaim(One.Text)), escaped(One.Check));
  }
  Out << "</table>\n<p class=empty hidden>"
      << (Groups.empty() ? "There is no finding to rank."
                         : "No finding passes the filters.")
      << "<p><small>With ~ a share is an estimate, and without, from a "
         "profile. Where the sizes or the GPU are not known, only the bar "
         "shows the estimate.</small>\n";
}

void Page::writeKernels() {
  std::map<std::string, SmallVector<const Reported *>> ByKernel;
  for (const Group &Own : Groups)
    for (const std::string &Id : kernelsOf(Own))
      ByKernel[Id].push_back(Own.front());
  Out << "<h2>Kernels</h2>\n<table "
         "id=kernels><thead><tr><th>Findings<th>Saves<th>Kernel<tbody>\n";
  auto Best = [&](const Outline *Kernel) {
    const auto &Own = ByKernel[Kernel->id()];
    return Own.empty() ? nullptr : Own.front();
  };
  auto Ranked = to_vector(make_second_range(Kernels));
  stable_sort(Ranked, [&](const Outline *A, const Outline *B) {
    const Reported *X = Best(A), *Y = Best(B);
    if (X && Y && (outranks(*X, *Y) || outranks(*Y, *X)))
      return outranks(*X, *Y);
    return std::tuple(!X, A->At.start()) < std::tuple(!Y, B->At.start());
  });
  for (const Outline *Kernel : Ranked)
    Out << formatv("<tr id=\"t{0}\" data-kernel=\"{0}\" "
                   "data-path=\"{1}\"><td>{2}<td>{3}<td><a id=\"k{0}\" "
                   "href=\"#k{0}\">{4}</a> <small>{5}</small>\n",
                   Kernel->id(), escaped(displayPath(Kernel->At.Path)),
                   ByKernel[Kernel->id()].size(),
                   Best(Kernel) ? worth(*Best(Kernel)) : "",
                   escaped(Kernel->Name), escaped(place(Kernel->At)));
  Out << "</table>\n<p class=empty hidden>"
      << (Kernels.empty() ? "No kernel was read."
                          : "No kernel passes the filters.")
      << "</main>\n";
}

void Page::writeCoverage() {
  const auto IsWhole = [](const FileReport &File) {
    return File.State == Status::Complete;
  };
  const std::vector<const NotJudged *> Unchecked = Found.unchecked();
  Out << formatv("<details id=coverage><summary>Read in full: {0} of {1}. "
                 "{2}</summary><p>",
                 count_if(Found.Files, IsWhole),
                 counted(Found.Files.size(), "file"),
                 Unchecked.empty() && Found.PassedOver.empty()
                     ? ""
                     : "Some of their code is unchecked.");
  ListSeparator Comma;
  std::set<std::string> LeftOut;
  for (const FileReport &File : make_filter_range(Found.Files, IsWhole)) {
    Out << Comma << escaped(displayPath(File.Path));
    LeftOut.insert(File.ChecksLeftOut.begin(), File.ChecksLeftOut.end());
  }
  if (!LeftOut.empty())
    Out << "<p>Left out for AMD: " << escaped(join(LeftOut, ", "));
  for (const NotJudged *One : Unchecked)
    Out << "<p>" << escaped(displayPath(One->At.Path)) << ": "
        << escaped(One->text()) << "\n";
  for (const Message &One : Found.PassedOver)
    Out << "<p>" << escaped(displayPath(One.At.Path))
        << ": passed over: " << escaped(One.Text) << "\n";
  Out << "</details>\n";
}

std::string Page::worth(const Reported &One) {
  const double Share = One.Gain ? One.Gain->Share : 0;
  return formatv(
      "<span class=\"worth {0}\" style=\"--share:{1:P0}\">{2}</span>",
      levelOf(One), Share,
      One.isBug() && One.IsWarning ? "bug"
      : Share < 0.01 || !One.Gain->isPrinted()
          ? levelOf(One).str()
          : (One.Gain->IsMeasured ? "" : "~") + percentOf(Share));
}

void Page::writeFilter(StringRef Name, const std::set<std::string> &Values) {
  Out << formatv("<label>{0} <select name={0}><option value=\"\">all", Name);
  for (const std::string &One : Values)
    Out << formatv("<option value=\"{0}\">{0}", escaped(One));
  Out << "</select></label>";
}

} // namespace warplint
