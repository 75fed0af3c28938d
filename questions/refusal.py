class Refusal(Exception):
    """A request that cannot be met. Its message is plain text that tells the user why."""
