# They only set the libraries to work.
lightly_optimised = ['optimization=1']

generator_parts += executable(
  'vein',
  files(
    'command.cpp',
    'completion.cpp',
    'gallery.cpp',
    'generate.cpp',
    'identify.cpp',
    'interrupt.cpp',
    'main.cpp',
    'progress.cpp',
    'synthesis.cpp',
    'wording.cpp',
  ),
  dependencies: [
    app,
    dependency('dl'),
    dependency('CLI11', include_type: 'system'),
    dependency('indicators', include_type: 'system'),
  ],
  override_options: lightly_optimised,
  export_dynamic: true,
  build_rpath: '$ORIGIN',
  kwargs: installed_in['bin'],
)

shared_module(
  'vein-commands',
  files(
    'audit.cpp',
    'evaluate.cpp',
    'export.cpp',
    'protocol.cpp',
    'set_options.cpp',
    'tool_commands.cpp',
    'train_finder.cpp',
    'train_recogniser.cpp',
    'train_renderer.cpp',
    'train_variations.cpp',
    'training_examples.cpp',
    'training_progress.cpp',
  ),
  dependencies: [app, vein_tools, torch, opencv],
  override_options: lightly_optimised,
  kwargs: installed_in['private'],
)
