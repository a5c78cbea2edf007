// Configures the headers of a build for the host as one for CUDA.
#define AMREX_SPACEDIM 3
#define BL_SPACEDIM 3
#define AMREX_USE_GPU
#define AMREX_USE_CUDA
#define AMREX_GPU_MAX_THREADS 256
#define BL_NO_FORT
#define AMREX_USE_FLOAT
#define BL_USE_FLOAT
