#include "filters/filter_job.hpp"
#include "text/filter_text.hpp"

namespace roughcut {
namespace {

using ForwardFilter = Filtered (*)(InformationTable&, const Counted&, const FilterSettings&);

Method forward_method(ForwardFilter filter, const std::string& measure) {
  return filter_method(FilterInput::with_target, [=](Job& job, Json& document) {
    FilterJob work(job, FilterInput::with_target);
    work.describe(filter(work.table(), work.target(), work.settings), measure, "information", document);
    return StateAccess();
  });
}

StateAccess run_fcbf(Job& job, Json& document) {
  const double delta = job.options.number("delta", 0, 1);
  FilterJob work(job, FilterInput::with_target);
  work.describe(fcbf(work.table(), work.target(), delta, work.settings), "SU", "SU", document);
  return {};
}

const Registered<Method> mrmr_method("mrmr", forward_method(mrmr, "mRMR"));
const Registered<Method> jmi_method("jmi", forward_method(jmi, "JMI"));
const Registered<Method> cmim_method("cmim", forward_method(cmim, "CMIM"));
const Registered<Method> fcbf_method(
    "fcbf",
    filter_method(FilterInput::with_target, run_fcbf,
                  {{"FCBF", {{"delta", "SU", "keep only attributes above this SU with the target", "0"}}}}));
const Registered<ResultView> view("filter", {filter_text});

}  // namespace
}  // namespace roughcut
