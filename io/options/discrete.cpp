#include "options/discrete.hpp"

#include "error.hpp"
#include "options/common.hpp"
#include "options/fuzzy.hpp"

namespace roughcut {

OptionGroup discretizing_options() {
  return {"Discretising",
          {{"discretize", "mdl|width|frequency|none",
            "how numbers are cut; by default mdl with a target, and else frequency"}}};
}

OptionGroup restricting_options() {
  return {"Restricting the columns",
          {
              {"attributes", "COLS", "use only these columns", "", true},
              with_role(Role::input,
                        {"from", "RESULT.h5",
                         "use the columns of an earlier result, and its cuts unless told how to cut"}),
          }};
}

DiscretizeSettings discretizing_of(Options& options) {
  options.set_default("discretize", names_target(options) ? "mdl" : "frequency");
  const DiscretizeSettings settings{.method = options.choice<Discretizer>("discretize"),
                                    .bins = static_cast<int>(options.whole("bins", 2, 10000)),
                                    .fill_gaps = options.choice<MissingRule>("missing") == MissingRule::mean};
  if (settings.method == Discretizer::mdl && !names_target(options)) {
    throw Error(ExitCode::usage, "--discretize mdl needs --target COL; width and frequency need none");
  }
  return settings;
}

bool uses_partitions(const Options& options) {
  const Relation relation = relation_of(options);
  return relation.kernel == Kernel::equal && relation.floor == 0 && relation.missing != MissingRule::any &&
         options.text("engine") == "auto";
}

double precision_of(const Options& options) {
  const double precision = options.number("precision", 0, 1);
  if (precision <= 0.5) {
    throw Error(ExitCode::usage,
                "--precision is the share of a block that a class must have, above 0.5; to allow 10% of "
                "errors, give 0.9");
  }
  return precision;
}

}  // namespace roughcut
