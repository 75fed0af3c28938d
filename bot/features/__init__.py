"""One package for each feature. `bot/app.py` lists their routers."""
