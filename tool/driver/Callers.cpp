#include "driver/Callers.h"
#include "driver/Mentions.h"
#include "driver/Project.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// Callers are followed through so many files.
constexpr unsigned DeepestCaller = 3;
/// A function with more of them is taken to be called with anything.
constexpr size_t MostCallingFiles = 8;

static bool isUnit(StringRef Path) {
  return is_contained(
      {".cu", ".hip", ".c", ".cc", ".cpp", ".cxx", ".C", ".c++"},
      sys::path::extension(Path));
}

namespace {

/// A function by its name, and the file that defines it.
using Function = std::pair<std::string, std::string>;

/// The calls of the functions that are waited for, in one project.
class CallIndex {
public:
  CallIndex(const PlanOptions &Planning, const Overlay &Texts,
            const RunOptions &Running)
      : Planning(Planning), Texts(Texts), Running(Running) {
    this->Planning.Others = HostFiles::Lint;
  }

  void build(StringRef Root, std::set<Function> Wanted) {
    for (unsigned Depth = 0; Depth < DeepestCaller && !Wanted.empty(); ++Depth)
      Wanted = addCalls(Root, Wanted);
  }

  /// Adds the contracts that lead to \p F. Returns whether one of its own calls
  /// says something, as each does that has callers in turn.
  bool collect(const Function &F, std::set<Function> &Seen,
               std::set<std::string> &Contracts) const {
    const auto Found = Calls.find(F);
    if (Found == Calls.end() || !Seen.insert(F).second)
      return false;
    bool Tells = false;
    for (const auto &[File, Call] : Found->second) {
      Contracts.insert(Call.Contract);
      collect({Call.Entry, File}, Seen, Contracts);
      Tells |= !Call.IsBlank;
    }
    return Tells;
  }

private:
  /// Returns the functions that these calls wait for in turn.
  std::set<Function> addCalls(StringRef Root,
                              const std::set<Function> &Wanted) {
    StringSet<> Names;
    Names.insert_range(make_first_range(Wanted));
    const Mentions Project(Root, Names, Texts);
    std::map<Function, std::vector<std::string>> Users;
    std::map<std::string, std::set<std::string>> Asked;
    for (const Function &F : Wanted) {
      // A header can pass anything on, for any of its includers.
      std::vector<std::string> Files = Project.usersOf(F.first, F.second);
      if (Files.size() > MostCallingFiles || !all_of(Files, isUnit))
        continue;
      for (const std::string &File : Files)
        Asked[File].insert(F.first);
      Users[F] = std::move(Files);
    }
    const StringMap<std::vector<ExportedCall>> Exported = readCalls(Asked);

    std::set<Function> Next;
    for (const auto &[F, Files] : Users) {
      std::vector<std::pair<std::string, ExportedCall>> Own;
      // Where one file's use was not understood, the others prove nothing.
      if (!all_of(Files, [&, &F = F](const std::string &File) {
            const size_t Before = Own.size();
            for (const ExportedCall &Call : Exported.lookup(File))
              if (Call.Callee == F.first)
                Own.emplace_back(File, Call);
            return Own.size() > Before;
          }))
        continue;
      for (const auto &[File, Call] : Own)
        if (!Call.Entry.empty() && !Calls.count({Call.Entry, File}))
          Next.insert({Call.Entry, File});
      Calls[F] = std::move(Own);
    }
    return Next;
  }

  /// By file.
  StringMap<std::vector<ExportedCall>>
  readCalls(const std::map<std::string, std::set<std::string>> &Asked) const {
    StringMap<std::vector<ExportedCall>> All;
    if (Asked.empty())
      return All;
    std::optional<Plan> Work = expectedToOptional(makePlan(
        to_vector_of<std::string>(make_first_range(Asked)), Planning, Texts));
    if (!Work)
      return All;
    for (Job &J : Work->Jobs) {
      J.WantsFindings = false;
      for (const std::string &File : J.Requested)
        if (const auto Names = Asked.find(File); Names != Asked.end())
          append_range(J.Wanted, Names->second);
    }
    for (auto [J, Answer] :
         zip(Work->Jobs, runJobs(Work->Jobs, Texts, Running)))
      for (const std::string &File : J.Requested)
        append_range(All[File], Answer.Calls);
    return All;
  }

  PlanOptions Planning;
  const Overlay &Texts;
  const RunOptions &Running;
  /// Each with the file that it is in.
  std::map<Function, std::vector<std::pair<std::string, ExportedCall>>> Calls;
};

} // namespace

std::vector<Report> runWithCallers(Plan &Work, const PlanOptions &Planning,
                                   const Overlay &Texts,
                                   const RunOptions &Running) {
  std::vector<Report> Reports = runJobs(Work.Jobs, Texts, Running);
  std::map<std::string, std::set<Function>> ByRoot;
  for (auto [J, Answer] : zip(Work.Jobs, Reports))
    for (const std::string &Name : Answer.Waits)
      ByRoot[nearestRoot(J.File, Work.Wanted[J.Requested.front()])].insert(
          {Name, J.File});
  CallIndex Index(Planning, Texts, Running);
  for (const auto &[Root, Wanted] : ByRoot)
    Index.build(Root, Wanted);

  std::vector<Job> Again;
  std::vector<Report *> Answers;
  for (auto [J, Answer] : zip(Work.Jobs, Reports)) {
    std::set<Function> Seen;
    std::set<std::string> Contracts;
    bool IsTold = false;
    for (const std::string &Name : Answer.Waits)
      IsTold |= Index.collect({Name, J.File}, Seen, Contracts);
    if (!IsTold)
      continue;
    J.Calls.assign(Contracts.begin(), Contracts.end());
    Again.push_back(J);
    Answers.push_back(&Answer);
  }
  for (auto [Answer, Later] :
       zip(Answers, runJobs(std::move(Again), Texts, Running)))
    *Answer = std::move(Later);
  return Reports;
}

} // namespace warplint
