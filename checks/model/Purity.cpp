#include "model/Purity.h"
#include "model/DeviceCode.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

StringRef libraryOf(const Decl *D) {
  StringRef Name, Inner;
  for (const DeclContext *C = D->getDeclContext(); C; C = C->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(C))
      Inner = std::exchange(Name, identifierOf(Namespace));
  // hipCUB has the interface of CUB.
  if (Name == "hipcub")
    return "cub";
  return is_contained({"thrust", "cub"}, Inner) && isLibrary(D) ? Inner : Name;
}

static StringRef fileOf(const Decl *D) {
  const SourceManager &SM = D->getASTContext().getSourceManager();
  return SM.getFilename(SM.getFileLoc(D->getLocation()));
}

bool isStandard(const Decl *D) {
  if (!isLibrary(D) && !D->getCanonicalDecl()->isImplicit())
    return isLibrary(D->getCanonicalDecl()) &&
           isStandard(D->getCanonicalDecl());
  StringRef Library = libraryOf(D);
  if (!Library.empty())
    return is_contained({"std", "__gnu_cxx", "cuda", "thrust"}, Library);
  const auto *F = dyn_cast<FunctionDecl>(D);
  // An inline device function is somebody's CUDA code, whatever its linkage.
  if (F && (F->getBuiltinID() ||
            (F->isExternC() && !(F->isInlined() && isDeviceFunction(F)))))
    return true;
  StringRef File = fileOf(D);
  if (sys::path::filename(File).starts_with("__clang_") ||
      sys::path::filename(File).starts_with("warplint_"))
    return true;
  // The toolkit's headers are those beside the one that defines dim3.
  ASTContext &Ctx = D->getASTContext();
  auto Dim3 = Ctx.getTranslationUnitDecl()->lookup(&Ctx.Idents.get("dim3"));
  // It is defined before any header of the user's is read.
  return Dim3.empty() ||
         File.starts_with(sys::path::parent_path(fileOf(Dim3.front())));
}

namespace {

class UserClassFinder {
public:
  explicit UserClassFinder(function_ref<void(const CXXRecordDecl *)> Visit)
      : Visit(Visit) {}

  void search(const Decl *D) {
    if (!D || !Seen.insert(D).second)
      return;
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F && F->getTemplateSpecializationArgs())
      search(F->getTemplateSpecializationArgs()->asArray());
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(D))
      search(Instance->getTemplateArgs().asArray());
    MetUserCode |= isa<CXXRecordDecl>(D) && !isLibrary(D);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
        Class && Class->hasDefinition() && !isLibrary(Class))
      Visit(Class->getDefinition());
    else if (isa<CXXRecordDecl, FunctionDecl>(D->getDeclContext()))
      search(cast<Decl>(D->getDeclContext()));
  }

  /// A function, a template, or a class, which need not be instantiated yet.
  bool MetUserCode = false;

private:
  void search(ArrayRef<TemplateArgument> Arguments) {
    for (const TemplateArgument &One : Arguments)
      if (One.getKind() == TemplateArgument::Pack)
        search(One.pack_elements());
      else if (One.getKind() == TemplateArgument::Type)
        search(One.getAsType()
                   .getNonReferenceType()
                   ->getPointeeOrArrayElementType()
                   ->getAsCXXRecordDecl());
      else if (One.getKind() == TemplateArgument::Declaration)
        MetUserCode |= !isLibrary(One.getAsDecl());
      else if (One.getKind() == TemplateArgument::Template)
        if (const Decl *Template = One.getAsTemplate().getAsTemplateDecl())
          MetUserCode |= !isLibrary(Template);
  }

  function_ref<void(const CXXRecordDecl *)> Visit;
  SmallPtrSet<const Decl *, 8> Seen;
};

} // namespace

void forEachUserClass(const Decl *D,
                      function_ref<void(const CXXRecordDecl *)> Visit) {
  UserClassFinder(Visit).search(D);
}

bool mentionsUserClass(const Decl *D) {
  bool Found = false;
  forEachUserClass(D, [&](const CXXRecordDecl *) { Found = true; });
  return Found;
}

bool mentionsUserCode(const Decl *D) {
  const auto Ignore = [](const CXXRecordDecl *) {};
  UserClassFinder Finder(Ignore);
  Finder.search(D);
  return Finder.MetUserCode;
}

bool isFunctionObject(const CXXRecordDecl *Class) {
  return Class && Class->hasDefinition() &&
         (Class->isLambda() ||
          (!isLibrary(Class) &&
           !Class->getDefinition()
                ->lookup(Class->getASTContext()
                             .DeclarationNames.getCXXOperatorName(OO_Call))
                .empty()));
}

