/* Reads the labels of gst-vein's frames, from C or C++. Build with `pkg-config --cflags --libs gst-vein`.
 *
 * Coordinates are in pixels, with the centre of the top left pixel at (0, 0) and y pointing down. The library
 * allocates the structures, and a later version may add fields at their ends.
 *
 * Give an appsink sync=false and a max-buffers: by default it keeps to the frame rate, and queues without
 * limit. The pixels stay in the GstSample, as GRAY8 with rows padded to four bytes.
 */
#ifndef GSTVEIN_H
#define GSTVEIN_H

#include <gst/gst.h>

G_BEGIN_DECLS

/* NOLINTBEGIN(modernize-*,readability-enum-initial-value,bugprone-macro-parentheses): this is C */

/* The bits of a pixel of the maps. */
enum { GST_VEIN_FINGER = 1, GST_VEIN_VEIN = 2, GST_VEIN_JOINT = 4 };

typedef struct {
  gfloat x;
  gfloat y;
} GstVeinPoint;

typedef struct {
  /* The maps have the frame's size. Pixel (x, y) is maps[y * stride + x]. */
  const guint8* maps;
  gint width;
  gint height;
  gint stride;
  GstVeinPoint landmarks[4]; /* root, proximal joint, distal joint, middle of the fingertip's pad */
  GstVeinPoint roi[4];       /* top left, top right, bottom right and bottom left of an upright cut */
} GstVeinLabels;

typedef struct {
  gboolean synthetic;
  /* These five name the sample within its source. `variant` counts virtual samples from 1. */
  guint64 seed;
  gint64 identity;
  gint64 index;
  gint64 epoch;
  gint variant;
  gint64 label;                /* the finger's class in this stream, from 0; -1 if it is not known */
  gint64 classes;              /* 0 if it is not known */
  const gchar* finger;         /* its name in a data set, or the one given to veinselect; may be empty */
  const gchar* file;           /* below the data set's folder; may be empty */
  const GstVeinLabels* labels; /* NULL for a real capture, and where they no longer fit the frame */
} GstVeinSample;

/* Call it after gst_init if frames come from another process: GStreamer drops labels that it does not know.
 */
void gst_vein_init(void);

/* Reads what an appsink gave. The result does not depend on `frame`, and is freed with gst_vein_sample_free.
 * It is NULL if the frame has passed none of our elements, or has lost its metadata since. It is also NULL,
 * with `error` set, if the labels cannot be had, as when a GPU fails. Any thread may call this. */
GstVeinSample* gst_vein_sample_new(GstSample* frame, GError** error);

/* A value that an operation drew, such as the "angle" of "rotate", under its name in the annotations. Returns
 * FALSE if the sample has none. Of an operation that ran twice, it gives the last. */
gboolean gst_vein_sample_get_value(const GstVeinSample* sample, const gchar* operation, const gchar* name,
                                   gdouble* value);

/* `sample` may be NULL. */
void gst_vein_sample_free(GstVeinSample* sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstVeinSample, gst_vein_sample_free)

/* NOLINTEND(modernize-*,readability-enum-initial-value,bugprone-macro-parentheses) */

G_END_DECLS

#endif
