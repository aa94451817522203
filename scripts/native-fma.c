/* The multiply-adds a second that this machine's processors reach with no OpenCL in between.
 * compare-peers builds it with -DSCALAR=float or double, and passes the number of threads. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum { chains = 12, rounds = 20 * 1000 * 1000, runs = 7 };

typedef SCALAR vector __attribute__((vector_size(VECTOR_BYTES)));

/* Volatile, so that the compiler neither knows the operands nor drops the results. */
static volatile SCALAR factor = -1, term = 3;

static void* multiply_add(void* unused) {
  const SCALAR a = factor, b = term;
  vector x[chains];
  for (int chain = 0; chain < chains; ++chain) x[chain] = (vector){0} + term * (SCALAR)chain;
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (int chain = 0; chain < chains; ++chain) x[chain] = x[chain] * a + b;
  }
  volatile vector kept = {0};
  for (int chain = 0; chain < chains; ++chain) kept += x[chain];
  return unused;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Prints each run's FLOP/s. */
int main(int count, char** arguments) {
  const int threads = count == 2 ? atoi(arguments[1]) : 0;
  if (threads < 1) return 2;
  pthread_t workers[threads];
  for (int run = 0; run < runs; ++run) {
    const double start = now();
    for (int i = 0; i < threads; ++i) {
      if (pthread_create(&workers[i], NULL, multiply_add, NULL) != 0) return 1;
    }
    for (int i = 0; i < threads; ++i) pthread_join(workers[i], NULL);
    const double lanes = sizeof(vector) / sizeof(SCALAR);
    printf("%g\n", 2 * lanes * chains * rounds * threads / (now() - start));
  }
  return 0;
}
