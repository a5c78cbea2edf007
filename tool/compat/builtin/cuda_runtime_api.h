// The host's runtime. Only launches matter to the analysis, so most functions
// here take any arguments.
#pragma once

enum cudaError {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInitializationError,
  cudaErrorInvalidConfiguration,
  cudaErrorNoDevice,
  cudaErrorInvalidDevice,
  cudaErrorNotReady,
  cudaErrorNotSupported,
  cudaErrorLaunchFailure,
  cudaErrorPeerAccessAlreadyEnabled,
  cudaErrorUnknown
};
typedef cudaError cudaError_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize,
  cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock,
  cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrWarpSize,
  cudaDevAttrClockRate,
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMemoryClockRate,
  cudaDevAttrGlobalMemoryBusWidth,
  cudaDevAttrL2CacheSize,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrCooperativeLaunch,
  cudaDevAttrMaxSharedMemoryPerBlockOptin
};
enum cudaLimit {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize
};
enum {
  cudaHostAllocDefault,
  cudaHostAllocPortable,
  cudaHostAllocMapped,
  cudaHostAllocWriteCombined,
  cudaHostRegisterDefault,
  cudaStreamDefault,
  cudaStreamNonBlocking,
  cudaEventDefault,
  cudaEventBlockingSync,
  cudaEventDisableTiming,
  cudaMemAttachGlobal,
  cudaMemAttachHost,
  cudaCpuDeviceId,
  cudaDeviceMapHost
};

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct cudaArray *cudaArray_t;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
#define cudaStreamPerThread ((cudaStream_t)2)

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, l2CacheSize,
      maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3],
      maxGridSize[3], memoryBusWidth, canMapHostMemory, managedMemory,
      concurrentKernels, concurrentManagedAccess, cooperativeLaunch, integrated;
};
struct cudaFuncAttributes {
  size_t sharedSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs;
};
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};

// Clang turns <<<...>>> into a call of one of these.
extern "C" unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block = 1,
                                                size_t = 0, void * = 0);
extern "C" cudaError_t cudaConfigureCall(dim3 Grid, dim3 Block = 1, size_t = 0,
                                         cudaStream_t = 0);
extern "C" void *cudaGetParameterBuffer(size_t, size_t);
extern "C" cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                        cudaStream_t);

const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);

cudaError_t cudaMalloc(...), cudaMallocHost(...), cudaMallocManaged(...),
    cudaMallocPitch(...), cudaMallocAsync(...), cudaHostAlloc(...),
    cudaHostRegister(...), cudaHostUnregister(...),
    cudaHostGetDevicePointer(...), cudaFree(...), cudaFreeHost(...),
    cudaFreeAsync(...), cudaMemcpy(...), cudaMemcpyAsync(...),
    cudaMemcpy2D(...), cudaMemcpy2DAsync(...), cudaMemcpyToSymbol(...),
    cudaMemcpyToSymbolAsync(...), cudaMemcpyFromSymbol(...),
    cudaMemcpyFromSymbolAsync(...), cudaMemcpyPeer(...),
    cudaMemcpyPeerAsync(...), cudaMemset(...), cudaMemsetAsync(...),
    cudaMemset2D(...), cudaMemGetInfo(...), cudaMemPrefetchAsync(...),
    cudaMemAdvise(...), cudaGetSymbolAddress(...), cudaGetLastError(...),
    cudaPeekAtLastError(...), cudaGetDevice(...), cudaSetDevice(...),
    cudaSetDeviceFlags(...), cudaGetDeviceCount(...),
    cudaGetDeviceProperties(...), cudaDeviceGetAttribute(...),
    cudaDeviceSynchronize(...), cudaDeviceReset(...), cudaDeviceSetLimit(...),
    cudaDeviceSetCacheConfig(...), cudaDeviceCanAccessPeer(...),
    cudaDeviceEnablePeerAccess(...), cudaDriverGetVersion(...),
    cudaRuntimeGetVersion(...), cudaStreamCreate(...),
    cudaStreamCreateWithFlags(...), cudaStreamCreateWithPriority(...),
    cudaStreamDestroy(...), cudaStreamSynchronize(...),
    cudaStreamWaitEvent(...), cudaStreamQuery(...), cudaEventCreate(...),
    cudaEventCreateWithFlags(...), cudaEventRecord(...),
    cudaEventSynchronize(...), cudaEventElapsedTime(...), cudaEventQuery(...),
    cudaEventDestroy(...), cudaFuncSetAttribute(...),
    cudaFuncGetAttributes(...), cudaFuncSetCacheConfig(...),
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(...),
    cudaOccupancyMaxPotentialBlockSize(...), cudaLaunchKernel(...),
    cudaLaunchCooperativeKernel(...), cudaProfilerStart(...),
    cudaProfilerStop(...);
