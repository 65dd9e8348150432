plugin "db" {
  command = ["./go-check"]
}

check "db.migrations" {
  level = "fail" # or "warn"
}
