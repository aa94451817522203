/* Appends "SECONDS THREADS KERNEL" to the file named by LAUNCH_LOG for each CUDA kernel that runs,
   those of libraries included. The driver loads it from CUDA_INJECTION64_PATH. */
#include <cupti.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int file;

static void CUPTIAPI lend(uint8_t** buffer, size_t* size, size_t* most_records) {
  *size = 1 << 20;
  *buffer = malloc(*size);
  *most_records = 0;
}

static void CUPTIAPI take_back(CUcontext context, uint32_t stream, uint8_t* buffer, size_t size,
                               size_t used) {
  (void)context, (void)stream, (void)size;
  CUpti_Activity* record = NULL;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    const CUpti_ActivityKernel9* kernel = (const CUpti_ActivityKernel9*)record;
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || kernel->end == 0) continue;
    const long long blocks = 1LL * kernel->gridX * kernel->gridY * kernel->gridZ;
    dprintf(file, "%.9f %lld %s\n", (kernel->end - kernel->start) * 1e-9,
            blocks * kernel->blockX * kernel->blockY * kernel->blockZ, kernel->name);
  }
  free(buffer);
}

static void flush(void) { cuptiActivityFlushAll(0); }

/* A probe may be killed once it has answered. */
static void* keep_flushing(void* nothing) {
  for (; usleep(20000) == 0; flush()) {
  }
  return nothing;
}

int InitializeInjection(void) {
  pthread_t thread;
  file = open(getenv("LAUNCH_LOG"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  return file >= 0 && cuptiActivityRegisterCallbacks(lend, take_back) == CUPTI_SUCCESS &&
         cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == CUPTI_SUCCESS &&
         atexit(flush) == 0 && pthread_create(&thread, NULL, keep_flushing, NULL) == 0;
}
