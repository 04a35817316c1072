python.extension_module(
  '_native',
  native_sources,
  override_options: ['optimization=1'],
  dependencies: [app, vein_tools, nanobind],
  kwargs: installed_in['python'],
)

# The copies make the build folder a package that can be imported.
foreach name : [
  '__init__.py',
  '_native.pyi',
  'arrays.py',
  'cluster.py',
  'dataset.py',
  'finder.py',
  'ground_truth.py',
  'lines.py',
  'live.py',
  'matching.py',
  'program.py',
  'py.typed',
  'reader.py',
  'samples.py',
  'shared.py',
  'source.py',
  'state.py',
  'stream.py',
  'tensors.py',
]
  fs.copyfile(name)
  python.install_sources(name, subdir: 'gstvein')
endforeach
