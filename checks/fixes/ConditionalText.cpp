#include "fixes/ConditionalText.h"
#include "fixes/Compiler.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether the word at \p I stands where a declaration has its name: `int a`,
/// `using std::a;`, `Box<T> a;`, `auto &a =`.
static bool seemsDeclared(ArrayRef<Lexeme> Code, size_t I) {
  if (!I || I + 1 == Code.size() || !Code[I].isWord())
    return false;
  const Lexeme &Before = Code[I - 1], &After = Code[I + 1];
  if (Before.isWord())
    return !is_contained({"return", "else", "do", "case", "const", "typedef"},
                         Before.Text) &&
           After.is(tok::l_paren, tok::l_square, tok::l_brace, tok::equal,
                    tok::semi, tok::comma, tok::colon, tok::r_paren);
  if (Before.is(tok::coloncolon, tok::greater))
    return After.is(tok::semi);
  return Before.is(tok::amp, tok::ampamp, tok::star, tok::comma,
                   tok::l_brace) &&
         After.is(tok::equal);
}

/// Word 0 of a directive is the #, and word 1 its name.
static StringRef word(const Lexemes &Directive, size_t I) {
  return I < Directive.size() ? Directive[I].Text : "";
}

/// The X of `#ifndef X` or `#if !defined(X)`.
static StringRef missingMacro(const Lexemes &D) {
  if (word(D, 1) == "ifndef")
    return word(D, 2);
  const bool Enclosed = word(D, 4) == "(";
  return word(D, 2) == "!" && word(D, 3) == "defined" &&
                 D.size() == (Enclosed ? 7 : 5)
             ? word(D, Enclosed ? 5 : 4)
             : "";
}

/// Whether a host compiler skips the arm after \p Arm, in the group that \p
/// Start opens.
static bool isForCuda(const Lexemes &Start, const Lexemes &Arm) {
  auto IsCuda = [](StringRef Name) {
    return is_contained({"__CUDACC__", "__NVCC__", "__CUDA__", "__CUDA_ARCH__",
                         "__HIPCC__", "__HIP__", "__HIP_DEVICE_COMPILE__"},
                        Name);
  };
  if (&Arm != &Start && IsCuda(missingMacro(Start)))
    return true;
  return !word(Arm, 1).ends_with("ndef") &&
         any_of(Arm, [&](const Lexeme &T) { return IsCuda(T.Text); }) &&
         none_of(Arm, [](const Lexeme &T) {
           return T.is(tok::pipepipe, tok::exclaim, tok::exclaimequal,
                       tok::less, tok::lessequal);
         });
}

/// Adds the groups of one file. Clang's dependency scanner does not serve, as
/// it drops a group that holds no directive.
class ConditionalText::Reader {
public:
  Reader(ConditionalText &Out, FileEntryRef File, StringRef Text)
      : Out(Out), File(File), Name(sys::path::filename(File.getName())),
        Size(Text.size()),
        AllCode(lexemesIn(Text, 0, Size, Out.Ctx, &Directives)) {}

  void read() {
    if (any_of(Directives, [](const Lexemes &D) {
          return word(D, 1) == "pragma" && word(D, 3) == "system_header";
        }))
      return;
    const size_t First = Out.Groups.size();
    for (const Lexemes &D : Directives) {
      index(D);
      take(D);
    }
    readCommonCode(ArrayRef(Out.Groups).drop_front(First));
  }

private:
  struct OpenGroup {
    const Lexemes *Start;
    /// The directive that begins the present arm.
    const Lexemes *Arm;
    Group Found;
    SmallVector<Span, 2> Arms;
    SmallVector<StringRef> Macros;
  };

  ArrayRef<Lexeme> codeIn(const Span &Text) const {
    auto From = [&](unsigned Offset) {
      return partition_point(ArrayRef(AllCode), [&](const Lexeme &T) {
        return T.Offset < Offset;
      });
    };
    return {From(Text.Begin), From(Text.End)};
  }

