project(
  'gst-vein',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.4',
  default_options: [
    'cpp_std=c++20',
    'buildtype=release',
    'warning_level=2',
    # Most of a small file's time goes into its headers, so files are compiled a dozen at a time.
    'unity=on',
    'unity_size=12',
  ],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')

add_project_arguments(
  '-DVEIN_VERSION="@0@"'.format(meson.project_version()),
  '-Wno-missing-field-initializers',
  # Wide vectors pass only between functions that are inlined.
  '-Wno-psabi',
  # In a unity build, GCC takes our sources for headers.
  cpp.get_supported_arguments('-Wno-subobject-linkage'),
  # Fused multiply-adds round differently, and pixels must not depend on the instruction set.
  '-ffp-contract=off',
  # These let square roots and comparisons vectorise. They change no result.
  '-fno-math-errno',
  '-fno-trapping-math',
  cpp.get_supported_arguments('-mgather', '-mprefer-vector-width=512'),
  language: 'cpp',
)

gstreamer = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0', 'gstreamer-allocators-1.0']
  # Stock elements hand their transforms to metas from 1.28 on.
  gstreamer += dependency(name, version: '>= 1.28', include_type: 'system')
endforeach

python = import('python').find_installation('python3', pure: false, required: get_option('python'))

# An installation finds its parts by relative paths, so it can be moved. A wheel holds one inside its package.
home = get_option('wheel') ? python.get_install_dir() / 'gstvein' / 'suite' : ''
bin_dir = home / get_option('bindir')
lib_dir = home / get_option('libdir')
include_dir = home / get_option('includedir')
models_dir = home / get_option('datadir') / 'gst-vein' / 'models'
plugin_dir = lib_dir / 'gstreamer-1.0'
# These libraries are ours alone, and keep no interface from one version to the next.
private_dir = lib_dir / 'gst-vein'
prefix = get_option('prefix')

# Where the libraries that we need lie outside the system's folders, as in a conda environment.
outside = ''
foreach folder : [gstreamer[0].get_variable('libdir'), get_option('torch_dir') / 'lib']
  if fs.is_absolute(folder) and not folder.startswith('/usr/lib')
    outside += ':' + folder
  endif
endforeach

places = {'bin': bin_dir, 'lib': lib_dir, 'plugin': plugin_dir, 'private': private_dir}
if python.found()
  places += {'python': python.get_install_dir() / 'gstvein'}
endif
installed_in = {}
foreach name, folder : places
  rpath = '$ORIGIN' / fs.relative_to(prefix / private_dir, prefix / folder) + outside
  installed_in += {name: {'install': true, 'install_dir': folder, 'install_rpath': rpath}}
endforeach

nvcc = find_program(get_option('nvcc'), required: get_option('cuda'))
if nvcc.found()
  # conda-forge keeps the headers under targets, and NVIDIA's own installation has them there too.
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  cuda_headers = declare_dependency(compile_args: '-isystem' + toolkit / 'targets/x86_64-linux/include')
endif

# The elements, and `vein` without its commands that train, evaluate, audit or export.
generator_parts = []

subdir('lib')
subdir('gst')
subdir('cli')
if python.found()
  subdir('python')
endif
subdir('models')
alias_target('generator', generator_parts)
subdir('tools')
subdir('tests')
subdir('benchmarks')
