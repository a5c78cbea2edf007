#compdef warplint
local -a checks flags
checks=(${${(f)"$(warplint --list-checks)"}%% *})
flags=(${=${(f)"$(warplint --help | grep -oE '^  --?[a-z-]+')"}})
if compset -P '--format='; then
  compadd text json sarif github html
elif compset -P '--sort='; then
  compadd place impact
elif compset -P '--checks=' || [[ $words[CURRENT-1] == explain ]]; then
  compadd -a checks
elif compset -P '--[a-z-]##='; then
  _files
elif [[ $PREFIX == -* ]]; then
  compadd -a flags
else
  (( CURRENT == 2 )) && compadd confirm variance explain lsp merge translate
  _files
fi
