#include "model/Launchers.h"
#include "model/DeviceCode.h"
#include "model/Purity.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The first row that matches counts. One that names no parameters gives the
/// elements of its iterators in any order, as a scan or a sort does.
constexpr llvm::StringLiteral KnownLaunchers = R"(
    thrust::for_each*(*0);
    thrust::transform(*0, *2);
    thrust::tabulate(index);
    thrust::*();
    cub::DeviceFor::Bulk(index);
    cub::DeviceFor::ForEachIn*(index, position);
    cub::DeviceFor::ForEach*(*0);
    cub::Device*();
    at::native::*gpu_kernel*(element))";

bool Launchers::add(StringRef List) {
  for (StringRef Entry : split(List, ';')) {
    if ((Entry = Entry.trim()).empty())
      continue;
    auto [Name, Parameters] = Entry.split('(');
    Name = Name.trim().ltrim(':');
    auto Pattern = expectedToOptional(GlobPattern::create(Name));
    if (Name.empty() || !Pattern || !Parameters.consume_back(")"))
      return false;
    Row New{std::move(*Pattern)};
    SmallVector<StringRef> Words;
    SplitString(Parameters, Words, ", \t\n");
    for (StringRef Word : Words) {
      const auto Kind = StringSwitch<std::optional<LaunchItem::Kind>>(Word)
                            .Case("uniform", LaunchItem::Uniform)
                            .Case("index", LaunchItem::Index)
                            .Case("position", LaunchItem::Position)
                            .Case("element", LaunchItem::Element)
                            .Default(std::nullopt);
      if (Kind)
        New.Passes.emplace_back(*Kind);
      else if (unsigned Nth = 0;
               Word.consume_front("*") && to_integer(Word, Nth))
        New.Passes.emplace_back(Nth);
      else
        return false;
    }
    Rows.push_back(std::move(New));
  }
  return true;
}

std::optional<Launchers> Launchers::with(StringRef List) {
  Launchers Table;
  Table.Text = std::make_shared<const std::string>(List);
  if (!Table.add(*Table.Text) || !Table.add(KnownLaunchers))
    return std::nullopt;
  return Table;
}

/// Without inline namespaces and template arguments, and without a namespace
/// that a build has wrapped around the library.
static std::string plainName(const FunctionDecl *F) {
  std::string Name = F->getNameAsString();
  const StringRef Library = libraryOf(F);
  for (const DeclContext *C = F->getDeclContext(); C; C = C->getParent()) {
    const StringRef Part = identifierOf(dyn_cast<NamedDecl>(C));
    if (!Part.empty() && !C->isInlineNamespace())
      Name = (Part + "::" + Name).str();
    if (Part == Library && is_contained({"thrust", "cub"}, Library))
      break;
  }
  return Name;
}

const Launchers::Row *Launchers::rowOf(const FunctionDecl *F) const {
  const std::string Name = plainName(F);
  const auto Found =
      find_if(Rows, [&](const Row &One) { return One.Name.match(Name); });
  return Found == Rows.end() ? nullptr : &*Found;
}

bool isKnownLauncher(const FunctionDecl *F) {
  static const Launchers Known = *Launchers::with("");
  return Known.lists(F);
}

