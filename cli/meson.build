vein_program = executable(
  'vein',
  files('generate.cpp', 'interrupt.cpp', 'main.cpp', 'pipeline.cpp', 'progress.cpp', 'train_renderer.cpp'),
  dependencies: [
    support,
    vein_torch,
    dependency('CLI11', include_type: 'system'),
    dependency('indicators', include_type: 'system'),
  ],
  install: true,
)