  void noteFlag(bool IsInteger) {
    (IsInteger ? Out.HasSizeFlags : Out.HasOtherFlags) = true;
  }

  void noteWord(const Lexeme &T) {
    if (const auto Flag = Out.CommandLine.find(T.Text);
        Flag != Out.CommandLine.end())
      noteFlag(Flag->second);
  }

  /// Notes what \p D includes or defines, whatever is around it.
  void index(const Lexemes &D) {
    if (word(D, 1) == "include" && D.size() > 2) {
      // In angle brackets, the name is several tokens.
      const StringRef Spelled(D[2].Text.begin(),
                              D.back().Text.end() - D[2].Text.begin());
      Out.Includes[Name].push_back(sys::path::filename(Spelled.trim("<\">")));
    } else if (word(D, 1) == "define" && D.size() > 3) {
      for (const Lexeme &T : drop_begin(D, 3))
        if (T.isWord()) {
          Out.MacroWords[word(D, 2)].push_back(T.Text);
          noteWord(T);
        }
      if (!Open.empty() && word(D, 2) == missingMacro(*Open.back().Start))
        noteFlag(all_of(drop_begin(D, 3), [](const Lexeme &T) {
          return !T.isWord() && !T.Text.contains('.');
        }));
    }
  }

  void take(const Lexemes &D) {
    const StringRef Kind = word(D, 1);
    if (Kind == "include" || (Kind == "define" && word(D, 2) == "__device__"))
      Out.MayDefineSpecifiers.insert(File);
    if (Kind.starts_with("if"))
      Open.push_back({&D, &D, {{File, D.front().Offset, 0}}});
    else if (Open.empty())
      return;
    else if (Kind.starts_with("el") || Kind == "endif")
      endArm(D);
    else if (Kind == "define" || Kind == "undef")
      takeMacro(D);
    else if (Kind == "include")
      Open.back().Found.HasCode |= word(D, 2) != "<";
  }

  void takeMacro(const Lexemes &D) {
    Open.back().Macros.push_back(word(D, 2));
    const ArrayRef<Lexeme> Body =
        ArrayRef(D).drop_front(std::min<size_t>(3, D.size()));
    for (auto [I, T] : enumerate(Body))
      if (seemsDeclared(Body, I))
        Out.DeclaringMacros[T.Text].push_back(word(D, 2));
    // A default such as `#define REAL float` can select an instantiation.
    Out.VariesOtherwise |= D.size() > 3 && D[3].isWord() &&
                           word(D, 2) == missingMacro(*Open.back().Start);
  }

  void endArm(const Lexemes &Next) {
    OpenGroup &G = Open.back();
    G.Arms.push_back({File, G.Arm->back().Offset, Next.front().Offset});
    if (isForCuda(*G.Start, *G.Arm))
      Out.CudaOnly.push_back(G.Arms.back());
    G.Arm = &Next;
    if (word(Next, 1) == "endif")
      close(Open.pop_back_val());
  }

  void close(OpenGroup G) {
    const StringRef Guard = missingMacro(*G.Start);
    if (G.Arms.size() == 1 && is_contained(G.Macros, Guard)) {
      Out.Defaults.insert(Guard);
      if (!Open.empty())
        append_range(Open.back().Macros, G.Macros);
      return;
    }
    const unsigned Index = Out.Groups.size();
    Group &Found = Out.Groups.emplace_back(G.Found);
    Found.Text.End = G.Arms.back().End;
    Found.HasCode |= !G.Macros.empty();
    for (StringRef Macro : G.Macros)
      Out.Defined[Macro].push_back(Index);
    for (const Span &Arm : G.Arms) {
      const ArrayRef<Lexeme> Code = codeIn(Arm);
      if (Code.empty())
        continue;
      Found.HasCode = true;
      Found.SplitsStatement |=
          Code.front().Text == "else" ||
          !Code.back().is(tok::semi, tok::l_brace, tok::r_brace);
      for (auto [I, T] : enumerate(Code)) {
        Found.Imports |=
            I && T.Text == "namespace" && Code[I - 1].Text == "using";
        if (seemsDeclared(Code, I))
          Out.Declared[T.Text].push_back(Index);
      }
    }
    if (!Found.SplitsStatement)
      return;
    const ArrayRef<Lexeme> Rest =
        codeIn({File, Found.Text.End, Size}).drop_until([](const Lexeme &T) {
          return T.is(tok::semi, tok::l_brace);
        });
    Found.StatementEnd = Rest.empty() ? Size : Rest.front().Offset;
  }

