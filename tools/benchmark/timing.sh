# shellcheck shell=bash
# What the benchmarks of sweeps share.
export LC_ALL=C
root=$(dirname "$(readlink -f "$0")")/../..
# shellcheck disable=SC2034 # the callers run its programs
tools=$root/build/tools/benchmark
cores=$(nproc)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Builds these targets, and names the machine.
build() {
  [[ -f $root/build/CMakeCache.txt ]] || cmake -S "$root" -B "$root/build" >&2
  cmake --build "$root/build" --parallel "$cores" --target "$@" >&2
  echo "$cores cores: $(awk -F ': ' '/^model name/ { print $2; exit }' /proc/cpuinfo)"
}

# Runs a case of a suite, under any further words. A kernel that is at fault exits with 1.
sweep() {
  "${@:3}" "$root/build/lastbit" run "$root/tools/benchmark/$1" --filter "$2" --level nightly --jobs "$cores" \
    --no-charts --out "$work/report" >/dev/null 2>"$work/log" || (($? == 1)) || { cat "$work/log" >&2; return 2; }
}

# A value of the last sweep's report, by its file and its column.
cell() {
  awk -F , -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR == 2 { print $at[name] }' "$work/report/$1.csv"
}

# The workers' time in that sweep, less the kernel's.
own_seconds() {
  awk -v all="$(cell timing seconds)" -v ns="$(cell timing kernel_ns)" 'BEGIN { printf "%.2f", all - ns * 2 ^ 32 / 1e9 }'
}

seconds() {
  local start=$EPOCHREALTIME
  "$@" || return
  awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.2f", end - start }'
}

ratio() {
  awk -v a="$1" -v b="$2" -v digits="$3" 'BEGIN { printf "%.*fx", digits, a / b }'
}

# shellcheck disable=SC2059,SC2154 # the caller sets the format
line() { printf "$format" "$@"; }
