# libelf is linked statically, with the compressors that it names: clvet must start whatever
# LD_LIBRARY_PATH holds. The shared library serves where a distribution has no archive.
find_path(ELF_INCLUDE_DIR gelf.h REQUIRED)
find_library(ELF_LIBRARY NAMES libelf.a elf REQUIRED)
set(elf_libraries "${ELF_LIBRARY}")
foreach(compressor z zstd)
  find_library(ELF_${compressor}_ARCHIVE lib${compressor}.a)
  if(ELF_${compressor}_ARCHIVE)
    list(APPEND elf_libraries "${ELF_${compressor}_ARCHIVE}")
  endif()
endforeach()

clvet_library(clvet_system LINKS clvet_report ${elf_libraries})
target_include_directories(clvet_system SYSTEM PRIVATE "${ELF_INCLUDE_DIR}")
target_compile_definitions(clvet_system PRIVATE CLVET_TRIPLET="${CLVET_TRIPLET}")
