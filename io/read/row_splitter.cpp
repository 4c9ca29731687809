#include "read/row_splitter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read/row_splitter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

/// Without vector instructions the parser is faster on its own.
std::size_t split_row(std::string_view, RowSplitter::Work&, double*) {
  return 0;
}

#else

namespace hn = hwy::HWY_NAMESPACE;

/// A lane holds the text of one cell.
using Cells = hn::CappedTag<std::uint64_t, 8>;
using Texts = hn::Vec<Cells>;

/// Fills in `starts` and `first_bytes`, from bit masks of 64 bytes at a time.
HWY_INLINE std::size_t find_cells(std::string_view text, RowSplitter::Work& work) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto separator = hn::Set(tag, static_cast<std::uint8_t>(work.separator));
  const std::size_t columns = work.columns;
  std::uint64_t* const starts = work.starts.data();
  std::uint64_t* const first_bytes = work.first_bytes.data();
  // A step reads 64 bytes, and the first 8 of a cell that may start one byte past them.
  constexpr std::size_t reach = 64 + 1 + 8;
  if (text.size() < reach) return 0;
  std::memcpy(first_bytes, bytes, 8);
  std::size_t found = 0;
  for (std::size_t at = 0; at + reach <= text.size() && found < columns; at += 64) {
    std::uint64_t cuts = 0;
    std::uint64_t line_ends = 0;
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
      const auto bits_of = [&](auto mask) HWY_ATTR {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
        return bits << lane;
      };
      const auto piece = hn::LoadU(tag, bytes + at + lane);
      cuts |= bits_of(hn::Eq(piece, separator));
      line_ends |= bits_of(hn::Or(hn::Eq(piece, hn::Set(tag, '\n')), hn::Eq(piece, hn::Set(tag, '\r'))));
    }
    // The first line end is the last cut.
    cuts = (cuts | line_ends) & (line_ends ^ (line_ends - 1));
    const std::size_t total = found + std::popcount(cuts);
    // Twelve at a time, needed or not, since a loop over just the cuts would end where no CPU can foresee.
    for (std::size_t cell = found + 1; cell <= total; cell += 12) {
#pragma GCC unroll 12
      for (std::size_t i = 0; i < 12; ++i, cuts &= cuts - 1) {
        const std::size_t start = at + std::countr_zero(cuts) + 1;
        starts[cell + i] = start;
        std::memcpy(first_bytes + cell + i, bytes + start, 8);
      }
    }
    found = total;
    if (line_ends != 0) break;
  }
  return std::min(found, columns);
}

