#!/bin/sh
# Draws the labels on a few samples; see DIR/contact_sheet.png.   Usage: show_labels.sh DIR
exec gst-launch-1.0 veintopologysrc identities=4 samples=3 \
  ! icdgperturb ! raganrender ! icdgperturb ! veinoverlay \
  ! veinsink location="${1:?give a folder}"
