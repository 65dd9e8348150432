# Words that screen confidences and decisions. Case does not matter.
cues {
  negation  = ["not", "never", "cannot", "can't", "don't", "won't", "isn't", "without", "no reason", "no need", "lack", "instead of", "rather than"]
  target    = ["target", "threshold", "minimum", "min", "maximum", "max", "required", "requires", "default", "predicted", "projected", "achievable", "attainable", "would be", "will be", "must", "should", "need", "needs", "needed"]
  earlier   = ["previous", "previously", "prior", "earlier", "initial", "initially", "original", "originally", "old", "draft", "before", "baseline", "last round", "last time", "last iteration", "last review"]
  example   = ["example", "examples", "e g", "for instance", "such as", "template", "sample", "expected", "instructions", "this form", "this format", "following format", "output format", "response format", "reply with", "respond with", "answer with", "end with", "write"]
  hearsay   = ["said", "says", "wrote", "claimed", "claims", "reported", "reports", "stated", "gave", "returned", "returns", "responds", "contains", "emits", "prints", "printed", "logs", "according to", "their", "its"]
  condition = ["if", "once", "unless", "provided", "assuming", "pending", "subject to", "as soon as", "as long as", "contingent", "conditional", "conditionally", "on condition", "on the condition", "with conditions"]
  overall   = ["overall", "composite", "consensus", "total", "aggregate"]
  final     = ["final", "revised", "revising", "updated", "corrected", "correction", "actually", "on reflection", "on second thought", "lowering", "changing my", "change my"]
}
