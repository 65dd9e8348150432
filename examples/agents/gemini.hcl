# Agents for Gemini CLI. It reports tokens but no cost, so max_cost cannot bound it.
# "--skip-trust" trusts this folder for the call. Without it, trust the folder in gemini first.
agent "implementer" "gemini" {
  # In this mode it can edit files, but cannot run commands.
  command = ["gemini", "--skip-trust", "--output-format", "json", "--approval-mode", "auto_edit"]
}
agent "reviewer" "gemini-reviewer" {
  command = ["gemini", "--skip-trust", "--output-format", "json", "--approval-mode", "default"]
}
agent "owner" "gemini-owner" {
  command = ["gemini", "--skip-trust", "--output-format", "json", "--approval-mode", "default"]
}

timeouts {
  implementer = "20m"
  reviewer    = "10m"
  owner       = "3m"
}
