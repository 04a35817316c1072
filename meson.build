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

nvcc = find_program(get_option('nvcc'), required: get_option('cuda'))
if nvcc.found()
  # conda-forge keeps the headers under targets, and NVIDIA's own installation has them there too.
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  cuda_headers = declare_dependency(compile_args: '-isystem' + toolkit / 'targets/x86_64-linux/include')
endif

subdir('lib')
subdir('gst')
subdir('cli')
if get_option('python').allowed()
  subdir('python')
endif
subdir('models')
subdir('tests')
subdir('benchmarks')
