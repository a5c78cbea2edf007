#pragma once

typedef struct curandStateXORWOW {
  unsigned Words[12];
} curandState, curandState_t, curandStateXORWOW_t;
typedef struct curandStatePhilox4_32_10 {
  unsigned Words[16];
} curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a {
  unsigned Words[12];
} curandStateMRG32k3a_t;

template <class State>
void curand_init(unsigned long long, unsigned long long, unsigned long long,
                 State *);
template <class State> unsigned curand(State *);
template <class State> float curand_uniform(State *);
template <class State> float curand_normal(State *);
template <class State> float4 curand_uniform4(State *);
template <class State> double curand_uniform_double(State *);
template <class State> double curand_normal_double(State *);
