# shellcheck shell=sh disable=SC2154
# Stands in front of one program on PATH. The sayso_* values and sayso_set_variables come above this text.

# Only later entries count, so that two such scripts cannot call each other for ever.
sayso_rest=":$PATH:"
sayso_rest=${sayso_rest##*":$sayso_folder/bin:"}
while [ -n "$sayso_rest" ]; do
  sayso_real=${sayso_rest%%:*}/$sayso_name
  sayso_rest=${sayso_rest#*:}
  [ -f "$sayso_real" ] && [ -x "$sayso_real" ] && break
  sayso_real=
done
if [ -z "$sayso_real" ]; then
  echo "$sayso_name: not found" >&2
  exit 127
fi
[ "$SAYSO_INSIDE_RUNNER" = "$sayso_folder" ] && exec "$sayso_real" "$@"

sayso_set_variables

if [ -n "$sayso_wrapper" ] && [ -x "$sayso_interpreter" ]; then
  sayso_wanted=${sayso_subcommands:+no}
  for sayso_word in $sayso_subcommands; do
    case " $* " in *" $sayso_word "*) sayso_wanted= ;; esac
  done
  if [ -z "$sayso_wanted" ]; then
    exec "$sayso_interpreter" -I -S "$sayso_folder/python/wrap.py" "$sayso_wrapper" "$sayso_real" "$@"
  fi
fi
exec "$sayso_real" "$@"
