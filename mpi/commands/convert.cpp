#include "command.hpp"
#include "load/save.hpp"
#include "options/common.hpp"
#include "table/column_names.hpp"
#include "table/ranking.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  return {
      "store a table as typed HDF5 or Parquet, which load faster",
      "DATA -o TABLE.h5",
      {"roughcut convert churn.csv.gz -o churn.h5",
       "mpirun -n 4 roughcut convert part-*.tsv --labels churn.labels -o churn.h5"},
      {{"Converting", {{"ignore", "COLS", "leave these columns out", "", true}}},
       output_options(
           "TABLE.h5",
           "the table to write; Parquet if the name has .parquet, and text if it is - or has .csv or .tsv"),
       reading_options()}};
}

void run(Job& job) {
  const std::string& name = job.options.text("output");
  const auto output = job.claim_output();
  // The next program in a pipeline could not read HDF5.
  const bool is_stream = job.comm.broadcast_value(output && output->is_stream(), 0);
  const TableFormat format = format_named(name, is_stream ? TableFormat::text : TableFormat::hdf5);
  // Other programs read Parquet, and may join on its serial numbers.
  ColumnChoice choice{.keeps_digits = format == TableFormat::parquet};
  if (job.options.has("ignore")) {
    choice.places = [&](const std::vector<std::string>& names, const std::string& /*labels*/) {
      std::vector<std::size_t> places = first_places<std::size_t>(names.size());
      for (const std::size_t place : ColumnNames(names).find_all(job.options.all("ignore"), "--ignore"))
        std::erase(places, place);
      if (places.empty()) throw Error(ExitCode::usage, "--ignore leaves no column to write");
      return places;
    };
  }
  LoadedTable loaded = load_table(job, job.options, job.options.arguments(), choice);
  job.end_phase("read");
  save_table(job, std::move(loaded), output.get(), format);
}

const Registered<Command> command("convert", {42, help, run});

}  // namespace
}  // namespace roughcut
