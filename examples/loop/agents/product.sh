#!/bin/sh
echo '{"decision": "PROCEED", "reasoning": "The tests pass and the debt is small.", "confidence": 0.9}'