/// The number whose 8 decimal digits are a lane's bytes, the leading digit lowest.
HWY_INLINE auto from_digits(Texts digits) {
  const Cells d;
  const hn::Repartition<std::uint16_t, Cells> d16;
  const hn::Repartition<std::uint32_t, Cells> d32;
  const hn::Repartition<double, Cells> reals;
  // Times (10 << 8) + 1, a pair of digits has its value in its upper byte; and likewise for pairs of those.
  const auto twos = hn::ShiftRight<8>(hn::Mul(hn::BitCast(d16, digits), hn::Set(d16, (10 << 8) + 1)));
  const auto fours = hn::ShiftRight<16>(hn::Mul(hn::BitCast(d32, twos), hn::Set(d32, (100 << 16) + 1)));
  const auto whole =
      hn::Add(hn::MulEven(fours, hn::Set(d32, 10'000)), hn::ShiftRight<32>(hn::BitCast(d, fours)));
  // The low bits of 2^52 count in ones.
  const auto offset = hn::Set(reals, 0x1p52);
  return hn::Sub(hn::Or(hn::BitCast(reals, whole), offset), offset);
}

/// Reads the first `count` cells that `find_cells` found, and lists those that are no short numbers or gaps.
HWY_INLINE void read_cells(std::size_t count, RowSplitter::Work& work, double* row) {
  const Cells d;
  const hn::RebindToSigned<Cells> sizes;
  const hn::Repartition<std::uint8_t, Cells> d8;
  const hn::Repartition<double, Cells> reals;
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(d, 1);
  const auto mark = hn::Set(d8, static_cast<std::uint8_t>(work.decimal ^ '0'));
  const std::uint64_t* const starts = work.starts.data();
  const std::uint64_t* const first_bytes = work.first_bytes.data();
  const std::int64_t* const longest = work.longest.data();
  std::uint64_t* const unread = work.unread.data();
  const shapes::Set* const known_shapes = work.shapes.data();
  shapes::Set* const next_shapes = work.next_shapes.data();
  std::size_t listed = 0;
  for (std::size_t cell = 0; cell < count; cell += hn::Lanes(d)) {
    const auto size = hn::Sub(hn::Sub(hn::LoadU(d, starts + cell + 1), hn::LoadU(d, starts + cell)), one);
    const auto text = hn::LoadU(d, first_bytes + cell);
    const auto first_byte = hn::And(text, hn::Set(d, 0xff));
    const auto is_negative = hn::Eq(first_byte, hn::Set(d, '-'));
    // Digits become their values, and a minus a leading zero. The shift drops the bytes after the cell.
    auto digits = hn::Xor(text, hn::BitCast(d, hn::Set(d8, '0')));
    digits = hn::AndNot(hn::IfThenElseZero(is_negative, hn::Set(d, 0xff)), digits);
    digits = digits << hn::And(hn::Sub(zero, hn::ShiftLeft<3>(size)), hn::Set(d, 63));
    // The digits before the decimal mark move up into its place.
    const auto marks = hn::BitCast(d, hn::VecFromMask(d8, hn::Eq(hn::BitCast(d8, digits), mark)));
    const auto mark_bits = hn::And(marks, hn::BitCast(d, hn::Set(d8, 1)));
    const auto lacks_mark = hn::Eq(marks, zero);
    const auto before = hn::IfThenZeroElse(lacks_mark, hn::Sub(mark_bits, one));
    digits = hn::Or(hn::ShiftLeft<8>(hn::And(digits, before)), hn::AndNot(hn::Or(before, marks), digits));
    // A digit 1 in the mark's place is the power of ten to divide by. Both are exact, so the quotient is the
    // double nearest to the text.
    const auto scale = from_digits(hn::IfThenElse(lacks_mark, hn::ShiftLeft<56>(one), mark_bits));
    const auto sign = hn::BitCast(reals, hn::IfThenElseZero(is_negative, hn::ShiftLeft<63>(one)));
    const auto is_empty = hn::Eq(size, zero);
    const auto values = hn::IfThenElse(hn::RebindMask(reals, is_empty), hn::Set(reals, missing_cell),
                                       hn::Or(hn::Div(from_digits(digits), scale), sign));
    const auto is_found = hn::FirstN(d, count - cell);
    if (cell + hn::Lanes(d) <= work.columns) {
      hn::StoreU(values, reals, row + cell);
    } else {
      std::array<double, 8> last{};
      hn::StoreU(values, reals, last.data());
      for (std::size_t i = 0; i < hn::Lanes(d) && cell + i < count; ++i) row[cell + i] = last[i];
    }

    const auto past_nine = hn::BitCast(d, hn::SaturatedSub(hn::BitCast(d8, digits), hn::Set(d8, 9)));
    const auto later_marks = hn::And(mark_bits, hn::Sub(mark_bits, one));
    const auto signs = hn::Add(hn::IfThenElseZero(is_negative, one), hn::IfThenZeroElse(lacks_mark, one));
    const auto is_long =
        hn::RebindMask(d, hn::Gt(hn::BitCast(sizes, size), hn::LoadU(sizes, longest + cell)));
    const auto is_number =
        hn::AndNot(hn::Or(is_long, hn::Eq(size, signs)), hn::Eq(hn::Or(past_nine, later_marks), zero));
    // CompressStore would do, but AMD's CPUs take longer for its one instruction than for this loop.
    std::uint64_t lanes = 0;
    hn::StoreMaskBits(d, hn::AndNot(hn::Or(is_number, is_empty), is_found),
                      reinterpret_cast<std::uint8_t*>(&lanes));
    for (; lanes != 0; lanes &= lanes - 1) unread[listed++] = cell + std::countr_zero(lanes);

    // As in `shapes::of`.
    const auto ends_in_zero = hn::Eq(hn::ShiftRight<56>(digits), zero);
    const auto is_short_or_padded = hn::Or(hn::Eq(size, one), hn::Eq(first_byte, hn::Set(d, '0')));
    const auto width = hn::BitCast(d, hn::Min(hn::BitCast(d8, size), hn::Set(d8, 3)));
    const auto whole_shape = hn::Set(d, shapes::one_digit / 2) << hn::And(width, hn::Set(d, 3));
    const auto shape =
        hn::IfThenElse(lacks_mark, hn::IfThenElseZero(is_short_or_padded, whole_shape),
                       hn::Or(mark_bits, hn::IfThenElseZero(ends_in_zero, hn::ShiftLeft<1>(mark_bits))));
    const auto counted = hn::IfThenElseZero(hn::AndNot(is_empty, is_number), shape);
    hn::StoreU(hn::Or(hn::LoadU(d, known_shapes + cell), counted), d, next_shapes + cell);
  }
  work.unread_count = listed;
}

std::size_t split_row(std::string_view text, RowSplitter::Work& work, double* row) {
  const std::size_t count = find_cells(text, work);
  read_cells(count, work, row);
  return count;
}

#endif

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {

HWY_EXPORT(split_row);

RowSplitter::RowSplitter(std::span<const Storage> storage, char separator, char decimal)
    : work_{storage.size(), separator, decimal} {
  // A step may find 64 cells past the last column, and rounds that up.
  const std::size_t room = storage.size() + 80;
  work_.longest.resize(room);
  std::transform(storage.begin(), storage.end(), work_.longest.begin(),
                 [](Storage kind) { return kind == Storage::numbers ? 8 : 0; });
  work_.starts.resize(room);
  work_.first_bytes.resize(room);
  work_.unread.resize(room);
  work_.shapes.resize(room);
  work_.next_shapes.resize(room);
}

std::size_t RowSplitter::split(std::string_view text, double* row) {
  work_.unread_count = 0;
  // Spaces come in runs, and other signs might be part of a number.
  const char sign = work_.separator;
  if (sign != ',' && sign != ';' && sign != '\t' && sign != '|') return 0;
  return HWY_DYNAMIC_DISPATCH(split_row)(text, work_, row);
}

}  // namespace roughcut
#endif
