#include "context/state_file.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "error.hpp"
#include "hdf5/values.hpp"
#include "result/result_file.hpp"

namespace roughcut::formal {
namespace {

using Texts = std::vector<std::string>;
using Wholes = std::vector<std::int64_t>;

constexpr std::int64_t context_version = 1;
constexpr std::array<std::string_view, 3> kind_names{"yes/no", "intervals", "categories"};

const char* conflicts_name(const ScaledTable& table) {
  return table.target ? "other_class_counts" : "granule_sizes";
}

/// Writes `field` of each item as one list.
template <class Stored, class Items, class Field = std::identity>
void write_each(hid_t group, const char* name, const Items& items, const Field& field = {}) {
  std::vector<Stored> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(static_cast<Stored>(std::invoke(field, item)));
  h5::write_list(group, name, values);
}

void write_scales(hid_t state, const char* name, std::span<const Scale> scales) {
  const h5::Handle group = h5::create_group(state, name);
  write_each<std::string>(group, "name", scales, &Scale::column);
  write_each<std::string>(group, "kind", scales,
                          [](const Scale& s) { return kind_names.at(static_cast<std::size_t>(s.kind)); });
  write_each<h5::Boolean>(group, "is_text", scales, &Scale::is_text);
  write_each<std::int64_t>(group, "gap_code", scales, &Scale::gap_code);
  write_each<std::int64_t>(group, "label_counts", scales, [](const Scale& s) { return s.labels.size(); });
  write_each<std::int64_t>(group, "cut_counts", scales, [](const Scale& s) { return s.cuts.size(); });
  Texts labels;
  std::vector<double> cuts;
  for (const Scale& scale : scales) {
    labels.insert(labels.end(), scale.labels.begin(), scale.labels.end());
    cuts.insert(cuts.end(), scale.cuts.begin(), scale.cuts.end());
  }
  h5::write_list(group, "labels", labels);
  h5::write_list(group, "cuts", cuts);
}

void write_incidence(hid_t state, const BitMatrix& incidence) {
  const std::array<hsize_t, 2> shape{incidence.rows(), (incidence.columns() + 7) / 8};
  std::vector<std::uint8_t> bytes(shape[0] * shape[1]);
  for (std::size_t row = 0; row < shape[0]; ++row) {
    for (std::size_t i = 0; i < shape[1]; ++i)
      bytes[row * shape[1] + i] = incidence.row(row)[i / 8] >> (i % 8 * 8);
  }
  const h5::Handle space(H5Screate_simple(2, shape.data(), nullptr));
  h5::Handle dataset(
      H5Dcreate2(state, "incidence", H5T_STD_U8LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (!bytes.empty())
    h5::check(H5Dwrite(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
  dataset.close();
}

void expect(bool holds, std::string_view name) {
  if (!holds) throw h5::Failure(fmt::format("its stored context has a wrong '{}'", name));
}

/// The datasets of one group, checked as they are read.
class Group {
 public:
  static constexpr std::size_t any_size = -1;

  Group(hid_t parent, const char* name) : handle(h5::open(parent, name)) {}

  template <class T>
  std::vector<T> list(const char* name, std::size_t size = any_size) const {
    std::vector<T> values = h5::read_list<T>(h5::open(handle, name));
    expect(size == any_size || values.size() == size, name);
    return values;
  }
  /// Whole numbers from `least` up to, but not including, `end`.
  template <class T = std::int64_t>
  std::vector<T> wholes(const char* name, std::size_t size, std::int64_t least, std::size_t end) const {
    const Wholes values = list<std::int64_t>(name, size);
    const auto fits = [&](std::int64_t value) {
      return value >= least && value < static_cast<std::int64_t>(end);
    };
    expect(std::all_of(values.begin(), values.end(), fits), name);
    return {values.begin(), values.end()};
  }
  bool flag(const char* name) const { return list<h5::Boolean>(name, 1).front() == h5::Boolean::yes; }

  h5::Handle handle;
};

/// Splits a flat list by the lengths that `counts_name` holds.
template <class T>
std::vector<std::vector<T>> read_lists(const Group& group, const char* name, const char* counts_name,
                                       std::size_t count) {
  const std::vector<T> flat = group.list<T>(name);
  std::vector<std::vector<T>> lists;
  auto next = flat.begin();
  for (const std::int64_t length : group.wholes(counts_name, count, 0, flat.size() + 1)) {
    expect(length <= flat.end() - next, counts_name);
    lists.emplace_back(next, next + length);
    next += length;
  }
  return lists;
}

std::vector<Scale> read_scales(const Group& group) {
  const Texts names = group.list<std::string>("name");
  const Texts kinds = group.list<std::string>("kind", names.size());
  const auto is_text = group.list<h5::Boolean>("is_text", names.size());
  const auto gap_codes = group.wholes<std::int32_t>("gap_code", names.size(), Scale::not_seen, INT32_MAX);
  const auto labels = read_lists<std::string>(group, "labels", "label_counts", names.size());
  const auto cuts = read_lists<double>(group, "cuts", "cut_counts", names.size());
  std::vector<Scale> scales;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto* kind = std::find(kind_names.begin(), kind_names.end(), kinds[i]);
    expect(kind != kind_names.end(), "kind");
    expect(cuts[i].size() < labels[i].size() && std::is_sorted(cuts[i].begin(), cuts[i].end()), "cuts");
    expect(gap_codes[i] < std::ssize(labels[i]), "gap_code");
    scales.push_back({names[i], static_cast<Scale::Kind>(kind - kind_names.begin()),
                      is_text[i] == h5::Boolean::yes, labels[i], cuts[i], gap_codes[i]});
  }
  return scales;
}

BitMatrix read_incidence(const Group& state, std::size_t objects, std::size_t attributes) {
  check_context_size(objects, attributes);
  const std::size_t width = (attributes + 7) / 8;
  std::vector<std::uint8_t> bytes(objects * width);
  const h5::Handle dataset = h5::open(state.handle, "incidence");
  expect(H5Sget_simple_extent_npoints(h5::Handle(H5Dget_space(dataset))) == std::ssize(bytes), "incidence");
  if (!bytes.empty())
    h5::check(H5Dread(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
  BitMatrix incidence(objects, attributes);
  for (std::size_t row = 0; row < objects; ++row) {
    for (std::size_t i = 0; i < width; ++i)
      incidence.row(row)[i / 8] |= std::uint64_t{bytes[row * width + i]} << (i % 8 * 8);
    expect(attributes % 64 == 0 || incidence.row(row).back() >> (attributes % 64) == 0, "incidence");
  }
  return incidence;
}

void read_columns(const Group& state, ScaledTable& table) {
  table.scales = read_scales(Group(state.handle, "columns"));
  const std::vector<Scale> targets = read_scales(Group(state.handle, "target"));
  if (!targets.empty()) table.target = targets.front();
  const Group attributes(state.handle, "attributes");
  const Texts names = attributes.list<std::string>("name");
  const auto scales = attributes.wholes<std::size_t>("column", names.size(), 0, table.scales.size());
  const auto codes = attributes.wholes<std::size_t>("code", names.size(), 0, INT32_MAX);
  for (std::size_t i = 0; i < names.size(); ++i) {
    expect(codes[i] < table.scales[scales[i]].labels.size(), "code");
    table.attributes.push_back({names[i], scales[i], codes[i]});
  }
  const Group left_out(state.handle, "left_out");
  const Texts columns = left_out.list<std::string>("name");
  const Texts reasons = left_out.list<std::string>("reason", columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) table.left_out.emplace_back(columns[i], reasons[i]);
  table.bins = state.wholes<int>("bins", 1, 2, INT32_MAX).front();
  table.fill_gaps = state.flag("fill_gaps");
}

void read_rows(const Group& state, ScaledTable& table) {
  table.rows = state.wholes<std::size_t>("rows", 1, 1, UINT32_MAX).front();
  table.object_rows = state.wholes<std::uint32_t>("object_rows", Group::any_size, 0, table.rows);
  const auto& rows = table.object_rows;
  expect(!rows.empty() && std::adjacent_find(rows.begin(), rows.end(), std::greater_equal()) == rows.end(),
         "object_rows");
  table.row_names = state.list<std::string>("row_names");
  expect(table.row_names.empty() || table.row_names.size() == table.rows, "row_names");
  table.names_column = state.list<std::string>("names_column", 1).front();
  if (table.target)
    table.context.classes =
        state.wholes<std::int32_t>("classes", rows.size(), 0, table.target->labels.size());
  table.context.three_way = state.flag("three_way");
}

std::vector<int> read_attribute_set(const Group& state, const char* name, std::size_t attributes) {
  std::vector<int> members = state.wholes<int>(name, Group::any_size, 0, attributes);
  std::vector<bool> seen(attributes);
  for (const int member : members) {
    expect(!seen[member], name);
    seen[member] = true;
  }
  return members;
}

}  // namespace

void write_state(std::int64_t file, const State& state) {
  const ScaledTable& table = state.table;
  const h5::Handle group = h5::create_group(file, "state");
  h5::write_attribute(group, "context_version", context_version);
  write_incidence(group, table.context.incidence);
  h5::write_list(group, conflicts_name(table), state.conflicts);
  write_each<std::int64_t>(group, "classes", table.context.classes);
  h5::write_scalar(group, "three_way", static_cast<h5::Boolean>(table.context.three_way));
  write_each<std::int64_t>(group, "selected", state.selected);
  write_each<std::int64_t>(group, "required", state.required);
  h5::write_scalar(group, "is_sufficient", static_cast<h5::Boolean>(state.is_sufficient));

  h5::write_scalar(group, "rows", static_cast<std::int64_t>(table.rows));
  write_each<std::int64_t>(group, "object_rows", table.object_rows);
  h5::write_list(group, "row_names", table.row_names);
  h5::write_scalar(group, "names_column", table.names_column);

  h5::write_scalar(group, "bins", std::int64_t{table.bins});
  h5::write_scalar(group, "fill_gaps", static_cast<h5::Boolean>(table.fill_gaps));
  write_scales(group, "columns", table.scales);
  write_scales(group, "target", table.target ? std::span(&*table.target, 1) : std::span<const Scale>());
  const h5::Handle attributes = h5::create_group(group, "attributes");
  h5::write_list(attributes, "name", table.attribute_names());
  write_each<std::int64_t>(attributes, "column", table.attributes, &ScaledTable::Attribute::scale);
  write_each<std::int64_t>(attributes, "code", table.attributes, &ScaledTable::Attribute::code);
  const h5::Handle left_out = h5::create_group(group, "left_out");
  write_each<std::string>(left_out, "name", table.left_out, [](const auto& entry) { return entry.first; });
  write_each<std::string>(left_out, "reason", table.left_out, [](const auto& entry) { return entry.second; });
}

State read_state(const std::string& path, bool with_cells) {
  State state;
  read_result(path, [&](hid_t file) {
    if (!h5::has_child(file, "state") || !h5::has_attribute(h5::open(file, "state"), "context_version")) {
      throw Error(ExitCode::bad_data, "{} holds no context; update needs a result of 'select --method mear'",
                  path);
    }
    const Group group(file, "state");
    if (h5::read_attribute<std::int64_t>(group.handle, "context_version") > context_version) {
      throw Error(ExitCode::bad_data, "{} holds a context that needs a newer roughcut", path);
    }
    ScaledTable& table = state.table;
    read_columns(group, table);
    read_rows(group, table);
    const std::size_t objects = table.object_rows.size();
    if (with_cells) table.context.incidence = read_incidence(group, objects, table.attributes.size());
    state.conflicts = group.wholes(conflicts_name(table), objects, table.target ? 0 : 1, objects + 1);
    state.selected = read_attribute_set(group, "selected", table.attributes.size());
    state.required = read_attribute_set(group, "required", table.attributes.size());
    state.is_sufficient = group.flag("is_sufficient");
  });
  return state;
}

}  // namespace roughcut::formal
