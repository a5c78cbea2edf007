// Runs kernels on the CPU, one thread after the other. It prints for each
// condition's line whether it split a warp, and whether it split a block; and
// for each store and collective, which threads made it together, and with what.
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <vector>

#define __device__
#define __global__
using std::max;
using std::min;

struct Index {
  unsigned x, y, z;
};
inline Index threadIdx, blockIdx, blockDim;
#ifndef LANES
#define LANES 32
#endif
constexpr int warpSize = LANES;

inline int Rank;
inline bool Rehearsing;
/// The loops and calls around the running thread, each with its round. Threads
/// that reach a line with the same list reach it together.
inline std::vector<int> Where;
inline std::map<std::vector<int>, std::map<int, int>> Outcomes;
inline std::map<int, std::pair<bool, bool>> Splits;

class Scope {
public:
  explicit Scope(int Line) : Start(Where.size()) {
    Where.insert(Where.end(), {Line, 0});
  }
  Scope(const Scope &) = delete;
  ~Scope() { Where.resize(Start); }
  void next() const { ++Where[Start + 1]; }

private:
  size_t Start;
};

inline int seen(int Line, int Value) {
  if (!Rehearsing) {
    const Scope Here(Line);
    Outcomes[Where][Rank] = Value;
  }
  return Value;
}

inline std::map<std::vector<int>, std::string> Rows;
inline std::set<std::string> Printed;

inline void report(const char *Kind, int Line, long First, long Second) {
  if (Rehearsing)
    return;
  const Scope Here(Line);
  std::string &Row = Rows[Where];
  if (Row.empty())
    Row = Kind + (" " + std::to_string(Line)) + " " +
          std::to_string(blockDim.x * blockDim.y * blockDim.z);
  for (const long Number : {long(Rank), First, Second})
    Row += " " + std::to_string(Number);
}

#define store(Index, Value) report("store", __LINE__, Index, Value)
#define barrier() report("collective", __LINE__, 1, 0)
#define vote(Mask) report("collective", __LINE__, 0, Mask)

/// A kernel has one exchange, at its start. A rehearsal collects what each
/// thread offers to it.
inline std::array<int, 1024> Offered;
inline int __shfl_sync(unsigned long long, int Value, int Lane) {
  Offered[Rank] = Value;
  return Offered[Rank / warpSize * warpSize + Lane];
}
inline int __shfl_xor_sync(unsigned long long Mask, int Value, int Bits) {
  return __shfl_sync(Mask, Value, Rank % warpSize ^ Bits);
}
inline int __any_sync(unsigned long long, int Value) {
  Offered[Rank] = Value;
  const int *Warp = Offered.data() + Rank / warpSize * warpSize;
  return std::any_of(Warp, Warp + warpSize, [](int V) { return V != 0; });
}

struct Launch {
  Launch(void (*Kernel)(const int *, int), unsigned X, unsigned Y, unsigned Z) {
    std::array<int, 64> Data{};
    for (size_t I = 0; I < Data.size(); ++I)
      Data[I] = int(I * I * 7 % 23) - 4;
    blockDim = {X, Y, Z};
    for (const int N : {0, 5, 32})
      for (blockIdx.x = 0; blockIdx.x < 3; ++blockIdx.x) {
        for (const bool First : {true, false})
          for (unsigned R = 0; R < X * Y * Z; ++R) {
            Rehearsing = First;
            Rank = int(R);
            threadIdx = {R % X, R / X % Y, R / X / Y};
            Kernel(Data.data(), N);
          }
        tally();
      }
  }

  static void tally() {
    for (const auto &[Place, Values] : Outcomes) {
      auto &[InWarp, InBlock] = Splits[Place[Place.size() - 2]];
      for (auto A = Values.begin(), B = std::next(A); B != Values.end();
           ++A, ++B) {
        InBlock |= A->second != B->second;
        InWarp |= A->second != B->second &&
                  A->first / warpSize == B->first / warpSize;
      }
    }
    Outcomes.clear();
    for (const auto &Entry : Rows)
      if (Printed.insert(Entry.second).second)
        std::puts(Entry.second.c_str());
    Rows.clear();
  }
};

int main() {
  for (const auto &[Line, Split] : Splits)
    std::printf("condition %d %d %d\n", Line, Split.first, Split.second);
}
