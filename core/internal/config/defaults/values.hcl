# Words that screen confidences and decisions. Case does not matter.
cues {
  negation = ["not", "never"]
}
