# Agents for Gemini CLI. Copy this to verdict.hcl at your project's root.
# The flags follow its CLI reference; this was not run against the live service.
# Gemini CLI reports tokens but no cost, so max_cost cannot bound it.

agent "implementer" "gemini" {
  # With a pipe for stdin it runs headless, and takes the prompt from there.
  command = ["gemini", "--output-format", "json", "--approval-mode", "auto_edit"]
}
agent "reviewer" "gemini-reviewer" {
  command = ["gemini", "--output-format", "json", "--approval-mode", "default"]
}
agent "owner" "gemini-owner" {
  command = ["gemini", "--output-format", "json", "--approval-mode", "default"]
}

timeouts {
  implementer = "20m"
  reviewer    = "10m"
  owner       = "3m"
}
