# A generator for tests: sh draw.sh MODEL INPUTS OUTPUT draws a panel as wide as the input `width`.
# The model is a shell script too. It may change `width` or `stamp`, or fail.
set -eu
name=$(sed 's/.*"name":"\([^"]*\)".*/\1/' "$2")
width=$(sed 's/.*"width":\([0-9]*\).*/\1/' "$2")
stamp=
printf '%s\n' "$name" >> calls
. "./$1"
cat > "$3" <<END
<svg xmlns="http://www.w3.org/2000/svg" width="2000mm" height="600mm" viewBox="0 0 2000 600">
  <!-- $stamp -->
  <path id="panel" d="M 10 10 h $width v 500 h -$width z" fill="none" stroke="black"/>
</svg>
END
