#include "synthesis.h"

namespace vein::cli {

void Synthesis::add_to(const Command& command) {
  command.call("--framing", "{whole,crossing}",
               "The whole finger, or its middle crossing the frame as in most scanners [whole, or as in the "
               "model's scanner]",
               [this](const std::string& value) { framing = value; });
  command.text("--model", &model,
               R"(A renderer from `vein train renderer`, "default", or "none" for the closed form)");
  command.text("--scanner", &scanner,
               "default, random or a JSON file, and after it any ranges, as in random,level=80:120");
  command.options(app::sides_of(size));
  command.options({{"preset",
                    Choice(&preset, {"default", "paper"}),
                    {},
                    "paper follows FVeinSyn wherever our defaults differ"}});
  command.texts("--set", &settings, "ELEMENT.PROPERTY=VALUE",
                "Any property, such as icdgperturb.max-rotation=5; may be repeated");
}

void Synthesis::forward(const Command& command, const char* element, const std::string& property,
                        const char* type, const char* help) {
  command.call("--" + property, type, help,
               [=, this](const std::string& value) { options.push_back({element, property, value}); });
}

}  // namespace vein::cli
