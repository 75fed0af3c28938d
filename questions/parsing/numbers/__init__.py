"""Numbers, ranges and forecasts as people type them.

Text passes one way. `tokenise` or `percentile_labels` cuts it into cells of one number each,
`grammar` lists each cell's readings, and `disambiguate` chooses among them. `single`, `forecast`,
`short_forecast` and `partial_forecast` are the entry points, which run those steps and word the
refusals.
"""
