# The CUDA compiler and its headers, which VEIN_ENV=cuda and VEIN_ENV=nvcc add.
name: gst-vein-nvcc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvcc-impl=13.0
  - cuda-cuobjdump=13.0
