# `./run test` builds these and runs them through test_googletest_programs.py.

# clang-tidy looks for its settings beside the unity sources.
fs.copyfile('.clang-tidy')

gtest = dependency('gtest', include_type: 'system', required: false, disabler: true)
gtest_main = dependency('gtest_main', include_type: 'system', required: false, disabler: true)
rapidcheck = cpp.find_library('rapidcheck', required: false, disabler: true)

# The benchmarks use these too, so they are optimised as the library is, but kept scalar.
reference = declare_dependency(
  link_with: static_library(
    'reference',
    'reference/distance.cpp',
    'reference/scalar_flow.cpp',
    cpp_args: '-fno-tree-vectorize',
    dependencies: [vein, opencv],
    build_by_default: false,
  ),
  include_directories: '.',
  dependencies: vein,
)

parsers = declare_dependency(
  link_with: static_library(
    'parsers',
    'fuzz/parsers.cpp',
    override_options: ['optimization=1'],
    dependencies: [vein_tools, xml],
    build_by_default: false,
  ),
  dependencies: vein_tools,
)
# Only Clang can link it; tests/trials does that.
executable('fuzzer', 'fuzz/fuzzer.cpp', dependencies: parsers, link_args: '-fsanitize=fuzzer', build_by_default: false)

injector = shared_module('injector', 'faults/injector.cpp', dependencies: dependency('dl'), build_by_default: false)

released = '-DVEIN_RELEASED="@0@"'.format(meson.current_source_dir() / 'released')
unit_tests = executable(
  'unit_tests',
  files(
    'fuzz/parsers_test.cpp',
    'lib/audit/quality_and_similarity_test.cpp',
    'lib/base/random_and_properties_test.cpp',
    'lib/capture/extraction_test.cpp',
    'lib/capture/selector_test.cpp',
    'lib/capture/training_record_test.cpp',
    'lib/dataset/attributes_test.cpp',
    'lib/dataset/writer_test.cpp',
    'reference/distance_test.cpp',
    'lib/evaluate/matchers_and_rates_test.cpp',
    'lib/flow/sift_flow_test.cpp',
    'lib/image/warp_test.cpp',
    'lib/match/dense_test.cpp',
    'lib/network/graph_test.cpp',
    'lib/perturb/optics_test.cpp',
    'lib/perturb/pose_test.cpp',
    'lib/perturb/trigger_test.cpp',
    'lib/recognise/recogniser_test.cpp',
    'lib/render/model_test.cpp',
    'lib/render/renderer_test.cpp',
    'lib/render/training_test.cpp',
    'lib/sample/labels_test.cpp',
    'lib/sampling/epoch_test.cpp',
    'lib/topology/growth_test.cpp',
  ),
  cpp_args: released,
  override_options: ['optimization=1'],
  dependencies: [parsers, reference, opencv, torch, gtest_main, rapidcheck],
  build_by_default: false,
)

harness = declare_dependency(
  link_whole: static_library(
    'harness',
    'gst/harness.cpp',
    override_options: ['optimization=1'],
    dependencies: [support, opencv, gtest],
    build_by_default: false,
  ),
  dependencies: [support, opencv, gtest, dependency('gstreamer-app-1.0'), analytics],
)

element_suites = declare_dependency(
  link_whole: static_library(
    'element_suites',
    files(
      'gst/camera_test.cpp',
      'gst/contract_test.cpp',
      'gst/filter_test.cpp',
      'gst/labels_test.cpp',
      'gst/ordered_queue_test.cpp',
      'gst/source_test.cpp',
      'gst/veinmix_test.cpp',
    ),
    override_options: ['optimization=1'],
    dependencies: harness.partial_dependency(includes: true, compile_args: true),
    build_by_default: false,
  ),
  dependencies: harness,
)
element_tests = executable('element_tests', dependencies: element_suites, build_by_default: false)
executable(
  'sanitized_tests',
  'gst/sanitizers.cpp',
  dependencies: [element_suites, dependency('dl')],
  export_dynamic: true,
  build_by_default: false,
)

gpu_programs = [element_tests]
if nvcc.found()
  # It takes the driver's place when it is preloaded.
  gpu_programs += shared_library(
    'cuda',
    files('cuda/driver_double.cpp', 'cuda/host_kernels.cpp', 'cuda/unused_calls.cpp'),
    soversion: 1,
    override_options: ['optimization=2', 'unity=off'],
    dependencies: [vein.partial_dependency(includes: true, compile_args: true), cuda_headers],
    build_by_default: false,
  )
  gpu_programs += executable(
    'gpu_tests',
    'cuda/gpu_test.cpp',
    override_options: ['optimization=1'],
    dependencies: [harness, vein_tools, torch, gstreamer_cuda],
    build_by_default: false,
  )
endif

alias_target('test-programs', unit_tests, gpu_programs, injector, element_reference)
