#!/bin/sh
# Records a camera with its pose and optics varied in every frame.   Usage: live_perturbation.sh DIR
#
# A generated finger stands in for the camera. With a real one, write v4l2src in place of veinfilesrc's line.
set -e
finger=$(mktemp -d)
trap 'rm -r "$finger"' EXIT
vein generate "$finger" --identities 1 --samples 1 --framing crossing --width 640 --height 480 >/dev/null
gst-launch-1.0 -e veinfilesrc location="$finger" is-live=true hold=30 pause=0 \
  ! videoconvert ! icdgperturb \
  ! veinsink location="${1:?give a folder}"
