#include "support/output_allocator.h"

#include <gst/allocators/gstfdmemory.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "image/nv12.h"
#include "support/caps.h"
#include "support/element.h"
#include "support/frames.h"
#include "support/meta.h"
#include "support/upstream.h"

namespace vein::gst {
namespace {

// unixfdsink proposes GstShmAllocator, which in some builds cannot allocate.
GstMemory* shared_copy(std::span<const std::uint8_t> bytes) {
  const int file = ::memfd_create("gst-vein", MFD_CLOEXEC);
  if (file < 0 || ::write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) {
    const std::string reason = std::generic_category().message(errno);
    if (file >= 0) ::close(file);
    throw Error(Error::Kind::write, "cannot put a frame into shared memory: {}", reason);
  }
  const Ref<GstAllocator> allocator(gst_fd_allocator_new());
  return gst_fd_allocator_alloc(allocator.get(), file, bytes.size(), GST_FD_MEMORY_FLAG_NONE);
}

// Stock elements read NV12 through textures, whose rows must start at such a multiple.
constexpr int kPitch = 512;

// Whether the frames reach an element such as videocrop, which claims every kind of memory but can work on
// the host's alone. Those that take any caps at all only hand frames on.
bool meets_host_element(GstPad* source) {  // NOLINT(misc-no-recursion): as deep as the pipeline is long
  const Ref<GstPad> peer(gst_pad_get_peer(source));
  if (!peer) return false;
  const Ref<GstCaps> claimed(gst_pad_get_pad_template_caps(peer.get()));
  for (guint i = 0; i < gst_caps_get_size(claimed.get()); ++i) {
    if (gst_caps_features_is_any(gst_caps_get_features(claimed.get(), i)) != FALSE) return true;
  }
  return gst_caps_is_any(claimed.get()) != FALSE &&
         std::ranges::any_of(across(peer.get()), meets_host_element, &Ref<GstPad>::get);
}

// A stock filter passes on allocation metas that it does not know, and what it did to an undrawn frame would
// be lost.
bool reaches_ours_untouched(GstPad* source) {  // NOLINT(misc-no-recursion): as deep as the pipeline is long
  const Ref<GstPad> peer(gst_pad_get_peer(source));
  const Ref<GstElement> next(peer ? gst_pad_get_parent_element(peer.get()) : nullptr);
  if (!peer || (next && Element::of(next.get()) != nullptr)) return true;
  const std::string_view type = next ? G_OBJECT_TYPE_NAME(next.get()) : "";
  return (!next || GST_IS_BIN(next.get()) || type == "GstCapsFilter" || type == "GstQueue" ||
          type == "GstTee") &&
         std::ranges::all_of(across(peer.get()), reaches_ours_untouched, &Ref<GstPad>::get);
}

GstVideoInfo layout_of(Size size, bool nv12) {
  GstVideoInfo info;
  gst_video_info_set_format(&info, nv12 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_GRAY8, size.width,
                            size.height);
  if (!nv12) return info;
  info.stride[0] = info.stride[1] = GST_ROUND_UP_N(size.width, kPitch);
  info.offset[1] = static_cast<gsize>(info.stride[0]) * size.height;
  info.size = static_cast<gsize>(info.stride[0]) * (size.height + (size.height + 1) / 2);
  return info;
}

}  // namespace

GType takes_undrawn_api() {
  static std::array<const gchar*, 1> no_tags{};
  static const GType type = gst_meta_api_type_register("GstVeinTakesUndrawnAPI", no_tags.data());
  return type;
}

Ref<GstCaps> OutputAllocator::choose_form(GstPad* source, const GstCaps* plain, bool on_device) const {
  const auto taken = [source](const Ref<GstCaps>& form) {
    return gst_caps_is_empty(Ref<GstCaps>(gst_pad_peer_query_caps(source, form.get())).get()) == FALSE;
  };
  Ref<GstCaps> host(gst_caps_copy(plain));
  if (!on_device || for_other_process_ || (meets_host_element(source) && taken(host))) return host;
  const Ref<GstCaps> forms = cuda_forms(plain);
  if (Ref<GstCaps> grey(gst_caps_copy_nth(forms.get(), 0)); taken(grey)) return grey;
  Ref<GstCaps> nv12(gst_caps_copy_nth(forms.get(), 1));
  // BT.601, with the full range.
  gst_caps_set_simple(nv12.get(), "colorimetry", G_TYPE_STRING, "1:4:7:1", nullptr);
  return taken(nv12) ? std::move(nv12) : std::move(host);
}

bool OutputAllocator::decide(GstPad* source, GstQuery* allocation) {
  GstCaps* caps = nullptr;
  gst_query_parse_allocation(allocation, &caps, nullptr);
  GstAllocator* proposed = nullptr;
  if (gst_query_get_n_allocation_params(allocation) > 0)
    gst_query_parse_nth_allocation_param(allocation, 0, &proposed, nullptr);
  const Ref<GstAllocator> allocator(proposed);
  nv12_ = g_strcmp0(gst_structure_get_string(gst_caps_get_structure(caps, 0), "format"), "NV12") == 0;
  for_other_process_ = allocator && GST_IS_FD_ALLOCATOR(allocator.get());
  takes_undrawn_ = !nv12_ && reaches_ours_untouched(source) &&
                   gst_query_find_allocation_meta(allocation, takes_undrawn_api(), nullptr) != FALSE;
  // Our buffers wrap the library's images, so a base class need not set up downstream's pool.
  while (gst_query_get_n_allocation_pools(allocation) > 0)
    gst_query_remove_nth_allocation_pool(allocation, 0);
  return !for_other_process_ || !in_cuda_memory(caps);
}

bool OutputAllocator::negotiate(GstPad* source, const GstCaps* plain, bool on_device,
                                const std::function<bool(GstCaps*)>& set) {
  for (;;) {
    const Ref<GstCaps> form = choose_form(source, plain, on_device);
    const Ref<GstCaps> current(gst_pad_get_current_caps(source));
    if ((!current || gst_caps_is_equal(current.get(), form.get()) == FALSE) && !set(form.get())) return false;
    const Ref<GstQuery> allocation(gst_query_new_allocation(form.get(), FALSE));
    gst_pad_peer_query(source, allocation.get());
    if (decide(source, allocation.get())) return true;
    on_device = false;
  }
}

GstMemory* OutputAllocator::memory_of(Grey picture, const Executor& on) const {
  if (for_other_process_) return shared_copy(picture.elements());
  if (picture.device() == nullptr) return to_memory(std::move(picture));
  const GstVideoInfo info = layout_of(picture.size(), nv12_);
  if (nv12_) {
    picture =
        make_image({info.stride[0], static_cast<int>(info.size / info.stride[0])}, Nv12{picture.view()}, on);
  }
  on.commit();
  return cuda_bridge().wrap(std::move(picture), info);
}

GstMemory* OutputAllocator::blank(Size size, const Executor& on) {
  const std::scoped_lock lock(mutex_);
  if (const std::pair wanted(size, on.device()); !blank_ || blank_for_ != wanted) {
    blank_.reset(memory_of(make_image(size, Constant<std::uint8_t>{0}, on), on));
    blank_for_ = wanted;
    GST_MINI_OBJECT_FLAG_SET(blank_.get(), kUndrawnFlag | GST_MEMORY_FLAG_READONLY);
  }
  return gst_memory_ref(blank_.get());
}

Ref<GstBuffer> OutputAllocator::wrap(Frame frame, Device* device) {
  const Executor on(for_other_process_ ? nullptr : device);
  frame = finished(to_device(std::move(frame), on), on);
  const Size size = frame.size();
  Ref<GstBuffer> buffer(gst_buffer_new());
  gst_buffer_append_memory(buffer.get(),
                           frame.undrawn() ? blank(size, on) : memory_of(std::move(frame.picture), on));
  if (nv12_) {
    GstVideoInfo info = layout_of(size, true);
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, size.width,
                                   size.height, 2, info.offset, info.stride);
  }
  frame.sample.input = {};
  attach_sample(buffer.get(), std::move(frame.sample));
  return buffer;
}

}  // namespace vein::gst
