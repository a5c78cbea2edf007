// Times whole kernels before and after a remedy for memory, and compares their
// results. Exit status 77 means that there is no GPU.
#include "timing.cuh"

// generate.py writes these. Only the kernels with a fix differ.
namespace before {
#include "before/memory.cuh"
} // namespace before
namespace after {
#include "after/memory.cuh"
} // namespace after

using namespace before;

namespace {

constexpr int Block = 256, Blocks = Count / Block;

struct Launch {
  void (*Kernel)(const float *, float *);
  dim3 Grid, Shape = Block;
};

class Bench {
public:
  /// Small whole numbers, so that sums are exact in any order. The second half
  /// has the records of the first, with an array for each of 8 fields.
  Bench() : Values(noise<float>(2 * size_t(Count))) {
    for (float &Value : Values)
      Value = float(int(Value * 16));
    Values[0] = 16;
    for (size_t At = 0; At < Count; ++At)
      Values[Count + At % 8 * (Count / 8) + At / 8] = Values[At];
    In = upload(Values);
    Out = upload(Values);
  }

  template <class A, class B>
  void compare(const char *Name, const char *Kind, A Before, B After) {
    const bool Same = resultOf(Before) == resultOf(After);
    printf("%s %s has the same results\n", Same ? "pass" : "FAIL", Name);
    Good &= Same;
    race(Name, Kind, Before, After);
  }

  void launches(const char *Name, const char *Kind, Launch Before,
                Launch After) {
    auto Start = [this](Launch One) {
      return [=] { One.Kernel<<<One.Grid, One.Shape>>>(In, Out); };
    };
    compare(Name, Kind, Start(Before), Start(After));
  }

  void kernels(const char *Name, const char *Kind, Launch Before,
               void (*After)(const float *, float *)) {
    launches(Name, Kind, Before, {After, Before.Grid, Before.Shape});
  }

  std::vector<float> Values;
  float *In, *Out;
  bool Good = true;

private:
  template <class Start> std::vector<unsigned> resultOf(Start Run) {
    std::vector<unsigned> Bits(Count);
    cudaMemset(Out, 0, Count * sizeof(float));
    Run();
    cudaMemcpy(Bits.data(), Out, Count * sizeof(float), cudaMemcpyDeviceToHost);
    return Bits;
  }
};

void raceStrides(Bench &On) {
  On.kernels("blocksOf16x16", "swap-axes",
             {scale<true>, {Side / 16, Side / 16}, {16, 16}}, scale<false>);
  On.kernels("blocksOf32x8", "swap-axes",
             {scale<true>, {Side / 32, Side / 8}, {32, 8}}, scale<false>);
  On.kernels("runsOf8", "take-turns", {chunks<true, 8>, Blocks / 8},
             chunks<false, 8>);
  On.kernels("runsOf32", "take-turns", {chunks<true, 32>, Blocks / 32},
             chunks<false, 32>);
  On.kernels("runsOf4", "take-turns", {chunks<true, 4>, Blocks / 4},
             chunks<false, 4>);
  On.kernels("oneFieldOf8", "field-array", {fields<true, 8, 1>, Blocks / 8},
             fields<false, 8, 1>);
  On.kernels("allFieldsOf8", "field-array", {fields<true, 8, 8>, Blocks / 8},
             fields<false, 8, 8>);
  On.kernels("recordsOf8", "vector-store", {records<false, 8>, Blocks / 8},
             records<true, 8>);
  On.kernels("recordsOf4", "vector-store", {records<false, 4>, Blocks / 4},
             records<true, 4>);
  On.kernels("hashesOf64", "vector-load", {hashes<false>, Blocks / 16},
             hashes<true>);
  On.launches("rowsOf32", "share-rows", {rows<false, 32>, Blocks / 32},
              {rows<true, 32>, Blocks});
  On.launches("rowsOf256", "share-rows", {rows<false, 256>, Blocks / 256},
              {rows<true, 256>, Blocks / 8});
  On.launches("rowsOf4096", "share-rows", {rows<false, 4096>, Blocks / 4096},
              {rows<true, 4096>, Blocks / 128});
}

void raceBanks(Bench &On) {
  const dim3 Tiles(Side / 32, Side / 32), Shape(32, 8);
  On.kernels("transposeDirectly", "tile-transpose",
             {transposeDirectly, Tiles, Shape}, transposeBy<33>);
  On.kernels("transposeByTile", "pad-rows", {transposeByTile, Tiles, Shape},
             after::transposeByTile);
  On.kernels("gram", "pad-rows", {gram, Count / 1024, Shape}, after::gram);
  On.kernels("transposeOf8Ways", "pad-rows", {transposeBy<40>, Tiles, Shape},
             transposeBy<33>);
  On.kernels("transposeSwizzled", "swizzle", {transposeBy<32>, Tiles, Shape},
             transposeBy<32, true>);
}

void raceReductions(Bench &On) {
  On.kernels("runTimeGaps", "uniform-branch", {blockSums<true, false>, Blocks},
             blockSums<false, false>);
  On.kernels("constantGaps", "uniform-branch", {blockSums<true, true>, Blocks},
             blockSums<false, true>);
}

void raceTables(Bench &On) {
  On.kernels("localTable", "static-table", {localTable, Blocks},
             after::localTable);
  On.kernels("treeOf8", "choice-table", {treeOf8, Blocks}, after::treeOf8);
  On.kernels("switchOf8", "choice-table", {switchOf8, Blocks},
             after::switchOf8);
  On.kernels("chainOf16", "choice-table", {chainOf16, Blocks},
             after::chainOf16);
  On.kernels("treeOf4", "choice-table", {treeOf4, Blocks}, tableOf4);
  Levels Table{};
  std::copy_n(On.Values.begin(), std::size(Table.of), Table.of);
  On.compare(
      "parameterTable", "parameter-table",
      [&] { parameterTable<true><<<Blocks, Block>>>(On.In, On.Out, Table); },
      [&] { parameterTable<false><<<Blocks, Block>>>(On.In, On.Out, Table); });
  On.kernels("constantLevels", "global-table", {constantLevels, Blocks},
             after::constantLevels);
  On.kernels("normalise", "unroll-array", {normalise<false>, Blocks / 16},
             normalise<true>);
  On.kernels("histogram", "select-element", {histogram<false>, Blocks / 16},
             histogram<true>);
}

void raceAtomics(Bench &On) {
  On.kernels("wideTotal", "warp-sum",
             {total<unsigned long long, false>, Blocks / 16},
             total<unsigned long long, true>);
  On.kernels("floatTotal", "warp-sum", {total<float, false>, Blocks / 16},
             total<float, true>);
  On.kernels("intTotal", "warp-sum", {total<int, false>, Blocks / 16},
             total<int, true>);
  On.kernels("greatestBySwaps", "warp-sum-in-block",
             {greatest<false>, Blocks / 16}, greatest<true>);
  On.kernels("blockTotals", "warp-sum-in-block",
             {total<float, false, true>, Blocks / 16},
             total<float, true, true>);
}

} // namespace

int main() {
  if (!announceDevice())
    return NoDevice;
  Bench On;
  raceStrides(On);
  raceBanks(On);
  raceReductions(On);
  raceTables(On);
  raceAtomics(On);
  return endedWell() && On.Good ? 0 : 1;
}