SmallVector<NamedDecl *, 1> callOperatorsOf(const CXXRecordDecl *Class) {
  if (!Class || !(Class = Class->getDefinition()))
    return {};
  SmallVector<NamedDecl *, 1> Found;
  for (NamedDecl *D : Class->lookup(
           Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    Found.push_back(D->getUnderlyingDecl());
  if (Found.empty())
    for (const CXXBaseSpecifier &Base : Class->bases())
      append_range(Found,
                   callOperatorsOf(Base.getType()->getAsCXXRecordDecl()));
  return Found;
}

/// The types among the template arguments of \p Type.
static SmallVector<QualType> partsOf(QualType Type) {
  SmallVector<QualType> Parts;
  if (const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type->getAsCXXRecordDecl()))
    for (const TemplateArgument &Given : Instance->getTemplateArgs().asArray())
      for (const TemplateArgument &One :
           Given.getKind() == TemplateArgument::Pack ? Given.pack_elements()
                                                     : ArrayRef(Given))
        if (One.getKind() == TemplateArgument::Type)
          Parts.push_back(One.getAsType().getNonReferenceType());
  return Parts;
}

static StringRef nameOf(QualType Type) {
  return identifierOf(Type->getAsCXXRecordDecl());
}

static bool isContiguous(QualType Type) {
  return Type->isPointerType()
             ? !Type->getPointeeType()->isIncompleteType()
             : is_contained({"normal_iterator", "__normal_iterator",
                             "device_ptr", "pointer"},
                            nameOf(Type));
}

static bool isIterator(QualType Type) {
  return isContiguous(Type) || nameOf(Type).contains_insensitive("iterator");
}

static bool readsMemory(QualType Type) {
  return isContiguous(Type) || any_of(partsOf(Type), readsMemory);
}

/// \p InOrder says whether consecutive lanes get consecutive elements.
static LaunchItem itemOf(QualType Iterator, bool InOrder) {
  const StringRef Name = nameOf(Iterator);
  if (Name == "zip_iterator") {
    SmallVector<QualType> Zipped = partsOf(Iterator);
    if (Zipped.size() == 1 && !isIterator(Zipped.front()))
      Zipped = partsOf(Zipped.front());
    LaunchItem Whole{LaunchItem::Tuple, Iterator};
    for (const QualType Part : make_filter_range(Zipped, isIterator))
      Whole.Parts.push_back(itemOf(Part, InOrder));
    return Whole;
  }
  if (Name == "constant_iterator")
    return {LaunchItem::Uniform, Iterator};
  if (InOrder && Name == "counting_iterator")
    return {LaunchItem::Index, Iterator};
  if (InOrder && isContiguous(Iterator))
    return {LaunchItem::Adjacent, Iterator};
  return {readsMemory(Iterator) ? LaunchItem::Element : LaunchItem::Position,
          Iterator};
}

/// Whether \p Type is a policy or an iterator of Thrust's CUDA back end.
static bool isOfDevice(QualType Type, SmallPtrSetImpl<const Decl *> &Seen) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Seen.insert(Class).second)
    return false;
  for (const DeclContext *C = Class; C; C = C->getParent())
    if (is_contained({"cuda_cub", "device_ptr"},
                     identifierOf(dyn_cast<NamedDecl>(C))))
      return true;
  SmallVector<QualType> Related = partsOf(Type);
  if (Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      Related.push_back(Base.getType());
  return any_of(Related, [&](QualType One) { return isOfDevice(One, Seen); });
}

/// Thrust goes by the policy, and else by the iterators.
static bool thrustPicksDevice(const CallExpr *Call,
                              ArrayRef<QualType> Iterators) {
  SmallPtrSet<const Decl *, 16> Seen;
  const QualType First = Call->getArg(0)->getType();
  if (nameOf(First) == "execution_policy_base")
    return isOfDevice(First, Seen);
  return none_of(Iterators, readsMemory) ||
         any_of(Iterators, [&](QualType One) { return isOfDevice(One, Seen); });
}

/// The user's functors in \p Type: itself, or what a library has wrapped.
static SmallVector<const CXXRecordDecl *, 1> functorsIn(QualType Type) {
  SmallVector<const CXXRecordDecl *, 1> Found;
  forEachUserClass(Type->getAsCXXRecordDecl(), [&](const CXXRecordDecl *Class) {
    if (any_of(callOperatorsOf(Class), [](const NamedDecl *Operator) {
          return Operator->getAsFunction() &&
                 isDeviceFunction(Operator->getAsFunction());
        }))
      Found.push_back(Class);
  });
  // The functors that the user's own holds are called by that.
  if (is_contained(Found, Type->getAsCXXRecordDecl()))
    return {Type->getAsCXXRecordDecl()};
  return Found;
}

/// Adds the functors of the transform iterators in \p Iterator.
static void addEmbedded(QualType Iterator, const CallExpr *Call,
                        SmallVectorImpl<LaunchedFunctor> &Found) {
  const SmallVector<QualType> Parts = partsOf(Iterator);
  const auto *Base = find_if(Parts, isIterator);
  for (const QualType Part : Parts)
    if (isIterator(Part) || nameOf(Part) == "tuple")
      addEmbedded(Part, Call, Found);
    else if (Base != Parts.end() && isIterator(Iterator))
      for (const CXXRecordDecl *Class : functorsIn(Part))
        Found.push_back({Class,
                         Call,
                         {itemOf(*Base, /*InOrder=*/false)},
                         nameOf(Iterator) == "transform_iterator"});
}

