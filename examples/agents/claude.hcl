# Agents for Claude Code.
agent "implementer" "claude" {
  # To let it run your tests too, add for example: "--allowedTools", "Bash(go test:*)"
  command = ["claude", "-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"]
}
agent "reviewer" "claude-reviewer" {
  command = [
    "claude", "-p", "--output-format", "stream-json", "--verbose", "--json-schema", "{schema}",
    "--allowedTools", "Bash(git diff:*)", "--disallowedTools", "Edit", "Write", "NotebookEdit",
  ]
}
agent "owner" "claude-owner" {
  command = [
    "claude", "-p", "--output-format", "stream-json", "--verbose", "--json-schema", "{schema}",
    "--disallowedTools", "Edit", "Write", "NotebookEdit", "Bash",
  ]
}

timeouts {
  implementer = "20m"
  reviewer    = "10m"
  owner       = "3m"
}
loop {
  max_cost = 10 # US dollars
}
