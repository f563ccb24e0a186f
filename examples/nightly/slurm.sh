#!/bin/sh
# Usage: slurm.sh SHARDS OUT [arguments of lastbit run]
#
# Submits an array of SHARDS tasks, and a job that then merges them into a report in OUT, which
# every node must reach. It prints the merge job's number; that job exits as lastbit does.
#
#   BASELINE  a report to compare with
#   STRICT    if set, the merge has --strict
#   TASKS     the tasks to submit again, such as 2,5; each goes on from its checkpoint
#   CPUS      cores for a task (1)
#   LASTBIT   the program, if it is neither on the PATH nor installed or built with this script
#
# sbatch takes the rest from its own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -eu
usage="usage: slurm.sh SHARDS OUT [arguments of lastbit run]"
shards=${1:?$usage}
out=${2:?$usage}
shift 2

# The script submits itself, so that no argument passes through a shell a second time.
case ${LASTBIT_JOB:-} in
  shard)
    # lastbit refuses a flag that is given twice.
    jobs=--jobs=${SLURM_CPUS_PER_TASK:-1} resume=--resume
    for word; do
      case $word in --jobs | --jobs=*) jobs= ;; --resume) resume= ;; esac
    done
    exec "$LASTBIT" run --shard "auto/$shards" --out "$out" ${jobs:+"$jobs"} ${resume:+"$resume"} "$@"
    ;;
  merge)
    exec "$LASTBIT" merge "$out" --out "$out" ${BASELINE:+--baseline "$BASELINE"} \
      ${STRICT:+--strict}
    ;;
esac

# A job runs a copy of this script from elsewhere, so it is told where the program is.
place=$(readlink -f "$0")
case $place in
  */share/lastbit/examples/nightly/*) PATH=$PATH:${place%/share/*}/bin ;;
  */examples/nightly/*) PATH=$PATH:${place%/examples/*}/build ;;
esac
for program in sbatch "${LASTBIT:-lastbit}"; do
  if ! found=$(command -v "$program") || [ ! -x "$found" ]; then
    echo "Cannot find $program. The PATH is $PATH" >&2
    exit 2
  fi
done
export LASTBIT="$found"

# If tonight's tasks all failed to start, the merge would pass off older shards as theirs.
if [ -z "${TASKS:-}" ] && [ -e "$out/logs" ]; then
  echo "$out has been used; choose a new folder, or set TASKS to submit some tasks again" >&2
  exit 2
fi
mkdir -p "$out/logs"
logs=$(printf %s "$out/logs" | sed 's/%/%%/g')
array=$(LASTBIT_JOB=shard sbatch --parsable --export=ALL --job-name=lastbit \
  --array="${TASKS:-0-$((shards - 1))}" --cpus-per-task="${CPUS:-1}" --requeue \
  --output="$logs/task-%a.log" --open-mode=append "$0" "$shards" "$out" "$@")
# afterany, so that a lost task ends in a merge that names it, and not in a job that waits for ever.
LASTBIT_JOB=merge sbatch --parsable --export=ALL --job-name=lastbit-merge \
  --dependency="afterany:${array%%;*}" --output="$logs/merge.log" "$0" "$shards" "$out"
