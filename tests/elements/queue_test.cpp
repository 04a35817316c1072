#include <latch>

#include "harness.h"
#include "support/ordered_queue.h"

namespace vein::test {
namespace {

using gst::OrderedQueue;

TEST(OrderedQueue, JobsRunSideBySideAndComeOutInOrder) {
  OrderedQueue<int> queue(2);
  std::latch second_done(1);
  queue.put([&] { return second_done.wait(), 1; });
  queue.put([&] { return second_done.count_down(), 2; });
  EXPECT_EQ(queue.take(), 1);
  EXPECT_EQ(queue.take(), 2);
}

TEST(OrderedQueue, AJobsExceptionComesOutInItsPlace) {
  for (const int threads : {1, 2}) {
    OrderedQueue<int> queue(threads);
    queue.put([]() -> int { throw Error(Error::Kind::input, "broken"); });
    EXPECT_EQ(error_of([&] { queue.take(); }), "broken");
    EXPECT_TRUE(queue.empty());
  }
}

TEST(OrderedQueue, ClosingReleasesAProducerThatWaitsForRoom) {
  OrderedQueue<int> queue(2);
  while (!queue.full()) queue.put([] { return 0; });
  std::future<bool> accepted = std::async(std::launch::async, [&] { return queue.put([] { return 0; }); });
  queue.close();
  EXPECT_FALSE(accepted.get());
}

TEST(WorkerPool, IsSharedByAllWhoAskForTheSameSize) {
  EXPECT_EQ(gst::WorkerPool::shared(3), gst::WorkerPool::shared(3));
}

TEST(Filter, AFrameComesOutWithoutWaitingForTheNext) {
  const Launch launch("appsrc name=in format=time ! icdgperturb threads=4 ! raganrender threads=4" + kOut);
  launch.set_state(GST_STATE_PLAYING);
  for (int i = 0; i < 3; ++i) {
    launch.push(grown_frame(i, 0, {64, 32}));
    EXPECT_EQ(launch.pull().value().frame.sample.key.identity, i);
  }
}

TEST(Filter, AFailureOnTheLastFrameIsStillReported) {
  for (const char* rest :
       {"raganrender ! raganrender threads=2 ! fakesink", "icdgperturb threads=2 videotestsrc ! fakesink"}) {
    const Launch launch(std::string("veintopologysrc identities=1 samples=1 ! ") + rest);
    launch.set_state(GST_STATE_PLAYING);
    const std::string error = launch.finish();
    EXPECT_TRUE(error.starts_with("this frame is already") || error.starts_with("Internal data stream"))
        << error;
  }
}

}  // namespace
}  // namespace vein::test
