// Follows fingers as they come and go before a camera, and keeps the best frame of each placement.
#pragma once

#include "capture/quality.h"
#include "core/property.h"
#include "core/sample.h"

namespace vein::capture {

struct SelectorSettings {
  double max_blur = 5;
  double max_motion = 2;
  double min_level = 25;
  double max_clipped = 0.25;
  double leave_time = 0.3;
  double patience = 2;

  // They decide which frames pass, not what those show, so a rig may be retuned between enrolments.
  Properties properties() {
    return {
        {"max-blur",
         &max_blur,
         {0.1, 100},
         "Widest rise of the finger's edge, in percent of its width",
         Role::run},
        {"max-motion",
         &max_motion,
         {0.1, 100},
         "Largest move since the frame before, in percent of the finger's width",
         Role::run},
        {"min-level", &min_level, {0, 255}, "Lowest mean grey level of the finger", Role::run},
        {"max-clipped", &max_clipped, {0.001, 1}, "Largest share of the finger that is white", Role::run},
        {"leave-time", &leave_time, {0, 60}, "Seconds without a finger that end a placement", Role::run},
        {"patience",
         &patience,
         {0, 3600},
         "Seconds after the first good frame at which the best is passed, if the finger is still there",
         Role::run},
    };
  }
};

class Selector {
 public:
  struct Event {
    std::string what;  // "arrived", "waiting", "accepted", "rejected" or "left"
    std::int64_t placement;
    std::string finger;
    std::string reason;  // what is wrong: "too-brief", "moving", "blurred", "dark" or "overexposed"
    std::vector<std::pair<std::string, double>> scores;  // of the frame that was passed, or came nearest
  };

  struct Outcome {
    std::vector<Event> events;
    std::vector<Frame> frames;
  };

  explicit Selector(const SelectorSettings& settings) : settings_(settings) {}

  // `finger` names a finger that arrives with this frame. An empty picture counts as one with no finger.
  Outcome see(Frame frame, double seconds, const std::string& finger);
  // Ends the placement, as when the stream does.
  Outcome end();
  // Passes the best frame now if there is a good one, as when the camera stalls.
  Outcome hurry();
  void forget() { placement_.reset(); }

 private:
  struct Candidate {
    Frame frame;
    Operation scores;
    double cost;
    std::string fault;
  };

  struct Placement {
    std::int64_t number;
    std::string finger;
    double last_told;  // when it arrived, or was last said to be waiting
    std::optional<Look> last;
    double last_seen = 0;
    bool interrupted = false;
    std::optional<double> good_since;
    std::optional<Candidate> best;
    bool decided = false;
  };

  Candidate judge(Frame frame, const Look& look, std::optional<float> moved) const;
  void consider(Candidate candidate, double seconds, Outcome& outcome);
  void decide(Outcome& outcome);

  SelectorSettings settings_;
  std::int64_t placements_ = 0;
  std::optional<Placement> placement_;
};

}  // namespace vein::capture
