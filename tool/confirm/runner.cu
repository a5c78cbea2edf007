// Launches one kernel of a cubin as a plan says. Given two cubins, it times
// both and compares what they write. With no argument, it tells whether there
// is a GPU. It writes to stderr, since stdout is the kernel's.
//
//   kernel SYMBOL
//   launch GRID(3) BLOCK(3) SHARED                 once for each cubin
//   buffer NAME SYMBOL BEFORE BYTES ELEMENT LIMIT  SYMBOL: a variable, or -
//   field OFFSET BYTES KIND                        of that buffer's elements
//   cell BUFFER OFFSET BYTES BITS
//   parameter BYTES
//   pointer PARAMETER OFFSET BUFFER
//   value PARAMETER OFFSET BYTES BITS
//
// A KIND is f (float or double), h (half), b (bfloat16), t (bool) or i (an
// integer, which is seeded below LIMIT).
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cxxabi.h>
#include <fstream>
#include <string>
#include <vector>

namespace {

using Bytes = std::vector<char>;

[[noreturn]] void fail(const std::string &Why) {
  fprintf(stderr, "%s\n", Why.c_str());
  exit(1);
}

void check(cudaError_t Status, const char *Step) {
  if (Status != cudaSuccess)
    fail(std::string(Step) + " failed: " + cudaGetErrorString(Status));
}

template <class T> void put(char *At, T Value) {
  memcpy(At, static_cast<const void *>(&Value), sizeof Value);
}

template <class T> T get(const char *At) {
  T Value;
  memcpy(&Value, At, sizeof Value);
  return Value;
}

struct Field {
  int64_t Offset, Size;
  char Kind;

  bool isReal() const { return Kind != 'i' && Kind != 't'; }
  /// Reals are sixteenths, so that most sums are exact in any order.
  void seed(char *At, uint64_t Random, int64_t Limit) const {
    const float Real = float(1 + Random % 16) / 16;
    const int64_t Whole = Kind == 't' ? Random % 2 : Random % Limit;
    if (Kind == 'h')
      put(At, __float2half(Real));
    else if (Kind == 'b')
      put(At, __float2bfloat16(Real));
    else if (Kind != 'f')
      memcpy(At, &Whole, Size);
    else if (Size == sizeof(float))
      put(At, Real);
    else
      put(At, double(Real));
  }
  double real(const char *At) const {
    return Kind == 'h'             ? __half2float(get<__half>(At))
           : Kind == 'b'           ? __bfloat162float(get<__nv_bfloat16>(At))
           : Size == sizeof(float) ? get<float>(At)
                                   : get<double>(At);
  }
  /// How far two results may be apart, as a share of the largest.
  double tolerance() const { return Kind == 'f' ? 1e-3 : 2e-2; }
};

struct Buffer {
  std::string Name, Symbol;
  int64_t Before, Size, Element, Limit;
  std::vector<Field> Fields;
  Bytes Contents;
  char *Device = nullptr;

  template <class Visitor> void forEachField(Visitor Visit) const {
    for (int64_t At = Before % Element; At + Element <= Before + Size;
         At += Element)
      for (const Field &One : Fields)
        Visit(One, At + One.Offset);
  }
};

struct Launch {
  dim3 Grid, Block;
  size_t Shared;
};

struct Plan {
  explicit Plan(const char *Path) {
    std::ifstream In(Path);
    for (std::string Word; In >> Word;)
      read(Word, In);
    for (Buffer &One : Buffers)
      fill(One);
  }

  void read(const std::string &Word, std::istream &In) {
    int64_t Which = 0, Offset = 0, Size = 0, Bits = 0;
    if (Word == "kernel") {
      In >> Kernel;
    } else if (Word == "launch") {
      Launch &One = Launches.emplace_back();
      In >> One.Grid.x >> One.Grid.y >> One.Grid.z >> One.Block.x >>
          One.Block.y >> One.Block.z >> One.Shared;
    } else if (Word == "buffer") {
      Buffer &One = Buffers.emplace_back();
      In >> One.Name >> One.Symbol >> One.Before >> One.Size >> One.Element >>
          One.Limit;
      if (One.Symbol == "-")
        check(cudaMalloc(&One.Device, One.Before + One.Size),
              "allocating a buffer");
    } else if (Word == "field") {
      Field &One = Buffers.back().Fields.emplace_back();
      In >> One.Offset >> One.Size >> One.Kind;
    } else if (Word == "cell") {
      In >> Which >> Offset >> Size >> Bits;
      Buffer &One = Buffers.at(Which);
      fill(One);
      if (Offset >= -One.Before && Offset + Size <= One.Size)
        memcpy(&One.Contents[One.Before + Offset], &Bits, Size);
    } else if (Word == "parameter") {
      In >> Size;
      Parameters.emplace_back(Size + 1);
    } else if (Word == "pointer") {
      In >> Which >> Offset >> Bits;
      put(&Parameters.at(Which).at(Offset),
          Buffers.at(Bits).Device + Buffers.at(Bits).Before);
    } else {
      In >> Which >> Offset >> Size >> Bits;
      memcpy(&Parameters.at(Which).at(Offset), &Bits, Size);
    }
  }

