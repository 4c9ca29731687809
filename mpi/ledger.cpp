#include "ledger.hpp"

namespace roughcut {
namespace {

std::int64_t work = 0;

}  // namespace

void count_work(std::int64_t pair_attributes) {
  work += pair_attributes;
}

}  // namespace roughcut
