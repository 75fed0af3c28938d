"""The gettext catalogues, one folder a language, and what keeps them in step with the source."""
