#include "live/api.hpp"

#include <ostream>
#include <unordered_set>

#include "client/exchange.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "live/api_request.hpp"

namespace cao::live {
namespace {

/// Prints replies as they come. Pages that are arrays are joined, so that the output is one JSON value.
class PagePrinter {
 public:
  PagePrinter(ApiOutput output, std::ostream& out) : output_{output}, out_{&out} {}

  void print(const Response& page) {
    const std::string_view json = trim(page.body);
    if (output_.paginate && !output_.include_headers && json.starts_with('[') && json.ends_with(']')) {
      return join_items(trim(json.substr(1, json.size() - 2)));
    }
    finish();
    if (std::exchange(printed_, true)) *out_ << '\n';
    if (output_.include_headers) *out_ << "HTTP/1.1 " << page.status << '\n' << page.headers.text() << "\r\n";
    *out_ << page.body;
  }

  void finish() {
    if (std::exchange(in_array_, false)) *out_ << ']';
  }

 private:
  void join_items(std::string_view items) {
    if (!std::exchange(in_array_, true)) *out_ << '[';
    if (!items.empty() && std::exchange(has_items_, true)) *out_ << ',';
    *out_ << items;
    printed_ = true;
  }

  ApiOutput output_;
  std::ostream* out_;
  bool printed_ = false;
  bool in_array_ = false;
  bool has_items_ = false;
};

std::string_view advice_on(const client::Result& result, const Endpoint& endpoint) {
  if (!result.maybe_landed) return "";
  return endpoint.resource == Resource::kIssueComments
             ? "\ncao-sim: the outcome is unknown: the comment may have been posted. Look before you send it "
               "again, or "
               "use `cao-sim publish`, which does."
             : "\ncao-sim: the outcome is unknown: the write may have landed. Look before you send it again.";
}

}  // namespace

bool call_api(Request request, ApiOutput output, SessionOptions options, std::ostream& out,
              std::ostream& log) {
  options.client.policy.etags = false;  // No page is read twice, so a cache would only hold memory.
  Session session{std::move(options), log};
  const Endpoint endpoint = endpoint_of(request);
  PagePrinter printer{output, out};
  std::unordered_set<std::uint64_t> pages_seen;

  client::Exchange exchange;
  exchange.on_page = [&](const Response& page) {
    if (!pages_seen.insert(hash_text(exchange.request().target, hash_text(exchange.request().body))).second) {
      throw UnreachableError{"the server's pages lead in a circle"};
    }
    printer.print(page);
    return output.paginate && out.good();
  };
  client::Result result;
  do {
    exchange.prepare() = request;
    result = session.client().run(exchange);
  } while (result.ok() && output.paginate && endpoint.is_graphql() &&
           advance_cursor(request, session.client().last().response));

  const Response& last = session.client().last().response;
  const bool last_failed =
      result.attempts > 0 && result.kind != client::Kind::kOk && last.status != Response::kNoReply;
  if (!result.ok() && last_failed) printer.print(last);
  // An array that was cut short stays open, so that no reader takes it for the whole.
  if (result.ok()) printer.finish();
  if (!result.ok()) log << "cao-sim: " << session.explain(result) << advice_on(result, endpoint) << '\n';
  return result.ok();
}

}  // namespace cao::live
