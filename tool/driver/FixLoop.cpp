#include "driver/FixLoop.h"
#include "support/Errors.h"
#include "support/Paths.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace warplint {

/// How badly the files of \p One parsed.
static std::pair<Status, size_t> damage(const Report &One) {
  std::pair<Status, size_t> Total;
  for (const FileReport &File : One.Files) {
    Total.first = std::max(Total.first, File.State);
    Total.second += File.Problems.size() + File.Unanalysed.size();
  }
  return Total;
}

/// The first problem of \p After that \p Before lacks.
static std::string newProblem(const Report &Before, const Report &After) {
  StringSet<> Known;
  for (const FileReport &File : Before.Files)
    for (const Message &Problem : File.Problems)
      Known.insert(Problem.Text);
  for (const FileReport &File : After.Files)
    for (const Message &Problem : File.Problems)
      if (!Known.contains(Problem.Text))
        return Problem.Text;
  return "";
}

/// Names a fix from round to round, while others move its text.
static std::string keyOf(const Reported &One) {
  return One.At.Path + "\n" + One.Check + "\n" + One.Function + "\n" +
         One.Code + "\n" + One.Context;
}

FixLoop::Fixes FixLoop::nextFixes() {
  Fixes All = fixable(Found, Chosen.AllowsUnsafe);
  erase_if(All, [&](const Reported *One) {
    return DeclinedKeys.contains(keyOf(*One)) ||
           !all_of(One->Fix->Edits, [&](const TextEdit &Edit) {
             auto [Entry, New] = Changeable.try_emplace(Edit.At.Path);
             if (New)
               Entry->second = Chosen.MayChange(Edit.At.Path);
             return Entry->second;
           });
  });
  return compatibleFixes(std::move(All));
}

std::vector<size_t> FixLoop::readers(ArrayRef<size_t> Jobs,
                                     ArrayRef<const Reported *> Tried) const {
  std::vector<size_t> Readers;
  copy_if(Jobs, std::back_inserter(Readers), [&](size_t Index) {
    return any_of(Tried, [&](const Reported *One) {
      return any_of(One->Fix->Edits, [&](const TextEdit &Edit) {
        return Reports[Index].Digests.count(Edit.At.Path);
      });
    });
  });
  return Readers;
}

FixLoop::Trial FixLoop::lint(ArrayRef<size_t> Jobs, const Fixes &Tried) const {
  std::vector<Job> Again;
  for (size_t Index : Jobs)
    Again.push_back(Work.Jobs[Index]);
  std::vector<Report> Answers = runJobs(Again, Edited.with(Tried), Running);
  Trial Fresh;
  for (auto [Index, Answer] : zip(Jobs, Answers))
    Fresh[Index] = std::move(Answer);
  return Fresh;
}

std::vector<size_t> FixLoop::damaged(const Trial &Fresh) const {
  std::vector<size_t> Jobs;
  for (const auto &[Index, Answer] : Fresh)
    if (damage(Answer) > damage(Reports[Index]))
      Jobs.push_back(Index);
  return Jobs;
}

/// Adds to \p Accepted those of \p Suspects with which \p Jobs still parse.
void FixLoop::bisect(ArrayRef<size_t> Jobs, ArrayRef<const Reported *> Suspects,
                     Fixes &Accepted) {
  Fixes Tried = Accepted;
  append_range(Tried, Suspects);
  const Trial Fresh = lint(readers(Jobs, Suspects), Tried);
  const std::vector<size_t> Broken = damaged(Fresh);
  if (Broken.empty()) {
    Accepted = std::move(Tried);
  } else if (Suspects.size() == 1) {
    DeclinedKeys.insert(keyOf(*Suspects.front()));
    const Span &At = Suspects.front()->At;
    if (none_of(Declined, [&](const Message &Known) {
          return Known.At.Path == At.Path && Known.At.Line == At.Line;
        }))
      Declined.push_back(
          {At, newProblem(Reports[Broken[0]], Fresh.at(Broken[0]))});
  } else {
    bisect(Broken, Suspects.take_front(Suspects.size() / 2), Accepted);
    bisect(Broken, Suspects.drop_front(Suspects.size() / 2), Accepted);
  }
}

Error FixLoop::run() {
  const auto AllJobs = to_vector(seq(Reports.size()));
  for (unsigned Round = 0; Round < Chosen.Rounds; ++Round) {
    Fixes Tried = nextFixes();
    if (Tried.empty())
      break;
    if (Error E = Edited.load(Tried, Found))
      return E;
    Trial Fresh = lint(readers(AllJobs, Tried), Tried);
    for (std::vector<size_t> Broken; !(Broken = damaged(Fresh)).empty();) {
      Fixes Accepted;
      bisect(Broken, Tried, Accepted);
      // A failure that does not come again, such as a timeout, has no culprit.
      if (Accepted.size() == Tried.size())
        return failure("the fixed code of '" +
                       displayPath(Work.Jobs[Broken[0]].File) +
                       "' could not be checked, so no file was changed");
      Tried = std::move(Accepted);
      Fresh = lint(readers(AllJobs, Tried), Tried);
    }
    Edited.apply(Tried);
    for (auto &[Index, Answer] : Fresh)
      Reports[Index] = std::move(Answer);
    if (Tried.empty())
      continue;
    Found = joined(Reports, Work.Refused);
    if (Error E = Chosen.Select(Found, Edited.Texts))
      return E;
  }
  for (Reported &One : Found.Findings)
    if (One.Fix && DeclinedKeys.contains(keyOf(One))) {
      One.Fix.reset();
      One.Notes.push_back({One.At, "no fix: with it the code does not parse"});
    }
  return Error::success();
}

} // namespace warplint
