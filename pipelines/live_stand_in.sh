#!/bin/sh
# A synthetic scanner at 10 frames a second, recorded for two seconds.   Usage: live_stand_in.sh DIR
exec gst-launch-1.0 veintopologysrc is-live=true identities=2 samples=10 framing=crossing \
  ! video/x-raw,width=640,height=480,framerate=10/1 \
  ! icdgperturb ! raganrender ! icdgperturb \
  ! veinsink location="${1:?give a folder}"
