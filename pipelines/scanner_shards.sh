#!/bin/sh
# Upright fingers that cross a 480x640 frame, as WebDataset shards.   Usage: scanner_shards.sh DIR
exec gst-launch-1.0 veintopologysrc identities=10 samples=10 framing=crossing \
  ! video/x-raw,width=640,height=480 \
  ! icdgperturb max-rotation=5 ! raganrender ! icdgperturb \
  ! videoflip method=clockwise \
  ! veinsink format=webdataset location="${1:?give a folder}"
