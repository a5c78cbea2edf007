#include "HostMacros.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

class MacroSwitch : public PPCallbacks {
public:
  explicit MacroSwitch(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation Loc, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    const SourceManager &SM = PP.getSourceManager();
    const bool ForUser = !SrcMgr::isSystem(Kind);
    // The buffer that defines both sets of macros is no file.
    if (ShowsHost == ForUser || !SM.getFileEntryRefForID(SM.getFileID(Loc)) ||
        (Macros.empty() && !collect(Loc)))
      return;
    ShowsHost = ForUser;
    for (const Macro &One : Macros)
      if (MacroInfo *Definition = ForUser ? One.Host : One.Own)
        PP.appendDefMacroDirective(One.Name, Definition, Loc);
      else if (One.Name->hasMacroDefinition())
        PP.appendMacroDirective(One.Name, new (PP.getPreprocessorAllocator())
                                              UndefMacroDirective(Loc));
  }

private:
  struct Macro {
    IdentifierInfo *Name;
    /// Null where that compiler does not define it.
    MacroInfo *Host, *Own;
  };

  /// Null if \p Name is no macro. A precompiled header keeps only one name for
  /// a definition, so no two may share one.
  MacroInfo *copyOf(const Twine &Name) const {
    const MacroInfo *From = PP.getMacroInfo(PP.getIdentifierInfo(Name.str()));
    if (!From)
      return nullptr;
    MacroInfo *Copy = PP.AllocateMacroInfo(From->getDefinitionLoc());
    Copy->setTokens(From->tokens(), PP.getPreprocessorAllocator());
    Copy->setDefinitionEndLoc(From->getDefinitionEndLoc());
    return Copy;
  }

  /// Clang's own definition is kept under another name, where a parse that
  /// starts from a precompiled header finds it again.
  MacroInfo *ownDefinition(StringRef Name, SourceLocation Loc) const {
    const std::string Kept = ("__WARPLINT_OWN" + Name).str();
    if (!PP.isMacroDefined(Kept) && PP.isMacroDefined(Name))
      PP.appendDefMacroDirective(PP.getIdentifierInfo(Kept), copyOf(Name), Loc);
    return copyOf(Kept);
  }

  bool collect(SourceLocation Loc) {
    if (!PP.isMacroDefined((HostMacroPrefix + "__GNUC__").str()))
      return false;
    for (StringRef Name :
         {"__GNUC__", "__GNUG__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__",
          "__clang__", "__llvm__", "__clang_major__", "__clang_minor__",
          "__clang_patchlevel__"})
      Macros.push_back({PP.getIdentifierInfo(Name),
                        copyOf(HostMacroPrefix + Name),
                        ownDefinition(Name, Loc)});
    return true;
  }

  Preprocessor &PP;
  SmallVector<Macro, 0> Macros;
  std::optional<bool> ShowsHost;
};

} // namespace

void useHostMacros(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<MacroSwitch>(PP));
}

} // namespace warplint
