// The host's side of HIP. Only launches matter to the analysis, so most
// functions here take any arguments.
#pragma once
#include <cuda_runtime.h>

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60400000

enum hipError_t {
  hipSuccess,
  hipErrorInvalidValue,
  hipErrorOutOfMemory,
  hipErrorMemoryAllocation,
  hipErrorNoDevice,
  hipErrorInvalidDevice,
  hipErrorNotReady,
  hipErrorNotSupported,
  hipErrorPeerAccessAlreadyEnabled,
  hipErrorUnknown
};
enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault
};
enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeWarpSize,
  hipDeviceAttributeClockRate,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeManagedMemory,
  hipDeviceAttributeConcurrentManagedAccess,
  hipDeviceAttributeCooperativeLaunch
};
enum {
  hipHostMallocDefault,
  hipHostMallocPortable,
  hipHostMallocMapped,
  hipHostMallocWriteCombined,
  hipHostRegisterDefault,
  hipStreamNonBlocking,
  hipEventDefault,
  hipEventBlockingSync,
  hipEventDisableTiming,
  hipMemAttachGlobal,
  hipMemAttachHost,
  hipCpuDeviceId,
  hipDeviceMapHost,
  hipFuncCachePreferShared,
  hipFuncCachePreferL1,
  hipFuncAttributeMaxDynamicSharedMemorySize,
  hipLimitStackSize,
  hipLimitMallocHeapSize,
  hipStreamCaptureModeGlobal
};

typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaGraph_t hipGraph_t;
typedef cudaGraphExec_t hipGraphExec_t;
typedef cudaArray_t hipArray_t;
typedef cudaTextureObject_t hipTextureObject_t;
typedef cudaSurfaceObject_t hipSurfaceObject_t;
typedef cudaFuncAttributes hipFuncAttributes;
typedef cudaPitchedPtr hipPitchedPtr;
typedef void *hipDeviceptr_t;
struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[256];
  int clockRate, memoryClockRate;
};
#define hipStreamDefault 0
#define hipStreamPerThread cudaStreamPerThread

extern "C" {
// Clang turns <<<...>>> into a call of one of these.
hipError_t __hipPushCallConfiguration(dim3 Grid, dim3 Block = 1, size_t = 0,
                                      hipStream_t = 0);
hipError_t hipConfigureCall(dim3 Grid, dim3 Block = 1, size_t = 0,
                            hipStream_t = 0);

const char *hipGetErrorString(hipError_t), *hipGetErrorName(hipError_t);
hipError_t hipMalloc(...), hipMallocManaged(...), hipMallocPitch(...),
    hipMallocAsync(...), hipMallocHost(...), hipMallocArray(...),
    hipMalloc3D(...), hipHostMalloc(...), hipHostAlloc(...), hipHostFree(...),
    hipHostRegister(...), hipHostUnregister(...), hipHostGetDevicePointer(...),
    hipFree(...), hipFreeHost(...), hipFreeAsync(...), hipFreeArray(...),
    hipMemcpy(...), hipMemcpyAsync(...), hipMemcpyWithStream(...),
    hipMemcpyHtoD(...), hipMemcpyDtoH(...), hipMemcpyDtoD(...),
    hipMemcpy2D(...), hipMemcpy2DAsync(...), hipMemcpy2DToArray(...),
    hipMemcpyToSymbol(...), hipMemcpyToSymbolAsync(...),
    hipMemcpyFromSymbol(...), hipMemcpyFromSymbolAsync(...), hipMemcpyPeer(...),
    hipMemcpyPeerAsync(...), hipMemset(...), hipMemsetAsync(...),
    hipMemset2D(...), hipMemGetInfo(...), hipMemPrefetchAsync(...),
    hipMemAdvise(...), hipGetSymbolAddress(...), hipGetLastError(...),
    hipPeekAtLastError(...), hipGetDevice(...), hipSetDevice(...),
    hipSetDeviceFlags(...), hipGetDeviceCount(...), hipGetDeviceProperties(...),
    hipDeviceGetAttribute(...), hipDeviceSynchronize(...), hipDeviceReset(...),
    hipDeviceSetLimit(...), hipDeviceSetCacheConfig(...),
    hipDeviceCanAccessPeer(...), hipDeviceEnablePeerAccess(...),
    hipDeviceDisablePeerAccess(...), hipDriverGetVersion(...),
    hipRuntimeGetVersion(...), hipStreamCreate(...),
    hipStreamCreateWithFlags(...), hipStreamCreateWithPriority(...),
    hipStreamDestroy(...), hipStreamSynchronize(...), hipStreamWaitEvent(...),
    hipStreamQuery(...), hipStreamBeginCapture(...), hipStreamEndCapture(...),
    hipEventCreate(...), hipEventCreateWithFlags(...), hipEventRecord(...),
    hipEventSynchronize(...), hipEventElapsedTime(...), hipEventQuery(...),
    hipEventDestroy(...), hipGraphCreate(...), hipGraphInstantiate(...),
    hipGraphLaunch(...), hipGraphDestroy(...), hipGraphExecDestroy(...),
    hipFuncSetAttribute(...), hipFuncGetAttributes(...),
    hipFuncSetCacheConfig(...),
    hipOccupancyMaxActiveBlocksPerMultiprocessor(...),
    hipOccupancyMaxPotentialBlockSize(...), hipLaunchKernel(...),
    hipLaunchCooperativeKernel(...), hipCreateTextureObject(...),
    hipDestroyTextureObject(...);
}
