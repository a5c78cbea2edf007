# Completion for warplint. Its options and checks come from the command itself.
function __warplint_checks
    warplint --list-checks | string replace -r ' +' \t
end

complete -c warplint -n __fish_use_subcommand -a 'confirm variance explain lsp merge translate'
complete -c warplint -n '__fish_seen_subcommand_from explain' -f -a '(__warplint_checks)'
for option in (warplint --help | string replace -rf '^  --([a-z-]+).*' '$1')
    complete -c warplint -l $option
end
complete -c warplint -l format -x -a 'text json sarif github html'
complete -c warplint -l sort -x -a 'place impact'
complete -c warplint -l checks -x -a '(__warplint_checks)'
