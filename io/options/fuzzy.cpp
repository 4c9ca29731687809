#include "options/fuzzy.hpp"

#include "error.hpp"

namespace roughcut {

OptionGroup relation_options() {
  return {"Relation and measure (the method sets the defaults)",
          {
              {"measure", "entropy|conditional-entropy|monotone-entropy|dependency|loo-entropy",
               "what a subset is scored by"},
              {"scale", "range|sd|rank|gap", "the unit of a numeric distance"},
              {"kernel", "triangle|gaussian|reciprocal|ball|equal", "how similarity falls with distance"},
              {"width", "W", "the kernel's width, in the scale's unit"},
              {"floor", "F", "the least similarity on one attribute, from 0 to below 1"},
              {"tnorm", "min|product|lukasiewicz", "how attributes' similarities are folded"},
              {"closure", "none|attribute|subset",
               "max-min transitive closure, of each attribute or of the subset"},
              {"prior", "MU", "how many rows' worth of doubt loo-entropy adds", "0.01"},
              {"block-rows", "N",
               "relate each row only to a block of about N near rows; select sets it for loo, from 256 up"},
              {"engine", "auto|blocks", "blocks scores any relation pair by pair, as a cross-check", "auto"},
          }};
}

OptionGroup search_options() {
  return {"Search (the method sets the defaults)",
          {
              {"search", "forward|backward|forward-backward",
               "add attributes, remove them, or add and then prune"},
              {"threshold", "L[,L...]", "the gain or loss that counts as none; a list compares several"},
              {"exhaustive", "", "score every move of the default method on all pairs of rows"},
          }};
}

Relation relation_of(const Options& options) {
  const Relation relation{.scale = options.choice<Scale>("scale"),
                          .kernel = options.choice<Kernel>("kernel"),
                          .width = options.number("width", 1e-12, 1e12),
                          .floor = options.number("floor", 0, 0.999),
                          .tnorm = options.choice<TNorm>("tnorm"),
                          .closure = options.choice<Closure>("closure"),
                          .missing = options.choice<MissingRule>("missing")};
  if (relation.closure != Closure::none && relation.missing == MissingRule::any) {
    throw Error(ExitCode::usage, "--missing any cannot go with closure: one gap would make all rows alike");
  }
  return relation;
}

}  // namespace roughcut
