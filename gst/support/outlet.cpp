#include "support/outlet.h"

#include <gst/allocators/gstfdmemory.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.h"
#include "support/frames.h"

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

}  // namespace

void Outlet::decide(GstQuery* allocation) {
  GstAllocator* proposed = nullptr;
  if (gst_query_get_n_allocation_params(allocation) > 0)
    gst_query_parse_nth_allocation_param(allocation, 0, &proposed, nullptr);
  const Ref<GstAllocator> allocator(proposed);
  for_other_process_ = allocator && GST_IS_FD_ALLOCATOR(allocator.get());
}

void Outlet::ask(GstPad* source) {
  const Ref<GstQuery> query(
      gst_query_new_allocation(Ref<GstCaps>(gst_pad_get_current_caps(source)).get(), FALSE));
  gst_pad_peer_query(source, query.get());
  decide(query.get());
}

Ref<GstBuffer> Outlet::wrap(Frame frame) const {
  GstMemory* const shared = for_other_process_ ? shared_copy(frame.picture.elements()) : nullptr;
  Ref<GstBuffer> buffer = to_buffer(std::move(frame));
  if (shared != nullptr) gst_buffer_replace_all_memory(buffer.get(), shared);
  return buffer;
}

}  // namespace vein::gst
