#include "methods/methods.hpp"

#include <array>

namespace roughcut {
namespace {

void no_change(Config& /*config*/) {}

void loo(Config& config) {
  config.search = Direction::forward_backward;
}

/// What the published fuzzy and crisp methods have in common.
void published(Config& config) {
  config.scale = Scale::range;
  config.width = 0.25;
  config.floor = 0;
  config.tnorm = TNorm::min;
  config.measure = config.target ? Measure::conditional_entropy : Measure::entropy;
  config.thresholds = {0};
}

void hu(Config& config) {
  published(config);
  config.missing = MissingRule::mean;
  config.search = Direction::forward;
}

void cebarknc(Config& config) {
  hu(config);
  config.scale = Scale::gap;
  config.kernel = Kernel::reciprocal;
  config.width = 0.5;
  config.closure = Closure::attribute;
  config.measure = Measure::conditional_entropy;
  config.search = Direction::backward;
  config.thresholds = {5e-6};
  config.max_missing = 0.9;
}

void quickreduct(Config& config) {
  hu(config);
  config.scale = Scale::sd;
  config.width = 1;
  config.tnorm = TNorm::lukasiewicz;
  config.measure = Measure::dependency;
}

void cebarkcc(Config& config) {
  published(config);
  config.kernel = Kernel::equal;
}

void pawlak(Config& config) {
  cebarkcc(config);
  if (config.target) config.measure = Measure::dependency;
}

void label_free(Config& config) {
  config.discretize = Discretizer::frequency;
}

constexpr std::array<MethodEntry, 15> methods{{
    {"cebarkcc", Family::crisp, cebarkcc, check_crisp, select_crisp},
    {"cebarknc", Family::fuzzy, cebarknc, check_fuzzy, select_fuzzy},
    {"cmim", Family::filter, no_change, check_filter, select_by_filter},
    {"fcbf", Family::filter, no_change, check_filter, select_by_filter},
    {"fsfc", Family::label_free, label_free, check_filter, select_by_filter},
    {"hu", Family::fuzzy, hu, check_fuzzy, select_fuzzy},
    {"jmi", Family::filter, no_change, check_filter, select_by_filter},
    {"loo", Family::fuzzy, loo, check_fuzzy, select_fuzzy},
    {"mear", Family::context, no_change, check_mear, select_mear},
    {"mfsc", Family::label_free, label_free, check_filter, select_by_filter},
    {"mrmr", Family::filter, no_change, check_filter, select_by_filter},
    {"pawlak", Family::crisp, pawlak, check_crisp, select_crisp},
    {"quickreduct", Family::fuzzy, quickreduct, check_fuzzy, select_fuzzy},
    {"term-strength", Family::terms, no_change, check_filter, select_by_filter},
    {"ufs-mi", Family::label_free, label_free, check_filter, select_by_filter},
}};

}  // namespace

std::span<const MethodEntry> all_methods() {
  return methods;
}

}  // namespace roughcut