  /// Reads the code that stands outside \p Own, the file's groups.
  void readCommonCode(ArrayRef<Group> Own) {
    bool NeedsCuda = false;
    for (const Lexeme &T : AllCode) {
      noteWord(T);
      // libcu++'s macros choose code by the target, without an #if here.
      Out.VariesOtherwise |= is_contained(
          {"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"}, T.Text);
      if (!NeedsCuda && is_contained({"threadIdx", "blockIdx", "blockDim",
                                      "gridDim", "__syncthreads", "<<<"},
                                     T.Text))
        NeedsCuda = none_of(Own, [&](const Group &G) {
          return G.Text.holds({File, T.Offset, T.Offset});
        });
    }
    if (NeedsCuda)
      Out.CudaOnly.push_back({File, 0, Size});
  }

  ConditionalText &Out;
  const FileEntry *const File;
  const StringRef Name;
  const unsigned Size;
  std::vector<Lexemes> Directives;
  const Lexemes AllCode;
  SmallVector<OpenGroup, 4> Open;
};

ConditionalText::ConditionalText(const ASTContext &Ctx) : Ctx(Ctx) {
  auto &SM = const_cast<SourceManager &>(Ctx.getSourceManager());
  // The names with an underscore are the compiler's.
  for (const auto &[Name, Body] : commandLineMacros(Ctx))
    if (!Name.starts_with("_"))
      CommandLine[Name] = all_of(Body, llvm::isDigit);
  for (FileEntryRef File : projectFiles(Ctx))
    if (auto Buffer = SM.getMemoryBufferForFileOrNone(File))
      Reader(*this, File, Buffer->getBuffer()).read();
  // The main file's #include lines may have moved to a precompiled header.
  if (!MayDefineSpecifiers.empty())
    MayDefineSpecifiers.insert(SM.getFileEntryForID(SM.getMainFileID()));
}

ConditionalText::Span ConditionalText::spanOf(SourceRange Range) const {
  const SourceManager &SM = Ctx.getSourceManager();
  auto [File, Begin] = SM.getDecomposedExpansionLoc(Range.getBegin());
  return {SM.getFileEntryForID(File), Begin,
          SM.getFileOffset(SM.getExpansionRange(Range.getEnd()).getEnd())};
}

bool ConditionalText::holds(const Span &Text, SourceLocation Loc) const {
  const SourceManager &SM = Ctx.getSourceManager();
  for (; Loc.isValid();
       Loc = SM.getIncludeLoc(SM.getFileID(SM.getExpansionLoc(Loc))))
    if (Text.holds(spanOf(Loc)))
      return true;
  return false;
}

bool ConditionalText::isOptional(SourceLocation Loc,
                                 SourceLocation Site) const {
  const SourceManager &SM = Ctx.getSourceManager();
  for (; Loc.isValid();
       Loc = SM.getIncludeLoc(SM.getFileID(SM.getExpansionLoc(Loc)))) {
    const Span At = spanOf(Loc);
    if (any_of(Groups, [&](const Group &G) {
          return G.Text.holds(At) && !holds(G.Text, Site);
        }))
      return true;
  }
  return false;
}

