"""Pictures for a phone: plain data in, PNG bytes out. Draw them on one thread at a time."""
