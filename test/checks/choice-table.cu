// The host runs each function before and after its fix.
// RUN: check-file %s %t
// RUN: echo '#define __device__' > %t/both.cpp
// RUN: (echo 'namespace before {'; sed '/^__global__/,$d' %s; echo '} namespace after {'; sed '/^__global__/,$d' %t/input.cu; echo '}') >> %t/both.cpp
// RUN: echo 'int main() { for (int c = -300; c < 300; ++c) if (before::all(c) != after::all(c)) return 1; }' >> %t/both.cpp
// RUN: clang++ -w %t/both.cpp -o %t/both && %t/both
__device__ float chain(int c) {
  return 2 * (c == 0 ? -1 : c == 1 ? .5f : 2 == c ? 3 : c == 3 ? 7 : c == 4 ? 9 : c == 5 ? 11 : c == 7 ? 12 : 13);
  // CHECK: input.cu:[[@LINE-1]]:15: warning: each thread picks one of 8 constants here{{.*}}look it up in a table{{.*}}[warp-ternary-chain]
  // FIXED: static const float choices[9] = {
  // FIXED: return 2 * (choices[c >= 0 && c <= 7 ? c : 8]);
}

__device__ int ranges(int c) {
  if (c < -2) return 5;
  // CHECK: input.cu:[[@LINE-1]]:3: warning: each thread picks one of 8 constants
  if (c <= 0) return 6;
  if (c == 1 || c == 9) return 7;
  if (!(c > 2)) return 8;
  if (c < 4) return 9;
  else if (c < 5) return 10;
  return c >= 12 ? 11 : 12;
  // FIXED: return choices[c < -2 ? 0 : c > 11 ? 15 : c + 3];
}

__device__ unsigned char bits(int c) {
  unsigned char v;
  if ((c & 16) == 16) {
    // CHECK: input.cu:[[@LINE-1]]:3: warning: each thread picks one of 8 constants
    if (c >> 3 & 1) v = c & 4 ? 1 : 2;
    else v = c & 4 ? 3 : -4;
  } else {
    v = c & 8 ? (c & 4 ? 5 : 6) : (c & 4 ? 7 : 8);
  }
  // FIXED: (unsigned char)-4
  // FIXED: v = choices[(c >> 2) & 7];
  return v;
}

__device__ double cases(int c) {
  double v = c;
  switch (c) {
    // CHECK: input.cu:[[@LINE-1]]:3: warning: each thread picks one of 8 constants
  case 1: v = 1.5; break;
  case 2: case 3: v = 2.5; break;
  case 4: v = 9;
  case 5: v = 3.5; break;
  case 6: v = 4.5; break;
  case 7: v = 5.5; break;
  case 8: v = 6.5; break;
  case 9: v = 7.5; break;
  }
  // FIXED: if (c >= 1 && c <= 9) v = choices[c - 1];
  return v;
}

enum { Last = 6 };
__device__ int named(int c) {
  return c == 0 ? 3 : c == 1 ? 1 : c == 2 ? 4 : c == 3 ? 1 : c == 4 ? 5 : c == 5 ? 9 : c == Last ? 2 : 6;
  // CHECK: input.cu:[[@LINE-1]]:10: warning: each thread picks
  // NOTE: note: no fix is offered: a table would not follow the names that the tests use
}

__device__ int uniform(int c) {
  return c == 0 ? 3 : c == 1 ? 1 : c == 2 ? 4 : c == 3 ? 1 : c == 4 ? 5 : c == 5 ? 9 : c == 6 ? 2 : 6;
}

__device__ double all(int c) { return chain(c) + 64 * ranges(c) + 1e4 * bits(c) + 1e7 * cases(c) + named(c); }
__global__ void kernel(const int *code, double *out) { out[threadIdx.x] = all(code[threadIdx.x]) + uniform(code[0]); }
