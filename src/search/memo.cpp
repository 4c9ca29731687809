#include "search/memo.hpp"

namespace roughcut {

std::vector<Score> Memo::score(const Request& request) {
  const Digest base = digest_of_base(request);
  Request fresh = request;
  std::erase_if(fresh.extensions,
                [&](const Subset& extension) { return known_.contains(base.with(extension)); });
  if (!fresh.extensions.empty()) {
    const std::vector<Score> scores = engine_.score(fresh);
    for (std::size_t i = 0; i < scores.size(); ++i) known_[base.with(fresh.extensions[i])] = scores[i];
  }
  std::vector<Score> scores;
  scores.reserve(request.extensions.size());
  for (const Subset& extension : request.extensions) scores.push_back(known_.at(base.with(extension)));
  return scores;
}

}  // namespace roughcut
