// Times two launches against each other.
#pragma once
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int Runs = 15, NoDevice = 77;

struct Timing {
  float Median, Spread;
};

/// The spread is the interquartile range over the median.
template <class Launch> Timing measure(Launch Start) {
  cudaEvent_t Begin, End;
  cudaEventCreate(&Begin);
  cudaEventCreate(&End);
  std::vector<float> Times(Runs);
  Start();
  for (float &Time : Times) {
    cudaEventRecord(Begin);
    Start();
    cudaEventRecord(End);
    cudaEventSynchronize(End);
    cudaEventElapsedTime(&Time, Begin, End);
  }
  cudaEventDestroy(Begin);
  cudaEventDestroy(End);
  std::sort(Times.begin(), Times.end());
  return {Times[Runs / 2],
          (Times[3 * Runs / 4] - Times[Runs / 4]) / Times[Runs / 2]};
}

template <class A, class B>
void race(const char *Name, const char *Kind, A Before, B After) {
#ifndef __CUDACC_DEBUG__
  const Timing Old = measure(Before), New = measure(After);
  printf("time %s %s %.4f %.4f %.2f %.1f%%\n", Name, Kind, Old.Median,
         New.Median, Old.Median / New.Median,
         100 * std::max(Old.Spread, New.Spread));
#endif
}

template <class T> T *upload(const std::vector<T> &Values) {
  T *Device = nullptr;
  cudaMalloc(&Device, Values.size() * sizeof(T));
  cudaMemcpy(Device, Values.data(), Values.size() * sizeof(T),
             cudaMemcpyHostToDevice);
  return Device;
}

template <class T> std::vector<T> noise(size_t Count) {
  std::vector<T> Values(Count);
  unsigned State = 1;
  for (T &Value : Values)
    Value = T((State = State * 1664525 + 1013904223) >> 8) / (1 << 24);
  return Values;
}

inline bool announceDevice() {
  cudaDeviceProp Device;
  if (cudaGetDeviceProperties(&Device, 0) != cudaSuccess) {
    printf("skipped: no GPU\n");
    return false;
  }
  printf("device %s, nvcc %d.%d\n", Device.name, __CUDACC_VER_MAJOR__,
         __CUDACC_VER_MINOR__);
  return true;
}

inline bool endedWell() {
  const cudaError_t Error = cudaDeviceSynchronize();
  if (Error != cudaSuccess)
    printf("FAIL %s\n", cudaGetErrorString(Error));
  return Error == cudaSuccess;
}
