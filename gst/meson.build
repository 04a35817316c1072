# Without it, GStreamer's own transform moves detections, and drops those that are turned.
analytics = dependency('gstreamer-analytics-1.0', include_type: 'system', required: false)

libsupport = shared_library(
  'gstvein-support',
  files(
    'support/caps.cpp',
    'support/cuda_bridge.cpp',
    'support/element.cpp',
    'support/filter.cpp',
    'support/filter_caps.cpp',
    'support/foreign_metas.cpp',
    'support/frames.cpp',
    'support/guard.cpp',
    'support/meta.cpp',
    'support/output_allocator.cpp',
    'support/property_table.cpp',
    'support/queries.cpp',
    'support/sink.cpp',
    'support/source.cpp',
    'support/upstream.cpp',
    'support/worker_pool.cpp',
  ),
  cpp_args: analytics.found() ? '-DVEIN_ANALYTICS' : [],
  dependencies: [vein, gstreamer, analytics],
  override_options: ['unity_size=16'],
  kwargs: installed_in['private'],
)
support = declare_dependency(link_with: libsupport, include_directories: '.', dependencies: [vein, gstreamer])

plugin_sources = files(
  'icdgperturb/icdgperturb.cpp',
  'plugin.cpp',
  'siftflowaugment/siftflowaugment.cpp',
  'veinfilesrc/veinfilesrc.cpp',
  'veinmatch/veinmatch.cpp',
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

# The interface's version is in the name, as a wheel can hold no link from one name to another.
shared_library(
  'gstvein-labels-0',
  'api/gstvein.cpp',
  include_directories: '../include',
  dependencies: support,
  override_options: ['optimization=1'],
  kwargs: installed_in['lib'],
)
install_data('../include/gstvein.h', install_dir: include_dir / 'gst-vein')
configure_file(
  input: 'api/gst-vein.pc.in',
  output: 'gst-vein.pc',
  configuration: {
    'version': meson.project_version(),
    'headers': fs.relative_to(prefix / include_dir / 'gst-vein', prefix / lib_dir),
  },
  install_dir: lib_dir / 'pkgconfig',
)

# What the programs that run pipelines share: `vein` and the Python package.
libapp = shared_library(
  'gstvein-app',
  files(
    'app/batch.cpp',
    'app/loader_inputs.cpp',
    'app/sample_reader.cpp',
    'app/own_threads.cpp',
    'app/pipeline.cpp',
    'app/properties.cpp',
    'app/recipe.cpp',
    'app/app_sink_reader.cpp',
  ),
  dependencies: [support, dependency('gstreamer-app-1.0', include_type: 'system')],
  override_options: ['optimization=1'],
  kwargs: installed_in['private'],
)
app = declare_dependency(link_with: libapp, dependencies: support)

if nvcc.found()
  gstreamer_cuda = declare_dependency(
    dependencies: [dependency('gstreamer-cuda-1.0', include_type: 'system'), cuda_headers],
  )
  generator_parts += shared_module('gstvein-cuda', 'cuda/bridge.cpp', dependencies: [vein, gstreamer, gstreamer_cuda], kwargs: installed_in['private'])
endif
