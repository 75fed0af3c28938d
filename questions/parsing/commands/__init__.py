"""What is typed after /ask, /drops and /worth."""
