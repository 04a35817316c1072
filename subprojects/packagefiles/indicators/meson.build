project('indicators', 'cpp', version: '2.3', default_options: ['cpp_std=c++20', 'warning_level=0'])

meson.override_dependency(
  'indicators',
  declare_dependency(
    include_directories: 'include',
  ),
)
