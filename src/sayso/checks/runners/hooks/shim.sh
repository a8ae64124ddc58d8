# shellcheck shell=sh disable=SC2154
# Stands in front of one program on PATH. The sayso_* values are set in a line above this text.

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

case "$PYTHONPATH" in
  "$sayso_folder/python"*) ;;
  *) export PYTHONPATH="$sayso_folder/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
case "$NODE_OPTIONS" in
  *"$sayso_node_option"*) ;;
  *) export NODE_OPTIONS="$sayso_node_option${NODE_OPTIONS:+ $NODE_OPTIONS}" ;;
esac

if [ -n "$sayso_hook" ] && [ -x "$sayso_python" ]; then
  case " $* " in
    *" test "* | *" t "*)
      exec "$sayso_python" -I -S "$sayso_folder/python/wrap.py" "$sayso_hook" "$sayso_real" "$@"
      ;;
  esac
fi
exec "$sayso_real" "$@"
