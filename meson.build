project(
  'gst-vein',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.4',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')

add_project_arguments(
  '-DVEIN_VERSION="@0@"'.format(meson.project_version()),
  '-Wno-missing-field-initializers',
  # Wide vectors pass only between functions that are inlined.
  '-Wno-psabi',
  # Fused multiply-adds round differently, and pixels must not depend on the instruction set.
  '-ffp-contract=off',
  # These let square roots and comparisons vectorise. They change no result.
  '-fno-math-errno',
  '-fno-trapping-math',
  cpp.get_supported_arguments('-mgather', '-mprefer-vector-width=512'),
  language: 'cpp',
)

models_dir = get_option('datadir') / 'gst-vein' / 'models'

subdir('lib')
subdir('gst')
subdir('cli')
subdir('python')
subdir('models')
subdir('tests')
subdir('benchmarks')
