#include "launch/Limits.h"
#include "fixes/BuildFlags.h"
#include "launch/Blocks.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The most shared memory of a block, with the opt-in, from the table of
/// compute capabilities in the CUDA programming guide.
static int64_t mostSharedBytes(unsigned Architecture) {
  constexpr std::pair<unsigned, int64_t> KiB[] = {
      {120, 99}, {90, 227}, {89, 99}, {87, 163}, {86, 99},
      {80, 163}, {75, 64},  {70, 96}, {0, 48}};
  return find_if(KiB,
                 [&](const auto &Row) { return Row.first <= Architecture; })
             ->second
         << 10;
}

static int64_t staticSharedBytes(const FunctionDecl *Kernel,
                                 const DeviceCode &Code) {
  int64_t Bytes = 0;
  // An array that a callee has may be optimised away, so only its own count.
  if (Code.info(Kernel).UsesShared)
    walk(Kernel, [&](const Stmt *S) {
      if (const auto *Declared = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declared->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && isShared(D) && D->isUsed())
            Bytes +=
                int64_t(bytesOf(Variable->getType(), Kernel->getASTContext()));
      return true;
    });
  return Bytes;
}

static std::optional<Breach> checkBlock(const HostFacts::Launch &Site) {
  const Contract &Given = Site.Given;
  Dimensions Least;
  for (auto [Axis, Size] : enumerate(Least)) {
    const Quantity &Own =
        Given.Quantities[Given.Sizes[Contract::BlockX + Axis]];
    if (Own.Known.Hi < 1 || Given.size(Axis).Hi < 1)
      return Breach{formatv("this launch fails, as its {0} is empty along {1}",
                            Own.Known.Hi < 1 ? "block" : "grid", "xyz"[Axis]),
                    "round the size up, or skip the launch"};
    Size = Own.IsFromTest ? 1 : std::clamp<int64_t>(Own.Known.Lo, 1, 1 << 20);
  }
  const int64_t Threads = volumeOf(Least);
  const ValueRange &Blocks = Given.size(Contract::GridX);
  const bool MayBeSwapped = Blocks.isConstant() && Blocks.Lo <= MaxBlockSize &&
                            isPowerOf2_64(Blocks.Lo) &&
                            Blocks.Lo >= NvidiaLanes;
  const StringRef Order = "the grid comes first, and then the block";
  if (Threads > MaxBlockSize)
    return Breach{formatv("this launch fails, as its block has {0} threads and "
                          "the limit is {1}",
                          Threads, MaxBlockSize),
                  MayBeSwapped && Least[0] == Threads
                      ? Order.str()
                      : "use more blocks, of fewer threads"};
  if (Least[2] > target().MaxBlockDepth)
    return Breach{formatv("this launch fails, as its block has {0} threads "
                          "along z and the limit is {1}",
                          Least[2], target().MaxBlockDepth),
                  "put the longest axis on x"};
  if (Threads > launchBound(Site.Callee))
    return Breach{formatv("this launch fails, as its block has {0} threads and "
                          "the __launch_bounds__ of '{1}' allow {2}",
                          Threads, Site.Callee->getNameAsString(),
                          launchBound(Site.Callee)),
                  "use fewer threads, or raise the bound"};
  // A size that is divided by the number of blocks, and rounded up.
  const Quantity *Width = &Given.Quantities[Given.Sizes[Contract::BlockX]];
  const bool IsUnbounded = Width->Known.Hi > MaxBlockSize;
  while (Width->Op == BO_Add &&
         Given.Quantities[Width->Right].Known.isConstant())
    Width = &Given.Quantities[Width->Left];
  if (const ValueRange &By = Given.Quantities[Width->Right].Known;
      MayBeSwapped && IsUnbounded && By.isConstant() &&
      ((Width->Op == BO_Div && By.Lo == Blocks.Lo) ||
       (Width->Op == BO_Shr && By.Lo == Log2_64(Blocks.Lo))))
    return Breach{
        formatv("the grid and the block are swapped: this launch always has "
                "{0} blocks, and fails once its block grows past {1} threads",
                Blocks.Lo, MaxBlockSize),
        Order.str()};
  return std::nullopt;
}

