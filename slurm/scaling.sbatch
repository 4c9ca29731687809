#!/usr/bin/env bash
# Strong and weak scaling on generated tables. Writes result files to FOLDER, for scaling.py:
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

# measure NAME ROWS RANKS. Five steps, each of which scores every candidate on all pairs of rows.
measure() {
  echo "$1: $2 rows on $3 ranks"
  "$roughcut" generate --rows "$2" --columns 50 --like dense --output="$table" --overwrite --quiet >/dev/null
  "${launcher[@]}" -n "$3" "$roughcut" select --target target --engine blocks --measure conditional-entropy \
    --search forward --count 5 --threads 1 --quiet --output="$folder/$1-$3.h5" -- "$table" >/dev/null
}

for ranks; do
  # The model is fitted to the first two, and checked on the others.
  measure fit-small $((rows / 4)) "$ranks"
  measure fit-large $((rows / 2)) "$ranks"
  measure strong "$rows" "$ranks"
  # Work grows with the square of the rows.
  measure weak "$(awk "BEGIN { printf \"%d\", $rows * sqrt($ranks / $1) }")" "$ranks"
done
