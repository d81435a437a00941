#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace cao {

/// The whole file, or standard input for "-". Throws InputError if it is unreadable or over `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Leaves either the old file or the whole new one, even across a crash. Throws UnreachableError.
void write_file_atomically(const std::filesystem::path& path, std::string_view content);

}  // namespace cao
