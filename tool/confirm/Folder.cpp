#include "confirm/Folder.h"
#include "embedded/Hosts.h"
#include "report/Edits.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// \p Text as one word of the shell.
static std::string quoted(StringRef Text) {
  return "'" + join(split(Text, '\''), "'\\''") + "'";
}

/// Where the copy of \p Path lies in its unit.
static std::string inTree(StringRef Path) {
  SmallString<256> Own(Path);
  sys::path::remove_dots(Own, /*remove_dot_dot=*/true);
  return ("tree" + Own).str();
}

std::string titleOf(const Reported &One) {
  const Span At = One.At.shown();
  return printable(formatv("{0}:{1}:{2}: {3}", displayPath(At.Path), At.Line,
                           At.Column, One.Check)
                       .str());
}

Error CompanionFolder::put(const Twine &Name, StringRef Text) const {
  const std::string Path = joinPath(Root, Name);
  if (const std::error_code Failed =
          sys::fs::create_directories(sys::path::parent_path(Path)))
    return failure("cannot write '" + displayPath(Path) +
                   "': " + Failed.message());
  return writeFile(Path, Text);
}

Error CompanionFolder::start(unsigned Seconds) {
  if (!entriesOf(Root).empty())
    return failure("'" + displayPath(Root) +
                   "' is not empty; name a new folder");
  for (const StringRef Name : {"run.sh", "runner.cu"}) {
    Expected<std::string> Text =
        readFile(resourcePath(("confirm/" + Name).str()));
    if (Error E = Text ? put(Name, *Text) : Text.takeError())
      return E;
  }
  (void)sys::fs::setPermissions(joinPath(Root, "run.sh"),
                                sys::fs::all_read | sys::fs::all_exe |
                                    sys::fs::owner_write);
  return put("limit", utostr(Seconds) + "\n");
}

/// What of \p J's flags nvcc needs, with the paths of the copies.
static std::string commandOf(const Job &J) {
  std::vector<std::string> Words;
  for (StringRef Flag : J.OwnArguments)
    if (Flag.starts_with("-D") || Flag.starts_with("-U"))
      Words.push_back(join(split(Flag, ','), "\\,"));
    else if (Flag.consume_front("-I") || Flag.consume_front("-isystem") ||
             Flag.consume_front("-iquote") || Flag.consume_front("-idirafter"))
      Words.push_back("-I" + inTree(Flag));
    else if (Flag.consume_front("--include="))
      append_values(Words, "-include",
                    sys::fs::exists(absolutePath(Flag, J.Directory))
                        ? inTree(absolutePath(Flag, J.Directory))
                        : Flag.str());
  std::string Architecture = "90";
  StringRef Suffix;
  for (StringRef Flag : J.Arguments)
    if (Flag == "-D__WARPLINT_FAST_MATH__")
      Words.emplace_back("--use_fast_math");
    else if (Flag == "-D__WARPLINT_FTZ__")
      Words.emplace_back("-ftz=true");
    else if (Flag.starts_with("-std=") && Flag.take_back(2) >= "20")
      Words.emplace_back("-std=c++20");
    else if (Flag.consume_front("-D__CUDA_ARCH__="))
      Architecture = Flag.drop_back();
    else if (Flag.starts_with("-D__CUDA_ARCH_SPECIFIC__"))
      Suffix = "a";
  Words.push_back(inTree(J.File));
  return formatv("nvcc -x cu -cubin -lineinfo -O3 -w --expt-relaxed-constexpr "
                 "--extended-lambda -arch={0} -o kernel.cubin {1}\n",
                 Suffix.empty() ? "\"${1:-sm_" + Architecture + "}\""
                                : "sm_" + Architecture + Suffix.str(),
                 join(map_range(Words, quoted), " "));
}

/// Whether \p Path is the toolkit's or the system's, which the other machine
/// has too.
static bool isInstalled(StringRef Path, const Job &J) {
  return any_of(J.Arguments,
                [&](const std::string &Word) {
                  StringRef Flag = Word;
                  return !is_contained(J.OwnArguments, Word) &&
                         Flag.consume_front("-isystem") && isBelow(Path, Flag);
                }) ||
         isBelow(Path, "/usr/include") || isBelow(Path, "/usr/lib");
}

Expected<std::string> CompanionFolder::unitFor(size_t Index,
                                               const Reported *Fixed) {
  const Job &J = Jobs[Index];
  Overlay Changed = Texts;
  std::string Key = utostr(Index);
  if (Fixed)
    for (const auto &[Path, Edits] : editsOf(Fixed))
      Key += digest(Changed[Path] = applyEdits(
                        currentText(Texts, Path).value_or(""), Edits));
  const auto [Entry, IsNew] = Units.try_emplace(Key, Units.size() + 1);
  const std::string Name = "units/" + utostr(Entry->second);
  if (!IsNew)
    return Name;
  if (J.Host) {
    const auto Host = readHosts(J.Host->Path, Changed, "").front();
    if (J.Index < Host->Sources.size())
      Changed[J.File] = Host->Sources[J.Index].text();
  }
  for (const Span &Input : Reports[Index].Inputs)
    if (const auto Text = Input.Path == J.File || !isInstalled(Input.Path, J)
                              ? currentText(Changed, Input.Path)
                              : std::nullopt)
      if (Error E = put(Name + "/" + inTree(Input.Path), *Text))
        return E;
  if (Error E = put(Name + "/compile.sh", commandOf(J)))
    return E;
  return Name;
}

Expected<unsigned> CompanionFolder::add(const Reported &One) {
  const PlannedRun &Run = *One.Companion;
  std::string Before, After;
  if (Error E = unitFor(Run.Job, nullptr).moveInto(Before))
    return E;
  if (Run.Tool == "timing")
    if (Error E = unitFor(Run.Job, &One).moveInto(After))
      return E;
  const std::string Settings = formatv(
      "tool={0}\nwords={1}\nbefore={2}\nafter={3}\nplaces={4}\nlaunch={5}\n",
      Run.Tool, quoted(Run.Words), Before, After,
      quoted(join(Run.Places, "\n")), quoted(printable(Run.Launch)));
  const auto [Entry, IsNew] =
      Runs.try_emplace(Settings + Run.Plan, Runs.size() + 1);
  const std::string Name = "runs/" + utostr(Entry->second);
  const std::string Titles =
      readSource(joinPath(Root, Name + "/titles")).value_or("") + titleOf(One) +
      "\n";
  if (Error E = put(Name + "/titles", Titles))
    return E;
  if (IsNew)
    if (Error E = joinErrors(put(Name + "/settings", Settings),
                             put(Name + "/plan", Run.Plan)))
      return E;
  return Entry->second;
}

} // namespace warplint