/// The library's classes that hold their values themselves, and do nothing
/// else.
static bool isValueClass(const CXXRecordDecl *Class) {
  const StringRef Name = identifierOf(Class);
  if (!isLibrary(Class))
    return false;
  // ROCm's keep their numbers in unions.
  if (is_contained({"HIP_vector_type", "HIP_vector_base", "__half", "__half2"},
                   Name))
    return true;
  // Such as float4, dim3, __half2 and __nv_fp8_e4m3.
  if (libraryOf(Class).empty())
    return Class->hasDefinition() && Class->bases().empty() &&
           all_of(Class->fields(), [](const FieldDecl *Field) {
             return Field->getType()
                 ->getBaseElementTypeUnsafe()
                 ->isArithmeticType();
           });
  return is_contained({"array", "pair", "tuple", "optional", "complex",
                       "initializer_list", "bitset", "numeric_limits",
                       "integral_constant", "plus", "minus", "multiplies",
                       "less", "greater", "minimum", "maximum"},
                      Name);
}

static bool holdOnlyNumbers(ArrayRef<TemplateArgument> Arguments);

/// Whether \p Type holds numbers and nothing else: no address, and no object
/// whose operators the user has written.
static bool holdsOnlyNumbers(QualType Type) {
  Type = QualType(Type.getNonReferenceType()->getBaseElementTypeUnsafe(), 0);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isVoidType() || Type->isArithmeticType() ||
           Type->isEnumeralType() || Type->isVectorType();
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return isValueClass(Class) &&
         (!Instance || holdOnlyNumbers(Instance->getTemplateArgs().asArray()));
}

static bool holdOnlyNumbers(ArrayRef<TemplateArgument> Arguments) {
  return all_of(Arguments, [](const TemplateArgument &One) {
    if (One.getKind() == TemplateArgument::Pack)
      return holdOnlyNumbers(One.pack_elements());
    return One.getKind() == TemplateArgument::Integral ||
           (One.getKind() == TemplateArgument::Type &&
            !One.getAsType()->isReferenceType() &&
            holdsOnlyNumbers(One.getAsType()));
  });
}

/// The C functions that read or write through a pointer, and do not keep it.
static bool usesPointerOnce(StringRef Name) {
  Name.consume_front("__builtin_");
  return StringSwitch<bool>(Name.ltrim('_'))
      .Cases({"memcpy", "memmove", "memset", "memcmp", "strlen", "strcmp"},
             true)
      .Cases({"nan", "nanf", "norm", "normf", "rnorm", "rnormf"}, true)
      .Cases({"stcs", "stcg", "stwb", "stwt", "assert_fail"}, true)
      .StartsWith("sincos", true)
      .StartsWith("frexp", true)
      .StartsWith("modf", true)
      .StartsWith("remquo", true)
      .StartsWith("tex", true)
      .StartsWith("surf", true)
      .Default(false);
}

bool isPure(const FunctionDecl *F) {
  if (!isStandard(F))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (!Method && usesPointerOnce(identifierOf(F)))
    return true;
  const ASTContext &Ctx = F->getASTContext();
  auto Plain = [](const ParmVarDecl *P) {
    return holdsOnlyNumbers(P->getType());
  };
  if (!all_of(F->parameters(), Plain) || F->isVariadic() ||
      !holdsOnlyNumbers(F->getReturnType()) || mentionsUserClass(F))
    return false;
  if (Method)
    return holdsOnlyNumbers(Ctx.getCanonicalTagType(Method->getParent()));
  // Outside cuda::std, that namespace is about the hardware.
  bool IsPortable = libraryOf(F) != "cuda";
  for (const DeclContext *C = F->getDeclContext(); C; C = C->getParent())
    IsPortable |= identifierOf(dyn_cast<NamespaceDecl>(C)) == "std";
  // A function without arguments that is no constant reads some state.
  if (F->param_empty())
    return IsPortable &&
           (F->isConstexpr() || (F->getBuiltinID() && F->hasAttr<ConstAttr>()));
  return IsPortable || F->isConstexpr();
}

bool isAccessor(const FunctionDecl *F) {
  const CXXRecordDecl *Class = nullptr;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    Class = Method->getParent();
  else if (F->getNumParams() == 1)
    Class = F->getParamDecl(0)->getType()->getPointeeCXXRecordDecl();
  // What a tuple holds is kept whole, whatever its type.
  if (Class && isStandard(F) && identifierOf(F) == "get" &&
      is_contained({"tuple", "tuple_of_iterator_references"},
                   identifierOf(Class)))
    return F->getReturnType()->isReferenceType();
  return Class && isStandard(F) &&
         is_contained(
             {"array", "pair", "tuple", "optional", "initializer_list"},
             identifierOf(Class)) &&
         (is_contained({OO_Subscript, OO_Star}, F->getOverloadedOperator()) ||
          is_contained({"get", "at", "front", "back", "data", "begin", "end",
                        "cbegin", "cend", "value"},
                       identifierOf(F))) &&
         F->getReturnType()->isPointerOrReferenceType() &&
         holdsOnlyNumbers(F->getASTContext().getCanonicalTagType(Class));
}

} // namespace warplint
