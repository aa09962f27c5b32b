#pragma once

#include <string_view>

#include "curve/encoding.hpp"
#include "curve/group.hpp"

namespace optimsm {

/// The layout that the name of an encoding, such as "zcash", stands for in this group. Throws
/// InputError if there is none, and lists the names if this one is unknown.
PointLayout point_layout(const GroupInfo& group, std::string_view encoding, bool compressed);

/// Whether the encoding has a compressed form. False for an unknown name.
bool can_compress(std::string_view encoding);

}  // namespace optimsm
