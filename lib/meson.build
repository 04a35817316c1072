fmt = dependency('fmt', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')
deflate = dependency('zlib-ng', include_type: 'system')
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
    'capture/finger_finder.cpp',
    'core/block.cpp',
    'core/file.cpp',
    'core/grid.cpp',
    'core/labels.cpp',
    'core/maps.cpp',
    'core/overlay.cpp',
    'core/pixel_loop.cpp',
    'core/property.cpp',
    'core/random.cpp',
    'core/resample.cpp',
    'core/roi.cpp',
    'core/sample.cpp',
    'core/warp.cpp',
    'dataset/annotation.cpp',
    'dataset/folder_store.cpp',
    'dataset/manifest.cpp',
    'dataset/png.cpp',
    'dataset/record.cpp',
    'dataset/shard_store.cpp',
    'dataset/sheet.cpp',
    'dataset/store.cpp',
    'dataset/tar.cpp',
    'dataset/workspace.cpp',
    'dataset/writer.cpp',
    'evaluate/distance.cpp',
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
  dependencies: [fmt, json, threads, opencv, deflate, dependency('libarchive'), dependency('pugixml')],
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
  cpp_args: '-DVEIN_MODELS_FROM_LIBDIR="@0@"'.format(fs.relative_to(models_dir, get_option('libdir'))),
  dependencies: [vein, opencv, deflate, torch, dependency('dl')],
  install: true,
)
vein_torch = declare_dependency(link_with: libvein_torch, dependencies: vein)
