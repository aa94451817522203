// One link in a chain of libraries: the function NAME, which calls NEXT in the next library.
#ifdef NEXT
extern "C" int NEXT();
#endif

extern "C" int NAME() {
#if defined(CRASHES)
  __builtin_trap();
#elif defined(NEXT)
  return NEXT();
#else
  return 0;
#endif
}
