project('fmt', 'cpp', version: '12.1.0', default_options: ['cpp_std=c++20', 'warning_level=0'])

meson.override_dependency(
  'fmt',
  declare_dependency(
    link_with: static_library('fmt', 'src/format.cc', include_directories: 'include'),
    include_directories: 'include',
    variables: {'includedir': meson.current_source_dir() / 'include'},
  ),
)
