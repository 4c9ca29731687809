#!/usr/bin/env bash
# Strong and weak scaling of exact scores, and strong scaling of the default method, on generated tables.
# Writes result files to FOLDER, for scaling.py:
#   sbatch [-p PARTITION] -n 64 scaling.sbatch FOLDER ROWS 1 4 16 64     under Slurm
#   scaling.sbatch FOLDER ROWS 1 2                                       under plain mpirun
# Settings: ROUGHCUT_MODULES, ROUGHCUT_LAUNCHER and ROUGHCUT (docs/cluster.md).
#SBATCH --job-name=roughcut-scaling
#SBATCH --time=2:00:00

for name in ${ROUGHCUT_MODULES-}; do module load "$name" || exit; done
set -euo pipefail
default=mpirun
[[ ! -v SLURM_JOB_ID ]] || default="srun --mpi=pmix"
read -ra launcher <<<"${ROUGHCUT_LAUNCHER:-$default}"
roughcut=${ROUGHCUT:-roughcut}

if [[ ! ${*:2} =~ ^[1-9][0-9]*( [1-9][0-9]*){2,}$ ]]; then
  echo "usage: scaling.sbatch FOLDER ROWS RANKS RANKS..." >&2
  exit 64
fi
folder=$1 rows=$2
shift 2
mkdir -p -- "$folder"
table=$(mktemp --tmpdir="$folder" table-XXXXXX.csv)
trap 'rm -f -- "$table"' EXIT

# measure NAME ROWS RANKS [OPTIONS]
measure() {
  echo "$1: $2 rows on $3 ranks"
  "$roughcut" generate --rows "$2" --columns 50 --like dense --output="$table" --overwrite --quiet >/dev/null
  "${launcher[@]}" -n "$3" "$roughcut" select --target target "${@:4}" --threads 1 --quiet \
    --output="$folder/$1-$3.h5" -- "$table" >/dev/null
}

# Five steps, each of which scores every candidate on all pairs of rows.
exact=(--engine blocks --measure conditional-entropy --search forward --count 5)
for ranks; do
  measure fit-small $((rows / 4)) "$ranks" "${exact[@]}"
  measure fit-large $((rows / 2)) "$ranks" "${exact[@]}"
  measure strong "$rows" "$ranks" "${exact[@]}"
  measure default $((10 * rows)) "$ranks"
  # Work grows with the square of the rows. Ranks that share cores would take ever longer over it.
  if ((ranks <= ${SLURM_NTASKS:-$(env -u OMP_NUM_THREADS nproc)})); then
    measure weak "$(awk "BEGIN { printf \"%d\", $rows * sqrt($ranks / $1) }")" "$ranks" "${exact[@]}"
  fi
done
