#!/usr/bin/env bash
# Submits a job array with a selection for each config file, and a job that then compares their results:
#   array.sh [--SBATCH-OPTION=VALUE]... A.conf B.conf ...
# A.conf gives A.h5. The table goes to comparison-JOB.txt. The settings are those of select.sbatch.
set -euo pipefail
scripts=$(dirname "${BASH_SOURCE[0]}")

options=() where=()
while [[ ${1-} == -* ]]; do
  options+=("$1")
  [[ ! $1 =~ ^(-[pAqM]|--(partition|account|qos|reservation|clusters)=) ]] || where+=("$1")
  shift
done
if (($# == 0)); then
  echo "usage: array.sh [--SBATCH-OPTION=VALUE]... A.conf B.conf ..." >&2
  exit 64
fi
for config; do
  [[ -r $config ]] || { echo "array.sh: cannot read $config" >&2; exit 66; }
  # Its task would refuse to overwrite it, and the comparison would take it for new.
  result=${config%.conf}.h5
  [[ ! -e $result ]] || { echo "array.sh: $result exists; remove it, or leave $config out" >&2; exit 73; }
done

array=$(sbatch --parsable --array="1-$#" "${options[@]}" "$scripts/select.sbatch" "$@")
array=${array%%;*}
echo "Submitted job array $array; its results will be compared in comparison-$array.txt"
sbatch "${where[@]}" --dependency="afterany:$array" --output="comparison-$array.txt" \
  "$scripts/compare.sbatch" "${@%.conf}"
