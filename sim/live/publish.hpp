#pragma once

#include "live/session.hpp"
#include "live/stage.hpp"

namespace cao::live {

/// Reads "OWNER/REPO#N" and an optional key. Problems are recorded on the fields.
Publication decode_publication(const document::Field& target, const document::Field& key);

/// The text of a file, or of standard input for "-". Throws InputError unless it is UTF-8 and not blank.
std::string read_body(const std::filesystem::path& file);

/// Stages the comment and delivers it, at most once under any policy. Returns whether it arrived: if so its
/// address is on `out`, and if not an Actions annotation is on `log`.
bool publish(const Publication& publication, const std::filesystem::path& stage, SessionOptions options,
             std::ostream& out, std::ostream& log);

}  // namespace cao::live
