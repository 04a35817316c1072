#!/usr/bin/env bash
# Builds what `./run gpu-pack` packed, with this machine's compiler, nvcc and PyTorch, and checks its GPU.
# The arguments are those of gpu_check.py.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd -P)
packed=$root/packed
torch=$(python3 -c 'import torch; print(torch.__path__[0])')
gpu=$(python3 -c 'import torch; print("%d%d" % torch.cuda.get_device_capability() if torch.cuda.is_available() else 90)')

export VEIN_BUILD=$root/build
export PATH=$VEIN_BUILD/cli:$PATH
export PYTHONPATH=$VEIN_BUILD/python:$packed/python
export PKG_CONFIG_PATH=$packed/lib/pkgconfig
export GST_PLUGIN_SYSTEM_PATH=$packed/lib/gstreamer-1.0 GST_PLUGIN_PATH=$VEIN_BUILD/gst/plugins
export GST_REGISTRY=$VEIN_BUILD/registry.bin GST_REGISTRY_FORK=no

LIBRARY_PATH=$packed/lib LDFLAGS="-L$packed/lib -Wl,-rpath-link,$packed/lib" \
  meson setup --reconfigure "$VEIN_BUILD" "$root" -Dcuda=enabled "-Dgpus=$gpu" "-Dtorch_dir=$torch"
meson compile -C "$VEIN_BUILD"
meson compile -C "$VEIN_BUILD" gpu-check-programs
LD_LIBRARY_PATH=$packed/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} exec python3 "$root/tools/gpu_check.py" "$@"
