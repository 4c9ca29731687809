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
          {output_options("TABLE.h5", "the table to write; text if the name has .csv or .tsv"),
           reading_options()}};
}

void run(Job& job) {
  const bool as_hdf5 = names_hdf5(job.options.text("output"), /*if_unclear=*/true);
  const auto output = job.claim_output();
  LoadedTable loaded = load_table(job, job.options.arguments());
  job.end_phase("read");
  save_table(job, std::move(loaded), output.get(), as_hdf5);
}

const Registered<Command> command("convert", {42, help, run});

}  // namespace
}  // namespace roughcut
