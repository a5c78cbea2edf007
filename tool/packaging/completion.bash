# shellcheck shell=bash
# Completion for warplint.
_warplint() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  # Bash makes a word of the = in --format=json.
  [ "$word" != = ] || word=
  [ "$before" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}
  case $before:$word in
  --format:*) choices="text json sarif github html" ;;
  --sort:*) choices="place impact" ;;
  explain:* | --checks:*) choices=$(warplint --list-checks | cut -d' ' -f1) ;;
  *:-*) choices=$(warplint --help | grep -oE '^  --?[a-z-]+') ;;
  *warplint:*) choices="confirm variance explain lsp merge translate $(compgen -f -- "$word")" ;;
  esac
  # shellcheck disable=SC2207 # zsh's bashcompinit has no mapfile.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -o filenames -F _warplint warplint
