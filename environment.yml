# `./run` installs the first part, and each later one when a command needs it.
name: gst-vein
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Part 1: the elements and `vein`
  - cxx-compiler
  - meson
  - ninja
  - pkg-config
  - ccache
  - gstreamer=1.28
  - gst-plugins-base=1.28
  - gst-plugins-good=1.28
  - gst-plugins-bad=1.28
  - libtorch=2.10=cpu_mkl*
  - libopencv=4.13=headless*
  - eigen
  - zlib-ng
  - libarchive
  - pugixml
  - nlohmann_json
  - cli11
  - fmt
  - indicators
  - zlib
  - expat
  - libgl-devel
  - libegl-devel
  - python=3.12
  - nanobind
  # Part 2: the Python package, and what the manual's programs import
  - numpy
  - pytorch=2.10=cpu_mkl*
  - distributed
  - pip
  - py-opencv=4.13
  - torchdata
  - torchvision
  - pytorch-lightning
  - accelerate
  - safetensors
  - webdataset
  - pillow
  - onnxruntime=*=*cpu*
  # Part 3: tests, benchmarks and lint
  - gtest
  - rapidcheck
  - pytest
  - pytest-xdist
  - scipy
  - pydantic
  - pyyaml
  - clang-tools=22
  - clang=22
  - ruff
  - mypy
