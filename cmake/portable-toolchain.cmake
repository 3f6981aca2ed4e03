# Builds for glibc 2.28 with the compiler and the libraries that scripts/dist/toolchain.sh installs.
# KEYWAY_TOOLCHAIN is the folder that it made, which is named after the processor.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KEYWAY_TOOLCHAIN)
cmake_path(GET KEYWAY_TOOLCHAIN FILENAME CMAKE_SYSTEM_PROCESSOR)
set(CMAKE_SYSTEM_NAME Linux)

set(triplet ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${KEYWAY_TOOLCHAIN}/compiler/bin/${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${KEYWAY_TOOLCHAIN}/compiler/bin/${triplet}-g++)
set(CMAKE_SYSROOT ${KEYWAY_TOOLCHAIN}/compiler/${triplet}/sysroot)

# The install runs the command, which writes its own man pages.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR env)
else()
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR} -L ${CMAKE_SYSROOT})
endif()
set(KEYWAY_BUNDLED_LIBRDKAFKA ${CMAKE_SYSROOT}/usr/lib/librdkafka.so.1)

# Nothing of the machine that builds may enter the result.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(PKG_CONFIG_ARGN --static)

# Before glibc 2.34, threads and dlopen are in libraries of their own.
set(CMAKE_C_STANDARD_LIBRARIES "-pthread -ldl")
set(CMAKE_CXX_STANDARD_LIBRARIES "-pthread -ldl")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-static-libstdc++ -static-libgcc -Wl,--as-needed,--gc-sections,--enable-new-dtags,-z,relro")
# A plugin must name each library that it needs, because its host may not have loaded them.
set(CMAKE_MODULE_LINKER_FLAGS_INIT "-Wl,--no-undefined,-z,relro")
