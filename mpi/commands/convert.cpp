#include "command.hpp"
#include "load/save.hpp"
#include "options/common.hpp"
#include "write/file_names.hpp"

namespace roughcut {
namespace {

CommandHelp help() {
  return {"store a table as typed HDF5, which loads faster",
          "DATA -o TABLE.h5",
          {"roughcut convert churn.csv.gz -o churn.h5",
           "mpirun -n 4 roughcut convert part-*.tsv --labels churn.labels -o churn.h5"},
          {output_options("TABLE.h5", "the table to write; text if the name is - or has .csv or .tsv"),
           reading_options()}};
}

void run(Job& job) {
  const std::string& name = job.options.text("output");
  const auto output = job.claim_output();
  // The next program in a pipeline could not read HDF5.
  const bool is_stream = job.comm.broadcast_value(output && output->is_stream(), 0);
  const bool as_hdf5 = names_hdf5(name, /*if_unclear=*/!is_stream);
  LoadedTable loaded = load_table(job, job.options, job.options.arguments());
  job.end_phase("read");
  save_table(job, std::move(loaded), output.get(), as_hdf5);
}

const Registered<Command> command("convert", {42, help, run});

}  // namespace
}  // namespace roughcut
