/* Prints the labels of each frame of a launch line that has no sink.
 *
 *   cc read_labels.c -o read_labels $(pkg-config --cflags --libs gst-vein gstreamer-app-1.0)
 *   ./read_labels 'veintopologysrc identities=2 samples=2 ! icdgperturb ! raganrender'
 */
#include <gst/app/gstappsink.h>
#include <gstvein.h>

static void print_sample(const GstVeinSample* sample) {
  g_print("identity=%" G_GINT64_FORMAT " index=%" G_GINT64_FORMAT, sample->identity, sample->index);
  gdouble angle = 0;
  if (gst_vein_sample_get_value(sample, "rotate", "angle", &angle)) g_print(" angle=%.4f", angle);
  const GstVeinLabels* labels = sample->labels;
  if (labels != NULL) {
    int veins = 0;
    for (int y = 0; y < labels->height; ++y) {
      for (int x = 0; x < labels->width; ++x)
        veins += (labels->maps[y * labels->stride + x] & GST_VEIN_VEIN) != 0;
    }
    g_print(" veins=%d tip_x=%.4f roi_y=%.4f", veins, labels->landmarks[3].x, labels->roi[0].y);
  }
  g_print("\n");
}

/* Takes the pipeline's error, or else its next frame. Returns FALSE at the end of the stream. */
static gboolean step(GstBus* bus, GstAppSink* sink, GError** error) {
  g_autoptr(GstMessage) failure = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
  if (failure != NULL) {
    gst_message_parse_error(failure, error, NULL);
    return FALSE;
  }
  g_autoptr(GstSample) frame = gst_app_sink_try_pull_sample(sink, 100 * GST_MSECOND);
  if (frame == NULL) return !gst_app_sink_is_eos(sink) || gst_bus_have_pending(bus);
  g_autoptr(GstVeinSample) sample = gst_vein_sample_new(frame, error);
  if (sample != NULL) print_sample(sample);
  if (sample == NULL && *error == NULL) g_print("no sample\n");
  return *error == NULL;
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  gst_vein_init();
  if (argc != 2) {
    g_printerr("usage: read_labels 'LAUNCH LINE'\n");
    return 2;
  }
  /* By default an appsink keeps to the clock, and queues frames without limit. */
  g_autofree gchar* line = g_strconcat(argv[1], " ! appsink name=out sync=false max-buffers=4", NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch_full(line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline != NULL) {
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    while (step(bus, GST_APP_SINK(sink), &error)) continue;
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
  if (error != NULL) g_printerr("%s\n", error->message);
  return error != NULL;
}
