# bash completion for lastbit. The names of ops and types come from the program.
# shellcheck shell=bash

_lastbit_words() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current"); }

_lastbit_paths() {
  compopt -o filenames 2>/dev/null
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$current")
}

_lastbit_flags() {
  local selecting="--level --filter --seed -D"
  local kernel="--kernel --lib --symbol --abi"
  local reporting="--out --baseline --slack --strict --no-charts --suggest"
  local judging="--max-ulp --compare --standard --timeout --jobs --oracle --shard --resume $reporting"
  local one_case="--type --to --mode --sat --packed --pattern --c0 --direction --shape $kernel --batch
                  --tolerance --contract --input --output --format --seed --alpha --beta --negative-slope
                  --param --for --axis --eps --correction --scale --is-causal --accumulate --compute --depth
                  --sizes --families --block --rule --largest --layouts --padding
                  --invariant --max-abs --max-rel --spec --flags --repeats --range --samples
                  --known --known-count --known-special --known-max-ulp"
  case $1 in
    run) echo "$selecting $kernel --dumps --isa --repeats $judging" ;;
    list) echo "$selecting $kernel --ops --standards" ;;
    explain) echo "$one_case --suite --export --case --label --position --repeat --level -D
                   --dumps --max-ulp --compare --standard --isa --timeout" ;;
    check) echo "$one_case --no-search --filter --isa $judging" ;;
    export) echo "$selecting --out" ;;
    merge | join) echo "$reporting" ;;
    diff) echo "--slack --strict" ;;
    report) echo "--out --no-charts --suggest" ;;
  esac
}

_lastbit_ops() { "${COMP_WORDS[0]}" list --ops 2>/dev/null | awk '$2 == "reference:" { print $1 }' | uniq; }

_lastbit_types() { "${COMP_WORDS[0]}" list --ops 2>/dev/null | sed -n 's/.* reference://p' | xargs -n 1 | sort -u; }

_lastbit() {
  local current=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]}
  COMPREPLY=()
  if [[ $current == = ]]; then
    current=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    _lastbit_words "run list explain check export merge join diff report --help --version"
    return
  fi
  case $before in
    --level) _lastbit_words "quick nightly" ;;
    --oracle) _lastbit_words "auto mpfr" ;;
    --isa) _lastbit_words "generic avx2 avx512 neon" ;;
    --kernel) _lastbit_words "3510 3510-cann9.2 tuned plugin:" ;;
    --type | --to) _lastbit_words "$(_lastbit_types)" ;;
    --accumulate | --compute) _lastbit_words "f16 bf16 tf32 f32 f64" ;;
    --mode) _lastbit_words "rint floor ceil round trunc odd even zero none" ;;
    --rule) _lastbit_words "floor ceil even rceil" ;;
    --block) _lastbit_words "16 32 128 128x128 row tensor" ;;
    --repeats) _lastbit_words "true false" ;;
    --direction) _lastbit_words "pack unpack" ;;
    --abi) _lastbit_words "scalar array v128 v256 v512" ;;
    --format) _lastbit_words "raw text npy" ;;
    --compare) _lastbit_words "close mix_tolerance stat_rel_err" ;;
    --standard)
      _lastbit_words "$("${COMP_WORDS[0]}" list --standards 2>/dev/null | grep '^[a-z]')"
      _lastbit_paths -f
      ;;
    --shard) _lastbit_words auto ;;
    --out | --export | --dumps) _lastbit_paths -d ;;
    --padding) _lastbit_words "zeros poison" ;;
    --baseline | --lib | --input | --output | --suite) _lastbit_paths -f ;;
    --filter | --seed | -D | --max-ulp | --timeout | --jobs | --pattern | --c0 | --shape | --position | \
      --param | --for | --symbol | --case | --label | --tolerance | --contract | --alpha | --beta | --negative-slope | \
      --axis | --eps | --correction | --scale | --depth | --sizes | --families | --largest | --layouts | \
      --max-abs | --max-rel | --spec | --range | --samples | --repeat | --batch | --known*) ;;
    *)
      if [[ $current == -* ]]; then
        _lastbit_words "$(_lastbit_flags "$command")"
        return
      fi
      if ((COMP_CWORD == 2)) && [[ $command == explain || $command == check ]]; then
        _lastbit_words "$(_lastbit_ops)"
      fi
      case $command in
        run | list | export | check) _lastbit_paths -f ;;
        merge | join | diff | report) _lastbit_paths -d ;;
      esac
      ;;
  esac
}

complete -F _lastbit lastbit
