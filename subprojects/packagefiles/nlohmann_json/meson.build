project('nlohmann_json', 'cpp', version: '3.12.0', default_options: ['cpp_std=c++20', 'warning_level=0'])

meson.override_dependency(
  'nlohmann_json',
  declare_dependency(
    include_directories: 'include',
    variables: {'includedir': meson.current_source_dir() / 'include'},
  ),
)
