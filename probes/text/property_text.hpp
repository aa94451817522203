// Every property and image format of a platform or device, as text.
#pragma once

#include <cstddef>
#include <string>

#include "probes/report/property.hpp"

namespace clvet {

/// One line, not yet escaped.
std::string value_text(const Property& property);

std::string properties_text(const Properties& properties, std::size_t indent);
std::string image_formats_text(const Properties& image_formats, std::size_t indent);

}  // namespace clvet
