web: sixbreak run
