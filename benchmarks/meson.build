alias_target(
  'benchmark-programs',
  executable('realism', 'realism.cpp', dependencies: [vein_torch, opencv], build_by_default: false),
)
