"""What any installation must be able to do."""

import shutil

from support import ELEMENTS, ROOT, succeed, tree

# The lines that docs/install.md gives for an installation that GStreamer and pkg-config do not know.
FIND_PLUGINS = 'export GST_PLUGIN_PATH="$(vein --plugin-path)"'
FIND_HEADER = 'export PKG_CONFIG_PATH="$(vein --plugin-path)/../pkgconfig:$PKG_CONFIG_PATH"'


def check_installation(folder, enter, main_set, setup=(), identities=100, **variables):
    """`enter` starts a command as a user of the installation would, with no variables but those given."""
    assert all(line in (ROOT / "docs" / "install.md").read_text() for line in setup)
    shutil.copy(ROOT / "examples" / "read_labels.c", folder)
    script = f"""
        vein generate out --identities {identities} --samples 10
        python3 -c 'import gstvein; assert len(list(gstvein.VeinStream(identities=2, samples=2))) == 4'
        {"; ".join(setup)}
        for element in {" ".join(ELEMENTS)}; do gst-inspect-1.0 $element >/dev/null; done
        gst-launch-1.0 -q veinfilesrc location=out identities=1 ! veinroi ! siftflowaugment ! fakesink
        gst-launch-1.0 -q veinfilesrc location=out/raw_images/00000 layout=files ! veinoverlay ! veinroi \\
          ! veinmatch gallery=out ! fakesink
        vein identify out out/raw_images/00001/00001_000.png | grep '00001_000.png  00001'
        rm -r out/.templates
        vein export finder -o finder.onnx
        vein --completion | bash
        vein audit out --identities 3 >/dev/null
        cc read_labels.c -o read_labels $(pkg-config --cflags --libs gst-vein gstreamer-app-1.0)
        ./read_labels 'veintopologysrc identities=1 samples=1 ! raganrender'
    """
    plain = {"PATH": "/usr/bin:/bin", "HOME": str(folder)} | variables
    output = succeed(*enter, "sh", "-ec", script, cwd=folder, env=plain).stdout
    print(output)
    assert "identity=0 index=0 veins=" in output
    made = tree(folder / "out")
    assert len(made) > 60 * identities
    assert made.items() <= tree(main_set).items()
