project('pugixml', 'cpp', version: '1.15', default_options: ['cpp_std=c++20', 'warning_level=0'])

meson.override_dependency(
  'pugixml',
  declare_dependency(
    link_with: static_library('pugixml', 'src/pugixml.cpp'),
    include_directories: 'src',
  ),
)
