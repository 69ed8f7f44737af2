# shellcheck shell=bash
# numba's cache is keyed on the processor, and Binder builds on one host and runs on another. So
# both name the same one: x86-64-v3, which has the AVX2 instructions that the sampler is fast with.
# A host without them is left to compile for itself.
if grep -qw avx2 /proc/cpuinfo; then
  export NUMBA_CPU_NAME=x86-64-v3 NUMBA_CPU_FEATURES=
fi