  void fill(Buffer &One) {
    if (!One.Contents.empty())
      return;
    One.Contents.resize(One.Before + One.Size);
    One.forEachField([&](const Field &Part, int64_t At) {
      Random = Random * 6364136223846793005U + 1442695040888963407U;
      Part.seed(&One.Contents[At], Random >> 33, One.Limit);
    });
  }

  std::string Kernel;
  std::vector<Launch> Launches;
  std::vector<Buffer> Buffers;
  std::vector<Bytes> Parameters;
  uint64_t Random = 1;
};

/// Compilers mangle static names and unnamed namespaces each in their own way.
std::string demangled(const char *Symbol) {
  char *Text = abi::__cxa_demangle(Symbol, nullptr, nullptr, nullptr);
  std::string Name = Text ? Text : Symbol;
  free(Text);
  return Name;
}

class Side {
public:
  Side(Plan &Given, const char *Cubin, Launch Sizes)
      : Given(Given), Sizes(Sizes) {
    check(cudaLibraryLoadFromFile(&Library, Cubin, nullptr, nullptr, 0, nullptr,
                                  nullptr, 0),
          "loading the cubin");
    unsigned Count = 0;
    check(cudaLibraryGetKernelCount(&Count, Library), "loading the cubin");
    std::vector<cudaKernel_t> All(Count);
    check(cudaLibraryEnumerateKernels(All.data(), Count, Library),
          "loading the cubin");
    for (cudaKernel_t One : All)
      if (const char *Name = nullptr;
          cudaFuncGetName(&Name, One) == cudaSuccess &&
          demangled(Name) == demangled(Given.Kernel.c_str()))
        Kernel = One;
    if (!Kernel)
      fail("nvcc has made no kernel " + demangled(Given.Kernel.c_str()));
    if (Sizes.Shared)
      check(cudaFuncSetAttribute(Kernel,
                                 cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 int(Sizes.Shared)),
            "asking for shared memory");
  }

  /// Starts from the seeded contents, and returns the microseconds.
  double run() {
    for (const Buffer &One : Given.Buffers)
      if (char *To = placeOf(One))
        check(cudaMemcpy(To, One.Contents.data(), One.Contents.size(),
                         cudaMemcpyHostToDevice),
              "filling a buffer");
    std::vector<void *> Arguments;
    Arguments.reserve(Given.Parameters.size());
    for (Bytes &One : Given.Parameters)
      Arguments.push_back(One.data());
    cudaEvent_t Start = nullptr, Stop = nullptr;
    cudaEventCreate(&Start);
    cudaEventCreate(&Stop);
    cudaEventRecord(Start);
    check(cudaLaunchKernel(Kernel, Sizes.Grid, Sizes.Block, Arguments.data(),
                           Sizes.Shared, nullptr),
          "the launch");
    cudaEventRecord(Stop);
    check(cudaDeviceSynchronize(), "the kernel");
    float Milliseconds = 0;
    cudaEventElapsedTime(&Milliseconds, Start, Stop);
    return 1000. * Milliseconds;
  }

  std::vector<Bytes> results() {
    run();
    std::vector<Bytes> All;
    for (const Buffer &One : Given.Buffers) {
      Bytes &Own = All.emplace_back(One.Contents);
      if (char *From = placeOf(One))
        check(cudaMemcpy(Own.data(), From, Own.size(), cudaMemcpyDeviceToHost),
              "reading a buffer");
    }
    return All;
  }

private:
  /// Null for a variable that nvcc has dropped or renamed.
  char *placeOf(const Buffer &One) const {
    void *At = One.Device;
    size_t Size = 0;
    if (!At && (cudaLibraryGetGlobal(&At, &Size, Library, One.Symbol.c_str()) !=
                    cudaSuccess ||
                Size < One.Contents.size()))
      return cudaGetLastError(), nullptr;
    return static_cast<char *>(At);
  }

