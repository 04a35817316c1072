vein_program = executable(
  'vein',
  files(
    'evaluate.cpp',
    'generate.cpp',
    'interrupt.cpp',
    'main.cpp',
    'options.cpp',
    'pipeline.cpp',
    'progress.cpp',
    'roi_source.cpp',
    'train_renderer.cpp',
    'train_variations.cpp',
  ),
  dependencies: [
    support,
    vein_torch,
    dependency('CLI11', include_type: 'system'),
    dependency('indicators', include_type: 'system'),
  ],
  install: true,
)
