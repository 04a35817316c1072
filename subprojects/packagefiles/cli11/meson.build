project('cli11', 'cpp', version: '2.7.2', default_options: ['cpp_std=c++20', 'warning_level=0'])

meson.override_dependency(
  'CLI11',
  declare_dependency(
    include_directories: 'include',
  ),
)
