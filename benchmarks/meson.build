# `./run benchmark` builds these.
programs = [executable('gpu', 'gpu.cpp', dependencies: vein, build_by_default: false)]
alias_target('gpu-check-programs', programs, gpu_programs)
foreach name, needs : {
  'likeness': [vein],
  'live': [support],
  'perturb_element': [support, dependency('gstreamer-app-1.0', include_type: 'system')],
  'realism': [reference, vein_tools, opencv],
  'search': [vein_tools],
  'sift_flow': [reference],
  'stages': [vein_tools, torch],
}
  programs += executable(name, name + '.cpp', dependencies: needs, build_by_default: false)
endforeach
alias_target('benchmark-programs', programs)
