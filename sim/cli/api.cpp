#include "live/api.hpp"

#include "cli/commands.hpp"
#include "cli/live_flags.hpp"
#include "live/api_request.hpp"

namespace cao::cli {
namespace {

Exit run_api(Arguments& arguments, const Console& console) {
  live::ApiCall call{.path = arguments["PATH"].text().value_or(""),
                     .raw_fields = arguments.all("--raw-field"),
                     .typed_fields = arguments.all("--field"),
                     .headers = arguments.all("--header"),
                     .input = arguments["--input"].text(),
                     .paginate = arguments.has("--paginate"),
                     .repository = live::environment("GH_REPO")};
  if (call.repository.empty()) call.repository = live::environment("GITHUB_REPOSITORY");
  if (const auto name = arguments["--method"].text()) {
    call.method = method_named(*name);
    if (!call.method) arguments["--method"].fail("expected an HTTP method, such as PATCH");
  }
  live::SessionOptions options = read_live_flags(arguments);
  arguments.check();
  const bool succeeded =
      live::call_api(live::build_request(call), {call.paginate, arguments.has("--include")},
                     std::move(options), console.out, console.err);
  return succeeded ? Exit::kDone : Exit::kFailed;
}

}  // namespace

Command api_command() {
  using enum Flag::Count;
  return {"api", "Call GitHub as `gh api` does, within its limits",
          with_live_flags(
              {{"PATH", "PATH", "Such as repos/OWNER/REPO/issues, or graphql", kRequired},
               {"-X,--method", "METHOD", "GET, or POST if there are fields or input"},
               {"-f,--raw-field", "KEY=VALUE", "A string parameter", kAny},
               {"-F,--field", "KEY=VALUE", "A typed parameter: true, false, null, an integer or @FILE", kAny},
               {"-H,--header", "NAME:VALUE", "A request header", kAny},
               {"--input", "FILE", "The request's body"},
               {"--paginate", "", "Fetch every page"},
               {"-i,--include", "", "Print the status and headers too"}}),
          run_api};
}

}  // namespace cao::cli
