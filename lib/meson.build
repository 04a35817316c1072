fmt = dependency('fmt', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')
deflate = dependency('zlib-ng', method: 'pkg-config', include_type: 'system', required: false, allow_fallback: false)
if not deflate.found()
  # Meson would give one file's instruction set to all of them, so this is its plain C, which is slower.
  cmake = import('cmake')
  zlib_ng = cmake.subproject_options()
  zlib_ng.add_cmake_defines(
    {'WITH_OPTIM': false, 'BUILD_SHARED_LIBS': false, 'ZLIB_ENABLE_TESTS': false, 'CMAKE_POSITION_INDEPENDENT_CODE': true},
  )
  zlib_ng.set_override_option('unity', 'off')
  zlib_ng.set_install(false)
  deflate = cmake.subproject('zlib-ng', options: zlib_ng).dependency('zlib')
endif
eigen = dependency('eigen3', include_type: 'system')
glib = dependency('glib-2.0', include_type: 'system')
xml = dependency('pugixml', include_type: 'system')
threads = dependency('threads')

# OpenCV's pkg-config file names every module; we link those that we use.
opencv = [dependency('opencv4', include_type: 'system').partial_dependency(compile_args: true, includes: true)]
foreach module : ['core', 'imgproc', 'imgcodecs']
  opencv += cpp.find_library('opencv_' + module)
endforeach

# Meson's CMake lookup drops torch_cpu. Thread counts are set through the OpenMP library that LibTorch uses.
torch_dir = get_option('torch_dir')
torch_libraries = torch_dir == '' ? [] : [torch_dir / 'lib']
torch = [cpp.find_library('gomp')]
foreach name : ['torch_cpu', 'c10']
  torch += cpp.find_library(name, dirs: torch_libraries)
endforeach
# From version 18 on, Clang names some templates otherwise than the GCC that built LibTorch.
torch += declare_dependency(compile_args: cpp.get_supported_arguments('-fclang-abi-compat=17'))
if torch_dir != ''
  torch += declare_dependency(compile_args: '-isystem' + torch_dir / 'include')
endif
# Nothing of it is called by name, but it must be there before LibTorch first asks whether it has CUDA.
# It is one argument, because Meson would move the library out from between the others.
torch_cuda = cpp.find_library('torch_cuda', dirs: torch_libraries, required: false)
if torch_cuda.found() and nvcc.found()
  torch += declare_dependency(
    link_args: ['-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state'] + (torch_dir == '' ? [] : ['-L' + torch_dir / 'lib']),
  )
endif

vein_needs = [fmt, json, threads, eigen, opencv, deflate, glib, dependency('libarchive'), xml, dependency('dl')]

# These handle files, text and settings, and no pixels. Light optimisation halves their time to compile.
bookkeeping = static_library(
  'vein-bookkeeping',
  files(
    'base/file.cpp',
    'base/json_file.cpp',
    'base/property.cpp',
    'base/revision.cpp',
    'base/shipped.cpp',
    'base/text.cpp',
    'base/threads.cpp',
    'base/value_ranges.cpp',
    'capture/extractor.cpp',
    'capture/input_kind.cpp',
    'capture/name_check.cpp',
    'capture/training_record.cpp',
    'cuda/kernel_numbers.cpp',
    'dataset/annotation.cpp',
    'dataset/annotation_reader.cpp',
    'dataset/attributes.cpp',
    'dataset/catalogue.cpp',
    'dataset/compatibility.cpp',
    'dataset/csv.cpp',
    'dataset/enrolment.cpp',
    'dataset/folder_names.cpp',
    'dataset/folder_store.cpp',
    'dataset/layouts.cpp',
    'dataset/list_file.cpp',
    'dataset/listing.cpp',
    'dataset/manifest.cpp',
    'dataset/message.cpp',
    'dataset/plain_folders.cpp',
    'dataset/removal.cpp',
    'dataset/roi_reader.cpp',
    'dataset/shard_store.cpp',
    'dataset/store.cpp',
    'dataset/syncer.cpp',
    'dataset/tar.cpp',
    'dataset/workspace.cpp',
    'dataset/writer.cpp',
    'flow/learner.cpp',
    'flow/variations.cpp',
    'match/enrolment_check.cpp',
    'match/gallery.cpp',
    'match/identification.cpp',
    'match/template_cache.cpp',
    'network/safetensors.cpp',
    'render/measured_rig.cpp',
    'render/model.cpp',
    'report/files.cpp',
    'report/plot.cpp',
    'report/table.cpp',
    'scanner/scanner.cpp',
  ),
  cpp_args: '-DVEIN_INSTALLED_MODELS="@0@"'.format(fs.relative_to(prefix / models_dir, prefix / private_dir)),
  override_options: ['optimization=1', 'unity_size=17'],
  dependencies: vein_needs,
)

libvein = shared_library(
  'vein',
  files(
    'base/checksum.cpp',
    'base/random.cpp',
    'capture/blank.cpp',
    'capture/extraction.cpp',
    'capture/finder.cpp',
    'capture/finder_maps.cpp',
    'capture/finder_network.cpp',
    'capture/found_overlay.cpp',
    'capture/likeness.cpp',
    'capture/lying_finger.cpp',
    'capture/normalisation.cpp',
    'capture/outline_refinement.cpp',
    'capture/outside.cpp',
    'capture/quality.cpp',
    'capture/selector.cpp',
    'dataset/bit_depth.cpp',
    'dataset/image_file.cpp',
    'dataset/png.cpp',
    'dataset/reader.cpp',
    'dataset/record.cpp',
    'dataset/sheet.cpp',
    'evaluate/threshold.cpp',
    'flow/dense_sift.cpp',
    'flow/propagation.cpp',
    'flow/sampling.cpp',
    'flow/sift_flow.cpp',
    'flow/virtual_samples.cpp',
    'image/block.cpp',
    'image/convolve.cpp',
    'image/device.cpp',
    'image/geometry.cpp',
    'image/grid.cpp',
    'image/perceptual_hash.cpp',
    'image/pixel_loop.cpp',
    'image/resample.cpp',
    'image/opencv.cpp',
    'image/warp.cpp',
    'match/dense_matcher.cpp',
    'match/dense_network.cpp',
    'match/dense_search.cpp',
    'network/graph.cpp',
    'network/host_network.cpp',
    'perturb/blur.cpp',
    'perturb/canvas.cpp',
    'perturb/geometric.cpp',
    'perturb/icdg.cpp',
    'perturb/operator_group.cpp',
    'perturb/photometric.cpp',
    'perturb/pose.cpp',
    'render/absorption.cpp',
    'render/background.cpp',
    'render/closed_form.cpp',
    'render/lighting.cpp',
    'sample/deferred_picture.cpp',
    'sample/labels.cpp',
    'sample/maps.cpp',
    'sample/overlay.cpp',
    'sample/pen.cpp',
    'sample/roi.cpp',
    'sample/sample.cpp',
    'sampling/class_id_map.cpp',
    'sampling/epoch_sampler.cpp',
    'sampling/identity_index.cpp',
    'sampling/order.cpp',
    'sampling/shares.cpp',
    'topology/anatomy.cpp',
    'topology/correspondence.cpp',
    'topology/finger.cpp',
    'topology/framing.cpp',
    'topology/lsystem.cpp',
    'topology/posed_finger.cpp',
    'topology/raster.cpp',
    'topology/turtle.cpp',
    'topology/vessel_graph.cpp',
  ),
  link_whole: bookkeeping,
  override_options: ['unity_size=15'],
  dependencies: vein_needs,
  kwargs: installed_in['private'],
)
vein = declare_dependency(link_with: libvein, include_directories: '.', dependencies: [fmt, json, threads])

# Loading LibTorch takes far longer than all the rest, so what needs it stands apart.
libvein_render = shared_library(
  'vein-render',
  files(
    'network/threads.cpp',
    'network/torch_device.cpp',
    'network/weights.cpp',
    'render/generator.cpp',
    'render/renderer.cpp',
    'render/style_network.cpp',
  ),
  dependencies: [vein, opencv, torch, dependency('dl')],
  kwargs: installed_in['private'],
)
vein_render = declare_dependency(link_with: libvein_render, dependencies: vein)

# Training, evaluation, audit and export. No element needs them.
libvein_tools = shared_library(
  'vein-tools',
  files(
    'audit/audit.cpp',
    'audit/findings.cpp',
    'audit/image_quality.cpp',
    'audit/label_checks.cpp',
    'audit/page.cpp',
    'audit/sections.cpp',
    'audit/set_summary.cpp',
    'audit/several_fingers.cpp',
    'audit/similarity.cpp',
    'evaluate/arm_comparison.cpp',
    'evaluate/arm_report.cpp',
    'evaluate/comparison.cpp',
    'evaluate/copies.cpp',
    'evaluate/evaluation.cpp',
    'evaluate/matchers.cpp',
    'evaluate/open_set.cpp',
    'evaluate/pairs.cpp',
    'evaluate/rates.cpp',
    'evaluate/report.cpp',
    'evaluate/score_file.cpp',
    'evaluate/scores.cpp',
    'evaluate/split.cpp',
    'evaluate/vein_extractors.cpp',
    'experiment/named_matcher.cpp',
    'experiment/pretrainers.cpp',
    'experiment/protocol.cpp',
    'experiment/set_evaluation.cpp',
    'experiment/test_set.cpp',
    'experiment/test_set_evaluator.cpp',
    'experiment/trainer.cpp',
    'export/matcher.cpp',
    'export/models.cpp',
    'export/writer.cpp',
    'finder/distractions.cpp',
    'finder/examples.cpp',
    'finder/scenes.cpp',
    'finder/training.cpp',
    'network/adam.cpp',
    'network/checkpoint.cpp',
    'network/heap.cpp',
    'network/torch_network.cpp',
    'recognise/arcface.cpp',
    'recognise/calibration.cpp',
    'recognise/dense_batch.cpp',
    'recognise/dense_trainer.cpp',
    'recognise/examples.cpp',
    'recognise/model.cpp',
    'recognise/recogniser.cpp',
    'recognise/resnet.cpp',
    'recognise/resnet_trainer.cpp',
    'recognise/training.cpp',
    'render/batch.cpp',
    'render/captures.cpp',
    'render/discriminator.cpp',
    'render/examples.cpp',
    'render/gan.cpp',
    'render/losses.cpp',
    'render/range_fit.cpp',
    'render/rig_fit.cpp',
    'render/training.cpp',
    'render/translate.cpp',
  ),
  dependencies: [vein_render, eigen, opencv, torch, glib, cpp.find_library('opencv_quality'), xml, dependency('dl')],
  kwargs: installed_in['private'],
)
vein_tools = declare_dependency(link_with: libvein_tools, dependencies: vein_render)

# What needs CUDA is loaded only when a GPU is asked for, so the rest is the same in every build.
if nvcc.found()
  architectures = []
  foreach number : get_option('gpus')
    architectures += '-gencode=arch=compute_@0@,code=sm_@0@'.format(number)
  endforeach
  architectures += '-gencode=arch=compute_@0@,code=compute_@0@'.format(get_option('gpus')[-1])
  kernels = custom_target(
    input: 'cuda/kernels.cu',
    output: 'vein-kernels.fatbin',
    depfile: 'vein-kernels.d',
    command: [
      nvcc,
      ['--fatbin', '-std=c++20', '--expt-relaxed-constexpr', '--threads=2', '--Werror=all-warnings'],
      # A view of constant pixels converts to itself.
      '--diag-suppress=554',
      # As on the CPU, no fused multiply-adds.
      '--fmad=false',
      '--compiler-bindir=' + cpp.cmd_array()[-1],
      '-I' + meson.current_source_dir(),
      ['-isystem', json.get_variable('includedir'), '-isystem', fmt.get_variable('includedir')],
      architectures,
      ['-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'],
    ],
    install: true,
    install_dir: private_dir,
  )
  generator_parts += kernels
  generator_parts += shared_module(
    'vein-cuda',
    files('cuda/batch.cpp', 'cuda/driver.cpp', 'cuda/gpu.cpp', 'cuda/launcher.cpp', 'cuda/pool.cpp', 'cuda/profile.cpp'),
    dependencies: [vein, cuda_headers, dependency('dl')],
    kwargs: installed_in['private'],
  )
endif