bool ConditionalText::redefines(StringRef Name, SourceLocation Site) const {
  return any_of(Defined.lookup(Name),
                [&](unsigned I) { return !holds(Groups[I].Text, Site); });
}

bool ConditionalText::declares(StringRef Name, SourceLocation Site,
                               SourceRange Within) const {
  if (Within.isValid())
    for (StringRef Macro : DeclaringMacros.lookup(Name))
      if (redefines(Macro, Site) &&
          any_of(
              lexemesIn(Ctx.getSourceManager().getExpansionRange(Within), Ctx),
              [&](const Lexeme &T) { return T.Text == Macro; }))
        return true;
  return any_of(Declared.lookup(Name), [&](unsigned I) {
    return (Within.isInvalid() || spanOf(Within).holds(Groups[I].Text)) &&
           !holds(Groups[I].Text, Site);
  });
}

bool ConditionalText::importsBefore(SourceLocation Site) const {
  const Span At = spanOf(Site);
  return any_of(Groups, [&](const Group &G) {
    return G.Imports && G.Text.File == At.File && G.Text.End < At.Begin;
  });
}

bool ConditionalText::splitsStatement(SourceRange Within) const {
  const Span Text = spanOf(Within);
  return any_of(Groups, [&](const Group &G) {
    return G.SplitsStatement && Text.holds(G.Text);
  });
}

bool ConditionalText::endsInPartBefore(SourceLocation Loc) const {
  const Span At = spanOf(Loc);
  return any_of(Groups, [&](const Group &G) {
    return Span{G.Text.File, G.Text.End, G.StatementEnd}.holds(At);
  });
}

bool ConditionalText::isInArm(const FileEntry *File, unsigned Offset) const {
  return any_of(Groups, [&](const Group &G) {
    return G.Text.holds({File, Offset, Offset});
  });
}

/// Whether \p Links lead from \p From to one of \p Wanted.
template <typename Map>
static bool leadsTo(const Map &Links, StringRef From,
                    ArrayRef<StringRef> Wanted) {
  SmallSetVector<StringRef, 8> Reached;
  Reached.insert(From);
  for (size_t I = 0; I < Reached.size(); ++I) {
    if (is_contained(Wanted, Reached[I]))
      return true;
    if (const auto Next = Links.find(Reached[I]); Next != Links.end())
      Reached.insert_range(Next->second);
  }
  return false;
}

bool ConditionalText::mayExpandTo(StringRef Word,
                                  ArrayRef<StringRef> Wanted) const {
  return leadsTo(MacroWords, Word, Wanted);
}

bool ConditionalText::comesFromIncluder(SourceLocation Loc,
                                        SourceLocation Site) const {
  const SourceManager &SM = Ctx.getSourceManager();
  auto NameOf = [&](SourceLocation At) {
    return sys::path::filename(SM.getFilename(SM.getExpansionLoc(At)));
  };
  return Loc.isValid() && !SM.isInMainFile(Site) &&
         !leadsTo(Includes, NameOf(Site), NameOf(Loc));
}

bool ConditionalText::startsIn(SourceRange Within) const {
  const Span Text = spanOf(Within);
  return any_of(Groups, [&](const Group &G) { return Text.holds(G.Text); });
}

bool ConditionalText::variesAnyCode(SourceLocation Site) const {
  // The other arms of a group around the site lack the template too.
  return VariesOtherwise || any_of(Groups, [&](const Group &G) {
           return G.HasCode && !holds(G.Text, Site);
         });
}

bool ConditionalText::needsCudaCompiler(SourceLocation Site) const {
  // Other files may include this one unconditionally, so only its own text
  // counts.
  const Span At = spanOf(Site);
  return any_of(CudaOnly, [&](const Span &Text) { return Text.holds(At); });
}

bool ConditionalText::canDefineSpecifiers(SourceLocation Site) const {
  return MayDefineSpecifiers.contains(spanOf(Site).File);
}

} // namespace warplint
