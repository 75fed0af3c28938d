"""The HTTP server of a hosted bot: the webhook, the health check and the metrics."""
