// Posts one comment, within a budget that it shares with this machine's other processes.
#include <cao/client/honest_write.hpp>
#include <cao/http/client.hpp>
#include <cao/stores/sql_store.hpp>
#include <iostream>
#include <random>

int main(int argc, char** argv) {
  const char* token = std::getenv("GH_TOKEN");
  if (argc != 5 || token == nullptr) {
    std::cerr << "usage: GH_TOKEN=... post_comment API_URL OWNER/REPO ISSUE TEXT\n";
    return 2;
  }
  cao::stores::SqlStore store{"budget.sqlite", "my-bot"};
  cao::http::Client github{{argv[1], token, cao::client::load_policy("coordinated"), &store}};

  const std::string key = std::to_string(std::random_device{}());
  cao::client::HonestWrite write;
  write.prepare({.repository = argv[2], .issue = std::stoll(argv[3]), .body = argv[4], .key = key});
  const cao::client::Result result = github.run(write);
  std::cout << (result.ok() ? "delivered" : describe(result)) << '\n';
  return result.ok() ? 0 : 1;
}
