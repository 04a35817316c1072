#include "app/own_threads.h"

#include <gst/base/gstbasesink.h>

#include <thread>

#include "support/ref.h"

namespace vein::app {
namespace {

void init_class(gpointer klass, gpointer /*data*/) {
  GstTaskPoolClass& pool = *GST_TASK_POOL_CLASS(klass);
  pool.prepare = nullptr;
  pool.cleanup = nullptr;
  pool.push = [](GstTaskPool*, GstTaskPoolFunction function, gpointer data, GError**) -> gpointer {
    try {
      return new std::thread(function, data);
    } catch (const std::system_error& error) {
      // A task whose thread did not start can never be joined. GLib's own threads end the process too.
      g_error("gst-vein cannot start a thread: %s", error.what());
    }
  };
  pool.join = [](GstTaskPool*, gpointer thread) {
    std::unique_ptr<std::thread>(static_cast<std::thread*>(thread))->join();
  };
  pool.dispose_handle = [](GstTaskPool*, gpointer thread) {
    std::unique_ptr<std::thread>(static_cast<std::thread*>(thread))->detach();
  };
}

GstBusSyncReply on_message(GstBus* /*bus*/, GstMessage* message, gpointer /*data*/) {
  if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_STREAM_STATUS) return GST_BUS_PASS;
  static const GType pool_type =
      g_type_register_static_simple(GST_TYPE_TASK_POOL, "GstVeinTaskPool", sizeof(GstTaskPoolClass),
                                    init_class, sizeof(GstTaskPool), nullptr, GTypeFlags{});
  GstStreamStatusType status{};
  gst_message_parse_stream_status(message, &status, nullptr);
  const GValue* const task = gst_message_get_stream_status_object(message);
  if (status == GST_STREAM_STATUS_TYPE_CREATE && task != nullptr && G_VALUE_HOLDS(task, GST_TYPE_TASK)) {
    const gst::Ref<GstTaskPool> pool(GST_TASK_POOL(gst_object_ref_sink(g_object_new(pool_type, nullptr))));
    gst_task_set_pool(GST_TASK(g_value_get_object(task)), pool.get());
  }
  return GST_BUS_PASS;
}

}  // namespace

void give_own_threads(GstElement* pipeline) {
  // A change of state that waits for a first frame is finished on another shared pool.
  for (const auto& sink :
       gst::all_of<GstElement>(gst::Ref<GstIterator>(gst_bin_iterate_sinks(GST_BIN(pipeline))))) {
    if (GST_IS_BASE_SINK(sink.get())) gst_base_sink_set_async_enabled(GST_BASE_SINK(sink.get()), FALSE);
  }
  gst_bus_set_sync_handler(gst::Ref<GstBus>(gst_element_get_bus(pipeline)).get(), on_message, nullptr,
                           nullptr);
}

}  // namespace vein::app
