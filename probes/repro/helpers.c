/* What a reproducer may need. Each paragraph goes in only if the program names what it defines. */

/* A call that worked where the fault was seen must work here. */
static void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  printf("cannot run here: the call in line %d returned %d\n", line, status);
  fflush(stdout);
  _exit(77);
}
#define CHECK(call) check(call, __LINE__)

static int verdict(int right) {
  puts(right ? "ok" : "FAULT");
  fflush(stdout);
  _exit(right ? 0 : 1);
}

static void exited(void) {
  puts("the driver called exit()");
  verdict(0);
}

static int wrong_status(cl_int status, const char* right) {
  printf("got the status %d; right is %s\n", status, right);
  return verdict(0);
}

/* What a shell makes of a word, in which $HOME and the like stand for what is private. */
#include <wordexp.h>
static const char* expand(const char* word) {
  wordexp_t words;
  return wordexp(word, &words, 0) == 0 && words.we_wordc == 1 ? words.we_wordv[0] : word;
}

/* The dynamic linker reads its path only as a program starts. */
static void restart_with_libraries(const char* path, char** argv) {
  const char* current = getenv("LD_LIBRARY_PATH");
  if (current != NULL && strcmp(current, path) == 0) return;
  setenv("LD_LIBRARY_PATH", path, 1);
  execv("/proc/self/exe", argv);
}

/* Has ocl-icd, or Khronos's loader, load the driver that failed, where this machine has it. */
static void load_alone(const char* icd, const char* library) {
  if (access(icd, R_OK) != 0) return;
  setenv("OCL_ICD_VENDORS", icd, 1);
  setenv("OCL_ICD_FILENAMES", library, 1);
}

/* Names were recorded as text, so only their visible ASCII characters count. */
static int same_name(const char* one, const char* other) {
  for (;; ++one, ++other) {
    while (*one != 0 && (*one <= ' ' || *one > '~')) ++one;
    while (*other != 0 && (*other <= ' ' || *other > '~')) ++other;
    if (*one != *other || *one == 0) return *one == *other;
  }
}

/* The first device whose name holds `asked`. With none asked, the one of these names; of several
   like it, the one at `index`. */
static void choose(const char* asked, const char* platform_name, const char* device_name, int index,
                   cl_platform_id* platform, cl_device_id* device) {
  cl_platform_id platforms[32];
  cl_uint platform_count = 0;
  char name[1024] = "";
  char others[4096] = "";
  if (clGetPlatformIDs(32, platforms, &platform_count) != CL_SUCCESS) platform_count = 0;
  for (cl_uint p = 0; p < platform_count && p < 32; ++p) {
    cl_device_id devices[64];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count) != 0) continue;
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    const int is_its_platform = same_name(name, platform_name);
    for (cl_uint d = 0; d < count && d < 64; ++d, --index) {
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
      if (strlen(others) < 2048) strcat(strcat(others, "\n  "), name);
      const int fits = asked != NULL ? strstr(name, asked) != NULL
                                     : is_its_platform && same_name(name, device_name);
      if (fits && (*device == NULL || (asked == NULL && index == 0))) {
        *platform = platforms[p];
        *device = devices[d];
      }
    }
  }
  if (*device == NULL) {
    printf("cannot run here: there is no device \"%s\"\n", asked != NULL ? asked : device_name);
    if (others[0] != 0) printf("to use one of these, give a part of its name:%s\n", others);
    fflush(stdout);
    _exit(77);
  }
  clGetDeviceInfo(*device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  printf("on %s\n", name);
  fflush(stdout);
}

