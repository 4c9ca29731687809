#include "granule_config.hpp"

#include "options/configs.hpp"
#include "options/methods.hpp"
#include "rules/rule_document.hpp"

namespace roughcut {

GranuleConfig granule_config(Job& job) {
  const Options& options = job.options;
  GranuleConfig config{config_of(options, Method::loo, target_of(options)), options.all("attributes")};
  record_defaults(config.table, {discretizing_options()}, job.options);
  if (options.has("from")) config.from.emplace();
  check_granules(config);
  if (!config.from) return config;
  job.comm.together([&] { config.from = read_earlier_choice(options.text("from")); });
  if (options.given("discretize") || options.given("bins")) config.from->cuts.clear();
  return config;
}

}  // namespace roughcut