  Plan &Given;
  const Launch Sizes;
  cudaLibrary_t Library = nullptr;
  cudaKernel_t Kernel = nullptr;
};

/// Of the buffer that differs most.
struct Difference {
  /// As a share of its largest number; 1 for integers and NaNs.
  double Share = 0;
  bool IsRounding = true;
  std::string In;

  Difference(const Plan &Given, const std::vector<Bytes> &A,
             const std::vector<Bytes> &B) {
    for (size_t I = 0; I < A.size(); ++I)
      if (A[I] != B[I])
        add(Given.Buffers[I], A[I], B[I]);
  }

  void add(const Buffer &One, const Bytes &A, const Bytes &B) {
    double Largest = 0, Apart = 0, Tolerance = 0;
    bool IsUnlike = One.Fields.empty();
    One.forEachField([&](const Field &Part, int64_t At) {
      const bool IsSame = !memcmp(&A[At], &B[At], Part.Size);
      // What neither has written sets no scale.
      if (IsSame && !memcmp(&A[At], &One.Contents[At], Part.Size))
        return;
      const double X = Part.isReal() ? Part.real(&A[At]) : NAN;
      const double Y = Part.isReal() ? Part.real(&B[At]) : 0;
      if (std::isfinite(X) && std::isfinite(Y)) {
        Largest = std::max({Largest, std::fabs(X), std::fabs(Y)});
        Apart = std::max(Apart, std::fabs(X - Y));
        Tolerance = std::max(Tolerance, Part.tolerance());
      } else {
        IsUnlike |= !IsSame && !(std::isnan(X) && std::isnan(Y));
      }
    });
    const double Own = IsUnlike ? 1 : Apart ? Apart / Largest : 0;
    IsRounding &= Own <= Tolerance;
    if (Own > Share) {
      Share = Own;
      In = One.Name;
    }
  }
};

struct Timing {
  std::vector<double> Times;

  double at(double Part) {
    std::sort(Times.begin(), Times.end());
    return Times[std::lround(Part * double(Times.size() - 1))];
  }
  double median() { return at(0.5); }
  double spread() { return (at(0.75) - at(0.25)) / median(); }
};

void compare(Plan &Given, Side &Before, Side &After) {
  constexpr size_t MostRounds = 15, FewestRounds = 5;
  constexpr double LongEnough = 3e6, LeastGain = 1.05;
  const std::vector<Bytes> First = Before.results();
  const Difference Own(Given, First, Before.results()),
      Made(Given, First, After.results());
  Timing Old, New;
  for (double Spent = 0;
       Old.Times.size() < (Spent < LongEnough ? MostRounds : FewestRounds);)
    Spent += Old.Times.emplace_back(Before.run()) +
             New.Times.emplace_back(After.run());
  const double Gain = Old.median() / New.median();
  const bool Gains = Gain >= LeastGain && Old.at(0.25) > New.at(0.75);
  fprintf(stderr,
          "%s\n%.1f us (spread %.0f%%) before, %.1f us (%.0f%%) after: %.2f "
          "times as fast; ",
          Gains && Made.IsRounding ? "confirmed" : "not reproduced",
          Old.median(), 100 * Old.spread(), New.median(), 100 * New.spread(),
          Gain);
  if (std::equal(First.begin(), First.end(), Given.Buffers.begin(),
                 [](const Bytes &Now, const Buffer &One) {
                   return Now == One.Contents;
                 }) &&
      !Made.Share)
    fprintf(stderr, "neither changes a buffer");
  else if (!Made.Share)
    fprintf(stderr, "the outputs are equal");
  else
    fprintf(stderr, "the outputs differ by %.2g of the largest in '%s'%s",
            Made.Share, Made.In.c_str(),
            Made.IsRounding  ? ", which rounding explains"
            : Own.IsRounding ? ""
                             : ", and so do two runs without the fix");
  fprintf(stderr,
          "\nbefore %g\nafter %g\nbeforeSpread %g\nafterSpread %g\ngain "
          "%g\ndifference %g\n",
          Old.median(), New.median(), Old.spread(), New.spread(), Gain,
          Made.Share);
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a broken plan may end it.
int main(int Count, char **Words) {
  if (int Devices = 0; Count < 3)
    return cudaGetDeviceCount(&Devices) != cudaSuccess || !Devices;
  Plan Given(Words[1]);
  Side Before(Given, Words[2], Given.Launches.at(0));
  if (Count == 3) {
    Before.run();
    return 0;
  }
  Side After(Given, Words[3], Given.Launches.at(1));
  compare(Given, Before, After);
}