/* Writes a header, for one build, below a temporary folder that is the same for every build. */
#include <sys/stat.h>
static char folder[] = "/tmp/repro-XXXXXX";
static char made[32][256];
static int made_count;
static void put_file(const char* below, const char* content) {
  char path[256];
  if (made_count == 0) {
    const int is_new = strstr(folder, "XXXXXX") != NULL;
    CHECK((is_new ? mkdtemp(folder) != NULL : mkdir(folder, 0700) == 0) ? 0 : CL_INVALID_VALUE);
    strcpy(made[made_count++], folder);
  }
  for (const char* end = below; (end = strchr(end + 1, '/')) != NULL;) {
    snprintf(path, sizeof path, "%s%.*s", folder, (int)(end - below), below);
    if (mkdir(path, 0700) == 0) strcpy(made[made_count++], path);
  }
  snprintf(path, sizeof path, "%s%s", folder, below);
  strcpy(made[made_count++], path);
  FILE* file = fopen(path, "w");
  CHECK(file != NULL && fputs(content, file) >= 0 && fclose(file) == 0 ? 0 : CL_INVALID_VALUE);
}

static void remove_files(void) {
  while (made_count > 0) remove(made[--made_count]);
}

/* The options, with that folder in place of each @FOLDER@. */
static const char* in_folder(const char* options) {
  static char text[4096];
  text[0] = 0;
  for (const char* mark; (mark = strstr(options, "@FOLDER@")) != NULL; options = mark + 8) {
    strcat(strncat(text, options, (size_t)(mark - options)), folder);
  }
  return strcat(text, options);
}

/* Zeroed memory that starts `skew` bytes past a page boundary, with room on either side. */
static unsigned char* host(size_t size, size_t skew) {
  unsigned char* all = calloc(size + 4 * 4096, 1);
  CHECK(all == NULL ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS);
  return all + 2 * 4096 - (uintptr_t)all % 4096 + skew;
}

/* SplitMix64's words, lowest byte first. */
static void seeded(unsigned char* to, size_t size, uint64_t state) {
  for (size_t at = 0; at < size; at += 8) {
    uint64_t word = state += 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    for (size_t i = 0; i < 8; ++i) to[at + i] = (unsigned char)((word ^ word >> 31) >> 8 * i);
  }
}

static void hex(unsigned char* to, const char* digits) {
  for (; *digits != 0; digits += 2) {
    const char pair[] = {digits[0], digits[1], 0};
    *to++ = (unsigned char)strtoul(pair, NULL, 16);
  }
}

/* Continues the bytes that began `period` earlier. */
static void repeat(unsigned char* to, size_t size, size_t period) {
  for (; size > 0; --size, ++to) *to = *(to - period);
}

static void ignore(void) {}

static void await(cl_event event) {
  cl_int state = CL_QUEUED;
  while (state > CL_COMPLETE) {
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  }
}

/* The command waits for a user event. A driver that starts it would also run one that must not. */
static void require_held(cl_event event) {
  cl_int state = CL_COMPLETE;
  nanosleep(&(struct timespec){0, 20000000}, NULL);
  CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  if (state == CL_QUEUED || state == CL_SUBMITTED) return;
  puts("cannot run here: the driver does not hold a command back behind a user event");
  fflush(stdout);
  _exit(77);
}

static double half_value(cl_half bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -size : size;
}

static int same_bytes(const unsigned char* got, const char* right, size_t size) {
  printf("got");
  for (size_t i = 0; i < size; ++i) printf(" %02x", got[i]);
  printf("; right is");
  for (size_t i = 0; i < size; ++i) printf(" %02x", (unsigned char)right[i]);
  puts("");
  return memcmp(got, right, size) == 0;
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double stamp(cl_event event, cl_profiling_info name) {
  cl_ulong time = 0;
  CHECK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
  return (double)time;
}

/* Sends standard output to a file, until `diverted` shows it. */
static int terminal;
static FILE* divert(void) {
  FILE* file = tmpfile();
  CHECK(file == NULL ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS);
  terminal = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  return file;
}

static const char* diverted(FILE* file) {
  static char text[1 << 16];
  fflush(stdout);
  dup2(terminal, STDOUT_FILENO);
  if (pread(fileno(file), text, sizeof text - 1, 0) >= 0) printf("got %s", text);
  return text;
}
