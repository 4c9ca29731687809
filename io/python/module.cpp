// roughcut._core, whose functions roughcut/_core.pyi describes.
#include <omp.h>
#include <pybind11/stl.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <future>

#include "api/select.hpp"
#include "html/report.hpp"
#include "instruction_set.hpp"
#include "options/common.hpp"
#include "options/configs.hpp"
#include "options/methods.hpp"
#include "python/cells.hpp"
#include "read/requests.hpp"
#include "result/column_list.hpp"
#include "result/read_soundly.hpp"
#include "result/result_file.hpp"
#include "result/run_record.hpp"
#include "result/selected_columns.hpp"
#include "version.hpp"

namespace roughcut::python {
namespace {

namespace py = pybind11;
using Names = std::vector<std::string>;

/// A result's JSON, the names of its table's columns, and those of the selected ones.
using Answer = std::tuple<std::string, Names, Names>;

class Interruption : public Journal {
 public:
  std::atomic<bool> is_asked = false;

  void stop_if_asked() override {
    if (is_asked) throw Error(ExitCode::unfinished, "interrupted");
  }
};

/// Runs `work` without the GIL, while this thread watches for Ctrl-C. The work has a thread of its own, so
/// OpenMP's threads end with it, and the process can fork afterwards.
Answer interruptibly(const std::function<Answer(Journal&)>& work) {
  Interruption interruption;
  std::future<Answer> answer = std::async(std::launch::async, [&] { return work(interruption); });
  const auto is_ready = [&] {
    const py::gil_scoped_release unlocked;
    return answer.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!is_ready()) {
    if (!interruption.is_asked && PyErr_CheckSignals() != 0) interruption.is_asked = true;
  }
  if (interruption.is_asked) throw py::error_already_set();
  return answer.get();
}

std::string text_of(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Answer select_from(const py::list& parts, std::size_t rows, Names names,
                   const std::map<std::string, std::size_t>& roles, Options::Values given) {
  Source source;
  make_distinct(names, source.notes);
  for (const auto& [option, place] : roles) given[option] = {names.at(place)};
  const auto groups =
      joined<OptionGroup>({{selecting_options(), preparing_options(), reading_options(), general_options()},
                           method_option_groups()});
  RunRecord record("select", Options::from_values(groups, std::move(given)));
  const Config config = method_config(record.options);
  check_selecting(config);
  const int threads = record.options.has("threads")
                          ? static_cast<int>(record.options.whole("threads", 1, 1024))
                          : omp_get_max_threads();
  Cells cells(parts, rows);
  return interruptibly([&](Journal& journal) {
    omp_set_num_threads(threads);
    Table table = type_arrays(cells.take(), names, rows, record.options, source, record.units);
    record.end_phase("read");
    journal.stop_if_asked();
    const Comm alone;
    const Result result = select({alone, record, journal}, std::move(table), config);
    Json document = document_of(result, source);
    document["method"] = name_of(config.method);
    record_block_rows(result, record.options);
    record.describe(1, instruction_set_name(runnable_instruction_sets() & -runnable_instruction_sets()),
                    document);
    return Answer{text_of(document), names, result.selected_columns};
  });
}

Answer read_selection(const std::string& path) {
  Names columns;
  const Json document = read_result(path, [&](std::int64_t file) { columns = read_column_list(file); });
  return read_soundly(path, [&] {
    return Answer{text_of(document), columns, selected_columns(document, path)};
  });
}

}  // namespace
}  // namespace roughcut::python

PYBIND11_MODULE(_core, module) {
  namespace py = pybind11;
  module.attr("version") = roughcut::version();
  py::register_exception<roughcut::Error>(module, "Error", PyExc_ValueError).attr("__module__") = "roughcut";
  module.def("select", roughcut::python::select_from, py::arg("parts"), py::arg("rows"), py::arg("names"),
             py::arg("roles"), py::arg("options"));
  module.def(
      "html_report",
      [](const std::string& result) { return roughcut::html_report(roughcut::Json::parse(result)); },
      py::arg("result"));
  module.def("read_selection", roughcut::python::read_selection, py::arg("path"));
}
