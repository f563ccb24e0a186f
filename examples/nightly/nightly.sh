#!/bin/sh
# Usage: nightly.sh REPORTS [arguments of lastbit run]
#
# Writes a dated report into REPORTS, compares it with the last one that passed, and exits as
# lastbit does. REPORTS/latest and REPORTS/last-good are links. To accept a change for the worse,
# point last-good at its report. LASTBIT names the program, if it is not on the PATH.
set -eu
lastbit=${LASTBIT:-lastbit}
reports=${1:?usage: nightly.sh REPORTS [arguments of lastbit run]}
shift

mkdir -p "$reports"
while tonight=$(date -u +%Y-%m-%dT%H%M%SZ) && [ -e "$reports/$tonight" ]; do sleep 1; done
if [ -L "$reports/last-good" ]; then
  set -- --baseline "$(readlink -f "$reports/last-good")" "$@"
elif [ -e "$reports/last-good" ]; then
  echo "$reports/last-good must be a link to a report: ln -s REPORT $reports/last-good" >&2
  exit 2
else
  echo "No report has passed yet, so there is no baseline to compare with." >&2
fi

ln -sfn "$tonight" "$reports/latest"
status=0
"$lastbit" run --level nightly --out "$reports/$tonight" "$@" || status=$?
if [ "$status" = 0 ]; then
  ln -sfn "$tonight" "$reports/last-good"
fi

# The trend of the last 30 reports goes onto tonight's page.
if [ -e "$reports/$tonight/summary.csv" ]; then
  set -- "$reports"/????-??-??T??????Z
  [ $# -le 30 ] || shift $(($# - 30))
  "$lastbit" report "$@" >/dev/null || echo "No trend was drawn." >&2
fi
exit "$status"
