#include "load/chunks.hpp"

#include <omp.h>

#include <algorithm>

#include "parallel/threads.hpp"
#include "read/limits.hpp"

namespace roughcut {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// The lines that start in one range of bytes. No rank knows yet whether the first starts inside quotes,
/// so both cases are worked out.
struct Survey {
  std::uint64_t lines = 0;
  std::uint64_t first_record[2] = {none, none};
  bool ends_in_quotes[2] = {false, true};
};

Survey survey_range(const PlainFile& file, std::uint64_t begin, std::uint64_t stop, std::uint64_t end,
                    bool is_first, const Dialect& dialect, std::string& bytes) {
  const std::uint64_t from = is_first ? begin : begin - 1;
  std::size_t first = 0;
  std::size_t last = none;
  for (std::size_t ahead = std::max<std::size_t>(1 << 12, (stop - begin) / 16); last == none; ahead *= 8) {
    file.read(from, std::min(stop + ahead, end), bytes);
    if (!is_first && (first = next_line(bytes, 0)) >= stop - from) return {};
    last = next_line(bytes, stop - from - 1);
    const bool at_end = from + bytes.size() == end || ahead > most_record_bytes;
    // A line feed may follow a carriage return that ends the bytes.
    if (last >= bytes.size()) last = at_end ? bytes.size() : none;
  }
  const std::string_view lines = std::string_view(bytes).substr(first, last - first);
  Survey survey{.lines = count_lines(lines)};
  for (const bool in_quotes : {false, true}) {
    const RecordBounds bounds = record_bounds(lines, dialect, in_quotes);
    if (bounds.first_start != none) survey.first_record[in_quotes] = from + first + bounds.first_start;
    survey.ends_in_quotes[in_quotes] = bounds.ends_in_quotes;
  }
  return survey;
}

}  // namespace

Chunks::Chunks(const Comm& comm, const Part& part, std::size_t chunk_bytes)
    : comm_(comm), stored_bytes_(part.stored_bytes) {
  per_rank_ = comm.most_threads();
  texts_.resize(per_rank_);
  if (part.is_plain) {
    find_record_starts(part, chunk_bytes);
  } else {
    comm.on_coordinator([&] { stream_.emplace(part.input->open(&bytes_taken_), part.layout, chunk_bytes); });
  }
}

void Chunks::find_record_starts(const Part& part, std::size_t chunk_bytes) {
  const Dialect& dialect = part.layout.dialect;
  std::uint64_t end = part.stored_bytes;
  const std::uint64_t begin = std::min(part.layout.data_offset, end);
  const auto ranks = static_cast<std::size_t>(comm_.size());
  std::size_t ranges = 0;
  std::vector<Survey> own;
  comm_.together([&] {
    file_ = std::make_unique<PlainFile>(part.path);
    if (part.layout.footer_lines > 0) {
      const std::uint64_t tail = end - std::min<std::uint64_t>(end - begin, most_footer_bytes);
      file_->read(tail, end, texts_[0]);
      end = tail + size_without_footer(texts_[0], part.layout.footer_lines, dialect);
    }
    ranges = (end - begin + chunk_bytes - 1) / chunk_bytes;
    // The ranges that this rank will parse, so that its node's cache serves the second reading.
    std::vector<std::uint64_t> own_ranges;
    for (std::size_t range = 0; range < ranges; ++range) {
      if (range / per_rank_ % ranks == static_cast<std::size_t>(comm_.rank())) own_ranges.push_back(range);
    }
    own.resize(own_ranges.size());
    in_parallel(own.size(), true, [&](std::size_t i) {
      const std::uint64_t start = begin + own_ranges[i] * chunk_bytes;
      own[i] = survey_range(*file_, start, std::min<std::uint64_t>(start + chunk_bytes, end), end,
                            start == begin, dialect, texts_[omp_get_thread_num()]);
    });
  });

  const auto by_rank = comm_.all_gather(own);
  std::vector<std::size_t> taken(ranks);
  bool in_quotes = false;
  lines_ = 1;
  for (std::size_t range = 0; range < ranges; ++range) {
    const std::size_t rank = range / per_rank_ % ranks;
    const Survey& survey = by_rank[rank][taken[rank]++];
    starts_.push_back(survey.first_record[in_quotes]);
    in_quotes = survey.ends_in_quotes[in_quotes];
    *lines_ += survey.lines;
  }
  starts_.push_back(end);
  // A range in which no record starts is empty.
  for (std::size_t range = ranges; range-- > 0;)
    starts_[range] = std::min(starts_[range], starts_[range + 1]);
  // The parser refuses a longer record by its start alone.
  most_bytes_ = chunk_bytes + most_record_bytes + 1;
}

bool Chunks::next_round() {
  if (file_) {
    const std::size_t first = rounds_++ * per_rank_ * comm_.size();
    first_own_ = first + per_rank_ * comm_.rank();
    share_read_ = std::min(
        1.0, static_cast<double>(first + per_rank_ * comm_.size()) / static_cast<double>(starts_.size()));
    return first + 1 < starts_.size();
  }
  std::vector<std::string> all(per_rank_ * comm_.size());
  comm_.on_coordinator([&] {
    for (std::string& text : all) text = stream_->next();
  });
  const std::uint64_t taken = comm_.broadcast_value(all.front().empty() ? 0 : bytes_taken_);
  if (taken == 0) return false;
  share_read_ = static_cast<double>(taken) / static_cast<double>(std::max(taken, stored_bytes_));
  for (std::size_t slot = 0; slot < per_rank_; ++slot) {
    std::vector<std::span<const char>> outgoing(comm_.size());
    for (std::size_t rank = 1; rank < outgoing.size(); ++rank) outgoing[rank] = all[rank * per_rank_ + slot];
    std::vector<std::vector<char>> dealt;
    comm_.exchange_with_others(outgoing, dealt);
    texts_[slot] =
        comm_.is_coordinator() ? std::move(all[slot]) : std::string(dealt[0].begin(), dealt[0].end());
  }
  return true;
}

bool Chunks::has_several() const {
  return per_rank_ > 1 && (file_ ? first_own_ + 2 < starts_.size() : !texts_[1].empty());
}

std::string_view Chunks::fetch(std::size_t slot) {
  std::string& text = texts_[slot];
  if (file_) {
    const std::size_t chunk = first_own_ + slot;
    if (chunk + 1 >= starts_.size()) return {};
    file_->read(starts_[chunk], std::min(starts_[chunk + 1], starts_[chunk] + most_bytes_), text);
  }
  if (!text.empty() && !is_line_end(text.back())) text += '\n';
  return text;
}

}  // namespace roughcut
