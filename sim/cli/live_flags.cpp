#include "cli/live_flags.hpp"

namespace cao::cli {

std::vector<Flag> with_live_flags(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {{"--policy", "POLICY", "A policy's name, a file or inline YAML (coordinated)"},
       {"--deadline", "DURATION", "Give up rather than wait beyond this (the policy's; 2h for coordinated)"},
       {"--store", "FILE|URL",
        "The shared budget: a SQLite file or postgres://... (a file under XDG_STATE_HOME)"},
       {"--identity", "NAME",
        "Whose budget it is in the store (a hash of the token; required with PostgreSQL)"},
       {"--base-url", "URL",
        "The API (GITHUB_API_URL, or https://api.github.com); GH_TOKEN or GITHUB_TOKEN goes only there"}});
  return own;
}

live::SessionOptions read_live_flags(Arguments& arguments) {
  live::SessionOptions options{
      .client = {.token = live::environment("GH_TOKEN"),
                 .policy = client::load_policy(arguments["--policy"].text().value_or("coordinated"))},
      .store = arguments["--store"].text(),
      .identity = arguments["--identity"].text()};
  http::ClientOptions& client = options.client;
  if (client.token.empty()) client.token = live::environment("GITHUB_TOKEN");
  if (const std::string url = live::environment("GITHUB_API_URL"); !url.empty()) client.base_url = url;
  client.base_url = arguments["--base-url"].text().value_or(client.base_url);
  if (const auto deadline = arguments["--deadline"].positive_duration()) client.policy.deadline = deadline;
  return options;
}

}  // namespace cao::cli
