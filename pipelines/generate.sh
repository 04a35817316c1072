#!/bin/sh
# What `vein generate DIR --identities 10 --samples 10` runs.   Usage: generate.sh DIR
exec gst-launch-1.0 veintopologysrc identities=10 samples=10 \
  ! icdgperturb ! raganrender ! icdgperturb \
  ! veinsink location="${1:?give a folder}"
