// The points of a contract. With Blocks.h and Sample.h, this is the only place
// that chooses a number for an unknown.
#ifndef WARPLINT_LAUNCH_SCENARIO_H
#define WARPLINT_LAUNCH_SCENARIO_H

#include "launch/Arguments.h"
#include "launch/Blocks.h"
#include "launch/Launches.h"

namespace warplint {

class LaunchSpace;

/// Some unknowns of a contract, one bit each. The last bit stands for all that
/// come after it.
using Unknowns = uint64_t;
constexpr unsigned MostUnknowns = 44;

/// How large the unknown sizes of a scenario are.
enum class Sizing : uint8_t {
  /// As many as the block has threads.
  Ordinary,
  /// Many times that, and the later ones more than the earlier.
  Large,
  Small,
  /// A few blocks, and a part of another.
  Ragged,
  /// Ordinary, but at each upper bound that the host is seen to pass.
  AtBounds
};

/// One block of one launch, with a number for each unknown.
struct Scenario {
  const LaunchSpace *Space;
  /// What it was made from.
  Sizing How;
  Dimensions Block, Grid{1, 1, 1}, BlockIndex{};
  /// For each quantity of the space's contract.
  std::vector<int64_t> Values;
  /// What stands for a size in memory.
  int64_t Size = 0;
  /// Each integer that a thread loads for itself is less than this.
  int64_t DataValues = 32;
  /// The data that is not made up, by the simulator's keys.
  std::map<uint64_t, int64_t> Data;
  /// Whether all of the contract's relations and bounds hold.
  bool IsAllowed = true;
  /// The same, but for the sizes of the buffers.
  bool IsLaunched = true;
  /// Whether costly functions run each time, though they only compute.
  bool RunsAll = false;
  /// Whether a run notes the numbers that it makes up, for a GPU to repeat it.
  bool KeepsInputs = false;

  /// One shuffle can be changed, to see whether the results depend on that.
  struct Experiment {
    const clang::Expr *At = nullptr;
    /// It keeps within groups of 32, or gives one half of each warp a number.
    enum Kind : uint8_t { Narrow, SpoilLower, SpoilUpper } Does = Narrow;
    int64_t Number = 0;

    auto parts() const { return std::tuple(At, Does, Number); }
  } Changed;

  unsigned threads() const { return volumeOf(Block); }
  /// For an integer that all threads load from the \p Element of a buffer. It
  /// is likely a size, or one of two bounds side by side.
  int64_t loadedSize(uint64_t Element) const {
    return Size * int64_t(1 + Element % 4);
  }
  /// With the unknown at \p Position changed, and all that follows from it.
  Scenario with(unsigned Position, int64_t Value) const;
  Scenario inLastBlock() const;
  bool operator==(const Scenario &Other) const;
};

/// All scenarios of one contract.
class LaunchSpace : public std::enable_shared_from_this<LaunchSpace> {
public:
  LaunchSpace(const DeviceCode &Code, const clang::FunctionDecl *Root,
              const KernelLaunch &Launch);

  /// The block is as near to \p Block as the contract's relations let it be.
  Scenario make(const Dimensions &Block, Sizing How) const;
  /// With so many \p Blocks or more along \p Axis, if any sizes give that.
  Scenario widened(Scenario From, unsigned Axis, int64_t Blocks = 2) const;
  /// With the usual sizes for another \p Block, and the rest as in \p From.
  Scenario inBlock(const Scenario &From, const Dimensions &Block) const;
  /// The same, with no relation between the sizes left that is not in the
  /// contract. Only its numbers are meant to be used.
  Scenario shaken(const Scenario &From) const;
  /// With each of \p Which at \p Size, as far as it can be.
  Scenario scaled(Scenario From, Unknowns Which, int64_t Size) const;
  /// With each of \p Which a large multiple of the block.
  Scenario evened(const Scenario &From, Unknowns Which) const {
    return scaled(From, Which, 16 * int64_t(From.threads()));
  }
  /// Last blocks with ever larger \p Sizes, up to what 32 bits can count. Those
  /// that are \p Wide grow as the square of the others.
  std::vector<Scenario> growing(const Scenario &From, Unknowns Sizes,
                                Unknowns Wide) const;
  /// With all unknown sizes alike, from small ones to some millions.
  std::vector<Scenario> doubling(const Scenario &From) const;
  /// Computes the operations, the grid and the block from the unknowns.
  void settle(Scenario &Made) const;

  /// What the quantity at \p Position follows from.
  Unknowns unknownsOf(unsigned Position) const { return Masks[Position]; }
  Unknowns unknownsOfGrid(unsigned Axis) const {
    return Masks[Given.Sizes[Contract::GridX + Axis]];
  }
  /// Without those that are only tested, and those that give the block.
  Unknowns sizesIn(Unknowns Some) const { return Some & ~Switches & ~OfBlock; }
  Unknowns switches() const { return Switches; }
  llvm::SmallVector<unsigned> positionsOf(Unknowns Some) const;
  /// Whether the grid has a further block for the rest of a size in \p Some.
  bool roundsUp(Unknowns Some) const;
  bool isBlockKnown() const {
    return Shape.blockSize().asConstant().has_value();
  }
  bool hasBounds() const;
  /// Such as "'n' is 300 and 'k' is 8".
  std::string spell(Unknowns Some, const Scenario &In) const;
  /// Such as "'n'".
  std::string nameOf(unsigned Position) const;

  const clang::FunctionDecl *const Root;
  const BlockShape Shape;
  /// With an unknown for each integer argument, and each size, that it lacked.
  Contract Given;
  const std::vector<ScalarPart> Scalars;

private:
  void complete(const DeviceCode &Code);
  void pull(Scenario &Made, unsigned Position, int64_t Wanted,
            std::vector<bool> &Fixed) const;

  std::vector<Unknowns> Masks;
  /// For each quantity: whether the grid, the block or an argument needs it.
  std::vector<bool> IsPassed;
  /// The positions of the unknowns.
  llvm::SmallVector<unsigned> Leaves;
  Unknowns Switches = 0, OfBlock = 0;
  /// The value that each switch starts with, by its position.
  std::map<unsigned, int64_t> Settings;
};

/// What stands for each unknown size in the smallest scenario.
constexpr int64_t SmallSize = 8;
/// And how many values its data has.
constexpr int64_t FewDataValues = 2;
/// As an offset into dynamic memory, this sets an array apart from the others.
constexpr int64_t FarOffset = 1 << 14;

/// For the first size among a template's arguments, and for the others.
constexpr int64_t TemplateSizes[] = {128, 16}, LaterTemplateSize = 4;

/// The numbers to try in place of \p Value, the likeliest first. \p Compared
/// are those that the code compares it with, or would have it be.
llvm::SmallVector<int64_t, 64>
alternativesTo(int64_t Value, llvm::ArrayRef<int64_t> Compared, bool IsSize);
llvm::SmallVector<double, 16> alternativesTo(llvm::ArrayRef<double> Compared);

} // namespace warplint

#endif // WARPLINT_LAUNCH_SCENARIO_H
