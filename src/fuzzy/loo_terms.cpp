#include "fuzzy/loo_terms.hpp"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fuzzy/loo_terms.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void loo_terms(const std::int64_t* first, const std::int64_t* second, bool apart, double prior,
               const double* own_priors, std::size_t count, double* terms) {
  const hn::CappedTag<double, 16> tag;
  const hn::RebindToSigned<decltype(tag)> whole;
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto own = hn::ConvertTo(tag, hn::LoadU(whole, second + i));
    const auto size =
        hn::MulAdd(own, hn::Set(tag, apart ? 1 : 0), hn::ConvertTo(tag, hn::LoadU(whole, first + i)));
    const auto ratio = (size + hn::Set(tag, prior)) / (own + hn::LoadU(tag, own_priors + i));
    hn::StoreU(hn::Log(tag, ratio) * hn::Set(tag, std::numbers::log2e), tag, terms + i);
  }
}

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {

HWY_EXPORT(loo_terms);

void loo_terms(const std::int64_t* first, const std::int64_t* second, bool apart, double prior,
               const double* own_priors, std::size_t count, double* terms) {
  HWY_DYNAMIC_DISPATCH(loo_terms)(first, second, apart, prior, own_priors, count, terms);
}

}  // namespace roughcut
#endif
