# Completion for apishelf in bash. Where it has nothing to offer, bash completes file names.
_apishelf() {
  local name
  COMPREPLY=()
  while IFS=$'\t' read -r name _; do
    COMPREPLY+=("$name")
  done < <(apishelf "--complete=${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}
complete -o bashdefault -o default -F _apishelf apishelf