static std::optional<Breach> checkSharedBytes(const HostFacts::Launch &Site,
                                              const DeviceCode &Code) {
  const ASTContext &Ctx = Site.Callee->getASTContext();
  const Quantity &Dynamic =
      Site.Given.Quantities[Site.Given.Sizes[Contract::SharedBytes]];
  if (Dynamic.Known.Lo <= 0 || Dynamic.IsFromTest)
    return std::nullopt;
  const int64_t Bytes = Dynamic.Known.Lo + staticSharedBytes(Site.Callee, Code);
  if (Bytes <= target().SharedBytes)
    return std::nullopt;
  if (target().IsAmd)
    return Breach{formatv("this launch fails, as it needs {0} bytes of shared "
                          "memory, and a block has {1}",
                          Bytes, target().SharedBytes),
                  "use smaller tiles, or fewer stages"};
  if (!Code.mayOptIn(Site.Callee))
    return Breach{formatv("this launch fails, as it needs {0} bytes of shared "
                          "memory, and a kernel has {1} unless it opts in",
                          Bytes, MaxStaticSharedBytes),
                  "call cudaFuncSetAttribute with "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize first"};
  constexpr unsigned Roomiest = 90;
  const unsigned Architecture =
      namesGpu(Ctx) ? architecturesOf(Ctx).Parsed : Roomiest;
  if (Bytes <= mostSharedBytes(Architecture))
    return std::nullopt;
  // A launcher may ask the device first, and never come here on this one.
  return Breach{formatv("this launch fails, as it needs {0} bytes of shared "
                        "memory, and sm_{1} has {2}",
                        Bytes, Architecture, mostSharedBytes(Architecture)),
                "use smaller tiles, or fewer stages",
                Bytes <= mostSharedBytes(Roomiest)
                    ? formatv("it runs on sm_{0}", Architecture).str()
                    : ""};
}

/// Whether it is a size or a product of some, which nothing has divided. A part
/// of a dim3 is already a number of blocks.
static bool isWholeSize(const Contract &Given, unsigned Position) {
  const Quantity &One = Given.Quantities[Position];
  if (!One.isOperation())
    return !One.Name.empty() && !StringRef(One.Name).ends_with(".y") &&
           !StringRef(One.Name).ends_with(".z");
  const bool IsScaled = Given.Quantities[One.Right].Known.isConstant();
  return (One.Op == BO_Mul || (One.Op == BO_Add && IsScaled)) &&
         isWholeSize(Given, One.Left) &&
         (IsScaled || isWholeSize(Given, One.Right));
}

static std::optional<Breach> checkGrid(const Contract &Given) {
  std::optional<Breach> Possible;
  for (const unsigned Axis : {0, 1, 2}) {
    const unsigned Position = Given.Sizes[Contract::GridX + Axis];
    const ValueRange &Blocks = Given.Quantities[Position].Known;
    const std::string Remedy =
        "put the long axis on x, or let each block loop over several";
    if (Blocks.Lo > target().MaxGridSize[Axis])
      return Breach{formatv("this launch fails, as its grid has {0} blocks "
                            "along {1} and the limit is {2}",
                            Blocks.Lo, "xyz"[Axis], target().MaxGridSize[Axis]),
                    Remedy};
    if (Axis && Blocks.Hi > target().MaxGridSize[Axis] &&
        isWholeSize(Given, Position) && !Possible)
      Possible = {
          formatv("this launch fails, as that is the limit of a grid along {0}",
                  "xyz"[Axis]),
          Remedy,
          formatv("'{0}' is over {1}", Given.spell(Position),
                  target().MaxGridSize[Axis])};
  }
  return Possible;
}

std::optional<Breach> breachOf(const HostFacts::Launch &Site,
                               const DeviceCode &Code) {
  if (!Site.Given.Sizes[Contract::BlockX] && !Site.Given.Sizes[Contract::GridX])
    return std::nullopt;
  if (std::optional<Breach> Found = checkBlock(Site))
    return Found;
  if (std::optional<Breach> Found = checkSharedBytes(Site, Code))
    return Found;
  return checkGrid(Site.Given);
}

} // namespace warplint
