// The macros of HIP that the analysis needs in a form of its own, with ROCm
// too.
#pragma once

#undef hipThreadIdx_x
#define hipThreadIdx_x threadIdx.x
#undef hipThreadIdx_y
#define hipThreadIdx_y threadIdx.y
#undef hipThreadIdx_z
#define hipThreadIdx_z threadIdx.z
#undef hipBlockIdx_x
#define hipBlockIdx_x blockIdx.x
#undef hipBlockIdx_y
#define hipBlockIdx_y blockIdx.y
#undef hipBlockIdx_z
#define hipBlockIdx_z blockIdx.z
#undef hipBlockDim_x
#define hipBlockDim_x blockDim.x
#undef hipBlockDim_y
#define hipBlockDim_y blockDim.y
#undef hipBlockDim_z
#define hipBlockDim_z blockDim.z
#undef hipGridDim_x
#define hipGridDim_x gridDim.x
#undef hipGridDim_y
#define hipGridDim_y gridDim.y
#undef hipGridDim_z
#define hipGridDim_z gridDim.z

// A launch is a function if the source defines HIP_TEMPLATE_KERNEL_LAUNCH,
// which it does after this header.
#undef hipLaunchKernelGGL
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipLaunchKernelGGL(Kernel, dim3, dim3, size_t, hipStream_t, Arguments...);
#define hipLaunchKernelGGL __warplint_pick(HIP_TEMPLATE_KERNEL_LAUNCH)
#define __warplint_pick(Setting) __warplint_paste(Setting)
#define __warplint_paste(Setting) __warplint_launch_##Setting
#define __warplint_launch_ hipLaunchKernelGGL
#define __warplint_launch_1 hipLaunchKernelGGL
#define __warplint_launch_HIP_TEMPLATE_KERNEL_LAUNCH(Kernel, ...)              \
  __warplint_chevrons((Kernel), __VA_ARGS__)
#define __warplint_chevrons(Kernel, Grid, Block, Bytes, Stream, ...)           \
  do {                                                                         \
    Kernel<<<(Grid), (Block), (Bytes), (Stream)>>>(__VA_ARGS__);               \
  } while (0)
