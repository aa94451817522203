// Measurements as text.
#include <fmt/core.h>

#include "probes/report/text_sections.hpp"

namespace clvet {

std::string measurements_text(const Report& report, const View& view) {
  std::string text;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    std::string rows;
    for (const auto& [device, figure] : report.measurements) {
      if (device != listed.device->id) continue;
      rows += fmt::format("  {:<28} {:.4g} {}  noise {:.1f}%\n", printable(figure.name),
                          figure.value, printable(figure.unit), 100 * figure.noise);
    }
    if (!rows.empty())
      text += view.palette.strong(printable(title_of(*listed.device))) + '\n' + rows;
  }
  return text;
}

}  // namespace clvet
