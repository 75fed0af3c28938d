"""Tables in files: question packs, forecast tables and the export."""
