#include "columnar/arrow_cells.hpp"

#include <arrow/api.h>
#include <arrow/util/bit_run_reader.h>
#include <arrow/util/float16.h>
#include <arrow/visit_array_inline.h>
#include <fmt/ranges.h>

#include <cmath>
#include <stdexcept>

#include "text/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

/// Past this, a double cannot hold every whole number.
constexpr std::uint64_t largest_exact_whole = std::uint64_t{1} << 53;

template <class Type>
std::int64_t ticks_a_second(const Type& type) {
  if constexpr (std::is_same_v<Type, arrow::Date64Type>) {
    return 1000;
  } else {
    return std::array<std::int64_t, 4>{1, 1000, 1'000'000, 1'000'000'000}.at(type.unit());
  }
}

/// Sets an array's cells. What is no plain number becomes a word, just as in a CSV file.
struct CellWriter {
  std::span<double> cells;
  std::uint64_t first_line;
  Dictionary& words;

  double word(std::string_view text, std::int64_t row) const {
    return word_cell(words.add(text, first_line + row));
  }

  template <class Array, class CellAt>
  void set_each(const Array& array, const CellAt& cell_at) const {
    if (array.null_count() > 0) std::fill(cells.begin(), cells.end(), missing_cell);
    arrow::internal::VisitSetBitRunsVoid(array.null_bitmap_data(), array.offset(), array.length(),
                                         [&](std::int64_t first, std::int64_t count) {
                                           for (std::int64_t row = first; row < first + count; ++row)
                                             cells[row] = cell_at(row);
                                         });
  }

  /// A NaN is a gap. Its own bits might be taken for a word.
  double real(double value, std::int64_t row) const {
    return std::isfinite(value) ? value : std::isnan(value) ? missing_cell : word(fmt::to_string(value), row);
  }

  /// Bytes that are no text are spelled in hexadecimal.
  double text(std::string_view bytes, std::int64_t row) const {
    if (is_utf8(bytes) && bytes.find('\0') == std::string_view::npos) return word(trim(bytes), row);
    return word(fmt::format("0x{:02x}", fmt::join(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), "")),
                row);
  }

  arrow::Status Visit(const arrow::NullArray& /*array*/) const {
    std::fill(cells.begin(), cells.end(), missing_cell);
    return arrow::Status::OK();
  }

  arrow::Status Visit(const arrow::ExtensionArray& array) const {
    return arrow::VisitArrayInline(*array.storage(), this);
  }

  /// Each value is looked up where it first occurs.
  arrow::Status Visit(const arrow::DictionaryArray& array) const {
    const auto& values = dynamic_cast<const arrow::BinaryArray&>(*array.dictionary());
    std::vector<double> cell_of(values.length());
    const auto set_by = [&](const auto& code_at) {
      set_each(array, [&](std::int64_t row) {
        double& cell = cell_of.at(code_at(row));
        if (cell == 0) cell = text(values.GetView(code_at(row)), row);
        return cell;
      });
    };
    if (const auto* codes = dynamic_cast<const arrow::Int32Array*>(array.indices().get())) {
      set_by([first = codes->raw_values()](std::int64_t row) { return first[row]; });
    } else {
      set_by([&](std::int64_t row) { return array.GetValueIndex(row); });
    }
    return arrow::Status::OK();
  }

  template <class Array>
  arrow::Status Visit(const Array& array) const {
    using Type = typename Array::TypeClass;
    [[maybe_unused]] const auto& type = static_cast<const Type&>(*array.type());
    if constexpr (std::is_same_v<Type, arrow::BooleanType>) {
      std::array<double, 2> cell_of{};
      set_each(array, [&](std::int64_t row) {
        double& cell = cell_of[array.Value(row) ? 1 : 0];
        return cell == 0 ? cell = word(array.Value(row) ? "True" : "False", row) : cell;
      });
    } else if constexpr (arrow::is_integer_type<Type>::value) {
      set_each(array, [&](std::int64_t row) {
        const auto value = array.Value(row);
        const auto cell = static_cast<double>(value);
        return std::abs(cell) < largest_exact_whole ? cell : word(std::to_string(value), row);
      });
    } else if constexpr (std::is_same_v<Type, arrow::HalfFloatType>) {
      set_each(array, [&](std::int64_t row) {
        return real(arrow::util::Float16::FromBits(array.Value(row)).ToDouble(), row);
      });
    } else if constexpr (arrow::is_floating_type<Type>::value) {
      set_each(array, [&](std::int64_t row) { return real(array.Value(row), row); });
    } else if constexpr (arrow::is_decimal_type<Type>::value) {
      using Decimal = typename arrow::TypeTraits<Type>::CType;
      const double power_of_ten = std::pow(10.0, type.scale());
      set_each(array, [&](std::int64_t row) {
        // Both are exact up to 15 digits, so 0.3 is the double that "0.3" is. Arrow's own scaling is not.
        const double cell = Decimal(array.GetValue(row)).ToDouble(0) / power_of_ten;
        return std::abs(cell) < largest_exact_whole ? cell : word(array.FormatValue(row), row);
      });
    } else if constexpr (std::is_same_v<Type, arrow::Date32Type>) {
      set_each(array, [&](std::int64_t row) { return 86'400.0 * array.Value(row); });
    } else if constexpr (std::is_base_of_v<arrow::TemporalType, Type> &&
                         !arrow::is_interval_type<Type>::value) {
      const std::int64_t ticks = ticks_a_second(type);
      set_each(array, [&](std::int64_t row) {
        const auto [seconds, rest] = std::div(std::int64_t{array.Value(row)}, ticks);
        return static_cast<double>(seconds) + static_cast<double>(rest) / static_cast<double>(ticks);
      });
    } else if constexpr (requires { std::string_view(array.GetView(0)); }) {
      set_each(array, [&](std::int64_t row) { return text(array.GetView(row), row); });
    } else {
      return arrow::Status::NotImplemented("cells of type ", type.ToString());
    }
    return arrow::Status::OK();
  }
};

}  // namespace

ColumnLayout layout_of(const arrow::DataType& type) {
  using arrow::Type;
  const Type::type id = type.id();
  if (id == Type::EXTENSION)
    return layout_of(*dynamic_cast<const arrow::ExtensionType&>(type).storage_type());
  if (id == Type::DICTIONARY) {
    const arrow::DataType& values = *dynamic_cast<const arrow::DictionaryType&>(type).value_type();
    // As categories, dates would be named by their seconds.
    if (layout_of(values).quantity != Quantity::number) return layout_of(values);
  }
  ColumnLayout layout{.name = "", .may_hold_codes = false};
  if (id == Type::DICTIONARY || id == Type::BOOL) {
    layout.declared = Declared::categories;
  } else if (arrow::is_nested(id)) {
    layout.declared = Declared::nested;
  } else if (arrow::is_temporal(id) || id == Type::DURATION) {
    layout.declared = Declared::numbers;
    layout.quantity = id == Type::TIMESTAMP || arrow::is_date(id) ? Quantity::date : Quantity::time;
  } else if (arrow::is_floating(id)) {
    layout.declared = Declared::numbers;
  } else if (!arrow::is_integer(id) && !arrow::is_decimal(id) && id != Type::NA) {
    // Whole numbers stay undeclared, so that serial numbers too long for a double get their question.
    layout.declared = Declared::text;
  }
  return layout;
}

void append_cells(const arrow::Array& array, std::uint64_t first_line, RawColumn& raw) {
  const CellWriter writer{raw.extend(array.length()), first_line, raw.dictionary};
  if (const arrow::Status status = arrow::VisitArrayInline(array, &writer); !status.ok())
    throw std::runtime_error(status.message());
}

}  // namespace roughcut
