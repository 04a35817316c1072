fmt = dependency('fmt', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')
deflate = dependency('zlib-ng', include_type: 'system')
glib = dependency('glib-2.0', include_type: 'system')
threads = dependency('threads')

# OpenCV's pkg-config file names every module; we link the three that we use.
opencv = [dependency('opencv4', include_type: 'system').partial_dependency(compile_args: true, includes: true)]
foreach module : ['core', 'imgproc', 'imgcodecs']
  opencv += cpp.find_library('opencv_' + module)
endforeach

# Meson's CMake lookup drops torch_cpu. Thread counts are set through the OpenMP library that LibTorch uses.
torch = [cpp.find_library('torch_cpu'), cpp.find_library('c10'), cpp.find_library('gomp')]

libvein = shared_library(
  'vein',
  files(
    'capture/captures.cpp',
    'capture/edges.cpp',
    'capture/extraction.cpp',
    'capture/finger_finder.cpp',
    'capture/normalisation.cpp',
    'capture/quality.cpp',
    'capture/selector.cpp',
    'capture/tissue.cpp',
    'core/block.cpp',
    'core/file.cpp',
    'core/grid.cpp',
    'core/json_file.cpp',
    'core/labels.cpp',
    'core/maps.cpp',
    'core/overlay.cpp',
    'core/pixel_loop.cpp',
    'core/plot.cpp',
    'core/property.cpp',
    'core/random.cpp',
    'core/resample.cpp',
    'core/roi.cpp',
    'core/sample.cpp',
    'core/shipped.cpp',
    'core/warp.cpp',
    'dataset/annotation.cpp',
    'dataset/annotation_reader.cpp',
    'dataset/catalogue.cpp',
    'dataset/enrolment.cpp',
    'dataset/folder_names.cpp',
    'dataset/folder_store.cpp',
    'dataset/image_file.cpp',
    'dataset/layouts.cpp',
    'dataset/list_file.cpp',
    'dataset/listing.cpp',
    'dataset/manifest.cpp',
    'dataset/plain_folders.cpp',
    'dataset/png.cpp',
    'dataset/reader.cpp',
    'dataset/record.cpp',
    'dataset/shard_store.cpp',
    'dataset/sheet.cpp',
    'dataset/store.cpp',
    'dataset/syncer.cpp',
    'dataset/tar.cpp',
    'dataset/text.cpp',
    'dataset/workspace.cpp',
    'dataset/writer.cpp',
    'evaluate/comparison.cpp',
    'evaluate/distance.cpp',
    'evaluate/matchers.cpp',
    'evaluate/protocol.cpp',
    'evaluate/rates.cpp',
    'evaluate/report.cpp',
    'evaluate/scores.cpp',
    'evaluate/study.cpp',
    'evaluate/vein_extractors.cpp',
    'flow/dense_sift.cpp',
    'flow/learner.cpp',
    'flow/propagation.cpp',
    'flow/sampling.cpp',
    'flow/sift_flow.cpp',
    'flow/variations.cpp',
    'flow/virtual_samples.cpp',
    'perturb/blur.cpp',
    'perturb/canvas.cpp',
    'perturb/convolve.cpp',
    'perturb/family.cpp',
    'perturb/geometric.cpp',
    'perturb/icdg.cpp',
    'perturb/photometric.cpp',
    'perturb/pose.cpp',
    'topology/anatomy.cpp',
    'topology/finger.cpp',
    'topology/lsystem.cpp',
    'topology/posed_finger.cpp',
    'topology/raster.cpp',
    'topology/turtle.cpp',
  ),
  cpp_args: '-DVEIN_MODELS_FROM_LIBDIR="@0@"'.format(fs.relative_to(models_dir, get_option('libdir'))),
  dependencies: [fmt, json, threads, opencv, deflate, glib, dependency('libarchive'), dependency('pugixml'), dependency('dl')],
  install: true,
)
vein = declare_dependency(link_with: libvein, include_directories: '.', dependencies: [fmt, json, threads])

# Loading LibTorch takes far longer than all the rest, so what needs it stands apart.
libvein_torch = shared_library(
  'vein-torch',
  files(
    'render/absorption.cpp',
    'render/adam.cpp',
    'render/batch.cpp',
    'render/closed_form.cpp',
    'render/discriminator.cpp',
    'render/examples.cpp',
    'render/gan.cpp',
    'render/generator.cpp',
    'render/lighting.cpp',
    'render/losses.cpp',
    'render/model.cpp',
    'render/renderer.cpp',
    'render/safetensors.cpp',
    'render/threads.cpp',
    'render/training.cpp',
    'render/translate.cpp',
    'render/weights.cpp',
  ),
  dependencies: [vein, opencv, deflate, torch],
  install: true,
)
vein_torch = declare_dependency(link_with: libvein_torch, dependencies: vein)
