"""Write a program of a given shape and size: programs.py SHAPE SIZE"""

import sys

START = "__global__ void k(float *v, int n) {\n  float x = v[threadIdx.x];\n"
FAULT = "  if (x > 0) __syncthreads();\n  v[0] = 0;\n}\n"


def ternaries(size):
    return START + "  v[0] = " + "".join(f"x < {i} ? {i % 7}.f : " for i in range(size)) + "0;\n}\n"


def lines(size):
    body = "".join(f"  float a{i} = v[{i}] * x; x += a{i};\n" for i in range(size))
    return START + body + "  v[0] = x > v[1] ? x : v[1];\n}\n"


def branches(size):
    body = "".join(f"  float a{i} = 0; if (x > v[{i}]) a{i} = n; x += a{i};\n" for i in range(size))
    return START + body + "  v[0] = x;\n}\n"


def accesses(size):
    """Reads of one shared cell and writes of each thread's own, between two barriers."""
    body = "".join(f"  x += all[{i % 4}]; own[threadIdx.x] = x;\n" for i in range(size // 2))
    return START + "  __shared__ float all[4], own[256];\n" + body + "}\n"


def races(size):
    body = "".join(
        f"  s[threadIdx.x] = x + {i};\n  x *= s[threadIdx.x ^ 32];\n" for i in range(size // 2)
    )
    return START + "  __shared__ float s[256];\n" + body + "}\n"


def calls(size):
    text = "__device__ void f0(float x) { if (x > 0) __syncthreads(); }\n"
    text += "".join(f"__device__ void f{i + 1}(float x) {{ f{i}(x + 1); }}\n" for i in range(size))
    return text + START + f"  f{size}(x);\n  v[0] = 0;\n}}\n"


def fan_out(size):
    text = "__device__ void f0(int &n) { if (n) n += 3; }\n"
    text += "".join(
        f"__device__ void f{i + 1}(int &n) {{ f{i}(n); f{i}(n); }}\n" for i in range(size)
    )
    return text + START + f"  f{size}(n);\n" + FAULT


def kernels(size):
    """Many kernels that each take much work, and a faulty one after them."""
    text = fan_out(8).split(START)[0]
    text += "".join(f"__global__ void k{i}(int n) {{ f8(n); }}\n" for i in range(size))
    return text + START + FAULT


def macros(size):
    text = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(size))
    return f"#define M0\n{text}M{size}\n"


if __name__ == "__main__":
    print(globals()[sys.argv[1].replace("-", "_")](int(sys.argv[2])), end="")
