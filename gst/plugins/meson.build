# The plugins are built in a folder of their own, because GStreamer tries to load every library on its path.
plugin_options = installed_in['plugin'] + {'cpp_args': '-DPACKAGE="gst-vein"', 'override_options': ['optimization=1']}
generator_parts += shared_library('gstvein', plugin_sources, dependencies: support, kwargs: plugin_options)
generator_parts += shared_library(
  'gstveintorch',
  torch_plugin_sources,
  dependencies: [support, vein_render],
  kwargs: plugin_options,
)
