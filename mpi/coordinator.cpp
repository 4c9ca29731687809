#include "coordinator.hpp"

#include <exception>

#include "error.hpp"

namespace roughcut {
namespace {

struct Heading {
  bool finished = false;
  bool with_errors = false;
  std::size_t sample_rows = 0;
  bool verdict_only = false;
  std::size_t first_row = 0;
};

/// Sends the coordinator's request to the workers. Returns false when there is none: the search is over.
bool share(const World& world, Request& request, bool finished) {
  const Heading heading = world.broadcast_value(
      Heading{finished, request.with_errors, request.sample_rows, request.verdict_only, request.first_row});
  if (heading.finished) return false;
  Subset members;
  std::vector<std::size_t> sizes;
  for (const Subset& extension : request.extensions) {
    members.insert(members.end(), extension.begin(), extension.end());
    sizes.push_back(extension.size());
  }
  world.broadcast(request.base);
  world.broadcast(members);
  world.broadcast(sizes);
  request = {std::move(request.base), {}, heading.with_errors, heading.sample_rows, heading.verdict_only,
             heading.first_row};
  const Member* next = members.data();
  for (const std::size_t size : sizes) {
    request.extensions.emplace_back(next, next + size);
    next += size;
  }
  return true;
}

class Broadcaster : public Scorer {
 public:
  Broadcaster(const World& world, Scorer& engine) : world_(world), engine_(engine) {}

  Traits traits() const override { return engine_.traits(); }
  std::vector<Score> score(const Request& request) override {
    if (request.extensions.empty()) return {};
    if (world_.size() > 1) {
      Request copy = request;
      share(world_, copy, false);
    }
    return engine_.score(request);
  }

 private:
  const World& world_;
  Scorer& engine_;
};

}  // namespace

void coordinate(const World& world, Scorer& engine, const std::function<void(Scorer&)>& search) {
  std::exception_ptr failure;
  if (world.is_coordinator()) {
    Broadcaster broadcaster(world, engine);
    try {
      search(broadcaster);
    } catch (const Error&) {
      failure = std::current_exception();
    }
    Request none;
    share(world, none, true);
  } else {
    for (Request request; share(world, request, false); request = {}) engine.score(request);
  }
  world.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace roughcut
