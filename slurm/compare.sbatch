#!/usr/bin/env bash
# The last job of array.sh: shows NAME.h5 for each NAME in one table. Exits with 66 if any is missing.
#SBATCH --job-name=roughcut-compare
#SBATCH --time=10

for name in ${ROUGHCUT_MODULES-}; do module load "$name" || exit; done

results=() code=0
for name; do
  if [[ -e $name.h5 ]]; then
    results+=("$name.h5")
  else
    echo "No result: $name.h5"
    code=66
  fi
done
((${#results[@]} == 0)) || "${ROUGHCUT:-roughcut}" show -- "${results[@]}" || exit
exit "$code"
