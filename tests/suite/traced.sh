# A model for draw.sh that speaks the trace protocol. Bodies over 450 get more ease.
fire() {
    if [ "$1" -le "$IMVAR_PRIORITY" ]; then printf '{"priority":%s,"at":"%s",%s}\n' "$@" >> "$IMVAR_TRACE"; fi
}
echo "$IMVAR_PRIORITY" >> priorities
. ./ease.sh
fire 1 ease.sh '"kind":"source"'
is_wide=false
if [ "$width" -gt 450 ]; then is_wide=true; ease=$((ease + 20)); fi
fire 1 panel.sh:9 '"kind":"branch","value":'$is_wide
fire 1 panel.sh:11 '"kind":"branch","value":false'
width=$((width + ease))
fire 3 panel.sh:12 '"kind":"value","name":"width","value":'$width
fire 2 panel.sh:14 '"kind":"draw","object":"panel"'
