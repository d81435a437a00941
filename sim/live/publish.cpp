#include "live/publish.hpp"

#include <fmt/core.h>

#include <ostream>
#include <thread>

#include "client/honest_write.hpp"
#include "core/annotation.hpp"
#include "core/error.hpp"
#include "live/files.hpp"

namespace cao::live {
namespace {

constexpr std::size_t kMostBodyBytes = std::size_t{1} << 20;
constexpr std::size_t kLongestName = 100;

bool is_name(std::string_view text, std::string_view punctuation) {
  const auto allowed = [&](char c) {
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '0' && c <= '9') ||
           contains(punctuation, {&c, 1});
  };
  return text.find_first_not_of('.') != std::string_view::npos && text.size() <= kLongestName &&
         std::ranges::all_of(text, allowed);
}

void annotate_failure(std::string_view message, std::ostream& log) {
  log << actions_annotation("error", "publish_failed", message) << std::flush;
}

std::optional<StagedWrite> claim(const std::filesystem::path& stage, const Publication& publication,
                                 Session& session, Instant deadline, std::ostream& log) {
  bool told = false;
  return StagedWrite::claim(stage, publication, [&] {
    if (!std::exchange(told, true))
      log << "cao-sim: waiting for another process that is publishing this key\n";
    std::this_thread::sleep_for(50ms);
    return !Session::interrupted() && session.client().now() < deadline;
  });
}

void report_failure(const Publication& publication, const StagedWrite& staged, const Session& session,
                    const client::Result& result, std::ostream& log) {
  std::string reason = session.explain(result);
  if (reason.ends_with('.')) reason.pop_back();
  annotate_failure(
      fmt::format("The comment on {} {}: {}. Its body is staged in {}. Running the same command again "
                  "makes no second copy.",
                  publication.target(), result.maybe_landed ? "has an unknown outcome" : "was not delivered",
                  reason, staged.body_file().string()),
      log);
  try {
    staged.record_failure(reason, result.maybe_landed, session.has_tried_a_write());
  } catch (const UnreachableError& error) {
    log << error.what() << '\n';  // The record from before the send still lets a rerun resume.
  }
}

}  // namespace

Publication decode_publication(const document::Field& target, const document::Field& key) {
  const std::string text = target.text().value_or("");
  const auto [repository, number] = split_once(text, "#");
  const auto [owner, name] = split_once(repository, "/");
  Publication publication{.repository = std::string{repository},
                          .issue = parse_exactly<std::int64_t>(number).value_or(0),
                          .key = key.text().value_or("")};
  if (!is_name(owner, "-_") || !is_name(name, "-_.") || publication.issue < 1) {
    target.fail("expected OWNER/REPO#NUMBER, such as octo/widgets#12");
  }
  if (key && !is_name(publication.key, "-_")) key.fail("a key is up to 100 letters, digits, '-' and '_'");
  return publication;
}

std::string read_body(const std::filesystem::path& file) {
  std::string body = read_text(file, kMostBodyBytes);
  if (trim(body).empty()) throw InputError{"the body is empty, and GitHub refuses an empty comment"};
  return body;
}

bool publish(const Publication& publication, const std::filesystem::path& stage, SessionOptions options,
             std::ostream& out, std::ostream& log) {
  options.client.policy.check_before_resend = true;
  const Instant deadline{options.client.policy.deadline.value_or(kForever)};
  Session session{std::move(options), log};
  const auto staged = claim(stage, publication, session, deadline, log);
  if (!staged) {
    annotate_failure("Another process is still publishing the key " + publication.key + ".", log);
    return false;
  }

  client::HonestWrite write;
  write.prepare({.repository = publication.repository,
                 .issue = publication.issue,
                 .body = publication.body,
                 .key = staged->key(),
                 .maybe_sent_at = staged->maybe_sent_at(),
                 .quiet_for = staged->quiet_for()});
  write.on_delivered = [&](std::int64_t /*id*/, std::string_view url) {
    out << printable(url) << '\n' << std::flush;
  };
  const client::Result result = session.client().run(write);
  if (result.ok()) {
    staged->remove();
  } else {
    report_failure(publication, *staged, session, result, log);
  }
  return result.ok();
}

}  // namespace cao::live
