release: sixbreak migrate
web: sixbreak run
