# Agents for Claude Code. Copy this to verdict.hcl at your project's root.
# The flags follow its CLI reference; this was not run against the live service.

agent "implementer" "claude" {
  # To let it run your tests too, add for example: "--allowedTools", "Bash(go test:*)"
  command = ["claude", "-p", "--output-format", "json", "--permission-mode", "acceptEdits"]
}
agent "reviewer" "claude-reviewer" {
  command = [
    "claude", "-p", "--output-format", "json",
    "--allowedTools", "Bash(git diff:*)", "--disallowedTools", "Edit", "Write", "NotebookEdit",
  ]
}
agent "owner" "claude-owner" {
  command = ["claude", "-p", "--output-format", "json", "--disallowedTools", "Edit", "Write", "NotebookEdit", "Bash"]
}

timeouts {
  implementer = "20m"
  reviewer    = "10m"
  owner       = "3m"
}
loop {
  max_cost = 10 # US dollars
}
