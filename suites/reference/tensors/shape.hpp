// The shapes of tensors, and the windows that slide over them.
#pragma once

#include <cstddef>

namespace clvet::reference {

/// Images × channels × rows × columns. Values are listed in that order, the last index fastest.
struct Shape {
  int n = 1;
  int c = 1;
  int h = 1;
  int w = 1;

  std::size_t plane() const { return static_cast<std::size_t>(h) * static_cast<std::size_t>(w); }
  std::size_t size() const { return static_cast<std::size_t>(n * c) * plane(); }
  std::size_t index(int image, int channel, int row, int column) const {
    return static_cast<std::size_t>(image * c + channel) * plane() +
           static_cast<std::size_t>(row * w + column);
  }
  bool operator==(const Shape&) const = default;
};

/// A window along one axis.
struct Window {
  int size = 1;
  int padding = 0;  ///< On each side.
  int stride = 1;
  int dilation = 1;

  /// How many times it fits along an input of this length.
  int positions(int length) const {
    return 1 + (length + 2 * padding - ((size - 1) * dilation + 1)) / stride;
  }
  /// Where in the input a tap falls; outside it, if on the padding.
  int source(int position, int tap) const { return position * stride - padding + tap * dilation; }
};

}  // namespace clvet::reference
