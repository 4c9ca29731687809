#include <nlohmann/json.hpp>

#include "command.hpp"
#include "error.hpp"
#include "result/result_file.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  return {
      "print a stored result", "RESULT.h5", {"roughcut show churn.h5", "roughcut show churn.h5 --json"}, {}};
}

void run(Job& job) {
  if (job.options.arguments().size() != 1) throw Error(ExitCode::usage, "show takes one result file");
  const std::string& path = job.options.arguments().front();
  job.world.on_coordinator([&] {
    const Json document = read_result(path);
    try {
      const auto& views = Registered<ResultView>::all();
      const auto view = views.find(document.at("kind").get<std::string>());
      if (view == views.end())
        throw Error(ExitCode::bad_data, "{} holds a kind of result that needs a newer roughcut", path);
      job.deliver(document, view->second.as_text);
    } catch (const Json::exception& fault) {
      throw Error(ExitCode::bad_data, "{} is damaged: {}", path, fault.what());
    }
  });
}

const Registered<Command> command("show", {30, help, run});

}  // namespace
}  // namespace roughcut
