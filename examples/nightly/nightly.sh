#!/bin/sh
# Usage: nightly.sh REPORTS [arguments of lastbit run]
#
# Writes a dated report into REPORTS, compares it with the last one that passed, and exits as
# lastbit does. REPORTS/latest and REPORTS/last-good are links. To accept a change for the worse,
# or one that lost rows, point last-good at its report. LASTBIT names the program, if it is neither
# on the PATH nor installed or built with this script.
set -eu
reports=${1:?usage: nightly.sh REPORTS [arguments of lastbit run]}
shift

# cron's PATH is only /usr/bin:/bin.
here=$(dirname "$(readlink -f "$0")")
case $here in
  */share/lastbit/examples/nightly) PATH=$PATH:${here%/share/*}/bin ;;
  */examples/nightly) PATH=$PATH:${here%/examples/*}/build ;;
esac
if ! lastbit=$(command -v "${LASTBIT:-lastbit}") || [ ! -x "$lastbit" ]; then
  echo "Cannot find ${LASTBIT:-lastbit}: set LASTBIT to the program's path. The PATH is $PATH" >&2
  exit 2
fi

# has FLAG ARGUMENT...: lastbit refuses a flag that is given twice.
has() {
  flag=$1
  shift
  for word; do
    case $word in "$flag" | "$flag"=*) return 0 ;; esac
  done
  return 1
}

has --level "$@" || set -- --level nightly "$@"
mkdir -p "$reports"
while tonight=$(date -u +%Y-%m-%dT%H%M%SZ) && [ -e "$reports/$tonight" ]; do sleep 1; done
if [ -L "$reports/last-good" ]; then
  has --baseline "$@" || set -- --baseline "$(readlink -f "$reports/last-good")" "$@"
elif [ -e "$reports/last-good" ]; then
  echo "$reports/last-good must be a link to a report: ln -s REPORT $reports/last-good" >&2
  exit 2
else
  echo "No report has passed yet, so there is no baseline to compare with." >&2
fi

status=0
"$lastbit" run --out "$reports/$tonight" "$@" || status=$?
if [ ! -e "$reports/$tonight/summary.csv" ]; then
  echo "No report was written, so $reports/latest is not tonight's." >&2
  exit "$status"
fi

ln -sfn "$tonight" "$reports/latest"
if grep -Eqs ',(missing|other inputs|other regions),' "$reports/$tonight/changes.csv"; then
  echo "Some rows are missing or were not compared. To accept that:" \
    "ln -sfn $tonight $reports/last-good" >&2
elif [ "$status" = 0 ]; then
  ln -sfn "$tonight" "$reports/last-good"
fi

# The trend of the last 30 reports goes onto tonight's page. A night that was killed has only a folder.
set --
for summary in "$reports"/????-??-??T??????Z/summary.csv; do set -- "$@" "${summary%/*}"; done
[ $# -le 30 ] || shift $(($# - 30))
"$lastbit" report "$@" >/dev/null || echo "No trend was drawn." >&2
exit "$status"
