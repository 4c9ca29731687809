#!/usr/bin/env bash
# A selection that checkpoints before its time limit, and requeues itself until it is done:
#   sbatch [-p PARTITION] [-n RANKS] [-t TIME] select.sbatch RESULT.h5 DATA --target COL [OPTIONS]
# Settings: ROUGHCUT_MODULES, ROUGHCUT_LAUNCHER, ROUGHCUT_MAX_REQUEUES and ROUGHCUT (docs/cluster.md).
#SBATCH --job-name=roughcut
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

for name in ${ROUGHCUT_MODULES-}; do module load "$name" || exit; done
read -ra launcher <<<"${ROUGHCUT_LAUNCHER:-srun --mpi=pmix}"
if ((${SLURM_CPUS_PER_TASK:-1} > 1)); then
  # srun does not inherit --cpus-per-task, and the mpirun of Open MPI 4 or 5 would bind a rank to one core.
  export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
  export OMPI_MCA_hwloc_base_binding_policy=${OMPI_MCA_hwloc_base_binding_policy:-none}
  export PRTE_MCA_hwloc_default_binding_policy=${PRTE_MCA_hwloc_default_binding_policy:-none}
fi

job=$SLURM_JOB_ID
if [[ -v SLURM_ARRAY_TASK_ID ]]; then
  # From array.sh: the arguments are config files, and task N takes the Nth.
  config=${!SLURM_ARRAY_TASK_ID}
  set -- "${config%.conf}.h5" --config "$config"
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
fi
if [[ ${1-} != *.h5 ]]; then
  echo "usage: sbatch select.sbatch RESULT.h5 DATA --target COL [OPTIONS]" >&2
  exit 64
fi

# Bash runs a trap only while it is in `wait`, and the trap cuts that short.
"${launcher[@]}" "${ROUGHCUT:-roughcut}" select --output="$1" --checkpoint="$1.checkpoint" "${@:2}" &
trap 'kill -USR1 $!; interrupted=1' USR1
while interrupted=0; wait $!; code=$?; ((interrupted)); do :; done

# 138 is a rank that was warned before it had started up.
if (((code == 75 || code == 138) && ${SLURM_RESTART_COUNT:-0} < ${ROUGHCUT_MAX_REQUEUES:-50})); then
  scontrol requeue "$job"
elif ((code == 0)) && [[ ! $1.checkpoint -nt $1 ]]; then
  rm -f -- "$1.checkpoint"
fi
exit "$code"
