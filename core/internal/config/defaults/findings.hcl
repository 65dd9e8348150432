# Words that tell a review's open findings from the rest. Case does not matter.
cues {
  closed = ["fixed", "resolved"]
}
