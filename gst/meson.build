gstreamer = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0', 'gstreamer-allocators-1.0']
  # Stock elements hand their transforms to metas from 1.28 on.
  gstreamer += dependency(name, version: '>= 1.28', include_type: 'system')
endforeach

libsupport = shared_library(
  'gstvein-support',
  files(
    'support/cuda_bridge.cpp',
    'support/element.cpp',
    'support/filter.cpp',
    'support/filter_caps.cpp',
    'support/frames.cpp',
    'support/guard.cpp',
    'support/meta.cpp',
    'support/outlet.cpp',
    'support/property_table.cpp',
    'support/queries.cpp',
    'support/sink.cpp',
    'support/source.cpp',
    'support/upstream.cpp',
    'support/worker_pool.cpp',
  ),
  dependencies: [vein, gstreamer],
  install: true,
)
support = declare_dependency(link_with: libsupport, include_directories: '.', dependencies: [vein, gstreamer])

plugin_sources = files(
  'icdgperturb/icdgperturb.cpp',
  'plugin.cpp',
  'siftflowaugment/siftflowaugment.cpp',
  'veinfilesrc/veinfilesrc.cpp',
  'veinmix/inputs.cpp',
  'veinmix/veinmix.cpp',
  'veinoverlay/veinoverlay.cpp',
  'veinroi/veinroi.cpp',
  'veinselect/veinselect.cpp',
  'veinsink/veinsink.cpp',
  'veintopologysrc/veintopologysrc.cpp',
  'veintransfer/veintransfer.cpp',
)
torch_plugin_sources = files('plugin_torch.cpp', 'raganrender/raganrender.cpp')

subdir('plugins')

# What the programs that run pipelines share: `vein` and the Python package.
libapp = shared_library(
  'gstvein-app',
  files('app/feed.cpp', 'app/own_threads.cpp', 'app/pipeline.cpp', 'app/recipe.cpp', 'app/spout.cpp'),
  dependencies: [support, vein_torch, dependency('gstreamer-app-1.0', include_type: 'system')],
  override_options: ['optimization=1'],
  install: true,
)
app = declare_dependency(link_with: libapp, dependencies: support)

if nvcc.found()
  gstreamer_cuda = declare_dependency(
    dependencies: [dependency('gstreamer-cuda-1.0', include_type: 'system'), cuda_headers],
  )
  shared_module('gstvein-cuda', 'cuda/bridge.cpp', dependencies: [vein, gstreamer, gstreamer_cuda], install: true)
endif