/// Which of its \p Count iterators a Thrust algorithm gives the elements of to
/// its functor number \p Which; empty for the first range alone.
static SmallVector<unsigned, 2> rangesOf(const FunctionDecl *Algorithm,
                                         size_t Count, size_t Which) {
  struct Overload {
    StringRef Name;
    size_t Iterators, Functor;
    SmallVector<unsigned, 2> Ranges;
  };
  static const Overload All[] = {{"transform_if", 4, 1, {2}},
                                 {"transform_if", 5, 0, {0, 2}},
                                 {"transform_if", 5, 1, {3}},
                                 {"copy_if", 4, 0, {2}},
                                 {"remove_if", 3, 0, {2}},
                                 {"remove_copy_if", 4, 0, {2}},
                                 {"replace_if", 3, 0, {2}},
                                 {"replace_copy_if", 4, 0, {2}},
                                 {"partition", 3, 0, {2}},
                                 {"partition_copy", 5, 0, {2}},
                                 {"stable_partition", 3, 0, {2}},
                                 {"stable_partition_copy", 5, 0, {2}},
                                 {"gather_if", 5, 0, {2}},
                                 {"scatter_if", 5, 0, {3}},
                                 {"equal", 3, 0, {0, 2}},
                                 {"mismatch", 3, 0, {0, 2}},
                                 {"inner_product", 3, 1, {0, 2}},
                                 {"reduce_by_key", 5, 1, {2}},
                                 {"inclusive_scan_by_key", 4, 1, {2}},
                                 {"exclusive_scan_by_key", 4, 1, {2}}};
  for (const Overload &One : All)
    if (One.Name == Algorithm->getName() && One.Iterators == Count &&
        One.Functor == Which && libraryOf(Algorithm) == "thrust")
      return One.Ranges;
  return {};
}

SmallVector<LaunchedFunctor, 1>
Launchers::functorsOf(const CallExpr *Call) const {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !Callee->getIdentifier() ||
      Callee->getName().starts_with("make_") ||
      all_of(Call->arguments(), [](const Expr *Argument) {
        return functorsIn(Argument->getType()).empty();
      }))
    return {};
  const Row *Entry = rowOf(Callee);
  if (!Entry)
    return {};
  SmallVector<QualType> Iterators, Others;
  for (const Expr *Argument : Call->arguments())
    (isIterator(Argument->getType()) ? Iterators : Others)
        .push_back(Argument->getType());
  if (libraryOf(Callee) == "thrust" && !thrustPicksDevice(Call, Iterators))
    return {};

  SmallVector<LaunchItem, 2> Items;
  for (const auto &Passed : Entry->Passes)
    if (const auto *Kind = std::get_if<LaunchItem::Kind>(&Passed))
      Items.push_back({*Kind});
    else if (const unsigned Nth = std::get<unsigned>(Passed);
             Nth < Iterators.size())
      Items.push_back(itemOf(Iterators[Nth], /*InOrder=*/true));
  const LaunchItem Unordered = Iterators.empty()
                                   ? LaunchItem{LaunchItem::Element}
                                   : itemOf(Iterators.front(), false);
  SmallVector<LaunchedFunctor, 1> Found;
  for (const QualType Type : Others)
    for (const CXXRecordDecl *Class : functorsIn(Type)) {
      Found.push_back({Class, Call, Items, Found.empty()});
      if (Items.empty() || !Found.back().IsMain)
        Found.back().Items = {Unordered};
      if (const auto Nths =
              rangesOf(Callee, Iterators.size(), Found.size() - 1);
          !Nths.empty()) {
        Found.back().Items.clear();
        for (const unsigned Nth : Nths)
          Found.back().Items.push_back(
              itemOf(Iterators[Nth], /*InOrder=*/false));
      }
      if (const auto Parts = Found.back().Items.front().Parts;
          nameOf(Type) == "zip_function" && !Parts.empty())
        Found.back().Items.assign(Parts.begin(), Parts.end());
    }
  for (const QualType Iterator : Iterators)
    addEmbedded(Iterator, Call, Found);
  return Found;
}

SmallVector<LaunchItem, 2> LaunchedFunctor::itemsFor(unsigned Count) const {
  SmallVector<LaunchItem, 2> All = Items;
  All.resize(Count, Items.back());
  return All;
}

} // namespace warplint
