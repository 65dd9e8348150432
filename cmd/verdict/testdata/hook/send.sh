# usage: send.sh CLI EVENT TEXT [MORE JSON]
# Sends an event of the session $SESSION, in the folder $CWD, with TEXT as its prompt or message.
printf '{"hook_event_name":"%s","session_id":"%s","cwd":"%s","prompt":"%s","last_assistant_message":"%s","prompt_response":"%s"%s}' \
	"$2" "${SESSION:-s1}" "${CWD:-$WORK/app}" "$3" "$3" "$3" "$4" | verdict hook "$1"
